"""The features that mark each group."""

import pandas as pd

from subtyper.describe import markers
from subtyper.findings import Findings
from subtyper.present.catalogue import TableEntry
from subtyper.steps import Step

ROWS_A_GROUP_IN_A_REPORT = 8


def has_features(result: Findings) -> bool:
    """A matrix of distances has none: what was clustered is its principal coordinates."""
    return not result.prepared.data.reading.is_distances


def has_occurrences(result: Findings) -> bool:
    return has_features(result) and bool(result.cohort.binary.any() if result.fusion else result.cohort.is_sparse)


def _best_markers(result: Findings, rows: pd.DataFrame) -> pd.DataFrame:
    raised = (rows["fdr"] < markers.SIGNIFICANT) & (rows["effect"] >= markers.LEAST_EFFECT)
    rows = rows[raised].groupby("cluster").head(ROWS_A_GROUP_IN_A_REPORT)
    rows = rows if has_occurrences(result) else rows.drop(columns=["prevalence_in", "prevalence_out"])
    return rows.drop(columns="feature") if result.fusion else rows


def _method(result: Findings) -> Step:
    test = "Fisher's exact test" if result.cohort.is_binary else "the Wilcoxon rank-sum test"
    if result.cohort.binary.any() and not result.cohort.is_binary:
        test += " (by Fisher's exact test for presence and absence)"
    gaps = "" if result.cohort.unmeasured is None else ", on measured values only"
    words = (
        f"Compared each feature between each group and the rest by {test}{gaps}; as the same data made the groups, "
        "the false discovery rates, over all features and groups, only describe."
    )
    return Step("markers", words, ("fdr",))


def _clearest_pairs(result: Findings, rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["fdr"] < markers.SIGNIFICANT].groupby("tendency").head(ROWS_A_GROUP_IN_A_REPORT)


TABLES = [
    TableEntry(
        "markers",
        "Markers",
        "Each group against the rest, ranked by effect: 1 if always higher in the group, −1 if always lower. The data "
        "that made the groups also test them, so the p-values only describe.",
        "markers",
        lambda result, k, view: markers.markers(result.grouping(k)),
        has_features,
        order=10,
        place="lead",
        excerpt=_best_markers,
        method=_method,
    ),
    TableEntry(
        "occurrence",
        "Occurrence counts",
        "In how many of a group's samples each feature is present, out of those in which it was measured.",
        "markers",
        lambda result, k, view: markers.occurrence(result.grouping(k)),
        has_occurrences,
        excerpt=None,
    ),
    TableEntry(
        "pairs",
        "Co-occurring and exclusive pairs",
        f"Fisher's test of each pair of the {markers.PAIRED_FEATURES} commonest features, over the n samples in which "
        "both were measured. Where some samples have far more features than others, most pairs co-occur for that "
        "reason alone.",
        "markers",
        lambda result, k, view: markers.pairs(result.cohort),
        lambda result: result.cohort.is_binary and result.profiles.shape[1] > 1,
        by_k=False,
        excerpt=_clearest_pairs,
    ),
]
