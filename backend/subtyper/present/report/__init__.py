"""One HTML file that holds a whole analysis and opens offline."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.resources import files
from itertools import product

import pandas as pd

from subtyper.findings import Findings
from subtyper.present import figures, registry, tables
from subtyper.present.catalogue import Figure, Plot, TableEntry, View
from subtyper.present.notices import notices_at, size_in_words, split_shown
from subtyper.present.report.markup import render
from subtyper.present.report.methods import methods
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
    leads: bool
    """Whether it comes before its section's figures."""


def _figures(result: Findings, k: int) -> Iterator[ShownFigure]:
    for entry in registry.applying(registry.all_figures(), result):
        repeated = {each.name: list(each.options(result)) for each in entry.controls if each.each_in_report}
        for values in product(*repeated.values()) if entry.use == "always" else ():
            view = View.parse({"k": k, "journal": True, **dict(zip(repeated, values, strict=True))})
            yield ShownFigure(entry, figures.figure(result, entry.name, view))


def _excerpts(result: Findings, k: int, table: Callable[[str], pd.DataFrame]) -> Iterator[ShownTable]:
    for entry in tables.unasked(result):
        if entry.excerpt:
            whole = table(entry.name)
            rows = entry.excerpt(result, whole)
            if {"name", "feature"} <= {*rows} and rows["name"].equals(rows["feature"]):
                rows = rows.drop(columns="name")
            note = "Nothing here is significant at a false discovery rate of 5%. " * (rows.empty and "fdr" in whole)
            note += f"The table '{entry.name}' has all {len(whole):,} rows, as CSV." * (len(rows) < len(whole))
            # The groups' table stands for the page's cards, but must not open a report that found no groups.
            yield ShownTable(entry, rows, note, entry.place == "lead" or (entry.name == "groups" and result.k > 1))


def report(result: Findings, k: int, table: Callable[[str], pd.DataFrame]) -> str:
    """`table` gives a table at that k by its name."""
    shown, excerpts = list(_figures(result, k)), list(_excerpts(result, k, table))
    sections = [
        {
            **vars(section),
            "figures": [each for each in shown if each.info.section == name],
            "tables": [each for each in excerpts if each.info.section == name],
        }
        for name, section in SECTIONS.items()
    ]
    cohorts = [result.cohort, *(check.cohort for check in result.shown_validations.values())]
    answer, *remarks = re.split(r"(?<=\.) (?=[A-Z])", result.verdict, maxsplit=1)
    return render(
        "report.html",
        result=result,
        answer=answer,
        remarks="".join(remarks),
        size=size_in_words(result),
        split=split_shown(result, k),
        notices=notices_at(result, k),
        sections=[each for each in sections if each["figures"] or each["tables"] or each["if_empty"]],
        methods=methods(result, k),
        annotations=list(dict.fromkeys(name for each in cohorts for name in each.annotations)),
        plotly=files("plotly").joinpath("package_data/plotly.min.js").read_text(encoding="utf-8"),
    )
