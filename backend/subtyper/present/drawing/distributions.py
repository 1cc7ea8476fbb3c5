"""One variable across the groups."""

import textwrap

import numpy as np

from subtyper.describe.markers import share_of
from subtyper.findings import Findings
from subtyper.numerics.arrays import Floats, Ints
from subtyper.present.catalogue import Plot
from subtyper.present.drawing import style
from subtyper.present.figures.samples import subset_note

LETTERS_ACROSS = 64


def group_axis(sizes: Ints, labels: list[str]) -> Plot:
    """`labels` are from `style.group_labels`."""
    pattern = "{}<br>n = {:,}" if len(sizes) <= 5 else "{}<br>({:,})" if len(sizes) <= 12 else "{}"
    broken = (
        "<br>".join(textwrap.wrap(label, LETTERS_ACROSS // len(sizes), break_long_words=False)) for label in labels
    )
    names = [pattern.format(label, size) for label, size in zip(broken, sizes, strict=True)]
    return style.axis(
        "Group", range=[0.4, len(sizes) + 0.6], tickangle=0, **style.named_ticks(range(1, len(sizes) + 1), names)
    )


def boxes(result: Findings, k: int, values: Floats, title: str, note: str, about: str = "") -> Plot:
    """Tukey's boxes of all the known values, under a point for each representative."""
    labels, known, shown = result.grouping(k).labels, np.isfinite(values), result.representatives
    jitter = np.random.default_rng(0).uniform(-0.18, 0.18, len(values))
    data: list[Plot] = []
    for group in np.unique(labels[known]):
        own, colour = values[known & (labels == group)], style.group_colour(group + 1)
        low, median, high = np.quantile(own, [0.25, 0.5, 0.75])
        inside = own[np.abs(own - (low + high) / 2) <= 2 * (high - low)]
        summary = {
            "q1": low,
            "median": median,
            "q3": high,
            "lowerfence": inside.min(initial=low),
            "upperfence": inside.max(initial=high),
        }
        box = {
            "type": "box",
            "name": style.group_names(result, k)[group],
            "x": [group + 1],
            "width": 0.55,
            "whiskerwidth": 0.3,
        }
        box |= {
            "line": {"color": colour, "width": 1.5},
            "fillcolor": style.translucent(colour, 0.15),
            "boxpoints": False,
        }
        members = shown[known[shown] & (labels[shown] == group)]
        points = {
            "type": "scatter",
            "mode": "markers",
            "x": group + 1 + jitter[members],
            "y": values[members],
            "text": style.texts(result.profiles.index[members]),
            "hovertemplate": "%{text}: %{y:.4~g}<extra></extra>",
            "marker": {"color": style.translucent(colour, 0.65), "size": 6 if len(shown) <= 400 else 4},
        }
        data += [box | {name: [value] for name, value in summary.items()}, points]
    xaxis = group_axis(np.bincount(labels[known], minlength=labels.max() + 1), style.group_labels(result, k))
    return style.plot(
        data, note=subset_note(result) + note, xaxis=xaxis, yaxis=style.axis(title), showlegend=False, about=about
    )


def share_bars(counts: Ints, sizes: Ints, colour: str | list[str]) -> Plot:
    return {
        "type": "bar",
        "x": np.arange(1, len(sizes) + 1),
        "y": share_of(counts, sizes),
        "width": 0.65,
        "text": [f"{count:,} of {size:,}" for count, size in zip(counts, sizes, strict=True)],
        "marker": {"color": colour, "line": {"color": "#ffffff", "width": 0.5}},
    }
