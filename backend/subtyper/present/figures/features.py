"""Features across the groups."""

import numpy as np

from subtyper.describe.markers import contrasts, occurrences, share_of, tested
from subtyper.findings import Findings
from subtyper.present.catalogue import Figure, Plot, View
from subtyper.present.controls import FEATURE
from subtyper.present.drawing import style
from subtyper.present.drawing.distributions import boxes, group_axis, share_bars
from subtyper.present.drawing.scales import scale_in_words
from subtyper.present.figures.heatmap import find_feature
from subtyper.present.tables.markers import has_features, has_occurrences

MOST_ROWS, ROW_HEIGHT = 20, 16


def feature(result: Findings, k: int, view: View) -> Plot:
    found = contrasts(result.grouping(k))
    column = find_feature(result, wanted) if (wanted := view.one("feature")) else found.strongest_first()[0]
    top, name = found.effect[:, column].argmax(), result.cohort.names[column]
    effect, fdr = found.effect[top, column], found.fdr[top, column]
    groups = style.group_labels(result, k)
    note = f"{style.text(name)}, group {groups[top]} against the rest: effect {effect:.2f}, FDR {fdr:.2g}."
    if not result.cohort.binary[column]:
        own = result.fusion.layers[result.cohort.features["layer"].iloc[column]] if result.fusion else result
        scale = scale_in_words(own.prepared.recipe, own.prepared.preparation.kind)
        one = np.array([column])
        values = np.where(result.cohort.measured(one), result.cohort.values(one), np.nan)[:, 0]
        return boxes(result, k, values, f"{style.axis_title(name)}<br>{scale}", note, name)
    sizes = tested(result.grouping(k))[:, column]
    bars = share_bars(
        occurrences(result.grouping(k))[:, column], sizes, [style.group_colour(g + 1) for g in range(len(sizes))]
    )
    bars |= {"textposition": "outside", "texttemplate": "%{y:.0%}", "hovertemplate": "%{text}<extra></extra>"}
    yaxis = style.axis(style.axis_title(f"Samples with {name}"), tickformat=".0%", rangemode="tozero")
    return style.plot([bars], note=note, about=name, xaxis=group_axis(sizes, groups), yaxis=yaxis)


def occurrence(result: Findings, k: int, view: View) -> Plot:
    hits, sizes = occurrences(result.grouping(k)), np.bincount(result.grouping(k).labels)
    shares = share_of(hits, tested(result.grouping(k)))
    among = np.flatnonzero(result.cohort.binary) if result.fusion else np.arange(shares.shape[1])
    # Each group's commonest feature, then each group's second, and so on.
    ranking = among[np.argsort(-shares[:, among], axis=1, kind="stable")[:, :MOST_ROWS]]
    rows = np.array(list(dict.fromkeys(ranking.T.ravel()))[:MOST_ROWS])
    known = np.nan_to_num(shares[:, rows])
    rows = rows[np.lexsort((-known.max(axis=0), known.argmax(axis=0)))]
    trace = {
        "type": "heatmap",
        "z": shares.T[rows],
        "text": np.where(np.isnan(shares.T[rows]), "n/a", hits.T[rows].astype(str)),
        "hoverongaps": False,
        "x0": 1,
        "dx": 1,
        "xgap": 2,
        "ygap": 2,
        "zmin": 0,
        "zmax": 1,
        "colorscale": style.SEQUENTIAL,
        "colorbar": style.colour_bar("Share", tickformat=".0%", tickvals=[0, 0.5, 1]),
        "texttemplate": "%{text}",
        "textfont": {"size": 11 if len(sizes) <= 12 else 8},
        "hovertemplate": "%{y}: %{text} samples, %{z:.0%}<extra></extra>",
    }
    xaxis = group_axis(sizes, style.group_labels(result, k)) | {"showline": False, "ticks": ""}
    yaxis = style.row_axis(result.cohort.names[rows])
    return style.plot([trace], height=110 + ROW_HEIGHT * max(len(rows), 8), xaxis=xaxis, yaxis=yaxis)


FIGURES = [
    Figure(
        "feature",
        "A feature across the groups",
        "By default the strongest marker. An effect of 1 means that every sample of the group lies above every other.",
        "markers",
        feature,
        has_features,
        controls=(FEATURE,),
    ),
    Figure(
        "occurrence",
        "Occurrence",
        "Each group's most frequent features, with the number of samples in which each is present.",
        "markers",
        occurrence,
        has_occurrences,
        width="full",
    ),
]
