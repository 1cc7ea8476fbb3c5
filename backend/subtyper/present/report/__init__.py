"""One HTML file that holds a whole analysis and opens offline."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from itertools import product

import numpy as np
import pandas as pd

from subtyper.describe.associations import annotation_names
from subtyper.describe.survival.comparison import endpoint_names
from subtyper.errors import listed
from subtyper.evidence.verdict import ALGORITHM_NAMES
from subtyper.findings import Findings
from subtyper.prepare.replicates.merging import REDUCTION_NAMES
from subtyper.present import figures, registry, tables
from subtyper.present.catalogue import Figure, Plot, TableEntry, View
from subtyper.present.report.markup import render
from subtyper.present.report.references import Citations
from subtyper.present.sections import SECTIONS


@dataclass(frozen=True)
class ShownFigure:
    info: Figure
    plot: Plot


@dataclass(frozen=True)
class ShownTable:
    info: TableEntry
    rows: pd.DataFrame
    note: str


def _figures(result: Findings, k: int) -> Iterator[ShownFigure]:
    for entry in registry.applying(registry.all_figures(), result):
        repeated = {each.name: list(each.options(result)) for each in entry.controls if each.each_in_report}
        for values in product(*repeated.values()) if entry.use == "always" else ():
            view = View.parse({"k": k, "journal": True, **dict(zip(repeated, values, strict=True))})
            yield ShownFigure(entry, figures.figure(result, entry.name, view))


def _excerpts(result: Findings, k: int) -> Iterator[ShownTable]:
    for entry in tables.unasked(result):
        if entry.excerpt:
            whole = tables.table(result, entry.name, k)
            rows = entry.excerpt(result, whole)
            note = "Nothing here is significant at a false discovery rate of 5%. " * (rows.empty and "fdr" in whole)
            note += f"{entry.name}.csv has all {len(whole):,} rows." * (len(rows) < len(whole))
            yield ShownTable(entry, rows, note)


def report(result: Findings, k: int | None = None) -> str:
    k = result.checked_k(k)
    shown, excerpts = list(_figures(result, k)), list(_excerpts(result, k))
    sections = [
        {
            **vars(section),
            "figures": [each for each in shown if each.info.section == name],
            "tables": [each for each in excerpts if each.info.section == name],
        }
        for name, section in SECTIONS.items()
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
