"""A Result as a notebook shows it."""

from subtyper.findings import Findings
from subtyper.present import figures, tables
from subtyper.present.notices import notices_at, size_in_words, split_shown
from subtyper.present.report.markup import render
from subtyper.present.withholding import withheld


def as_html(result: Findings) -> str:
    result = withheld(result)
    return render(
        "notebook.html",
        result=result,
        size=size_in_words(result),
        split=split_shown(result, result.best_k),
        notices=notices_at(result, result.best_k),
        groups=tables.table(result, "groups"),
        layers=result.layers.reset_index(),
        indices=tables.table(result, "indices"),
        figures=[info.name for info in figures.catalogue(result)],
    )
