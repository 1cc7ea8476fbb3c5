"""Stacks a tree, the tracks and a heatmap on one axis of samples, so that they stay aligned under any zoom."""

from dataclasses import dataclass

import numpy as np

from subtyper.findings import Findings
from subtyper.numerics.arrays import Floats, Ints
from subtyper.present.catalogue import Plot, View
from subtyper.present.drawing import style
from subtyper.present.drawing.tracks import track_traces, tracks_of
from subtyper.present.drawing.window import Window, find

MOST_MERGES, MOST_SAMPLE_LABELS = 1200, 60
TOP_HEIGHT, TRACK_HEIGHT, GAP, LEGEND_LINE, LETTER = 70, 15, 5, 19, 7


@dataclass(frozen=True)
class Panel:
    trace: Plot
    axis: Plot


@dataclass(frozen=True)
class Body:
    """A heatmap of rows by samples, and the panel above its tracks."""

    trace: Plot
    axis: Plot
    height: int
    shapes: list[Plot]
    note: str
    top: Panel | None


def sample_window(result: Findings, order: Ints, view: View, most: int) -> Window:
    wanted = view.one("sample")
    match = find(wanted, "sample", result.profiles.index.to_numpy()[order]) if wanted else None
    return Window.of(len(order), (view.x0, view.x1), most, match)


def tree_panel(result: Findings, k: int, window: Window) -> Panel | None:
    """The highest merges over the window, as one trace."""
    tree, order = result.tree(k), result.order(k)
    if tree is None:
        return None
    n = len(order)
    xs, heights = [*np.argsort(order).tolist(), *[0.0] * (n - 1)], np.r_[np.zeros(n), tree[:, 2]]
    children = tree[:, :2].astype(int)
    sizes = [1.0] * n + tree[:, 3].tolist()
    # Over the middle of its leaves: halfway between its children, a chain of ties would drift to one edge.
    for node, (left, right) in enumerate(children.tolist(), n):
        xs[node] = (xs[left] * sizes[left] + xs[right] * sizes[right]) / sizes[node]
    ends = np.array(xs)[children]
    seen = np.flatnonzero((ends.max(axis=1) >= window.start - 1) & (ends.min(axis=1) <= window.stop))[-MOST_MERGES:]
    xs_of_line, ys_of_line = _unbroken(
        dict(zip((seen + n).tolist(), children[seen].tolist(), strict=True)), xs, heights
    )
    lines = {
        "type": "scatter",
        "mode": "lines",
        "x": xs_of_line,
        "y": ys_of_line,
        "line": {"color": style.INK, "width": 0.8, "simplify": False},
        "hoverinfo": "skip",
    }
    return Panel(lines, {"visible": False, "range": np.array([-0.03, 1.03]) * (tree[seen, 2].max(initial=0) or 1)})


def _unbroken(merges: dict[int, list[int]], xs: list[float], heights: Floats) -> Floats:
    """The x and y of a line down and back up each branch. Plotly is slow to draw a line for each merge.

    `merges` has the two children of each node to draw, from the lowest node up. Any other child is drawn as a leaf.
    """
    walks: dict[int, list[tuple[float, float]]] = {}
    for node, children in merges.items():
        middle = (xs[node], heights[node])
        walks[node] = [middle]
        for child in children:
            corner = (xs[child], heights[node])
            walks[node] += [corner, *walks.pop(child, [(xs[child], 0.0)]), corner]
        walks[node].append(middle)
    return np.array([point for walk in walks.values() for point in (*walk, (np.nan, np.nan))]).reshape(-1, 2).T


def with_tracks(result: Findings, k: int, view: View, order: Ints, window: Window, body: Body) -> Plot:
    tracks = tracks_of(result, k, view)
    strips, top = TRACK_HEIGHT * len(tracks), TOP_HEIGHT + GAP if body.top else 0
    scale = style.SCALE_HEIGHT + GAP if "colorbar" in body.trace else 0
    legend_height = scale + sum(LEGEND_LINE * (len(track.legend) + 1) + GAP for track in tracks)
    narrow = style.is_narrow(view)
    height = max(body.height + GAP + strips + top, 0 if narrow else legend_height)
    data = [{"type": "heatmap", **window.cells("x"), **body.trace}]
    for row, track in enumerate(tracks):
        data += track_traces(track, row, window.pick(order), window)
    strip_domain = [1 - (top + strips) / height, 1 - top / height]
    xaxis = window.axis(result.profiles.index.to_numpy()[order], MOST_SAMPLE_LABELS // (4 if narrow else 1), "Samples")
    label_room = max(LETTER * max(map(len, xaxis["ticktext"])) * xaxis["showticklabels"], 40)
    axes: Plot = {
        "xaxis": xaxis | {"tickangle": -90},
        "yaxis": body.axis | {"domain": [0, strip_domain[0] - GAP / height]},
        "yaxis2": style.row_axis(track.title for track in tracks) | {"domain": strip_domain, "fixedrange": True},
    }
    if body.top:
        data.append(body.top.trace | {"yaxis": "y3", "showlegend": False})
        axes["yaxis3"] = body.top.axis | {"domain": [1 - TOP_HEIGHT / height, 1], "fixedrange": True}
    legend = {"x": 1.02, "y": 1 - scale / height, "yanchor": "top", "font": {"size": 11}, "tracegroupgap": GAP}
    margins = {}
    if narrow:  # the keys go under the cells, which then have the whole width
        under = -label_room / height
        label_room += max(legend_height - scale, scale)
        legend |= {"x": 0, "xanchor": "center", "y": under, "maxheight": legend_height}
        margins = {"l": 8, "r": 8, "b": label_room}
        if scale:
            data[0]["colorbar"] = data[0]["colorbar"] | {"x": 1, "xanchor": "right", "y": under}
    plot = style.plot(
        data,
        note=window.note("sample") + body.note,
        height=height + 50 + label_room,
        showlegend=True,
        legend=legend | {"itemclick": False, "itemdoubleclick": False, "itemwidth": 30},
        shapes=body.shapes + window.outline("x"),
        bargap=0,
        **axes,
    )
    plot["layout"]["margin"] |= margins
    return plot
