"""Data, annotations and labels: all that a description of groups needs, whichever cohort they are of."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from subtyper.numerics.arrays import Array, Bools, Ints


@dataclass(frozen=True, eq=False)
class Cohort:
    profiles: pd.DataFrame
    """Samples x features, as prepared."""
    annotations: pd.DataFrame
    feature_names: "pd.Series[str]"
    features: pd.DataFrame
    """A row of annotations for each feature."""
    detected: Bools
    """The cells that were neither zero nor missing in the input."""
    unmeasured: Bools | None
    """The cells that say nothing about their sample, if there are any."""
    is_binary: bool
    units: Ints
    """For each sample, a number that it shares with those that are not independent of it, such as a subject's."""

    @cached_property
    def names(self) -> Array:
        """The name to show for each feature."""
        return self.feature_names.reindex(self.profiles.columns).to_numpy(dtype=object)

    @cached_property
    def is_sparse(self) -> bool:
        """Whether features are absent often enough for their occurrence to say something."""
        cells = self.detected.size - (0 if self.unmeasured is None else np.count_nonzero(self.unmeasured))
        return self.is_binary or bool(np.count_nonzero(self.detected) < 0.8 * cells)

    def measured(self, features: Ints) -> Bools:
        """(n_samples, len(features))."""
        if self.unmeasured is None:
            return np.ones((len(self.profiles), len(features)), bool)
        return ~self.unmeasured[:, features]


@dataclass(frozen=True, eq=False)
class Grouping:
    cohort: Cohort
    labels: Ints
    """Each sample's group, counting from 0."""
