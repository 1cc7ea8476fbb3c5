"""Figures with a mark for each sample: the map, the silhouettes and the confidences."""

import numpy as np

from subtyper.findings import Findings
from subtyper.numerics.arrays import Floats, Ints
from subtyper.present.catalogue import Figure, Plot, View
from subtyper.present.controls import SAMPLE
from subtyper.present.drawing import style
from subtyper.present.drawing.window import find

SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "triangle-down", "x")
MOST_OUTLINED = 800
"""More marks than this are too small for an outline, which would also slow their drawing."""


def subset_note(result: Findings) -> str:
    shown, n = len(result.representatives), len(result.profiles)
    return f"An even spread of {shown:,} of the {n:,} samples is drawn. " if shown < n else ""


def _by_group(result: Findings, k: int) -> list[tuple[int, str, Ints]]:
    """Each group's number, its name in a legend, and its places among the representatives."""
    labels = result.grouping(k).labels
    shown = labels[result.representatives]
    return [
        (g + 1, f"{name} (n = {size:,})", np.flatnonzero(shown == g))
        for g, (name, size) in enumerate(zip(style.group_names(result, k), np.bincount(labels), strict=True))
    ]


def sample_map(result: Findings, k: int, view: View) -> Plot:
    found, ids = result.ordination, result.profiles.index.to_numpy()[result.representatives]
    x, y = found.coordinates.T
    spots = np.rint(1000 * found.coordinates / np.ptp(found.coordinates, axis=0).clip(1e-300))
    _, spot, crowds = np.unique(spots, axis=0, return_inverse=True, return_counts=True)
    stacked = len(crowds) < 0.7 * len(ids)
    is_crowded = len(ids) > MOST_OUTLINED
    size = 4.5 if is_crowded else 9 if len(ids) <= 150 else 7
    data = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": x[places],
            "y": y[places],
            "text": style.texts(ids[places]),
            "hovertemplate": f"%{{text}}<br>{name}<extra></extra>",
            "marker": {
                "color": style.translucent(style.group_colour(group), 0.8),
                "symbol": SYMBOLS[(group - 1) % len(SYMBOLS)],
                "size": size * crowds[spot[places]] ** 0.25 if stacked else size,
                "line": {"color": "#ffffff", "width": 0 if is_crowded else 0.5},
            },
        }
        for group, name, places in _by_group(result, k)
    ]
    wanted = find(name, "sample", result.profiles.index.to_numpy()) if (name := view.one("sample")) else -1
    marks = [
        {"x": x[at], "y": y[at], "text": style.text(ids[at]), "arrowhead": 2, "bgcolor": "#ffffff"}
        for at in np.flatnonzero(result.representatives == wanted)
    ]
    euclidean = result.recipe.distance == "euclidean"
    titles = [f"{'PC' if euclidean else 'PCo'}{axis} ({share:.1%})" for axis, share in enumerate(found.explained, 1)]
    note = (
        "Principal components."
        if euclidean
        else f"Principal coordinates of the {result.recipe.distance.title()} distance."
    )
    return style.plot(
        data,
        note=subset_note(result) + note + " A larger mark is many samples in one place." * stacked,
        height=480,
        xaxis=style.axis(titles[0]),
        yaxis=style.axis(titles[1]),
        annotations=marks,
    )


def _sorted_bars(result: Findings, k: int, values: Floats, yaxis: Plot, shapes: list[Plot], note: str) -> Plot:
    """A bar for each representative, falling within each group. A group's bars are one outline, which draws fast."""
    ids, data, start = result.profiles.index.to_numpy()[result.representatives], [], 0.0
    for group, name, places in _by_group(result, k):
        places = places[np.argsort(-values[places], kind="stable")]
        if not len(places):
            continue
        colour, with_ends = style.group_colour(group), np.pad(places, 1, mode="edge")
        data.append(
            {
                "type": "scatter",
                "mode": "lines",
                "name": name,
                "x": start + np.r_[-0.5, np.arange(len(places)), len(places) - 0.5],
                "y": values[with_ends],
                "hovertext": style.texts(ids[with_ends]),
                "hovertemplate": "%{hovertext}: %{y:.2f}<extra></extra>",
                "line": {"color": colour, "width": 0.5, "shape": "hvh"},
                "fill": "tozeroy",
                "fillcolor": colour,
            }
        )
        start += len(places) + len(ids) / 80
    xaxis = style.bare_axis(title="Samples, by group", showticklabels=False)
    return style.plot(
        data,
        note=subset_note(result) + note,
        xaxis=xaxis,
        yaxis=yaxis,
        shapes=shapes,
        legend=style.LEGEND_BELOW | {"font": {"size": 11}},
    )


def silhouette(result: Findings, k: int, view: View) -> Plot:
    widths = result.silhouette_widths[k]
    note = f"The dotted line is the mean, {widths.mean():.2f}. Samples below zero: {(widths < 0).sum():,}."
    mean = style.rule(y=widths.mean()) | {"layer": "above"}
    return _sorted_bars(
        result, k, widths, style.axis("Silhouette width", zeroline=True, zerolinecolor=style.INK), [mean], note
    )


def confidence(result: Findings, k: int, view: View) -> Plot:
    values = result.confidence(k).to_numpy()
    note = f"Samples below 0.8: {(values < 0.8).sum():,} of {len(values):,}."
    line = style.rule(y=0.8) | {"layer": "above"}
    return _sorted_bars(
        result, k, values[result.representatives], style.axis("Confidence", range=[0, 1.02]), [line], note
    )


FIGURES = [
    Figure(
        "map",
        "Map of the samples",
        "The space that was clustered, flattened to the two axes that keep most of it. Groups that overlap here may "
        "still differ on other axes.",
        "groups",
        sample_map,
        order=20,
        controls=(SAMPLE,),
    ),
    Figure(
        "silhouette",
        "Silhouettes",
        "How much nearer each sample is to its own group than to the next. Below zero, it is nearer to another group.",
        "evidence",
        silhouette,
        order=70,
    ),
    Figure(
        "confidence",
        "Confidence in each sample",
        "How firmly each sample belongs to its group, from 0 to 1. It does not say whether the groups are real.",
        "evidence",
        confidence,
        order=70,
    ),
]
