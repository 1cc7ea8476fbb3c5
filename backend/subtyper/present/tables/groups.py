"""The groups, and who is in each."""

from typing import Any

import numpy as np
import pandas as pd

from subtyper.describe import markers
from subtyper.describe.pathways.enrichment import has_gene_sets, top_processes
from subtyper.findings import Findings
from subtyper.numerics.arrays import Ints
from subtyper.present.catalogue import TableEntry, View
from subtyper.present.tables.frames import by_sample, flat
from subtyper.present.tables.markers import has_features

MARKERS_NAMED = 5


def group_summary(result: Findings, k: int, view: View) -> pd.DataFrame:
    labels = result.grouping(k).labels
    sizes = np.bincount(labels)
    columns = {
        "cluster": np.arange(1, len(sizes) + 1),
        "size": sizes,
        "share": sizes / len(labels),
        "mean_confidence": np.bincount(labels, result.confidence(k)) / sizes,
    }
    return pd.DataFrame(columns | (_meanings(result, k) if has_features(result) else {}))


def _meanings(result: Findings, k: int) -> dict[str, Any]:
    found = markers.contrasts(result.grouping(k))
    best = (row[raised[row]][:MARKERS_NAMED] for row, raised in zip(found.ranking, found.raised, strict=True))
    columns = {"raised_features": found.raised.sum(axis=1), "top_markers": [_named(result, each) for each in best]}
    return columns | ({"top_processes": top_processes(result.grouping(k))} if has_gene_sets(result.cohort) else {})


def _named(result: Findings, features: Ints) -> str:
    """A gene can be in several layers."""
    names = result.cohort.names[features]
    return ", ".join(names + " (" + result.cohort.features["layer"].iloc[features] + ")" if result.fusion else names)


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
