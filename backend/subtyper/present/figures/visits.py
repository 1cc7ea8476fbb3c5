"""How subjects move between groups from one sample to the next."""

import numpy as np
import pandas as pd

from subtyper.findings import Findings
from subtyper.present.catalogue import Figure, Plot, View
from subtyper.present.drawing import style
from subtyper.present.figures.samples import SYMBOLS
from subtyper.present.tables.visits import has_visits, time_annotation, visits

MOST_SUBJECTS, ROW_HEIGHT = 60, 13


def _order_note(result: Findings) -> str:
    time = time_annotation(result)
    return f"In the order of {style.text(time)}." if time else "In the order of the file: no annotation gives a time."


def paths(result: Findings, k: int, view: View) -> Plot:
    rows = visits(result, k)
    subjects = rows.groupby("unit").agg(name=("subject", "first"), path=("cluster", tuple), last=("visit", "max"))
    moved = subjects["path"].map(lambda path: len(set(path)) > 1)
    shown = subjects.sort_values("path")
    shown = shown.iloc[np.linspace(0, len(shown) - 1, min(len(shown), MOST_SUBJECTS)).astype(int)]
    rows = rows.assign(y=shown.index.get_indexer(pd.Index(rows["unit"]))).query("y >= 0")
    ends = np.column_stack([np.ones(len(shown)), shown["last"], np.full(len(shown), np.nan)]).ravel()
    quiet: Plot = {"mode": "lines", "hoverinfo": "skip", "hovertemplate": None, "showlegend": False}
    data = [style.line(ends, np.arange(len(shown)).repeat(3), "", style.FAINT, **quiet)]
    for group, name in enumerate(style.group_names(result, k), 1):
        own = rows[rows["cluster"] == group]
        marker = {"color": style.group_colour(group), "symbol": SYMBOLS[(group - 1) % len(SYMBOLS)], "size": 9}
        hover: Plot = {"text": style.texts(own["sample"]), "hovertemplate": f"%{{text}}<br>{name}<extra></extra>"}
        data.append(style.line(own["visit"], own["y"], name, mode="markers", marker=marker, **hover))
    longest = int(shown["last"].max())
    cut = f" An even spread of {len(shown)} is drawn." * (len(shown) < len(subjects))
    return style.plot(
        data,
        note=f"{moved.sum():,} of {len(subjects):,} subjects change groups.{cut} {_order_note(result)}",
        height=max(120 + ROW_HEIGHT * len(shown), 260),
        xaxis=style.axis("The subject's sample", tick0=1, dtick=1 + longest // 10, range=[0.5, longest + 0.5]),
        yaxis=style.row_axis(shown["name"]),
    )


def moves(result: Findings, k: int, view: View) -> Plot:
    rows, counts = visits(result, k).dropna(subset="previous_cluster"), np.zeros((k, k), np.int64)
    np.add.at(counts, (rows["previous_cluster"].to_numpy(np.int64) - 1, rows["cluster"].to_numpy() - 1), 1)
    ticks = style.named_ticks(range(k), style.group_labels(result, k))
    heatmap = {
        "type": "heatmap",
        "z": counts / np.maximum(counts.sum(axis=1, keepdims=True), 1),
        "text": counts.tolist(),
        "texttemplate": "%{text}",
        "hovertemplate": "From %{y} to %{x}: %{text} (%{z:.0%})<extra></extra>",
        "colorscale": style.SEQUENTIAL,
        "zmin": 0,
        "zmax": 1,
        "xgap": 2,
        "ygap": 2,
        "colorbar": style.colour_bar("Share of<br>the row", tickformat=".0%"),
    }
    return style.plot(
        [heatmap],
        note=f"{counts.trace():,} of {counts.sum():,} next samples stay in the group. {_order_note(result)}",
        xaxis=style.bare_axis(title="Group of the next sample", **ticks),
        yaxis=style.bare_axis(title="Group", range=[k - 0.5, -0.5], **ticks),
    )


FIGURES = [
    Figure(
        "visits",
        "Each subject's groups",
        "A row is a subject and a mark is one of their samples. Every sample has a group of its own, but a subject "
        "counts once in every test.",
        "subjects",
        paths,
        has_visits,
    ),
    Figure(
        "moves",
        "Moves between groups",
        "How often a subject's sample in one group is followed by a sample in each group. A dark diagonal means that "
        "the groups are lasting traits, and a pale one that they are passing states.",
        "subjects",
        moves,
        has_visits,
    ),
]
