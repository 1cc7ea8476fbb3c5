"""Whether other methods find the same groups."""

import numpy as np

from subtyper.cluster.agreement import FOUND
from subtyper.findings import Findings
from subtyper.present.catalogue import Figure, Plot, View
from subtyper.present.controls import SAMPLE
from subtyper.present.drawing import style
from subtyper.present.drawing.assembly import MOST_SAMPLE_LABELS, sample_window
from subtyper.present.tables.agreement import others, was_asked

MOST_COLUMNS, ROW_HEIGHT = 1000, 30


def by_group(result: Findings, k: int, view: View) -> Plot:
    found = others(result)
    trace = {
        "type": "heatmap",
        "z": found.overlaps(k),
        "zmin": 0,
        "zmax": 1,
        "xgap": 2,
        "ygap": 2,
        "colorscale": style.SEQUENTIAL,
        "colorbar": style.colour_bar("Overlap", tickvals=[0, FOUND, 1], ticktext=["0", f"{FOUND}: found", "1"]),
        "texttemplate": "%{z:.2f}",
        "hovertemplate": "%{y}<br>group %{x}: overlap %{z:.2f}<extra></extra>",
    }
    return style.plot(
        [trace],
        note=found.words(k),
        height=110 + ROW_HEIGHT * len(found.methods),
        xaxis=style.bare_axis(title={"text": "Group"}, **style.named_ticks(range(k), style.group_labels(result, k))),
        yaxis=style.row_axis(found.methods) | {"tickfont": {"size": 12}},
    )


def by_sample(result: Findings, k: int, view: View) -> Plot:
    found, own = others(result), result.grouping(k).labels
    placements = found.placements(k)
    order = np.lexsort([*placements, -found.methods_keeping(k), own])
    window = sample_window(result, order, view, MOST_COLUMNS)
    groups = np.vstack([own, placements])[:, window.pick(order)] + 1
    trace = {"type": "heatmap", "z": groups, "hovertemplate": "%{x}<br>%{y}: with group %{z}<extra></extra>"}
    trace |= window.cells("x") | style.stepped(style.group_colour(group) for group in range(1, k + 1))
    gaps = [
        style.rule(y=row + 0.5) | {"layer": "above", "line": {"color": "#ffffff", "width": 2 if row else 8}}
        for row in range(len(placements))
    ]
    keys = [
        style.line(
            [None], [None], name, mode="markers", marker={"color": style.group_colour(group), "symbol": "square"}
        )
        for group, name in enumerate(style.group_names(result, k), 1)
    ]
    return style.plot(
        [trace | {"zmin": 0.5, "zmax": k + 0.5}, *keys],
        note=window.note("sample"),
        height=130 + ROW_HEIGHT * len(groups),
        xaxis=window.axis(result.profiles.index.to_numpy()[order], MOST_SAMPLE_LABELS // 2, "Samples, by group"),
        yaxis=style.row_axis(["This analysis", *found.methods]) | {"tickfont": {"size": 12}, "fixedrange": True},
        shapes=gaps + window.outline("x"),
    )


FIGURES = [
    Figure(
        "methods_by_group",
        "Groups under other methods",
        "How closely each method's clusters match each group. A pale column is a group that depends on the method. "
        "Methods also agree on where to cut a gradient, so agreement does not replace the test for groups.",
        "methods_agree",
        by_group,
        was_asked,
        order=10,
        width="full",
    ),
    Figure(
        "methods_by_sample",
        "Samples under other methods",
        "Each column is a sample, coloured by the group that each method places it with. A column of one colour is a "
        "sample that holds.",
        "methods_agree",
        by_sample,
        was_asked,
        order=20,
        controls=(SAMPLE,),
        width="full",
        zoomable=True,
    ),
]
