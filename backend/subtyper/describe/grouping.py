"""Data, annotations and labels: all that a description of groups needs, whichever cohort they are of."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from subtyper.genes.mapping import NO_GENE, is_accession, match_genes, symbols
from subtyper.numerics.arrays import Array, Bools, Floats, Ints
from subtyper.numerics.blocks import dense
from subtyper.options.choices import Choices

LAYER = "layer"
SPARSE_BELOW = 0.8
"""The share of cells detected under which it is worth counting where features occur."""


@dataclass(frozen=True, eq=False)
class Cohort:
    profiles: pd.DataFrame
    """Samples x features, as prepared. Read their values with `values`."""
    annotations: pd.DataFrame
    """Only those that may be shown."""
    feature_names: "pd.Series[str]"
    features: pd.DataFrame
    """A row of annotations for each feature."""
    detected: Any
    """The cells that were neither zero nor missing in the input, dense or sparse. Read them with `present`."""
    unmeasured: Bools | None
    """The cells that say nothing about their sample, if there are any."""
    is_binary: bool
    units: Ints
    """For each sample, a number that it shares with those that are not independent of it, such as a subject's."""
    choices: Choices = field(default_factory=Choices)
    sparse: Any = None
    """The profiles as a csc_array, if they are sparse."""

    @cached_property
    def array(self) -> Any:
        """All the values, dense or sparse."""
        return self.profiles.to_numpy() if self.sparse is None else self.sparse

    @cached_property
    def subjects(self) -> Ints | None:
        """The units, counting from 0; or None, where each sample is its own."""
        distinct, subjects = np.unique(self.units, return_inverse=True)
        return subjects if len(distinct) < len(subjects) else None

    @cached_property
    def layers(self) -> dict[str, Ints]:
        """The positions of each layer's features. A single table is one layer, without a name."""
        if LAYER not in self.features:
            return {"": np.arange(self.profiles.shape[1])}
        codes, names = pd.factorize(self.features[LAYER].reindex(self.profiles.columns), use_na_sentinel=False)
        return {str(name): np.flatnonzero(codes == code) for code, name in enumerate(names)}

    @cached_property
    def binary(self) -> Bools:
        """The features that are only present or absent. Layers can differ in this."""
        binary = np.full(self.profiles.shape[1], self.is_binary)
        for features in self.layers.values() if len(self.layers) > 1 else ():
            binary[features] = all(
                np.all((self.values(some) == self.present(some)) | ~self.measured(some))
                for some in (features[:10], features)  # the first few settle it for a wide layer of measurements
            )
        return binary

    @cached_property
    def ids(self) -> Array:
        """Each feature's id within its layer."""
        if LAYER not in self.features or "id" not in self.features:
            return self.profiles.columns.to_numpy()
        return self.features["id"].reindex(self.profiles.columns).to_numpy()

    @cached_property
    def genes(self) -> Ints:
        """Each feature's human gene, as `match_genes` numbers them."""
        genes = np.empty(self.profiles.shape[1], int)
        for features in self.layers.values():
            genes[features] = match_genes(self.ids[features], self._given_names[features])
        return genes

    @cached_property
    def names(self) -> Array:
        """The name to show for each feature. A gene that came with only an id gets its symbol."""
        names, known = self._given_names.copy(), np.flatnonzero(self.genes != NO_GENE)
        unnamed = known[is_accession(names[known])]
        names[unnamed] = symbols(self.genes[unnamed])
        return names

    @cached_property
    def _given_names(self) -> Array:
        return self.feature_names.reindex(self.profiles.columns).to_numpy(dtype=object)

    @cached_property
    def is_sparse(self) -> bool:
        """Whether features are absent often enough for their occurrence to say something."""
        if self.is_binary or self.sparse is not None:
            return True
        cells = self.detected.size - (0 if self.unmeasured is None else np.count_nonzero(self.unmeasured))
        return bool(np.count_nonzero(self.detected) < SPARSE_BELOW * cells)

    def values(self, features: Ints | slice) -> Floats:
        """(n_samples, len(features)). A gap, which only a very large table still has, is its feature's mean."""
        values = dense(self.array[:, features])
        gaps = np.isnan(values)
        return np.where(gaps, np.nansum(values, axis=0) / (~gaps).sum(axis=0).clip(1), values) if gaps.any() else values

    def present(self, features: Ints | slice) -> Bools:
        """(n_samples, len(features))."""
        return dense(self.detected[:, features])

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
