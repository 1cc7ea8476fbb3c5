"""What each layer adds to the joint groups."""

from subtyper.errors import listed
from subtyper.findings import Findings
from subtyper.present.catalogue import Figure, Plot, View
from subtyper.present.drawing import style
from subtyper.present.tables.layers import has_layers

ROW_HEIGHT = 34


def contributions(result: Findings, k: int, view: View) -> Plot:
    table = result.layers_at(k)
    data = [
        style.line(
            table[column], range(len(table)), name, mode="markers", marker=marker, hovertemplate="%{y}: %{x:.2f}"
        )
        for column, name, marker in (
            ("agreement", "This layer alone", {"color": style.ACCENT, "size": 10}),
            ("without", "All the other layers", {"color": style.CONTRAST, "symbol": "diamond-open", "size": 10}),
        )
    ]
    carriers = style.texts(table.index[table["carries"]], 24)
    lowest = min(table[["agreement", "without"]].min().min(), 0)
    return style.plot(
        data,
        note=f"The groups are carried by {listed(carriers)}." if carriers else "No layer carries these groups.",
        height=150 + ROW_HEIGHT * len(table),
        xaxis=style.axis("Agreement with the joint groups (adjusted Rand)", range=[lowest - 0.03, 1.03]),
        yaxis=style.row_axis(table.index) | {"showgrid": True, "gridcolor": style.FAINT, "tickfont": {"size": 12}},
        legend=style.LEGEND_BELOW,
    )


FIGURES = [
    Figure(
        "layers",
        "Each layer against the joint groups",
        "A dot far to the right is a layer that finds the joint groups on its own. A diamond far to the left is a "
        "layer without which the groups change.",
        "layers",
        contributions,
        has_layers,
        order=10,
    ),
]
