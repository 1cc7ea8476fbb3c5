"""The coloured strips above a heatmap of samples: the groups and the annotations."""

from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from subtyper.describe.associations import associations, is_category, rounded, variables
from subtyper.findings import Findings
from subtyper.numerics.arrays import Array, Floats, Ints
from subtyper.present.catalogue import Plot, View
from subtyper.present.drawing import style
from subtyper.present.drawing.window import Window, find

MOST_TRACKS, MOST_LEGEND_LINES = 6, 24
FEW_VALUES = 10  # a score such as a grade, whose ends are no outliers
# The light ends are tinted, since white is an unknown value.
RAMPS = (
    ("#cbc4e6", "#3f007d"), ("#b5e0ae", "#00441b"), ("#fdc692", "#7f2704"), ("#c8c8c8", "#252525"),
    ("#b3d3ec", "#08306b"), ("#f4b6cf", "#67001f"),
)  # fmt: skip


@dataclass(frozen=True)
class Track:
    title: str
    values: Floats
    """For each sample: a level's number or a quantity, NaN where unknown."""
    labels: Array
    colours: Plot
    legend: dict[str, str]


def chosen_annotation(result: Findings, wanted: str) -> str:
    names = np.array(list(variables(result.cohort)), dtype=object)
    return str(names[find(wanted, "annotation", names)])


def level_colours(result: Findings, name: str) -> list[str]:
    """A colour for each level, taken up where the track above left off. Of too many, the rarest share a grey."""
    *palette, grey = style.LEVEL_COLOURS
    columns = variables(result.cohort)
    above = takewhile(lambda other: other != name, associations(result.grouping(result.best_k))["annotation"])
    used = sum(columns[other].nunique() for other in above if is_category(columns[other]))
    counts = columns[name].value_counts(sort=False).to_numpy()
    common = np.sort(np.argsort(-counts, kind="stable")[: len(palette)])
    colours = dict(zip(common, np.roll(palette, -used).tolist(), strict=False))
    return [colours.get(level, grey) for level in range(len(counts))]


def _annotation_track(result: Findings, name: str, index: int) -> Track:
    column = variables(result.cohort)[name]
    if is_category(column):
        colours = level_colours(result, name)
        names = style.texts(column.cat.categories, 24)
        legend = {
            colour: name if colours.count(colour) == 1 else "Other" for name, colour in zip(names, colours, strict=True)
        }
        codes = column.cat.codes.to_numpy()
        return Track(
            name, np.where(codes < 0, np.nan, codes), np.array([*names, ""])[codes], style.stepped(colours), legend
        )
    # A few extreme values would otherwise wash out the rest.
    low, high = column.quantile([0.02, 0.98]).tolist()
    if low == high or column.nunique() <= FEW_VALUES:
        low, high = column.min(), column.max()
    light, dark = RAMPS[index % len(RAMPS)]
    below, above = " or less" * bool(column.min() < low), " or more" * bool(column.max() > high)
    legend = {light: rounded(low) + below, dark: rounded(high) + above}
    ramp = {"colorscale": [[0, light], [1, dark]], "zmin": low, "zmax": high, "showscale": False}
    return Track(name, column.to_numpy(), column.to_numpy(), ramp, legend)


def tracks_of(result: Findings, k: int, view: View) -> list[Track]:
    """The groups, then the annotations that best follow the strongest split, so that moving k keeps the same ones."""
    labels = result.grouping(k).labels
    names = np.array(style.group_labels(result, k), dtype=object)
    legend = [
        (style.group_colour(group + 1), f"{names[group]} (n = {size:,})")
        for group, size in enumerate(np.bincount(labels))
    ]
    colours = style.stepped(colour for colour, _ in legend)
    tracks = [Track("Group", labels.astype(float), names[labels], colours, dict(legend[: len(style.GROUP_COLOURS)]))]
    first = [chosen_annotation(result, wanted)] if (wanted := view.one("annotation")) else []
    lines = 0
    for name in list(dict.fromkeys([*first, *associations(result.grouping(result.best_k))["annotation"]]))[
        :MOST_TRACKS
    ]:
        track = _annotation_track(result, name, len(tracks) - 1)
        if lines + len(track.legend) + 1 <= MOST_LEGEND_LINES:
            tracks.append(track)
            lines += len(track.legend) + 1
    return tracks


def track_traces(track: Track, row: int, shown: Ints, window: Window) -> list[Plot]:
    strip = {
        "type": "heatmap",
        "yaxis": "y2",
        "z": track.values[shown][None],
        "y": [row - 0.44, row + 0.44],
        "text": [track.labels[shown]],
        "name": style.text(track.title),
        "hovertemplate": "%{x}<br>%{fullData.name}: %{text}<extra></extra>",
        "hoverongaps": False,
    }
    key: Plot = {"type": "scatter", "mode": "markers", "x": [None], "y": [None], "legendgroup": str(row)}
    key["legendgrouptitle"] = {"text": style.text(track.title, 24), "font": {"size": 11, "weight": "bold"}}
    keys = [
        key | {"name": name, "marker": {"symbol": "square", "size": 11, "color": colour}}
        for colour, name in track.legend.items()
    ]
    return [strip | window.cells("x") | track.colours, *keys]
