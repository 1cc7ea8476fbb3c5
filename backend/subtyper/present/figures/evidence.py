"""Scores against k."""

from typing import Any

import numpy as np

from subtyper.describe.associations import p_in_words
from subtyper.findings import Findings
from subtyper.present.catalogue import Figure, Plot, View
from subtyper.present.drawing import style
from subtyper.present.tables.evidence import has_consensus

INDICES = {
    "silhouette": "Silhouette ↑",
    "calinski_harabasz": "Calinski-Harabasz ↑",
    "davies_bouldin": "Davies-Bouldin ↓",
    "entropy": "Entropy of group sizes",
    "tang_sun_sun": "Tang-Sun-Sun ↓",
    "xie_beni": "Xie-Beni ↓",
    "partition_coefficient": "Partition coefficient ↑",
}
# From viridis, without its palest yellows.
K_COLOURS = np.array([[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [200, 200, 30]])


def _score(result: Findings, column: str, name: str) -> Plot:
    return style.line(result.ks, result.table[column], name, hovertemplate="k = %{x}: %{y:.4~g}<extra></extra>")


def _against_k(result: Findings, k: int, yaxis: Plot, data: list[Plot], **layout: Any) -> Plot:
    return style.plot(data, xaxis=style.k_axis(result.ks), yaxis=yaxis, shapes=[style.rule(x=k)], **layout)


def stability(result: Findings, k: int, view: View) -> Plot:
    assert result.p_value is not None
    tested = result.table.dropna(subset="stability")  # few subjects cannot be tested at every k
    # One k alone would give the band no width.
    ks = tested.index if len(tested) > 1 else tested.index[0] + np.array([-0.1, 0.1])
    low, median, high = (np.resize(tested[f"null_{part}"], len(ks)) for part in ("low", "median", "high"))
    band = style.line(np.r_[ks, ks[::-1]], np.r_[low, high[::-1]], "Data without groups", mode="none", fill="toself")
    dashes = {"color": style.MUTED, "dash": "dash", "width": 1.5}
    data = [
        band | {"fillcolor": "#d5dae0", "hoveron": "points"},
        style.line(ks, median, "Their median", mode="lines", line=dashes),
        _score(result, "stability", "Your data") | {"legendrank": 1},
    ]
    own = result.p_value_at(k) is not None
    note = result.evidence_at(k) if own else f"Over all k together, {p_in_words(result.p_value)}."
    return _against_k(result, k, style.axis("Stability"), data, note=note, legend=style.LEGEND_BELOW)


def cdf(result: Findings, k: int, view: View) -> Plot:
    data = []
    for each, place in zip(result.ks, np.linspace(0, len(K_COLOURS) - 1, len(result.ks)), strict=True):
        red, green, blue = (int(np.interp(place, range(len(K_COLOURS)), channel)) for channel in K_COLOURS.T)
        shares, pen = result.cdf(each), {"color": f"rgb({red},{green},{blue})", "width": 3.5 if each == k else 1.3}
        label = "Consensus ≤ %{x:.2f}: %{y:.1%} of pairs"
        data.append(style.line(shares.index, shares, f"k = {each}", mode="lines", line=pen, hovertemplate=label))
    return style.plot(
        data,
        xaxis=style.axis("Consensus", range=[0, 1.005]),
        yaxis=style.axis("Cumulative share of pairs", range=[0, 1.02]),
        shapes=[style.rule(x=0.1), style.rule(x=0.9)],
        showlegend=True,
        legend={"font": {"size": 11}},
    )


def delta_area(result: Findings, k: int, view: View) -> Plot:
    yaxis = style.axis("Relative gain in area under the CDF", rangemode="tozero")
    return _against_k(result, k, yaxis, [_score(result, "delta_area", "Delta area")])


def pac(result: Findings, k: int, view: View) -> Plot:
    yaxis = style.axis("Share of pairs in doubt (PAC)", rangemode="tozero")
    return _against_k(result, k, yaxis, [_score(result, "pac", "PAC")])


def _listed(result: Findings) -> dict[str, str]:
    return {column: title for column, title in INDICES.items() if column in result.table}


def indices(result: Findings, k: int, view: View) -> Plot:
    listed = _listed(result)
    layout = style.panels([(style.k_axis(result.ks), style.axis(title)) for title in listed.values()])
    return style.plot(
        [_score(result, *entry) | style.on_panel(index) for index, entry in enumerate(listed.items())],
        height=80 + 240 * layout["grid"]["rows"],
        showlegend=False,
        shapes=[style.rule(x=k, axes=style.panel_suffix(index)) for index in range(len(listed))],
        **layout,
    )


FIGURES = [
    Figure(
        "stability",
        "Stability against chance",
        "Stability is the share of the variance that samples have in common with those that they keep clustering "
        "with. The band holds 95% of simulated data sets like yours, but without groups. Only a line above it is "
        "evidence of groups, and a gradient can lie above it too: the p-value also allows for that.",
        "evidence",
        stability,
        lambda result: "stability" in result.table,
        order=10,
    ),
    Figure(
        "cdf",
        "Consensus distribution (CDF)",
        "A curve that is flat between the dotted lines means that few pairs of samples are in doubt. The bold curve is "
        "the current k.",
        "evidence",
        cdf,
        has_consensus,
    ),
    Figure(
        "delta-area",
        "Delta area",
        "How much each further group adds to the area under the CDF. It often bends at 3 or 4 whatever the data, so it "
        "does not decide k.",
        "evidence",
        delta_area,
        has_consensus,
    ),
    Figure(
        "pac",
        "Ambiguous pairs (PAC)",
        "The share of pairs of samples with a consensus between 0.1 and 0.9. Lower is more stable, but it falls with k "
        "even in noise.",
        "evidence",
        pac,
        has_consensus,
    ),
    Figure(
        "indices",
        "Indices",
        "Scores of the groups at each k. An arrow points towards better. The dotted line is the current k.",
        "evidence",
        indices,
        lambda result: bool(_listed(result)),
        width="full",
    ),
]
