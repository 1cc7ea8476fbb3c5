"""The files of a result at one k, and their names."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeAlias

import pandas as pd

from subtyper.findings import Findings
from subtyper.present import registry, tables
from subtyper.present.exports.ownership import SUMMARY
from subtyper.present.exports.sheets import csv_pieces, matrix_pieces
from subtyper.present.exports.workbook import to_workbook
from subtyper.present.naming import chosen_subjects, stem
from subtyper.present.report import report
from subtyper.present.tables.evidence import has_consensus
from subtyper.present.view import View

Pieces: TypeAlias = Iterable[bytes]

# A matrix or workbook is offered up to the first size, and up to the second goes unasked into a folder or archive.
MOST_CELLS, MOST_CELLS_UNASKED = 25_000_000, 250_000
CELLS_OF_A_SAMPLE = 25
# By the column that a table ranks: how many rows of each group a sheet takes. The CSV file has them all.
MOST_IN_A_SHEET = {"feature": 2000, "gene_set": 200}
_BY_K = ("report.html", "tables.xlsx", "consensus.csv", "subtyper.zip")


def _name(name: str, view: View) -> str:
    base, _, suffix = name.rpartition(".")
    entry = next((row for row in registry.all_tables() if f"{row.name}.csv" == name), None)
    by_k = entry.by_k if entry else name in _BY_K
    return f"{stem(base, view.k if by_k else None, chosen_subjects(entry, view) if entry else ())}.{suffix}"


def file_name(result: Findings, name: str, view: View | int | None = None) -> str:
    """What to call a file or the archive: markers_k4.csv, where a k was asked for and matters."""
    return _name(name, View.of(view))


def possible_names(view: View) -> list[str]:
    """Of the files of any analysis."""
    names = [*_BY_K, "matrix.csv", "spec.json", *(f"{row.name}.csv" for row in registry.all_tables())]
    return [_name(name, view) for name in names]


class Files:
    """Each table is made once, however many files show it."""

    def __init__(self, result: Findings, view: View) -> None:
        self.result, self.view, self.k = result, view, result.checked_k(view.k)
        self._tables: dict[str, pd.DataFrame] = {}

    def table(self, name: str) -> pd.DataFrame:
        if name not in self._tables:
            self._tables[name] = tables.table(self.result, name, self.view)
        return self._tables[name]

    def builders(self, most_cells: int) -> dict[str, Callable[[], Pieces]]:
        result, n_samples = self.result, len(self.result.profiles)
        builders: dict[str, Callable[[], Pieces]] = {}
        for entry in registry.applying(registry.all_tables(), result):
            builders[f"{entry.name}.csv"] = partial(self._csv, entry.name)
        if n_samples * len(result.feature_weights) <= most_cells:
            builders["matrix.csv"] = lambda: matrix_pieces(result.matrix)
        if has_consensus(result) and n_samples**2 <= most_cells:
            builders["consensus.csv"] = lambda: matrix_pieces(result.consensus(self.k))
        builders["report.html"] = lambda: [report(result, self.k, self.table).encode()]
        if n_samples * CELLS_OF_A_SAMPLE <= most_cells:
            builders["tables.xlsx"] = lambda: [self._workbook()]
        builders["spec.json"] = lambda: [result.spec.model_dump_json(indent=2).encode()]
        builders[SUMMARY] = lambda: [json.dumps(result.summary(), indent=2).encode()]
        return builders

    def unasked(self) -> Iterator[tuple[str, Pieces]]:
        """The names and contents of the files of a folder or an archive, but for result.json."""
        left_out = {SUMMARY, *(f"{row.name}.csv" for row in registry.all_tables() if row.use == "on_request")}
        for name, build in self.builders(MOST_CELLS_UNASKED).items():
            if name not in left_out:
                yield _name(name, self.view), build()

    def _csv(self, name: str) -> Pieces:
        return csv_pieces(self.table(name))

    def _workbook(self) -> bytes:
        result, sheets = self.result, {}
        contents: list[tuple[str, str, int | None, str]] = [("", "Verdict", result.k, result.verdict)]
        if self.k != result.k:
            contents.append(("", "The split shown", self.k, result.evidence_at(self.k)))
        for entry in tables.unasked(result):
            frame = whole = self.table(entry.name)
            for most in (most for column, most in MOST_IN_A_SHEET.items() if column in whole):
                frame = (whole.groupby("cluster") if "cluster" in whole else whole).head(most)
            cut = f"The top of each ranking; {_name(f'{entry.name}.csv', self.view)} has every row. "
            sheets[entry.name] = frame
            description = cut * (len(frame) < len(whole)) + entry.caption
            contents.append((entry.name, entry.title, self.k if entry.by_k else None, description))
        listing = pd.DataFrame(contents, columns=["sheet", "title", "k", "description"])
        return to_workbook({"contents": listing, **sheets})
