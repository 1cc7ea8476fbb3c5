"""The metagenes of a non-negative matrix factorisation, and the cophenetic curve."""

import numpy as np

from subtyper.findings import Findings
from subtyper.present.catalogue import Figure, Plot, View
from subtyper.present.controls import SAMPLE
from subtyper.present.drawing import style
from subtyper.present.drawing.shares import stacked_shares
from subtyper.present.tables import metagenes as tables

MOST_ROWS, ROW_HEIGHT = 40, 14


def cophenetic(result: Findings, k: int, view: View) -> Plot:
    trace = style.line(result.ks, result.table["cophenetic"], "", hovertemplate="k = %{x}: %{y:.3f}<extra></extra>")
    yaxis = style.axis("Cophenetic correlation")
    return style.plot([trace], xaxis=style.k_axis(result.ks), yaxis=yaxis, shapes=[style.rule(x=k)])


def metagenes(result: Findings, k: int, view: View) -> Plot:
    top = tables.metagenes(result, k, view).groupby("metagene").head(max(MOST_ROWS // k, 1))
    loadings = top.iloc[:, -k:].to_numpy()
    relative = loadings / np.maximum(np.abs(loadings).max(axis=1, keepdims=True), np.finfo(float).tiny)
    is_signed = bool(relative.min() < 0)
    trace = {
        "type": "heatmap",
        "z": relative,
        "customdata": loadings,
        "zmin": -1 if is_signed else 0,
        "zmax": 1,
        "xgap": 2,
        "colorscale": style.DIVERGING if is_signed else style.SEQUENTIAL,
        "colorbar": style.colour_bar("Share, over<br>its largest"),
        "hovertemplate": "%{y}<br>%{customdata:.3~p} of metagene %{x}<extra></extra>",
    }
    ticks = style.named_ticks(range(k), [str(number) for number in range(1, k + 1)])
    return style.plot(
        [trace],
        height=max(260, 100 + ROW_HEIGHT * len(top)),
        xaxis=style.bare_axis(title={"text": "Metagene"}, **ticks),
        yaxis=style.row_axis(top["name"]),
    )


def shares(result: Findings, k: int, view: View) -> Plot:
    names = [f"Metagene {number}" for number in range(1, k + 1)]
    return stacked_shares(
        result, k, view, tables.factorisation(result).metagene_shares(k), names, "Share of the sample"
    )


FIGURES = [
    Figure(
        "metagenes",
        "What each metagene is made of",
        "The features that most set each metagene apart from the others. Metagene 1 grew from group 1, and so on.",
        "metagenes",
        metagenes,
        tables.is_factorised,
        order=10,
    ),
    Figure(
        "cophenetic",
        "Cophenetic correlation",
        "How well a tree describes the consensus at each k. It is 1 when every draw gives the same groups, and the k "
        "just before it falls is the usual choice for NMF. It can be high in data without groups, too.",
        "metagenes",
        cophenetic,
        tables.is_factorised,
        order=20,
    ),
    Figure(
        "metagene_shares",
        "Metagenes in each sample",
        "Each bar is a sample, as a mixture of the metagenes. Mixed bars lie between groups.",
        "metagenes",
        shares,
        tables.is_factorised,
        order=30,
        controls=(SAMPLE,),
        width="full",
        zoomable=True,
    ),
]
