"""What each layer adds to the joint groups."""

import pandas as pd

from subtyper.describe import markers
from subtyper.findings import Findings
from subtyper.present.catalogue import TableEntry, View
from subtyper.present.tables.frames import flat
from subtyper.steps import Step

MARKERS_A_GROUP = 5


def has_layers(result: Findings) -> bool:
    return result.fusion is not None


def _best_markers(result: Findings, k: int, view: View) -> pd.DataFrame:
    rows = markers.markers(result.grouping(k))
    rows = rows[(rows["fdr"] < markers.SIGNIFICANT) & (rows["effect"] >= markers.LEAST_EFFECT)]
    layers = result.cohort.features["layer"][rows["feature"]].to_numpy()
    names = rows.assign(layer=layers).groupby(["layer", "cluster"], observed=True)["name"]
    table = names.agg(raised_features="size", top_markers=lambda each: ", ".join(each.head(MARKERS_A_GROUP)))
    return table.reindex(list(result.cohort.layers), level="layer").reset_index()


def _method(result: Findings) -> Step:
    words = (
        "Clustered each layer alone, and the other layers without it, into as many groups, and compared these with "
        "the joint groups by the adjusted Rand index."
    )
    return Step("layers", words)


TABLES = [
    TableEntry(
        "layers",
        "Layers",
        "Share is a layer's part in the joint distance. Agreement compares its own groups with the joint ones, and "
        "without does so for the groups of the other layers; both are adjusted Rand indices, 1 for the same groups and "
        "0 for chance. Explained is how much of its neighbourhoods the joint groups account for. A layer carries the "
        "groups if that is at least half of the best layer's.",
        "layers",
        lambda result, k, view: flat(result.layers_at(k), "layer"),
        has_layers,
        order=20,
        place="lead",
        method=_method,
    ),
    TableEntry(
        "layer_markers",
        "Markers in each layer",
        "The features that are raised in each group, layer by layer. The table of markers has them all.",
        "layers",
        _best_markers,
        has_layers,
        order=30,
    ),
    TableEntry(
        "layer_samples",
        "Samples in each layer",
        "Which layers each sample has, after the ids were matched.",
        "layers",
        lambda result, k, view: flat(result.holdings, "sample"),
        has_layers,
        order=40,
        by_k=False,
        place="detail",
        excerpt=None,
    ),
]
