"""The metagenes of a non-negative matrix factorisation."""

import numpy as np
import pandas as pd

from subtyper.cluster.nmf.solution import Factorisation
from subtyper.findings import Findings
from subtyper.present.catalogue import TableEntry, View
from subtyper.present.tables.frames import flat

TOP_FEATURES = 10


def is_factorised(result: Findings) -> bool:
    return isinstance(result.solution, Factorisation)


def factorisation(result: Findings) -> Factorisation:
    assert isinstance(result.solution, Factorisation)
    return result.solution


def metagenes(result: Findings, k: int, view: View) -> pd.DataFrame:
    """Each feature stands under the metagene in which it is largest, by how far it exceeds its next largest."""
    loadings, features = factorisation(result).metagenes(k), result.matrix.columns
    sizes = np.sort(np.abs(loadings), axis=1)
    first = {
        "feature": features,
        "name": result.feature_names[features].to_numpy(),
        "metagene": np.abs(loadings).argmax(axis=1) + 1,
        "lead": sizes[:, -1] - sizes[:, -2],
    }
    table = pd.DataFrame(first | {f"metagene_{number}": column for number, column in enumerate(loadings.T, 1)})
    return table.sort_values(["metagene", "lead"], ascending=[True, False], kind="stable", ignore_index=True)


def shares(result: Findings, k: int, view: View) -> pd.DataFrame:
    columns = {f"metagene_{number}": each for number, each in enumerate(factorisation(result).metagene_shares(k).T, 1)}
    return flat(pd.DataFrame({"cluster": result.labels(k)} | columns), "sample")


TABLES = [
    TableEntry(
        "metagenes",
        "Metagenes",
        "Each feature's share of each metagene; a negative share stands for values below zero. A feature is listed "
        "under the metagene in which it is largest, and its lead is over the next largest.",
        "metagenes",
        metagenes,
        is_factorised,
        order=10,
        excerpt=lambda result, rows: rows.groupby("metagene").head(TOP_FEATURES),
    ),
    TableEntry(
        "metagene_shares",
        "Metagenes in each sample",
        "The share of each sample that each metagene makes up.",
        "metagenes",
        shares,
        is_factorised,
        order=20,
        place="detail",
        excerpt=None,
    ),
]
