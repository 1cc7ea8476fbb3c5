"""How well clusters agree with known classes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from subtyper.numerics.arrays import Array


@dataclass(frozen=True)
class Agreement:
    errors: int  # samples left over by the best one-to-one match of clusters to classes
    accuracy: float
    purity: float
    rand: float
    adjusted_rand: float
    nmi: float  # mutual information over the mean of the two entropies


def agreement(truth: ArrayLike, labels: ArrayLike) -> Agreement:
    """Scores for two labellings of the same samples. Leave unlabelled samples out first."""
    classes, clusters = (np.unique(np.asarray(side), return_inverse=True)[1] for side in (truth, labels))
    table = np.zeros((classes.max() + 1, clusters.max() + 1))
    np.add.at(table, (classes, clusters), 1)
    n = len(classes)
    errors = n - int(table[linear_sum_assignment(table, maximize=True)].sum())

    counts = (table, table.sum(axis=1), table.sum(axis=0))
    both, by_class, by_cluster = (float((count * (count - 1)).sum()) / 2 for count in counts)
    pairs = max(n * (n - 1) / 2, 1)
    chance, most = by_class * by_cluster / pairs, (by_class + by_cluster) / 2
    joint, of_classes, of_clusters = (_entropy(count / n) for count in counts)
    separate = of_classes + of_clusters
    return Agreement(
        errors=errors,
        accuracy=1 - errors / n,
        purity=float(table.max(axis=0).sum()) / n,
        rand=1 - 2 * (most - both) / pairs,
        adjusted_rand=(both - chance) / (most - chance) if most > both else 1.0,
        nmi=max(0.0, 2 * (separate - joint) / separate) if separate else 1.0,
    )


def _entropy(shares: Array) -> float:
    present = shares[shares > 0]
    return float(-present @ np.log(present))
