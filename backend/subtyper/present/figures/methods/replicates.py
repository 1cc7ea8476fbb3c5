"""How far each replicate lies from its specimen."""

import numpy as np
import pandas as pd

from subtyper.findings import Findings
from subtyper.present.catalogue import Figure, Plot, View
from subtyper.present.drawing import style

MOST_SPECIMENS = 60
MOST_LABELS = 10


def replicates(result: Findings, k: int, view: View) -> Plot:
    assert result.replicates is not None
    table = result.replicates.distances
    worst = table.groupby("specimen")["distance"].max()
    specimens = worst.nlargest(MOST_SPECIMENS).index.sort_values()
    shown = table[table["specimen"].isin(specimens)].sort_index()
    within = shown.groupby("specimen")["distance"]
    offsets = 0.5 * ((within.cumcount() + 0.5) / within.transform("size") - 0.5)
    shown = shown.assign(x=specimens.get_indexer(pd.Index(shown["specimen"])) + offsets)
    data = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": part["x"],
            "y": part["distance"],
            "text": style.texts(part.index),
            "hovertemplate": "%{text}: %{y:.3~g}<extra></extra>",
            "marker": {"color": style.translucent(colour, 0.8), "symbol": symbol, "size": 8},
        }
        for name, colour, symbol, part in (
            ("Replicate", style.MUTED, "circle", shown[~shown["far"]]),
            ("Far replicate", style.CONTRAST, "diamond", shown[shown["far"]]),
        )
        if len(part)
    ]
    labels = [
        {"x": row["x"], "y": row["distance"], "text": style.text(sample, 24), "showarrow": False, "yshift": 12}
        for sample, row in shown[shown["far"]].nlargest(MOST_LABELS, "distance").iterrows()
    ]
    cut = f"The {len(specimens)} of {len(worst):,} specimens with the farthest replicates. "
    ticks = style.named_ticks(np.arange(len(specimens)), style.texts(specimens, 24))
    return style.plot(
        data,
        note=(cut if len(specimens) < len(worst) else "")
        + f"Far: {table['far'].sum():,} of {len(table):,} replicates.",
        xaxis=style.axis("Specimen", range=[-0.6, len(specimens) - 0.4], **ticks),
        yaxis=style.axis("Distance from the specimen's profile", rangemode="tozero"),
        annotations=labels,
        showlegend=False,
    )


FIGURES = [
    Figure(
        "replicates",
        "Replicates",
        "Each point is one measurement of a specimen. One that lies over three times as far from the merged profile "
        "as is usual is marked: it may be a failed run or a mislabelled sample.",
        "replicates",
        replicates,
        lambda result: result.replicates is not None,
        by_k=False,
    )
]
