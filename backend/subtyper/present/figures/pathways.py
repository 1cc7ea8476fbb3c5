"""Sets of genes across the groups."""

import numpy as np

from subtyper.describe.markers import SIGNIFICANT
from subtyper.describe.pathways.enrichment import has_gene_sets, set_scores, set_tests, summary_sets
from subtyper.describe.pathways.membership import Collection, collections
from subtyper.findings import Findings
from subtyper.present.catalogue import Control, Figure, Plot, View
from subtyper.present.drawing import style
from subtyper.present.drawing.distributions import boxes, group_axis
from subtyper.present.drawing.window import find

GENE_SET = Control("gene_set", "Find a gene set", "text", placeholder="The best of the first group")
MOST_ROWS, ROW_HEIGHT = 24, 24
SMALLEST_DOT, DOT_STEP, SURE_AT = 9, 2, 1e-6
TOO_FEW = "There are too few subjects with these features to test any set."


def chosen_set(result: Findings, k: int, view: View) -> tuple[Collection, int]:
    every = collections(result.cohort)
    if not (wanted := view.one(GENE_SET.name)):
        return [*summary_sets(result.grouping(k), MOST_ROWS), (every[0], 0)][0]
    places = [(collection, place) for collection in every for place in range(len(collection.names))]
    names, twins = np.concatenate([each.names for each in every]), np.concatenate([each.twins for each in every])
    return places[find(wanted, "gene set", names, twins)]


def title_of(collection: Collection, place: int) -> str:
    return f"{collection.names[place]} ({collection.layer})" if collection.layer else str(collection.names[place])


def dot_plot(result: Findings, k: int, view: View) -> Plot:
    grouping = result.grouping(k)
    rows = summary_sets(grouping, MOST_ROWS)
    tested = [(tests, place) for collection, place in rows if (tests := set_tests(grouping, collection))]
    shifts = np.array([tests.shifts[:, place] for tests, place in tested]).reshape(-1, k)
    rates = np.array([tests.rates[:, place] for tests, place in tested]).reshape(-1, k)
    limit = np.abs(shifts).max(initial=1)
    marker = {
        "size": (SMALLEST_DOT - DOT_STEP * np.log10(rates.clip(SURE_AT))).ravel(),
        "color": shifts.ravel(),
        "colorscale": style.DIVERGING,
        "cmin": -limit,
        "cmax": limit,
        "opacity": 1,
        "colorbar": style.colour_bar("Shift (z)"),
        "line": {"color": np.where(rates < SIGNIFICANT, style.INK, style.FAINT).ravel(), "width": 1.5},
    }
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": np.tile(np.arange(1, k + 1), len(rows)),
        "y": np.arange(len(rows)).repeat(k),
        "marker": marker,
        "customdata": rates.ravel(),
        "hovertemplate": "%{y}<br>shift %{marker.color:.2f}, FDR %{customdata:.2~g}<extra></extra>",
        "showlegend": False,
    }
    key: Plot = {"type": "scatter", "mode": "markers", "x": [None], "y": [None]}
    keys = [
        key
        | {"name": f"{rate:g}", "marker": {"size": SMALLEST_DOT - DOT_STEP * np.log10(rate), "color": style.MISSING}}
        for rate in (SIGNIFICANT, 1e-3, 1e-4)
    ]
    labels = style.texts((title_of(*row) for row in rows), 60)
    note = "" if (rates < SIGNIFICANT).any() else "No set is significant at a false discovery rate of 5%."
    return style.plot(
        [dots, *keys],
        note=note if rows else TOO_FEW,
        height=110 + ROW_HEIGHT * max(len(rows), 10),
        xaxis=group_axis(np.bincount(grouping.labels), style.group_labels(result, k)),
        yaxis=style.bare_axis(
            range=[len(rows) - 0.4, -0.6],
            showgrid=True,
            gridcolor=style.FAINT,
            tickfont={"size": 11},
            **style.named_ticks(range(len(rows)), labels),
        ),
        legend={"title": {"text": "<b>FDR</b>"}, "font": {"size": 11}, "x": 1.02, "y": 0, "itemsizing": "trace"},
    )


def gene_set(result: Findings, k: int, view: View) -> Plot:
    collection, place = chosen_set(result, k, view)
    note = f"{style.text(title_of(collection, place), 140)}: {collection.members[[place]].nnz:,} measured members."
    if tests := set_tests(result.grouping(k), collection):
        top = tests.shifts[:, place].argmax()
        note += f" {style.group_names(result, k)[top]} against the rest: FDR {tests.rates[top, place]:.2g}."
    plot = boxes(result, k, set_scores(result.cohort, collection, place), "Mean z-score of the set", note)
    plot["layout"]["meta"]["subjects"] = [collection.names[place]]
    return plot


FIGURES = [
    Figure(
        "enrichment",
        "The sets that mark each group",
        "Each group's most raised sets, without those that repeat one another. Red is raised and blue is lowered. A "
        "larger dot is surer, and one with a dark rim has a false discovery rate under 5%.",
        "pathways",
        dot_plot,
        lambda result: has_gene_sets(result.cohort),
        order=10,
        width="full",
    ),
    Figure(
        "gene_set",
        "A set's score in each sample",
        "Each of the set's features is scaled across the samples, and a sample's score is their mean.",
        "pathways",
        gene_set,
        lambda result: has_gene_sets(result.cohort),
        controls=(GENE_SET,),
    ),
]
