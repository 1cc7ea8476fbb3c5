"""Groups that only say which samples have a few features, or none at all."""

import numpy as np

from subtyper.errors import Notice
from subtyper.numerics.arrays import Ints
from subtyper.prepare.prepared import Arranged, Prepared

_MOST_NAMED = 4


def carried_features(prepared: Prepared, arranged: Arranged, labels: Ints) -> list[str]:
    """A few features whose presence alone decides the groups, if there are such."""
    present, sizes = arranged.cells(prepared.detected), np.bincount(labels)
    if present.all():
        return []
    carriers = np.array([present[labels == cluster].sum(axis=0) for cluster in range(len(sizes))])
    totals, in_whole_groups = carriers.sum(axis=0), (carriers * (carriers == sizes[:, None])).sum(axis=0)
    candidates = np.flatnonzero((in_whole_groups > 0) & (totals < len(labels)))
    if prepared.unmeasured is not None:  # a group in which a feature was never measured does not lack it
        gaps = arranged.cells(prepared.unmeasured)[:, candidates]
        candidates = candidates[np.all([~gaps[labels == each].all(axis=0) for each in np.unique(labels)], axis=0)]
    if len(candidates) > 2 * _MOST_NAMED:  # the groups have many marks, and no few of them tell the story
        return []
    candidates = candidates[np.lexsort([-totals[candidates], -in_whole_groups[candidates] / totals[candidates]])]
    for count in range(1, min(len(candidates), _MOST_NAMED) + 1):
        patterns = present[:, candidates[:count]] @ (1 << np.arange(count))
        if len(np.unique(patterns * len(sizes) + labels)) == len(np.unique(patterns)):
            return prepared.data.feature_names.iloc[arranged.columns[candidates[:count]]].tolist()
    return []


def all_zero_groups(prepared: Prepared, arranged: Arranged, labels: Ints, k: int) -> list[Notice]:
    has_values = (prepared.depth != 0)[arranged.rows] | arranged.cells(prepared.detected).any(axis=1)
    return [
        Notice("all_zero_group", f"At k = {k}, group {cluster + 1} is the samples in which every value is zero.")
        for cluster in np.setdiff1d(labels, labels[has_values])
    ]
