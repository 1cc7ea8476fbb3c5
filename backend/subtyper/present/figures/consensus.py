"""The consensus matrix, and how samples move as k grows."""

from itertools import pairwise

import numpy as np

from subtyper.describe.statistics.associations import cross_table
from subtyper.findings import Findings
from subtyper.numerics.arrays import Ints
from subtyper.present.catalogue import Figure, Plot, View
from subtyper.present.controls import ANNOTATION, SAMPLE
from subtyper.present.drawing import style
from subtyper.present.drawing.assembly import MOST_SAMPLE_LABELS, Body, sample_window, tree_panel, with_tracks
from subtyper.present.drawing.window import Window
from subtyper.present.tables.evidence import has_consensus

MOST_CELLS_A_SIDE, MOST_TRACKED = 600, 1000


def consensus(result: Findings, k: int, view: View) -> Plot:
    order = result.order(k)
    across = sample_window(result, order, view, MOST_CELLS_A_SIDE)
    down = Window.of(len(order), (view.y0, view.y1), MOST_CELLS_A_SIDE, across.match)
    percent = np.rint(100 * result.consensus_window(k, down.pick(order), across.pick(order))).astype(np.uint8)
    trace = {
        "z": percent,
        "zmin": 0,
        "zmax": 100,
        "colorscale": style.SEQUENTIAL,
        "colorbar": style.colour_bar("Consensus", tickvals=[0, 50, 100], ticktext=["0", "0.5", "1"]),
        "hovertemplate": "%{x} and %{y}<br>together in %{z}% of resamples<extra></extra>",
    }
    axis = down.axis(result.profiles.index.to_numpy()[order], 45, "Samples", downwards=True)
    shapes = [style.FRAME | {"line": {"color": style.FAINT, "width": 1}}, *down.outline("y")]
    top = tree_panel(result, k, across)
    return with_tracks(result, k, view, order, across, Body(trace | down.cells("y"), axis, 620, shapes, "", top))


def _inherited(labels: Ints, earlier: Ints) -> Ints:
    """A colour for each sample: a group takes the one that most of it had, unless a larger share took that."""
    overlap, colours = cross_table(labels, earlier), dict[int, int]()
    for cell in np.argsort(-overlap, axis=None, kind="stable")[: np.count_nonzero(overlap)]:
        group, colour = divmod(int(cell), overlap.shape[1])
        if colour not in colours.values():
            colours.setdefault(group, colour)
    unused = iter(np.setdiff1d(np.arange(sum(overlap.shape)), earlier))
    return np.array([colours[group] if group in colours else next(unused) for group in range(len(overlap))])[labels]


def tracking(result: Findings, k: int, view: View) -> Plot:
    ks, painted = result.ks, {k: result.grouping(k).labels}
    for outwards in ks[ks.index(k) :], ks[ks.index(k) :: -1]:
        for nearer, further in pairwise(outwards):
            painted[further] = _inherited(result.grouping(further).labels, painted[nearer])
    labels = np.array([result.grouping(each).labels for each in ks])
    order = np.lexsort(labels[::-1])
    window = Window.of(len(order), (None, None), MOST_TRACKED)
    colours = np.array([painted[each] for each in ks])
    trace = {
        "type": "heatmap",
        "z": colours[:, window.pick(order)],
        "customdata": labels[:, window.pick(order)] + 1,
        "y0": ks[0],
        "dy": 1,
        "hovertemplate": "%{x}<br>group %{customdata} at k = %{y}<extra></extra>",
    }
    trace |= window.cells("x") | style.stepped(style.group_colour(colour + 1) for colour in range(colours.max() + 1))
    gaps = [style.rule(y=each + 0.5) | {"layer": "above", "line": {"color": "#ffffff", "width": 2}} for each in ks[:-1]]
    return style.plot(
        [trace],
        xaxis=window.axis(result.profiles.index.to_numpy()[order], MOST_SAMPLE_LABELS // 2, "Samples"),
        yaxis=style.k_axis(ks) | {"range": [ks[-1] + 0.5, ks[0] - 0.5], "showline": False, "ticks": ""},
        shapes=gaps + Window(ks[0], ks[-1] + 1, 1, k).outline("y"),
    )


FIGURES = [
    Figure(
        "consensus",
        "Consensus heatmap",
        "How often each pair of samples fell in the same cluster when both were drawn. Solid blocks on white are "
        "stable groups; pale streaks are samples that wander.",
        "evidence",
        consensus,
        has_consensus,
        order=60,
        controls=(SAMPLE, ANNOTATION),
        width="full",
        zoomable=True,
    ),
    Figure(
        "tracking",
        "Cluster tracking",
        "Each column is a sample and each row a k. Colours are those of the framed row, handed on to the groups that "
        "share most of their samples. Real groups split cleanly, without trading members.",
        "evidence",
        tracking,
        order=60,
        width="full",
    ),
]
