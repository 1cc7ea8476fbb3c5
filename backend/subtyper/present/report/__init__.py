"""One HTML file that holds a whole analysis and opens offline."""

from dataclasses import dataclass
from importlib.resources import files
from typing import TYPE_CHECKING, get_args

import numpy as np

from subtyper.describe.associations import annotation_names
from subtyper.describe.markers import LEAST_EFFECT, SIGNIFICANT
from subtyper.describe.survival.comparison import endpoint_names
from subtyper.errors import listed
from subtyper.evidence.verdict import ALGORITHM_NAMES
from subtyper.prepare.replicates.merging import REDUCTION_NAMES
from subtyper.present import figures, tables
from subtyper.present.catalogue import Plot, Section
from subtyper.present.report.markup import render
from subtyper.present.report.references import Citations

if TYPE_CHECKING:
    import pandas as pd


from subtyper.findings import Findings

TITLES: dict[Section, str] = {
    "groups": "The groups",
    "evidence": "How far to trust them",
    "markers": "What marks each",
    "clinical": "Annotations and survival",
    "weights": "Weights",
    "fuzzy": "Fuzzy memberships",
    "replicates": "Replicates",
}
MARKERS_A_GROUP, MOST_ROWS = 8, 50
_WIDE = {"tracking", "indices", "weighting"}
_NO_ANNOTATIONS = "No annotation could be tested. Add a table of sample annotations to compare the groups with it."


@dataclass(frozen=True)
class ShownFigure:
    info: figures.FigureInfo
    plot: Plot
    wide: bool


@dataclass(frozen=True)
class ShownTable:
    info: tables.TableInfo
    rows: "pd.DataFrame"
    note: str


def _figures(result: Findings, k: int) -> list[ShownFigure]:
    return [
        ShownFigure(
            info,
            figures.figure(result, info.name, figures.View(k=k, survival=endpoint)),
            info.zoomable or info.name in _WIDE,
        )
        for info in figures.catalogue(result)
        for endpoint in (endpoint_names(result.cohort) if info.name == "survival" else [None])
    ]


def _excerpt(result: Findings, k: int, info: tables.TableInfo) -> ShownTable:
    rows = whole = tables.table(result, info.name, k)
    note = ""
    if info.name in ("markers", "pairs"):
        rows = whole[whole["fdr"] < SIGNIFICANT]
    if info.name == "markers":
        rows = rows[rows["effect"] >= LEAST_EFFECT].groupby("cluster").head(MARKERS_A_GROUP)
        rows = rows if result.cohort.is_sparse else rows.drop(columns=["prevalence_in", "prevalence_out"])
        rows = rows.drop(columns="name") if rows["name"].equals(rows["feature"]) else rows
    elif info.name == "pairs":
        rows = rows.groupby("tendency").head(MARKERS_A_GROUP)
    else:
        rows = rows.head(MOST_ROWS)
    if rows.empty:
        note = "Nothing here is significant at a false discovery rate of 5%. "
    if len(rows) < len(whole):
        note += f"{info.name}.csv has all {len(whole):,} rows."
    return ShownTable(info, rows, note)


def report(result: Findings, k: int | None = None) -> str:
    k = result.checked_k(k)
    shown = _figures(result, k)
    # Tables with a row for each sample or feature are for a spreadsheet, and a figure stands for them here.
    skipped = {"assignments", "memberships", "item_consensus", "occurrence", "weights", "replicates"}
    excerpts = [_excerpt(result, k, info) for info in tables.catalogue(result) if info.name not in skipped]
    sections = [
        {
            "name": name,
            "title": TITLES[name],
            "figures": [each for each in shown if each.info.section == name],
            "tables": [each for each in excerpts if each.info.section == name],
            "if_empty": _NO_ANNOTATIONS if name == "clinical" else "",
        }
        for name in get_args(Section)
    ]
    return render(
        "report.html",
        result=result,
        k=k,
        notices=dict.fromkeys([*result.nuisances(k), *result.warnings]),
        sections=[each for each in sections if each["figures"] or each["tables"] or each["if_empty"]],
        cite=Citations(),
        sizes=listed((f"{size:,}" for size in np.bincount(result.grouping(k).labels)), most=k),
        binary=result.cohort.is_binary,
        has_gaps=result.cohort.unmeasured is not None,
        algorithms=ALGORITHM_NAMES,
        reductions=REDUCTION_NAMES,
        annotated=bool(annotation_names(result.cohort)),
        endpoints=endpoint_names(result.cohort),
        plotly=files("plotly").joinpath("package_data/plotly.min.js").read_text(encoding="utf-8"),
    )
