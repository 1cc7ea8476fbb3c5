"""An annotation across the groups."""

import numpy as np

from subtyper.describe.associations import association, associations, in_words, is_category, variables
from subtyper.findings import Findings
from subtyper.present.catalogue import Figure, Plot, View
from subtyper.present.controls import ANNOTATION
from subtyper.present.drawing import style
from subtyper.present.drawing.distributions import boxes, group_axis, share_bars
from subtyper.present.drawing.tracks import chosen_annotation, level_colours


def annotation(result: Findings, k: int, view: View) -> Plot:
    clearest = [*associations(result.grouping(k))["annotation"], *variables(result.cohort)][0]
    name = chosen_annotation(result, wanted) if (wanted := view.one(ANNOTATION.name)) else clearest
    column, found = variables(result.cohort)[name], association(result.grouping(k), name)
    note = f"{style.text(name)}: " + (
        f"{in_words(found)} ({found.test})." if found else "only one group has any value."
    )
    if not is_category(column):
        return boxes(result, k, column.to_numpy(), style.axis_title(name), note, name)
    labels, codes = result.grouping(k).labels, column.cat.codes.to_numpy()
    sizes = np.bincount(labels[codes >= 0], minlength=labels.max() + 1)
    data = [
        share_bars(np.bincount(labels[codes == code], minlength=len(sizes)), sizes, colour)
        | {"name": style.text(level, 30), "textposition": "none", "hovertemplate": "%{text}"}
        for code, (level, colour) in enumerate(zip(column.cat.categories, level_colours(result, name), strict=True))
    ]
    yaxis = style.axis("Share of the group", tickformat=".0%", range=[0, 1])
    legend = {"title": {"text": style.text(name, 30)}}
    xaxis = group_axis(sizes, style.group_labels(result, k))
    return style.plot(data, note=note, about=name, xaxis=xaxis, yaxis=yaxis, barmode="stack", legend=legend)


FIGURES = [
    Figure(
        "annotation",
        "An annotation across the groups",
        "By default the one that follows the groups most clearly. Samples without a value are left out.",
        "clinical",
        annotation,
        lambda result: bool(variables(result.cohort)),
        controls=(ANNOTATION,),
    ),
]
