"""How well clusters agree with known classes."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from subtyper.describe.statistics.associations import cross_table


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
    from scipy.optimize import linear_sum_assignment
    from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score, rand_score

    classes, clusters = (np.unique(np.asarray(side), return_inverse=True)[1] for side in (truth, labels))
    table, n_samples = cross_table(classes, clusters), len(classes)
    errors = n_samples - int(table[linear_sum_assignment(table, maximize=True)].sum())
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # that many small classes may be numbers
        scores = [score(classes, clusters) for score in (rand_score, adjusted_rand_score, normalized_mutual_info_score)]
    return Agreement(errors, 1 - errors / n_samples, float(table.max(axis=0).sum()) / n_samples, *map(float, scores))
