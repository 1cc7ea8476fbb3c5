"""The weights of the features, and what they changed."""

import pandas as pd

from subtyper.findings import Findings
from subtyper.present.catalogue import TableEntry, View
from subtyper.present.tables.frames import flat


def is_weighted(result: Findings) -> bool:
    return result.feature_weights.nunique() > 1


def weights_table(result: Findings) -> pd.DataFrame:
    weights = result.feature_weights
    columns = {
        "name": result.feature_names[weights.index],
        "weight": weights,
        "prevalence": result.cohort.present(result.profiles.columns.get_indexer(weights.index)).mean(axis=0),
        "variance_share": result.variance_shares,
    }
    return flat(pd.DataFrame(columns), "feature").sort_values(
        "weight", ascending=False, kind="stable", ignore_index=True
    )


def weighting(result: Findings, k: int, view: View) -> pd.DataFrame:
    assert result.weighting_comparison is not None
    return flat(result.weighting_comparison.table, "k")


def weighting_tests(result: Findings, k: int, view: View) -> pd.DataFrame:
    assert result.weighting_comparison is not None
    return flat(result.weighting_comparison.tests, "score")


TABLES = [
    TableEntry(
        "weights",
        "Feature weights",
        "Each clustered feature's weight, the share of samples that have it, and its share of the weighted variance.",
        "weights",
        lambda result, k, view: weights_table(result),
        is_weighted,
        by_k=False,
        excerpt=None,
    ),
    TableEntry(
        "weighting",
        "Weighted against unweighted",
        "Entropy of the group sizes and Calinski-Harabasz at each k, both scored on the unweighted matrix.",
        "weights",
        weighting,
        lambda result: result.weighting_comparison is not None,
        by_k=False,
    ),
    TableEntry(
        "weighting_tests",
        "Tests of the weighting",
        "Mann-Whitney tests over the values of k. These are not independent, so the p-values only describe.",
        "weights",
        weighting_tests,
        lambda result: result.weighting_comparison is not None,
        by_k=False,
    ),
]
