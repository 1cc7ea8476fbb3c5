"""The weights of the features, and what they changed."""

from subtyper.describe.associations import p_in_words
from subtyper.findings import Findings
from subtyper.present.catalogue import Figure, Plot, View
from subtyper.present.drawing import style
from subtyper.present.figures.evidence import INDICES
from subtyper.present.tables.weights import is_weighted, weights_table

MOST_ROWS, ROW_HEIGHT = 20, 15


def weights(result: Findings, k: int, view: View) -> Plot:
    table = weights_table(result)
    top = table.head(MOST_ROWS)
    shares = top["weight"] / table["weight"].sum()
    data = [
        style.line(values, range(len(top)), name, mode="markers", marker=marker, hovertemplate="%{y}: %{x:.3~p}")
        for values, name, marker in (
            (shares, "Of the weight", {"color": style.ACCENT, "size": 8}),
            (top["variance_share"], "Of the variance", {"color": style.CONTRAST, "symbol": "diamond-open", "size": 8}),
        )
    ]
    xaxis = style.axis("Share", tickformat="~%", rangemode="tozero")
    if shares.max() > 100 * shares[shares > 0].min():
        xaxis = style.axis("Share (log scale)", type="log", exponentformat="power")
    return style.plot(
        data,
        note=f"After weighting, the {len(table):,} features count as {result.effective_features:,.1f} equal ones.",
        height=130 + ROW_HEIGHT * max(len(top), 12),
        xaxis=xaxis,
        yaxis=style.row_axis(top["name"]) | {"showgrid": True, "gridcolor": style.FAINT},
        legend=style.LEGEND_BELOW,
    )


def weighting(result: Findings, k: int, view: View) -> Plot:
    comparison = result.weighting_comparison
    assert comparison is not None
    data, notes = [], []
    for index, (name, test) in enumerate(comparison.tests.iterrows()):
        for side, colour, dash in ("weighted", style.ACCENT, "solid"), ("unweighted", style.CONTRAST, "dash"):
            trace = style.line(comparison.table.index, comparison.table[f"{name}_{side}"], side.title(), colour)
            trace["line"]["dash"] = dash
            data.append(trace | style.on_panel(index) | {"legendgroup": side, "showlegend": not index})
        notes.append(f"{INDICES[str(name)].rstrip(' ↑')}: U = {test['u']:g}, {p_in_words(test['p_value'])}.")
    axes = [(style.k_axis(result.ks), style.axis(INDICES[name])) for name in comparison.tests.index]
    return style.plot(data, note=" ".join(notes), legend=style.LEGEND_BELOW, **style.panels(axes))


FIGURES = [
    Figure(
        "weights",
        "Feature weights",
        "The features with the largest weights, and how much of the clustered variance each carries. Where one carries "
        "nearly all of it, the groups restate that feature.",
        "weights",
        weights,
        is_weighted,
        by_k=False,
    ),
    Figure(
        "weighting",
        "Weighted against unweighted",
        "Clustering with and without the weights, both scored on the unweighted matrix. Scores at neighbouring k are "
        "not independent, so the Mann-Whitney tests only describe.",
        "weights",
        weighting,
        lambda result: result.weighting_comparison is not None,
        by_k=False,
        width="full",
    ),
]
