"""A Result as a notebook shows it."""

from typing import TYPE_CHECKING

from subtyper.present import figures, tables
from subtyper.present.report.markup import render

if TYPE_CHECKING:
    from subtyper.analysis.result import Result


def as_html(result: "Result") -> str:
    return render(
        "notebook.html",
        result=result,
        notices=result.warnings,
        groups=tables.table(result, "groups"),
        indices=tables.table(result, "indices"),
        figures=[info.name for info in figures.catalogue(result)],
    )
