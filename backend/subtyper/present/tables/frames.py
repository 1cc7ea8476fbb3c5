"""The tables that only rearrange what a Result already holds."""

import numpy as np
import pandas as pd

from subtyper.describe import markers
from subtyper.findings import Findings


def has_consensus(result: Findings) -> bool:
    return not result.is_fuzzy


def is_weighted(result: Findings) -> bool:
    return result.feature_weights.nunique() > 1


def flat(frame: pd.DataFrame, index: str) -> pd.DataFrame:
    return frame.rename_axis(index=index, columns=None).reset_index()


def group_summary(result: Findings, k: int) -> pd.DataFrame:
    labels, found, names = result.grouping(k).labels, markers.contrasts(result.grouping(k)), result.cohort.names
    sizes, raised = np.bincount(labels), found.raised
    columns = {
        "cluster": np.arange(1, len(sizes) + 1),
        "size": sizes,
        "share": sizes / len(labels),
        "mean_confidence": np.bincount(labels, result.confidence(k)) / sizes,
        "raised_features": raised.sum(axis=1),
        "top_markers": [", ".join(names[row[ok[row]][:5]]) for row, ok in zip(found.ranking, raised, strict=True)],
    }
    return pd.DataFrame(columns)


def assignments(result: Findings, k: int) -> pd.DataFrame:
    labels = {"cluster": result.labels(), "best_cluster": result.labels(result.best_k)}
    return flat(pd.DataFrame(labels | {f"k{each}": result.labels(each) for each in result.ks}), "sample")


def by_sample(result: Findings, k: int, scores: pd.DataFrame) -> pd.DataFrame:
    first = pd.DataFrame({"cluster": result.labels(k), "confidence": result.confidence(k)})
    return flat(first.join(scores.add_prefix("group_")), "sample")


def weights_table(result: Findings) -> pd.DataFrame:
    weights = result.feature_weights
    columns = {
        "name": result.feature_names[weights.index],
        "weight": weights,
        "prevalence": result.detected[weights.index].mean(),
        "variance_share": result.variance_shares,
    }
    return flat(pd.DataFrame(columns), "feature").sort_values(
        "weight", ascending=False, kind="stable", ignore_index=True
    )


def weighting(result: Findings, k: int) -> pd.DataFrame:
    assert result.weighting_comparison is not None
    return flat(result.weighting_comparison.table, "k")


def weighting_tests(result: Findings, k: int) -> pd.DataFrame:
    assert result.weighting_comparison is not None
    return flat(result.weighting_comparison.tests, "score")


def replicates(result: Findings, k: int) -> pd.DataFrame:
    assert result.replicates is not None
    table = flat(result.replicates.distances, "sample")
    return table.assign(cluster=table["specimen"].map(result.labels(k)))
