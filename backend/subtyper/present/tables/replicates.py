"""How far each replicate lies from its specimen."""

import pandas as pd

from subtyper.findings import Findings
from subtyper.present.catalogue import TableEntry, View
from subtyper.present.tables.frames import flat


def replicates(result: Findings, k: int, view: View) -> pd.DataFrame:
    assert result.replicates is not None
    table = flat(result.replicates.distances, "sample")
    return table.assign(cluster=table["specimen"].map(result.labels(k)))


TABLES = [
    TableEntry(
        "replicates",
        "Replicates",
        "Each replicate's specimen, its distance from that specimen's profile, and the specimen's group.",
        "replicates",
        replicates,
        lambda result: result.replicates is not None,
        excerpt=None,
    ),
]
