"""The gradient: each sample's place on it, and the features that change along it."""

import numpy as np
import pandas as pd

from subtyper.findings import Findings
from subtyper.numerics.arrays import Ints
from subtyper.numerics.blocks import doubles
from subtyper.present.catalogue import Figure, Plot, View
from subtyper.present.controls import SAMPLE
from subtyper.present.drawing import style
from subtyper.present.drawing.window import find
from subtyper.present.tables.evidence import gradient_features, has_gradient
from subtyper.present.tables.markers import has_features

MOST_SAMPLES = 600
LARGEST_Z = 2.5


def gradient(result: Findings, k: int, view: View) -> Plot:
    assert result.gradient is not None
    places, ids = result.gradient.to_numpy(), result.profiles.index.to_numpy()
    order = np.argsort(places, kind="stable")
    wanted = find(name, "sample", ids) if (name := view.one("sample")) else -1
    is_drawn = np.isin(np.arange(len(order)), np.linspace(0, len(order) - 1, MOST_SAMPLES).round())
    order = order[is_drawn | (order == wanted)]
    labels = result.labels().to_numpy()[order]
    data = []
    for group, title in enumerate(style.group_names(result, result.k) if result.k > 1 else ["Samples"], 1):
        own = np.flatnonzero(labels == group)
        marker = {"color": style.group_colour(group), "size": 6 if len(order) <= 200 else 4}
        hover: Plot = {"text": style.texts(ids[order[own]]), "hovertemplate": "%{text}: %{y:.2f}<extra></extra>"}
        data.append(style.line(own, places[order[own]], title, mode="markers", marker=marker, **hover))
    marks = [
        {"x": at, "y": places[wanted], "text": style.text(ids[wanted]), "arrowhead": 2, "bgcolor": "#ffffff"}
        for at in np.flatnonzero(order == wanted)
    ]
    layout: Plot = {"yaxis": style.axis("Place", range=[-0.04, 1.04], dtick=0.5)}
    if has_features(result):
        heatmap, rows = _features(result, order)
        data.append(heatmap)
        layout = {"yaxis": layout["yaxis"] | {"domain": [0.72, 1]}, "yaxis2": rows | {"domain": [0, 0.67]}}
    along = {"range": [-0.5, len(order) - 0.5], "showticklabels": False, "anchor": "free", "position": 0}
    return style.plot(
        data,
        note=f"An even spread of {len(order):,} of the {len(ids):,} samples is drawn. " * (len(order) < len(ids))
        + "This gradient was taken out before the groups were found." * (result.outcome == "groups"),
        height=560,
        xaxis=style.bare_axis(title="Samples, in order along the gradient", **along),
        showlegend=result.k > 1,
        annotations=marks,
        **layout,
    )


def _features(result: Findings, order: Ints) -> tuple[Plot, Plot]:
    """The heatmap, and its axis of names."""
    features = gradient_features(result).sort_values("correlation", ascending=False)
    columns = result.input_features.get_indexer(pd.Index(features["feature"]))
    values = doubles(result.prepared.data.values[:, columns])
    spreads = values.std(axis=0)
    heatmap = {
        "type": "heatmap",
        "z": ((values[order] - values.mean(axis=0)) / np.where(spreads > 0, spreads, 1)).T,
        "yaxis": "y2",
        "colorscale": style.DIVERGING,
        "zmin": -LARGEST_Z,
        "zmax": LARGEST_Z,
        "hovertemplate": "%{y}: %{z:.1f}<extra></extra>",
        "colorbar": style.colour_bar("z-score", y=0, yanchor="bottom"),
    }
    return heatmap, style.row_axis(features["name"])


FIGURES = [
    Figure(
        "gradient",
        "The gradient",
        "Each sample's place, from 0 at one end to 1 at the other, above the features that follow it most closely. "
        "Distinct groups would show as steps.",
        "groups",
        gradient,
        has_gradient,
        order=5,
        by_k=False,
        controls=(SAMPLE,),
        width="full",
    )
]
