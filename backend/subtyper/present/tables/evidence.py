"""Scores for each k, and the consensus behind the groups."""

from subtyper.findings import Findings
from subtyper.present.catalogue import TableEntry
from subtyper.present.tables.frames import by_sample, flat


def has_consensus(result: Findings) -> bool:
    return not result.is_fuzzy


TABLES = [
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
