"""The technical annotation that the samples follow most."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from subtyper.evidence.continuum.components import explained_share, group_means
from subtyper.evidence.test import Evidence
from subtyper.numerics.arrays import Floats, Ints
from subtyper.prepare.technical import NOTABLE, Technical, dependence, erased_shares, technical_variables

# With this share of variance, about 19 samples in 20 are on the side of a split that their batch predicts.
_DECIDES = 0.75
# A direction with less than this share of the main one's variance is likelier to be a chance imbalance of groups.
_MINOR = 0.1


@dataclass(frozen=True)
class Confounding:
    variable: Technical
    share: float
    """Of some split of the groups that it explains or, without groups, of the leading components."""
    erased: dict[str, float]
    """The other annotations that follow it, with the share of their differences that would go with it."""
    groups_within: int | None = None
    """How many groups there are within its values, if that could be seen."""
    others: tuple[str, ...] = ()
    """The technical annotations that were taken out with it to see that."""

    @property
    def decides(self) -> bool:
        return self.share >= _DECIDES

    @property
    def inseparable(self) -> list[str]:
        """The annotations that the design cannot tell from it."""
        return [name for name, share in self.erased.items() if share >= _DECIDES]


def strongest_technical(evidence: Evidence, annotations: pd.DataFrame, batch: str | None) -> Confounding | None:
    """`annotations` are those of the tested samples."""
    labels, variables = evidence.labels, technical_variables(annotations, batch)
    variances = [_variance_share(evidence.components.scores, each.codes) for each in variables]
    shares = variances if labels is None else [dependence(labels, each.codes)[0] for each in variables]
    if max(shares, default=0) < NOTABLE:
        return None
    # An order follows the batches too, and the batches are the plainer cause.
    best = max(
        (index for index, share in enumerate(shares) if share >= min(max(shares), _DECIDES)),
        key=lambda index: (not variables[index].is_order, variances[index]),
    )
    erased = erased_shares(variables[best].codes, annotations.drop(columns=variables[best].name))
    return Confounding(variables[best], shares[best], erased)


def directions_between(x: Floats, codes: Ints) -> Floats:
    """The main directions in which the levels' means differ, as rows over the features."""
    x, codes = x[codes >= 0], codes[codes >= 0]
    weighted = group_means(x - x.mean(axis=0), codes) * np.sqrt(np.bincount(codes))[:, None]
    _, singular, directions = np.linalg.svd(weighted, full_matrices=False)
    return np.asarray(directions[singular**2 >= _MINOR * singular[0] ** 2])


def _variance_share(scores: Floats, codes: Ints) -> float:
    """Adjusted for the number of levels."""
    known = codes >= 0
    spare = max(known.sum() - len(np.unique(codes[known])), 1)
    return float(1 - (1 - explained_share(scores[known], codes[known])) * (known.sum() - 1) / spare)
