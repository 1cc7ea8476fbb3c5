"""The files of a result at one k, and their names."""

import json
from collections.abc import Callable
from functools import partial

import pandas as pd

from subtyper.findings import Findings
from subtyper.numerics.threads import parallel
from subtyper.present import registry, tables
from subtyper.present.exports.ownership import SUMMARY
from subtyper.present.exports.sheets import csv_bytes, matrix_to_csv
from subtyper.present.exports.workbook import to_workbook
from subtyper.present.naming import chosen_subjects, stem
from subtyper.present.report import report
from subtyper.present.tables.evidence import has_consensus
from subtyper.present.view import View

# A matrix or workbook is offered up to the first size, and up to the second goes unasked into a folder or archive.
MOST_CELLS, MOST_CELLS_UNASKED = 25_000_000, 250_000
MOST_FEATURES_IN_A_SHEET, CELLS_OF_A_SAMPLE = 2000, 25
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

    def builders(self, most_cells: int) -> dict[str, Callable[[], bytes]]:
        result, n_samples = self.result, len(self.result.profiles)
        builders: dict[str, Callable[[], bytes]] = {"report.html": lambda: report(result, self.k, self.table).encode()}
        for entry in registry.applying(registry.all_tables(), result):
            builders[f"{entry.name}.csv"] = partial(self._csv, entry.name)
        if n_samples * CELLS_OF_A_SAMPLE <= most_cells:
            builders["tables.xlsx"] = self._workbook
        if n_samples * len(result.feature_weights) <= most_cells:
            builders["matrix.csv"] = lambda: matrix_to_csv(result.matrix)
        if has_consensus(result) and n_samples**2 <= most_cells:
            builders["consensus.csv"] = lambda: matrix_to_csv(result.consensus(self.k))
        builders["spec.json"] = lambda: result.spec.model_dump_json(indent=2).encode()
        builders[SUMMARY] = lambda: json.dumps(result.summary(), indent=2).encode()
        return builders

    def unasked(self, most_cells: int) -> dict[str, bytes]:
        """The contents of a folder or an archive, by file name, but for result.json."""
        left_out = {SUMMARY, *(f"{row.name}.csv" for row in registry.all_tables() if row.use == "on_request")}
        builders = {name: build for name, build in self.builders(most_cells).items() if name not in left_out}
        # The statistics come first, on every core. The report's Python then runs beside Arrow's writing.
        for entry in tables.unasked(self.result):
            self.table(entry.name)
        contents = parallel(lambda build: build(), builders.values())
        return {_name(name, self.view): content for name, content in zip(builders, contents, strict=True)}

    def _csv(self, name: str) -> bytes:
        return csv_bytes(self.table(name))

    def _workbook(self) -> bytes:
        result, sheets = self.result, {}
        contents: list[tuple[str, str, int | None, str]] = [("", "Verdict", result.k, result.verdict)]
        if self.k != result.k:
            contents.append(("", "The split shown", self.k, result.evidence_at(self.k)))
        for entry in tables.unasked(result):
            frame = whole = self.table(entry.name)
            if "feature" in whole:
                frame = (whole.groupby("cluster") if "cluster" in whole else whole).head(MOST_FEATURES_IN_A_SHEET)
            csv = _name(f"{entry.name}.csv", self.view)
            cut = f"The first {MOST_FEATURES_IN_A_SHEET:,} features of each ranking; {csv} has all. "
            sheets[entry.name] = frame
            description = cut * (len(frame) < len(whole)) + entry.caption
            contents.append((entry.name, entry.title, self.k if entry.by_k else None, description))
        listing = pd.DataFrame(contents, columns=["sheet", "title", "k", "description"])
        return to_workbook({"contents": listing, **sheets})
