"""A Result as a notebook shows it."""

from subtyper.findings import Findings
from subtyper.present import figures, tables
from subtyper.present.notices import notices_at, split_shown
from subtyper.present.report.markup import render


def as_html(result: Findings) -> str:
    return render(
        "notebook.html",
        result=result,
        split=split_shown(result, result.best_k),
        notices=notices_at(result, result.best_k),
        groups=tables.table(result, "groups"),
        indices=tables.table(result, "indices"),
        figures=[info.name for info in figures.catalogue(result)],
    )
