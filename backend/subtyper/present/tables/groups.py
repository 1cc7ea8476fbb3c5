"""The groups, and who is in each."""

import numpy as np
import pandas as pd

from subtyper.describe import markers
from subtyper.describe.pathways.enrichment import has_gene_sets, top_processes
from subtyper.findings import Findings
from subtyper.present.catalogue import TableEntry, View
from subtyper.present.tables.frames import by_sample, flat


def group_summary(result: Findings, k: int, view: View) -> pd.DataFrame:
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
    if has_gene_sets(result.cohort):
        columns["top_processes"] = top_processes(result.grouping(k))
    return pd.DataFrame(columns)


def assignments(result: Findings, k: int, view: View) -> pd.DataFrame:
    """Asked for no k, `cluster` follows the verdict, and so is 1 throughout where there are no groups."""
    labels = {"cluster": result.labels(view.k), "best_cluster": result.labels(result.best_k)}
    return flat(pd.DataFrame(labels | {f"k{each}": result.labels(each) for each in result.ks}), "sample")


TABLES = [
    TableEntry(
        "groups",
        "Groups",
        "Numbered by size. A raised feature has an effect of 0.1 or more, at a false discovery rate under 5%.",
        "groups",
        group_summary,
        order=10,
        place="detail",
    ),
    TableEntry(
        "assignments",
        "Assignments",
        "Each sample's group: at the chosen k (by default the verdict's), at the strongest split, and at every k.",
        "groups",
        assignments,
        order=20,
        place="detail",
        excerpt=None,
    ),
    TableEntry(
        "memberships",
        "Memberships",
        "Each sample's group, the confidence in it, and its shares in all the groups, which add up to 1.",
        "groups",
        lambda result, k, view: by_sample(result, k, result.memberships(k)),
        excerpt=None,
    ),
]
