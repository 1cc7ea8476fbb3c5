"""Hazard ratios of the groups, alone and with covariates."""

import numpy as np
import pandas as pd

from subtyper.describe.associations import p_in_words
from subtyper.describe.survival.cox import CoxModel, covariates, cox_model
from subtyper.errors import listed
from subtyper.findings import Findings
from subtyper.present.catalogue import Figure, Plot, View
from subtyper.present.drawing import style
from subtyper.present.drawing.endpoints import ENDPOINT, chosen_endpoint, has_survival

ROW_HEIGHT, WIDEST_RATIO = 24, 64
DOUBTFUL_BELOW = 0.05


def _in_words(term: pd.Series) -> str:
    if term["note"]:
        return "no events" if term["n"] and not term["events"] else "no estimate"
    return "{hazard_ratio:.2f} ({low:.2f} to {high:.2f})".format_map(dict(term))


def _note(alone: CoxModel, model: CoxModel, adjust_for: tuple[str, ...], labels: list[str]) -> str:
    note = (
        f"The groups alone: {p_in_words(alone.groups_p_value)} (n = {alone.n_subjects:,}, {alone.n_events:,} events)."
    )
    if adjust_for:
        note += f" Beyond {listed(style.texts(adjust_for, 30), 8)}: {p_in_words(model.groups_p_value)} "
        note += f"(n = {model.n_subjects:,}, {model.n_events:,} events)."
    p_values = model.terms["proportional_p_value"]
    if changing := [label for label, p_value in zip(labels, p_values, strict=True) if p_value < DOUBTFUL_BELOW]:
        note += (
            f" Hazards may not be proportional for {listed(changing, 3)}, so read those ratios as averages over time."
        )
    return note


def forest(result: Findings, k: int, view: View) -> Plot:
    grouping, endpoint, names = result.grouping(k), chosen_endpoint(result, view), style.group_names(result, k)
    adjust_for = covariates(result.cohort, endpoint)
    alone, adjusted = cox_model(grouping, endpoint, ()), cox_model(grouping, endpoint, adjust_for)
    data: list[Plot] = []
    labels, estimates, shown = [], [], []
    for title, model in {"Groups alone": alone, **({"Adjusted": adjusted} if adjust_for else {})}.items():
        labels.append(f"<b>{title}, against {names[model.reference - 1]}</b>")
        estimates.append("")
        for _, term in model.terms.iterrows():
            is_group = pd.notna(term["cluster"])
            colour = style.group_colour(term["cluster"]) if is_group else style.MUTED
            if not term["note"]:
                ends = np.clip([term["low"], term["hazard_ratio"], term["high"]], 1 / WIDEST_RATIO, WIDEST_RATIO)
                marker = {"color": colour, "size": [0, 9, 0], "symbol": "square", "opacity": 1}
                hover = f"{_in_words(term)}, {p_in_words(term['p_value'])}<extra></extra>"
                data.append(style.line(ends, [len(labels)] * 3, "", colour, marker=marker, hovertemplate=hover))
                shown += list(ends)
            labels.append(names[term["cluster"] - 1] if is_group else style.text(term["term"], 44))
            estimates.append(_in_words(term))
    low, high = np.log10(min([0.5, *shown])) - 0.08, np.log10(max([2, *shown])) + 0.08
    step = 1 if high - low < 1.6 else 2
    ticks = 2.0 ** np.arange(-6, 7, step)
    rows = {"range": [len(labels) - 0.5, -0.7], "fixedrange": True, "tickfont": {"size": 11}}
    return style.plot(
        [*data, {"type": "scatter", "x": [None], "y": [None], "yaxis": "y2"}],  # an axis is drawn only for a trace
        note=f"{style.text(endpoint.name)}. " + _note(alone, adjusted, adjust_for, labels[-len(adjusted.terms) :]),
        about=endpoint.name,
        height=90 + ROW_HEIGHT * max(len(labels), 4),
        xaxis=style.axis(
            "Hazard ratio, with its 95% interval",
            type="log",
            range=[low, high],
            **style.named_ticks(ticks, (f"{tick:.2g}" for tick in ticks)),
        ),
        yaxis=style.bare_axis(**rows, **style.named_ticks(range(len(labels)), labels)),
        yaxis2=style.bare_axis(
            overlaying="y", side="right", **rows, **style.named_ticks(range(len(labels)), estimates)
        ),
        shapes=[style.rule(x=1)],
        showlegend=False,
    )


FIGURES = [
    Figure(
        "forest",
        "Hazard ratios",
        "Cox models. A ratio above 1 means earlier events; for a number, it is the ratio for each unit. If a group's "
        "ratio moves towards 1 once adjusted, the covariates explain part of its outcome.",
        "clinical",
        forest,
        has_survival,
        order=11,
        width="full",
        controls=(ENDPOINT,),
    ),
]
