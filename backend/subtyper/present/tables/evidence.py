"""Scores for each k, the consensus behind the groups, and the gradient."""

import pandas as pd

from subtyper.findings import Findings
from subtyper.present.catalogue import TableEntry, View
from subtyper.present.tables.frames import by_sample, flat
from subtyper.present.tables.markers import has_features


def has_consensus(result: Findings) -> bool:
    return not result.is_fuzzy


def has_gradient(result: Findings) -> bool:
    return result.judgement.gradient is not None


def gradient_features(result: Findings) -> pd.DataFrame:
    assert result.judgement.gradient is not None
    table = pd.DataFrame(result.judgement.gradient.features.items(), columns=["feature", "correlation"])
    return table.assign(name=result.feature_names[table["feature"]].to_numpy())[["feature", "name", "correlation"]]


def _places(result: Findings, k: int, view: View) -> pd.DataFrame:
    assert result.gradient is not None
    return flat(result.gradient.to_frame("place"), "sample")


TABLES = [
    TableEntry(
        "gradient",
        "Places on the gradient",
        "From 0 at one end to 1 at the other. Use it as a score, in place of a group.",
        "groups",
        _places,
        has_gradient,
        by_k=False,
        order=5,
        excerpt=None,
    ),
    TableEntry(
        "gradient_features",
        "Features that lead the gradient",
        "Those whose values are most correlated with a sample's place.",
        "groups",
        lambda result, k, view: gradient_features(result),
        lambda result: has_gradient(result) and has_features(result),
        by_k=False,
        order=6,
    ),
    TableEntry(
        "indices",
        "Scores for each k",
        "Stability and separation of the groups at each k.",
        "evidence",
        lambda result, k, view: flat(result.table, "k"),
        by_k=False,
        order=10,
    ),
    TableEntry(
        "cluster_consensus",
        "Cluster consensus",
        "The mean consensus between the members of each group. A group of one has none.",
        "evidence",
        lambda result, k, view: flat(result.cluster_consensus(k).to_frame("consensus"), "cluster"),
        has_consensus,
        place="detail",
    ),
    TableEntry(
        "item_consensus",
        "Item consensus",
        "Each sample's mean consensus with the other members of each group.",
        "evidence",
        lambda result, k, view: by_sample(result, k, result.item_consensus(k)),
        has_consensus,
        place="detail",
        excerpt=None,
    ),
]
