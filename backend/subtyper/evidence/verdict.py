"""The answer in plain words."""

from dataclasses import dataclass

import numpy as np

from subtyper.cluster.solution import Solution
from subtyper.errors import Notice, listed
from subtyper.evidence.test import Evidence
from subtyper.numerics.arrays import Ints
from subtyper.prepare.prepared import Arranged, Prepared

ALGORITHM_NAMES = {"kmeans": "k-means", "pam": "partitioning around medoids", "fcm": "fuzzy c-means"}
_MOST_NAMED = 4


@dataclass(frozen=True)
class Verdict:
    k: int
    best_k: int
    words: str
    supported: list[int]
    outliers: list[str]
    notices: list[Notice]


def judge(prepared: Prepared, arranged: Arranged, solution: Solution, evidence: Evidence | None) -> Verdict:
    best_k, notices = solution.preferred_k(evidence.best_k if evidence else None), []
    labels = solution.labels(best_k)
    fixed, found = isinstance(prepared.recipe.k, int), evidence is None or evidence.significant
    supported = evidence.supported if evidence and found else []
    carried = _carried_features(prepared, arranged, labels)
    words = _words(best_k, fixed, evidence, [k for k in supported if k != best_k], carried)
    outliers = sorted(prepared.data.matrix.index[arranged.rows[evidence.outliers]]) if evidence else []
    if outliers:
        what = "is an outlier, not a subtype" if len(outliers) == 1 else "are outliers, not subtypes"
        words += f" {listed(outliers)} {what}."
        notices.append(
            Notice("outliers", f"Far from every other sample, and left out of the test: {listed(outliers, 20)}.")
        )
    if carried:
        message = f"At k = {best_k}, the groups only say which samples have {listed(carried)}."
        notices.append(Notice("split_by_presence", message))
    notices += _all_zero_groups(prepared, arranged, labels, best_k)
    return Verdict(best_k if found or fixed else 1, best_k, words, supported, outliers, notices)


def _words(k: int, fixed: bool, evidence: Evidence | None, others: list[int], carried: list[str]) -> str:
    if evidence is None:
        return f"{k} groups{', as asked' if fixed else ' is the strongest split'}. It was not tested against chance."
    p = f"p = {evidence.p_value:.2g}"
    if evidence.significant:
        also = f"; {listed(others)} {'is' if len(others) == 1 else 'are'} also well supported" if others else ""
        which = f" They are the carriers of {listed(carried)}." if carried else ""
        blurred = " Their borders are blurred, so the number is uncertain." * (
            evidence.blurred and k == evidence.best_k
        )
        return f"{k} groups{', as asked' if fixed else ''} ({p}){also}.{which}{blurred}"
    if carried:
        chance = f"no more stable than independent features would give ({p})"
        return f"These groups are the carriers of {listed(carried)}, and {chance}."
    opening = f"{k} groups, as asked, but no" if fixed else "No"
    return f"{opening} more stable than chance ({p}); weak groups are not ruled out."


def _carried_features(prepared: Prepared, arranged: Arranged, labels: Ints) -> list[str]:
    """A few features whose presence alone decides the groups, if there are such."""
    if prepared.detected.all():
        return []
    present, sizes = arranged.cells(prepared.detected), np.bincount(labels)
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


def _all_zero_groups(prepared: Prepared, arranged: Arranged, labels: Ints, k: int) -> list[Notice]:
    has_values = np.any(prepared.detected, axis=1)[arranged.rows]
    return [
        Notice("all_zero_group", f"At k = {k}, group {cluster + 1} is the samples in which every value is zero.")
        for cluster in np.setdiff1d(labels, labels[has_values])
    ]
