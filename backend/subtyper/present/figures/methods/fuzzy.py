"""Figures of a fuzzy fit: memberships, centres and the objective."""

import numpy as np

from subtyper.cluster.fuzzy.fit import COLLAPSED, Fit, crispness
from subtyper.findings import Findings
from subtyper.present.catalogue import Figure, Plot, View
from subtyper.present.controls import SAMPLE
from subtyper.present.drawing import style
from subtyper.present.drawing.shares import stacked_shares

MOST_FEATURES = 25


def _fit(result: Findings, k: int) -> Fit:
    assert result.fuzzy is not None
    return result.fuzzy.fits[k]


def memberships(result: Findings, k: int, view: View) -> Plot:
    fit, groups = _fit(result, k), style.group_names(result, k)
    collapsed = "This fit collapsed, and means nothing. " if crispness(fit.memberships) < COLLAPSED else ""
    note = f"{collapsed}The fuzzifier is {fit.m:.3g}."
    return stacked_shares(result, k, view, fit.memberships, groups, "Membership", note)


def centres(result: Findings, k: int, view: View) -> Plot:
    x, positions = result.matrix.to_numpy(), _fit(result, k).centres
    deviations, groups = x.std(axis=0), style.group_names(result, k)
    scores = (positions - x.mean(axis=0)) / np.where(np.ptp(x, axis=0) > 0, deviations, np.inf)
    shown = np.argsort(-np.ptp(scores, axis=0), kind="stable")[:MOST_FEATURES]
    shown = shown[np.argsort(scores[:, shown].argmax(axis=0), kind="stable")]
    rows = np.arange(len(shown))
    names = style.texts(result.feature_names[result.matrix.columns[shown]], 36)
    data = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": groups[group - 1],
            "x": score[shown],
            "y": rows,
            "customdata": position[shown],
            "marker": {"color": style.translucent(style.group_colour(group), 0.85), "size": 10},
            "hovertemplate": f"%{{y}}<br>{groups[group - 1]}: %{{customdata:.4~g}}<extra></extra>",
        }
        for group, (score, position) in enumerate(zip(scores, positions, strict=True), 1)
    ]
    cut = f"The {len(shown)} of {x.shape[1]:,} features on which the centres differ most."
    ticks = style.named_ticks(rows, names)
    return style.plot(
        data,
        note=cut if len(shown) < x.shape[1] else "",
        height=max(260, 100 + 18 * len(shown)),
        xaxis=style.axis("Standard deviations from the mean of all samples"),
        yaxis=style.bare_axis(range=[len(shown) - 0.5, -0.5], showgrid=True, gridcolor=style.FAINT, **ticks),
        shapes=[style.rule(x=0)],
    )


def objective(result: Findings, k: int, view: View) -> Plot:
    fit = _fit(result, k)
    count = len(fit.trace)
    note = f"Converged in {count:,} iterations." if fit.converged else f"Did not converge in {count:,} iterations."
    trace = style.line(
        np.arange(1, count + 1),
        fit.trace,
        "Objective",
        mode="lines+markers" if count <= 60 else "lines",
        hovertemplate="Iteration %{x}: %{y:.8~g}<extra></extra>",
    )
    xaxis = style.axis("Iteration", **({"dtick": 1} if count <= 10 else {}))
    return style.plot([trace], note=note, xaxis=xaxis, yaxis=style.axis("Objective, J", exponentformat="power"))


def _is_fuzzy(result: Findings) -> bool:
    return result.is_fuzzy


FIGURES = [
    Figure(
        "memberships",
        "Memberships",
        "Each bar is a sample, shared between the groups. Mixed bars lie between groups. Even noise can give clean "
        "bars, so they are no evidence that the groups are real.",
        "fuzzy",
        memberships,
        _is_fuzzy,
        controls=(SAMPLE,),
        width="full",
        zoomable=True,
    ),
    Figure(
        "centres",
        "Centres",
        "The typical profile of each group: the mean of the samples, weighted by their memberships.",
        "fuzzy",
        centres,
        _is_fuzzy,
    ),
    Figure(
        "objective",
        "Objective by iteration",
        "The weighted distance of samples from centres. It always falls under the Euclidean and Mahalanobis "
        "distances; under the others it can rise.",
        "fuzzy",
        objective,
        _is_fuzzy,
    ),
]
