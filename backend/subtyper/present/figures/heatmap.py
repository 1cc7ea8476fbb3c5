"""The main heatmap: features by samples. Presence/absence data are drawn as an oncoprint."""

import numpy as np
import pandas as pd

from subtyper.describe.markers import contrasts, occurrences, tested
from subtyper.errors import InputError
from subtyper.findings import Findings
from subtyper.numerics.arrays import Array, Ints
from subtyper.present.catalogue import Control, Figure, Plot, View
from subtyper.present.controls import ANNOTATION, FEATURE, SAMPLE
from subtyper.present.drawing import style
from subtyper.present.drawing.assembly import Body, Panel, sample_window, tree_panel, with_tracks
from subtyper.present.drawing.scales import scale_in_words
from subtyper.present.drawing.window import Window, find
from subtyper.present.tables.markers import has_features

MARKER_ROWS, MOST_ROW_LABELS, ROW_HEIGHT = 48, 60, 12
MOST_COLUMNS, MOST_CELLS, MOST_ROWS = 1000, 160_000, 600
Z_LIMIT = 2.5
ROWS = {"markers": "Top markers", "all": "All features"}
CONTROLS = (Control("features", "Rows", "choice", lambda result: ROWS), SAMPLE, FEATURE, ANNOTATION)
# Shows through the gaps of a heatmap, on whose scales white is a value.
_BACKDROP = style.FRAME | {"layer": "below", "fillcolor": style.MISSING, "line": {"width": 0}}


def find_feature(result: Findings, wanted: str) -> int:
    return find(wanted, "feature", result.profiles.columns.to_numpy(), result.cohort.names)


def _rows(result: Findings, k: int, view: View, wanted: int | None) -> Ints:
    """The features to draw, from the top down."""
    found = contrasts(result.grouping(k))
    rows, layers = found.strongest_first(), _layer_numbers(result)
    common = (
        np.argsort(-occurrences(result.grouping(k)).sum(axis=0), kind="stable") if result.cohort.is_binary else rows[:0]
    )
    if view.one("features") != "all" and len(rows) > MARKER_ROWS:
        homes = found.home[rows]
        place, marks = pd.Series(homes).groupby([homes, layers[rows]]).cumcount().to_numpy(), found.raised[homes, rows]
        # Half of an oncoprint is its commonest features. In a heatmap, even a group without markers gets a few rows.
        share, least = (MARKER_ROWS // 2, 0) if result.cohort.is_binary else (MARKER_ROWS, 3)
        keep = (place < max(1, share // k // len(result.cohort.layers))) & (marks | (place < least))
        rows = rows[keep | np.isin(rows, common[:share]) | (rows == wanted)]
    if result.cohort.is_binary:
        return common[np.isin(common, rows)]
    first_column = np.unique(result.grouping(k).labels[result.order(k)], return_index=True)[1]
    return rows[np.lexsort((first_column[found.home[rows]], layers[rows]))]


def _layer_numbers(result: Findings) -> Ints:
    sizes = [len(features) for features in result.cohort.layers.values()]
    return np.repeat(np.arange(len(sizes)), sizes)


def _values(result: Findings, features: Ints, samples: Ints) -> Plot:
    """Each feature on a scale of its own, over all the samples, so that zooming changes no colour."""
    x, measured = result.cohort.values(features).T, result.cohort.measured(features).T
    typical = np.where(measured, x, 0).sum(axis=1, keepdims=True) / measured.sum(axis=1, keepdims=True).clip(1)
    x = np.where(measured, x, typical)
    cells = {"customdata": x[:, samples], "hovertemplate": "%{x}<br>%{y}: %{customdata:.4~g}<extra></extra>"}
    if result.cohort.is_sparse and not result.fusion:
        x = x - x.min(axis=1, keepdims=True)
        z, scale = x / _or_one(x.max(axis=1)), {"colorscale": style.SEQUENTIAL, "zmin": 0, "zmax": 1}
        bar = style.colour_bar("Within feature", tickvals=[0, 1], ticktext=["lowest", "highest"])
    else:
        z = (x - x.mean(axis=1, keepdims=True)) / _or_one(x.std(axis=1))
        scale = {"colorscale": style.DIVERGING, "zmin": -Z_LIMIT, "zmax": Z_LIMIT}
        bar = style.colour_bar("Row z-score", tickvals=[-2, 0, 2])
    return cells | scale | {"z": z[:, samples], "colorbar": bar}


def _or_one(scales: Array) -> Array:
    return np.where(scales > 1e-12 * scales.max(), scales, 1)[:, None]


def _presence(result: Findings, features: Ints, samples: Ints) -> Plot:
    gaps = {"xgap": int(len(samples) <= 200), "ygap": 2 * (len(features) <= MOST_ROW_LABELS)}
    present = result.cohort.present(features)[samples].T
    return (
        {"z": present, "hovertemplate": "%{x}<br>%{y}: %{z}<extra></extra>"}
        | gaps
        | style.stepped([style.FAINT, "#1b3a57"])
    )


def _burden(result: Findings, samples: Ints, window: Window) -> Panel:
    bars = {
        "type": "bar",
        "x": window.centres,
        "y": result.cohort.detected.sum(axis=1)[samples],
        "marker": {"color": style.MUTED, "line": {"width": 0}},
        "hovertemplate": "%{x}: %{y}<extra></extra>",
    }
    return Panel(bars, style.axis("Burden", nticks=3))


def _staircase(result: Findings, k: int, rows: Ints) -> Ints:
    """Within each group, carriers of the first feature first, then of the second, and so on."""
    absent = ~result.cohort.present(rows[:MOST_ROW_LABELS])
    return np.lexsort((*absent.T[::-1], result.grouping(k).labels))


def _dividers(letter: str, labels: Ints, window: Window) -> list[Plot]:
    starts = (np.flatnonzero(np.diff(labels)) + 1).tolist()
    edges = [start - 0.5 for start in starts if window.start < start < window.stop]
    rules = (style.rule(x=edge) if letter == "x" else style.rule(y=edge) for edge in edges)
    return [rule | {"layer": "above", "line": {"color": style.INK, "width": 0.7}} for rule in rules]


def heatmap(result: Findings, k: int, view: View) -> Plot:
    if view.one("features") not in (None, *ROWS):
        raise InputError(f"Option features is {view.one('features')!r}. Give 'markers' or 'all'.", "bad_option")
    wanted = find_feature(result, name) if (name := view.one("feature")) else None
    rows = _rows(result, k, view, wanted)
    order = _staircase(result, k, rows) if result.cohort.is_binary else result.order(k)
    across = sample_window(result, order, view, MOST_COLUMNS)
    samples = across.pick(order)
    match = None if wanted is None else int(np.flatnonzero(rows == wanted)[0])
    down = Window.of(len(rows), (view.y0, view.y1), min(MOST_ROWS, MOST_CELLS // len(samples)), match)
    features, names = down.pick(rows), result.cohort.names[rows]
    shapes = _dividers("x", result.grouping(k).labels[order], across) + down.outline("y")
    height = ROW_HEIGHT * min(max(len(rows), 12), MARKER_ROWS)
    top: Panel | None
    if result.cohort.is_binary:
        hits, sizes = (count(result.grouping(k))[:, rows].sum(axis=0) for count in (occurrences, tested))
        shares = hits / sizes.clip(1)
        names = np.array([f"{name} ({share:.0%})" for name, share in zip(names, shares, strict=True)], dtype=object)
        trace, top = _presence(result, features, samples), _burden(result, samples, across)
    else:
        trace, top = _values(result, features, samples), tree_panel(result, k, across)
        blocks = _layer_numbers(result) if result.fusion else contrasts(result.grouping(k)).home
        shapes += _dividers("y", blocks[rows], down)
    if result.fusion:
        names = result.cohort.features["layer"].to_numpy(dtype=object)[rows] + ": " + names
    scale = "" if result.cohort.is_binary or result.fusion else f"Data: {scale_in_words(result.recipe, result.kind)}. "
    note, gaps = scale + down.note("feature"), ~result.cohort.measured(features)[samples].T
    if gaps.any():
        trace |= {"z": np.where(gaps, np.nan, trace["z"]), "hoverongaps": False}
        note += f"A {'white' if result.cohort.is_binary else 'grey'} cell was not measured."
        shapes += [] if result.cohort.is_binary else [_BACKDROP]
    axis = down.axis(names, MOST_ROW_LABELS, "Features", downwards=True)
    body = Body(trace | down.cells("y"), axis, height, shapes, note, top)
    return with_tracks(result, k, view, order, across, body)


FIGURES = [
    Figure(
        "heatmap",
        "Clustering heatmap",
        "Columns are samples. Rows are features, sorted by the group in which each is highest, and coloured on their "
        "own scales. The tracks show the groups and the annotations that follow them best.",
        "groups",
        heatmap,
        lambda result: has_features(result) and not result.cohort.is_binary and not result.fusion,
        order=10,
        controls=CONTROLS,
        width="full",
        zoomable=True,
    ),
    Figure(
        "heatmap",
        "Stacked heatmap",
        "Columns are samples. Each layer has a band of rows, which are its best markers of each group, coloured on "
        "their own scales. The tracks show the groups and the annotations that follow them best.",
        "groups",
        heatmap,
        lambda result: result.fusion is not None,
        order=10,
        controls=CONTROLS,
        width="full",
        zoomable=True,
    ),
    Figure(
        "heatmap",
        "Oncoprint",
        "Each column is a sample, and a dark cell means that it has the feature. Rows are the commonest features and "
        "the markers, with the share of samples that have each. The bars count all of a sample's features.",
        "groups",
        heatmap,
        lambda result: result.cohort.is_binary,
        order=10,
        controls=CONTROLS,
        width="full",
        zoomable=True,
    ),
]
