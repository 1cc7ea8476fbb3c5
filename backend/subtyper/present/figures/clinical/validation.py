"""A second cohort beside the first. Each validation is at its own k."""

from collections.abc import Callable, Mapping

import numpy as np

from subtyper.describe.associations import association, associations, in_words, is_category, variables
from subtyper.describe.grouping import Cohort
from subtyper.describe.statistics.markers import standardised
from subtyper.describe.survival.selection import endpoints
from subtyper.describe.validation import Validation
from subtyper.findings import Findings
from subtyper.numerics.arrays import Floats, Ints
from subtyper.present.catalogue import Control, Figure, Plot, View
from subtyper.present.drawing import style
from subtyper.present.drawing.distributions import group_axis, share_bars
from subtyper.present.drawing.window import find
from subtyper.present.figures.clinical.survival import curves
from subtyper.present.figures.heatmap import ROW_HEIGHT, Z_LIMIT

MOST_COLUMNS, MOST_POINTS, STRIP = 400, 1500, 0.035


def names_in(result: Findings, named: Callable[[Cohort], Mapping[str, object]]) -> list[str]:
    """The endpoints or the annotations of all the second cohorts."""
    return list(dict.fromkeys(name for check in result.shown_validations.values() for name in named(check.cohort)))


COHORT = Control("cohort", "Cohort", "choice", lambda result: list(result.validations), each_in_report=True)
ENDPOINT = Control("cohort_endpoint", "Endpoint", "choice", lambda result: names_in(result, endpoints))
ANNOTATION = Control("cohort_annotation", "Annotation", "choice", lambda it: names_in(it, variables), "The clearest")


def _chosen(result: Findings, view: View) -> tuple[str, Validation]:
    wanted, names = view.one(COHORT.name), np.array(list(result.validations), dtype=object)
    name = names[find(wanted, "second cohort", names) if wanted else 0]
    return name, result.shown_validations[name]


def _lacking(name: str, what: str) -> Plot:
    hidden = {"visible": False}
    return style.plot([], note=f"{style.text(name)} has no {what}.", height=80, xaxis=hidden, yaxis=hidden)


def _panel(index: int, z: Floats, labels: Ints, names: list[str]) -> list[Plot]:
    """Samples x markers, with a strip of the groups above."""
    shown = np.argsort(labels, kind="stable")[:: 1 + (len(labels) - 1) // MOST_COLUMNS]
    on = {"type": "heatmap", "xaxis": f"x{style.panel_suffix(index)}", "hoverongaps": False}
    cells = {"z": z[shown].T, "colorscale": style.DIVERGING, "zmin": -Z_LIMIT, "zmax": Z_LIMIT, "showscale": not index}
    cells |= {"colorbar": style.colour_bar("z-score"), "hovertemplate": "%{y}: %{z:.2f}<extra></extra>"}
    strip = {"z": labels[shown][None], "text": [np.array(names)[labels[shown]]], "hoverinfo": "text", "yaxis": "y2"}
    return [on | cells, on | strip | style.stepped(style.group_colour(group + 1) for group in range(len(names)))]


def heatmaps(result: Findings, _: int, view: View) -> Plot:
    name, check = _chosen(result, view)
    features, names = result.profiles.columns.get_indexer(check.markers.columns), style.group_names(result, check.k)
    first, second = standardised(result.matrix[check.markers.columns].to_numpy()), check.markers.to_numpy()
    first[~result.cohort.measured(features)] = np.nan
    data = _panel(0, first, result.grouping(check.k).labels, names) + _panel(1, second, check.grouping.labels, names)
    for group, (title, row) in enumerate(zip(names, check.groups.to_dict("records"), strict=True), 1):
        marker = {"symbol": "square", "size": 11, "color": style.group_colour(group)}
        label = f"{title} {'replicates' if row['replicates'] else 'does not replicate'}"
        data.append({"type": "scatter", "mode": "markers", "x": [None], "y": [None], "name": label, "marker": marker})
    sides = ("First cohort", len(first), [0, 0.49]), (style.text(name, 40), len(second), [0.51, 1])
    across = [
        style.bare_axis(title=f"{title} (n = {size:,})", domain=domain, showticklabels=False, anchor="y")
        for title, size, domain in sides
    ]
    return style.plot(
        data,
        note=f"At k = {check.k}. {check.verdict}",
        about=name,
        height=150 + ROW_HEIGHT * max(len(features), 12),
        xaxis=across[0],
        xaxis2=across[1],
        yaxis=style.row_axis(result.cohort.names[features]) | {"domain": [0, 1 - 1.3 * STRIP]},
        yaxis2=style.row_axis(["Group"]) | {"domain": [1 - STRIP, 1], "fixedrange": True},
        legend=style.LEGEND_BELOW | {"itemclick": False, "itemdoubleclick": False},
    )


def effects(result: Findings, _: int, view: View) -> Plot:
    name, check = _chosen(result, view)
    if check.effects.empty:
        return _lacking(name, "two groups to compare")
    titles, data = style.group_names(result, check.k), []
    for group in check.effects["cluster"].unique()[: 1 if check.k == 2 else None]:  # of two, each mirrors the other
        rows = check.effects[check.effects["cluster"] == group].iloc[:: 1 + len(check.effects) // MOST_POINTS]
        points = {"type": "scatter", "mode": "markers", "x": rows["first"], "y": rows["second"]}
        data.append(
            points
            | {
                "name": titles[group - 1],
                "text": style.texts(result.cohort.names[result.profiles.columns.get_indexer(rows["feature"])]),
                "hovertemplate": "%{text}: %{x:.2f}, %{y:.2f}",
                "marker": {"color": style.translucent(style.group_colour(group), 0.7), "size": 6},
            }
        )
    return style.plot(
        data,
        note=f"At k = {check.k}, over the {check.n_features:,} clustered features that the cohorts share.",
        about=name,
        xaxis=style.axis("Group less the rest in the first cohort (SD)"),
        yaxis=style.axis(f"In {style.text(name, 30)} (SD)"),
        shapes=[style.rule(x=0), style.rule(y=0)],
        showlegend=True,
    )


def survival(result: Findings, _: int, view: View) -> Plot:
    name, check = _chosen(result, view)
    found = endpoints(check.cohort)
    if (endpoint := found.get(wanted := view.one(ENDPOINT.name) or next(iter(found), "survival"))) is None:
        return _lacking(name, style.text(wanted))
    lead = f"{style.text(name)}, at k = {check.k}. "
    plot = curves(check.grouping, endpoint, style.group_names(result, check.k), lead)
    plot["layout"]["meta"]["subjects"] = [name, endpoint.name]
    return plot


def annotation(result: Findings, _: int, view: View) -> Plot:
    name, check = _chosen(result, view)
    columns, labels = variables(check.cohort), check.grouping.labels
    clearest = [*associations(check.grouping)["annotation"], *columns, "annotation"][0]
    if (column := columns.get(wanted := view.one(ANNOTATION.name) or clearest)) is None:
        return _lacking(name, style.text(wanted))
    found, known = association(check.grouping, wanted), column.notna().to_numpy()
    note = f"{style.text(name)}, at k = {check.k}. {style.text(wanted)}: "
    note += f"{in_words(found)} ({found.test})." if found else "only one group has any value."
    sizes = np.bincount(labels[known], minlength=check.k)
    if is_category(column):
        colours, codes = style.LEVEL_COLOURS, column.cat.codes.to_numpy()
        data = [
            share_bars(np.bincount(labels[codes == code], minlength=check.k), sizes, colours[code % len(colours)])
            | {"name": style.text(level, 30), "textposition": "none", "hovertemplate": "%{text}"}
            for code, level in enumerate(column.cat.categories)
        ]
        layout: Plot = {"yaxis": style.axis("Share of the group", tickformat=".0%", range=[0, 1]), "barmode": "stack"}
        layout["legend"] = {"title": {"text": style.text(wanted, 30)}}
    else:
        data = [
            {"type": "box", "x0": group + 1, "y": column[known & (labels == group)], "name": title}
            | {"marker": {"color": style.group_colour(group + 1)}, "showlegend": False}
            for group, title in enumerate(style.group_names(result, check.k))
        ]
        layout = {"yaxis": style.axis(style.text(wanted, 30))}
    plot = style.plot(data, note=note, xaxis=group_axis(sizes, style.group_labels(result, check.k)), **layout)
    plot["layout"]["meta"]["subjects"] = [name, wanted]
    return plot


FIGURES = [
    Figure(
        "validation_heatmap",
        "The two cohorts side by side",
        "The first cohort's best markers, among the features that both have. Samples are sorted by group, and both "
        "cohorts are coloured on the first one's scale.",
        "validation",
        heatmaps,
        lambda result: bool(result.validations),
        order=10,
        by_k=False,
        controls=(COHORT,),
        width="full",
    ),
    Figure(
        "validation_effects",
        "Each feature's effect in both cohorts",
        "A point is a feature. Those of a group that replicates lie along the diagonal.",
        "validation",
        effects,
        lambda result: bool(result.validations),
        by_k=False,
        controls=(COHORT,),
    ),
    Figure(
        "validation_survival",
        "Survival in the second cohort",
        "Kaplan-Meier curves of the groups that its samples were assigned to.",
        "validation",
        survival,
        lambda result: bool(names_in(result, endpoints)),
        by_k=False,
        controls=(COHORT, ENDPOINT),
    ),
    Figure(
        "validation_annotation",
        "An annotation in the second cohort",
        "By default the one that follows its assigned groups most clearly.",
        "validation",
        annotation,
        lambda result: bool(names_in(result, variables)),
        by_k=False,
        controls=(COHORT, ANNOTATION),
    ),
]
