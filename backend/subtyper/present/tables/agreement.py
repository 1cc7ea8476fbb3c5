"""Whether other methods find the same groups."""

import numpy as np
import pandas as pd

from subtyper.cluster.agreement import FOUND, MethodAgreement
from subtyper.describe.statistics.agreement import agreement
from subtyper.errors import listed
from subtyper.findings import Findings
from subtyper.present.catalogue import TableEntry, View
from subtyper.present.tables.frames import flat
from subtyper.steps import Step


def was_asked(result: Findings) -> bool:
    return result.agreement is not None


def others(result: Findings) -> MethodAgreement:
    assert result.agreement is not None
    return result.agreement


def by_group(result: Findings, k: int, view: View) -> pd.DataFrame:
    found = others(result)
    finding, sizes = found.methods_finding(k), np.bincount(result.grouping(k).labels, minlength=k)
    first = {"cluster": np.arange(1, k + 1), "size": sizes, "holds": found.holds(finding), "methods_agreeing": finding}
    return pd.DataFrame(first | dict(zip(found.methods, found.overlaps(k), strict=True)))


def by_sample(result: Findings, k: int, view: View) -> pd.DataFrame:
    found = others(result)
    keeping = found.methods_keeping(k)
    first = {"cluster": result.labels(k), "holds": found.holds(keeping), "methods_agreeing": keeping}
    table = pd.DataFrame(first | dict(zip(found.methods, found.placements(k) + 1, strict=True)))
    return flat(table.sort_values("methods_agreeing", kind="stable"), "sample")


def tried(result: Findings, k: int, view: View) -> pd.DataFrame:
    found, own = others(result), result.grouping(k).labels
    columns = {
        "method": found.methods,
        "resamples": found.resamples,
        "groups_found": (found.overlaps(k) >= FOUND).sum(axis=1),
        "adjusted_rand": [agreement(own, labels).adjusted_rand for labels in found.labels(k)],
    }
    return pd.DataFrame(columns)


def _method(result: Findings) -> Step:
    methods = others(result).methods
    words = (
        f"Repeated the consensus with other methods ({listed(methods, len(methods))}), and counted a group as found "
        f"where a cluster at the same k overlapped it by a Jaccard index of {FOUND} or more."
    )
    return Step("cluster", words)


TABLES = [
    TableEntry(
        "methods_by_group",
        "Which groups hold",
        "Each group's overlap with the closest cluster of each method: the samples in both, over those in either. A "
        f"method finds the group at {FOUND} or more, and the group holds if most methods find it.",
        "methods_agree",
        by_group,
        was_asked,
        order=10,
        method=_method,
    ),
    TableEntry(
        "methods_by_sample",
        "Which samples hold",
        "The group that each method places each sample with, the most disputed samples first. A sample holds if most "
        "methods keep it with its own group.",
        "methods_agree",
        by_sample,
        was_asked,
        order=20,
        excerpt=lambda result, rows: rows[rows["methods_agreeing"] < len(others(result).methods)].head(20),
    ),
    TableEntry(
        "methods_tried",
        "The methods",
        "Each is a consensus on the same prepared values, with the same distance unless its name says otherwise; NMF "
        "uses the values themselves. An adjusted Rand index of 1 is the same split, and 0 is chance.",
        "methods_agree",
        tried,
        was_asked,
        order=30,
        place="detail",
    ),
]
