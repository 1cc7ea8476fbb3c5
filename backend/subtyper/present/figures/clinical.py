"""The groups against survival and the other annotations."""

import numpy as np

from subtyper.describe.associations import association, associations, in_words, is_category, p_in_words, variables
from subtyper.describe.survival.comparison import endpoints, outcome
from subtyper.describe.survival.endpoints import Endpoint
from subtyper.errors import listed
from subtyper.findings import Findings
from subtyper.numerics.arrays import Floats
from subtyper.present.catalogue import Figure, Plot, View
from subtyper.present.drawing import style
from subtyper.present.drawing.distributions import boxes, group_axis, share_bars
from subtyper.present.drawing.tracks import chosen_annotation, level_colours
from subtyper.present.drawing.window import find

CURVE_HEIGHT, AXIS_HEIGHT, RISK_ROW = 320, 75, 18
MOST_STEPS = 1000


def _ticks(endpoint: Endpoint) -> Floats:
    """Up to eight round times, in whole years where the unit is months."""
    longest = endpoint.time.max() or 1.0
    steps = 10 ** np.floor(np.log10(longest / 7)) * np.array([1, 2, 5, 10])
    if endpoint.unit == "months" and 14 < longest <= 420:
        steps = np.array([3, 6, 12, 24, 60])
    step = steps[np.argmax(steps >= longest / 7)]
    return np.asarray(step * np.arange(longest // step + 1))


def _thinned(times: Floats) -> Floats:
    """Of very many sorted times, the last within each pixel or so."""
    slots = np.ceil(MOST_STEPS * times / (times.max(initial=0) or 1))
    return times if len(times) <= MOST_STEPS else times[np.diff(slots, append=np.inf) > 0]


def survival(result: Findings, k: int, view: View) -> Plot:
    names = np.array(list(endpoints(result.cohort)), dtype=object)
    endpoint = endpoints(result.cohort)[names[find(view.survival, "survival endpoint", names) if view.survival else 0]]
    compared, ticks = outcome(result.grouping(k), endpoint.name), _ticks(endpoint)
    labels = result.grouping(k).labels[endpoint.usable] + 1
    data = []
    for row, (group, curve) in enumerate(compared.curves.items()):
        colour, time = style.group_colour(group), endpoint.time[labels == group]
        censored = _thinned(np.unique(time[~endpoint.event[labels == group]]))
        shared = {"type": "scatter", "name": f"Group {group}"}
        quiet = shared | {"hoverinfo": "skip"}
        times = _thinned(curve.times)
        steps = {
            "x": np.r_[0, times],
            "y": np.r_[1, curve.at(times)],
            "mode": "lines",
            "hovertemplate": "%{x:.4~g}: %{y:.0%}",
        }
        # One broken line, which a browser draws far faster than a marker for each.
        heights = curve.at(censored)[:, None] + [-0.013, 0.013, np.nan]
        marks = {"x": censored.repeat(3), "y": heights.ravel(), "mode": "lines"}
        at_risk = {"x": ticks, "y": [row] * len(ticks), "text": (time[:, None] >= ticks).sum(axis=0).astype(str)}
        data += [
            shared | steps | {"line": {"color": colour, "width": 2, "shape": "hv"}},
            quiet | marks | {"line": {"color": colour, "width": 1.2}},
            quiet | at_risk | {"mode": "text", "yaxis": "y2", "cliponaxis": False},
        ]
    rows, left_out, longest = len(compared.curves), (~endpoint.usable).sum(), endpoint.time.max() or 1.0
    height = CURVE_HEIGHT + AXIS_HEIGHT + RISK_ROW * rows
    note = f"Log-rank {p_in_words(compared.test.p_value)}. Time: {style.text(listed(endpoint.time_columns))}. "
    events = " or ".join(endpoint.event_values)
    note += f"Event: {style.text(endpoint.event_column)} is {style.text(events)}." if events else "There is no event."
    note += f" Left out for an unknown outcome or an unusable time: {left_out:,}." if left_out else ""
    row_names = [f'<span style="color:{style.group_colour(group)}">■</span> Group {group}' for group in compared.curves]
    heading = {
        "text": "<b>Number at risk</b>",
        "xref": "paper",
        "yref": "y2 domain",
        "x": 0,
        "y": 1,
        "showarrow": False,
    }
    return style.plot(
        data,
        note=note,
        height=height + 70,
        xaxis=style.axis(
            f"Time ({endpoint.unit})" if endpoint.unit else "Time",
            tickvals=ticks,
            range=[-0.03 * longest, 1.03 * longest],
        ),
        yaxis=style.axis(
            style.text(endpoint.name), domain=[1 - CURVE_HEIGHT / height, 1], range=[0, 1.03], tickformat=".0%"
        ),
        yaxis2=style.bare_axis(
            domain=[0, RISK_ROW * rows / height],
            range=[rows - 0.5, -0.5],
            fixedrange=True,
            ticklabelstandoff=14,
            **style.named_ticks(range(rows), row_names),
        ),
        annotations=[heading | {"xanchor": "left", "yanchor": "bottom"}],
        showlegend=False,
    )


def annotation(result: Findings, k: int, view: View) -> Plot:
    clearest = [*associations(result.grouping(k))["annotation"], *variables(result.cohort)][0]
    name = chosen_annotation(result, view.annotation) if view.annotation else clearest
    column, found = variables(result.cohort)[name], association(result.grouping(k), name)
    note = f"{style.text(name)}: " + (
        f"{in_words(found)} ({found.test})." if found else "only one group has any value."
    )
    if not is_category(column):
        return boxes(result, k, column.to_numpy(), style.text(name, 30), note)
    labels, codes = result.grouping(k).labels, column.cat.codes.to_numpy()
    sizes = np.bincount(labels[codes >= 0], minlength=labels.max() + 1)
    data = [
        share_bars(np.bincount(labels[codes == code], minlength=len(sizes)), sizes, colour)
        | {"name": style.text(level, 30), "textposition": "none", "hovertemplate": "%{text}"}
        for code, (level, colour) in enumerate(zip(column.cat.categories, level_colours(result, name), strict=True))
    ]
    yaxis = style.axis("Share of the group", tickformat=".0%", range=[0, 1])
    legend = {"title": {"text": style.text(name, 30)}}
    return style.plot(data, note=note, xaxis=group_axis(sizes), yaxis=yaxis, barmode="stack", legend=legend)


FIGURES = [
    Figure(
        "survival",
        "Survival",
        "Kaplan-Meier curves, with a tick where follow-up ended without an event. The log-rank test compares all the "
        "groups, and adjusts for nothing else.",
        "clinical",
        survival,
        lambda result: bool(endpoints(result.cohort)),
    ),
    Figure(
        "annotation",
        "An annotation across the groups",
        "By default the one that follows the groups most clearly. Samples without a value are left out.",
        "clinical",
        annotation,
        lambda result: bool(variables(result.cohort)),
    ),
]
