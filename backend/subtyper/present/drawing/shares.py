"""A bar for each sample, divided into shares."""

import numpy as np

from subtyper.findings import Findings
from subtyper.numerics.arrays import Floats
from subtyper.present.catalogue import Plot, View
from subtyper.present.drawing import style
from subtyper.present.drawing.assembly import sample_window

MOST_BARS = 400


def stacked_shares(
    result: Findings, k: int, view: View, shares: Floats, names: list[str], title: str, note: str = ""
) -> Plot:
    """`shares` is (n_samples, k), with a column for each group."""
    labels = result.grouping(k).labels
    order = np.lexsort((-shares[np.arange(len(labels)), labels], labels))
    window = sample_window(result, order, view, MOST_BARS)
    data = [
        {
            "type": "bar",
            "name": name,
            "x": window.centres,
            "y": column,
            "width": window.step,
            "marker": {"color": style.group_colour(group), "line": {"color": style.group_colour(group), "width": 0.5}},
            "hovertemplate": f"%{{x}}<br>{name}: %{{y:.2f}}<extra></extra>",
        }
        for group, (name, column) in enumerate(zip(names, shares[window.pick(order)].T, strict=True), 1)
    ]
    return style.plot(
        data,
        note=window.note("sample") + note,
        barmode="stack",
        legend={"traceorder": "normal"},
        xaxis=window.axis(result.profiles.index.to_numpy()[order], 60, "Samples, by group"),
        yaxis=style.axis(title, range=[0, 1], fixedrange=True),
        shapes=window.outline("x"),
    )
