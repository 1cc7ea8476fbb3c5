"""What each layer adds to the joint groups."""

import numpy as np
import pandas as pd

from subtyper.cluster.consensus.resampling import resampler_of
from subtyper.cluster.consensus.scan import scan_consensus
from subtyper.cluster.metric import Metric
from subtyper.cluster.points import Points
from subtyper.describe.memo import remembered
from subtyper.describe.statistics.agreement import agreement
from subtyper.layers.fusion import Fusion
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.rows import centres
from subtyper.numerics.work import Work
from subtyper.options.recipe import Recipe

# Enough for the labels of a consensus to settle, which is all that is used of it.
_RECIPE = Recipe(resamples=128)
_COLUMNS = ["samples", "features", "share", "agreement", "without", "explained", "carries"]


def contributions(fusion: Fusion | None, groups: "pd.Series[int]") -> pd.DataFrame:
    """A row for each layer, given each sample's joint group, counting from 0. See `Findings.layers_at`."""
    if fusion is None:
        return pd.DataFrame(columns=_COLUMNS).rename_axis("layer")
    labels = groups[fusion.samples].to_numpy(dtype=int)
    rows, k = {}, int(labels.max()) + 1
    for name, layer in fusion.layers.items():
        part = fusion.parts[name]
        rows[name] = {
            "samples": len(layer.rows),
            "features": layer.x.shape[1],
            "share": part.weight * float(np.vdot(part.nearness, fusion.coordinates[np.ix_(part.rows, part.columns)])),
            "agreement": _adjusted_rand(labels, *_alone(fusion, name, k)),
            "explained": _explained(part.nearness, labels[layer.rows]),
            "without": _adjusted_rand(labels, *_without(fusion, name, k)),
        }
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("layer")
    table["share"] /= table["share"].sum()
    table["carries"] = (table["explained"] > 0) & (table["explained"] >= table["explained"].max() / 2)
    return table[_COLUMNS]


@remembered
def _alone(fusion: Fusion, name: str, k: int) -> tuple[Ints, Ints | None]:
    layer, own = fusion.layers[name], fusion.own_references(name)
    return layer.rows[own], _clustered(layer.x[own], layer.metric, k)


@remembered
def _without(fusion: Fusion, name: str, k: int) -> tuple[Ints, Ints | None]:
    coordinates = fusion.fused(other for other in fusion.layers if other != name)
    rows = fusion.references[coordinates[fusion.references].any(axis=1)]
    return rows, _clustered(coordinates[rows], Metric(), k)


def _clustered(x: Floats, metric: Metric, k: int) -> Ints | None:
    """None where too few samples differ."""
    points, ks = Points.distinct(x, metric.visible(x)), range(k, k + 1)
    if len(points.counts) * _RECIPE.sample_fraction < k:
        return None
    return scan_consensus(resampler_of(points, metric, ks, _RECIPE), ks, Work(), "layer", (0, 1)).labels(k)


def _adjusted_rand(joint: Ints, rows: Ints, labels: Ints | None) -> float:
    return np.nan if labels is None else agreement(joint[rows], labels).adjusted_rand


def _explained(centred: Floats, labels: Ints) -> float:
    """The share of the variance that lies between the groups, less what chance would put there (adjusted R²)."""
    present, labels = np.unique(labels, return_inverse=True)
    within, total = np.square(centred - centres(centred, labels)[labels]).sum(), np.square(centred).sum()
    if len(labels) == len(present) or not total:
        return 0.0
    return max(float(1 - within / total * (len(labels) - 1) / (len(labels) - len(present))), 0.0)
