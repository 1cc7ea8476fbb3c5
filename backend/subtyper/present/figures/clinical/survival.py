"""Kaplan-Meier curves of the groups."""

import numpy as np

from subtyper.describe.associations import p_in_words
from subtyper.describe.grouping import Grouping
from subtyper.describe.survival.comparison import follow_up, outcome
from subtyper.describe.survival.endpoints import Endpoint
from subtyper.errors import listed
from subtyper.findings import Findings
from subtyper.numerics.arrays import Floats
from subtyper.present.catalogue import Figure, Plot, View
from subtyper.present.drawing import style
from subtyper.present.drawing.endpoints import ENDPOINT, chosen_endpoint, has_survival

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


def _note(grouping: Grouping, endpoint: Endpoint) -> str:
    """Says which columns were used, and how."""
    note = f"Log-rank {p_in_words(outcome(grouping, endpoint).test.p_value)}. "
    note += f"Time: {style.text(listed(endpoint.time_columns), 120)}. "
    events = " or ".join(endpoint.event_values) or "given"
    note += (
        f"Event: {style.text(endpoint.event_column)} is {style.text(events)}."
        if endpoint.event.any()
        else "There is no event."
    )
    if left_out := (~endpoint.usable).sum():
        note += f" Left out for an unknown outcome or an unusable time: {left_out:,}."
    return note + " Each subject counts once." * (grouping.cohort.subjects is not None)


def curves(grouping: Grouping, endpoint: Endpoint, names: list[str], lead: str = "") -> Plot:
    """For any cohort. `names` of the groups and the `lead` of the note are ready for Plotly."""
    seen, compared, ticks = follow_up(grouping, endpoint), outcome(grouping, endpoint), _ticks(endpoint)
    data = []
    for row, (group, curve) in enumerate(compared.curves.items()):
        colour, time = style.group_colour(group), seen.time[seen.groups == group]
        censored = _thinned(np.unique(time[~seen.event[seen.groups == group]]))
        shared = {"type": "scatter", "name": names[group - 1]}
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
    rows, longest = len(compared.curves), endpoint.time.max() or 1.0
    height = CURVE_HEIGHT + AXIS_HEIGHT + RISK_ROW * rows
    row_names = [
        f'<span style="color:{style.group_colour(group)}">■</span> {names[group - 1]}' for group in compared.curves
    ]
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
        note=lead + _note(grouping, endpoint),
        about=endpoint.name,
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


def survival(result: Findings, k: int, view: View) -> Plot:
    return curves(result.grouping(k), chosen_endpoint(result, view), style.group_names(result, k))


FIGURES = [
    Figure(
        "survival",
        "Survival",
        "Kaplan-Meier curves, with a tick where follow-up ended without an event. The log-rank test compares all the "
        "groups, and adjusts for nothing else.",
        "clinical",
        survival,
        has_survival,
        order=10,
        controls=(ENDPOINT,),
    ),
]
