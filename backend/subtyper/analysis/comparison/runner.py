"""Runs a grid of specs on data sets."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import product
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from subtyper.analysis.comparison.cells import Cell, Outcome, run_cell
from subtyper.analysis.comparison.tables import ComparisonTable, Done, build_tables
from subtyper.analysis.comparison.words import in_words, told_apart
from subtyper.analysis.pipeline import warm_up
from subtyper.errors import InputError, Notice, listed
from subtyper.formats import Dataset, read
from subtyper.numerics.work import Progress, Share, in_turn, quietly
from subtyper.options.grid import Grid
from subtyper.present.exports.folder import save_folder
from subtyper.present.exports.sheets import csv_bytes
from subtyper.version import __version__

FORMAT = 1

Data: TypeAlias = str | Path | Dataset | pd.DataFrame


@dataclass(frozen=True, repr=False)
class Comparison:
    """What `subtyper.compare` returns."""

    grid: Grid
    described: list[ComparisonTable]
    warnings: list[Notice]
    """Among them, the analyses that could not run, and why."""
    provenance: dict[str, Any]

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables by name. "scores" has a row for each data set and method."""
        return {table.name: table.frame for table in self.described}

    def summary(self) -> dict[str, Any]:
        """What `save` writes as result.json."""
        tables = [
            {
                "name": table.name,
                "title": table.title,
                "caption": table.caption,
                "columns": list(table.frame.columns),
                "headings": table.headings,
                "words": table.words,
                "rows": json.loads(table.frame.to_json(orient="records", double_precision=15)),
            }
            for table in self.described
        ]
        return {
            "format": FORMAT,
            "tables": tables,
            "warnings": [asdict(notice) for notice in self.warnings],
            "grid": self.grid.model_dump(mode="json"),
            "provenance": self.provenance,
        }

    def save(self, folder: str | Path) -> None:
        """Writes result.json, and each table as CSV, replacing only the files of an earlier comparison."""

        def write(empty: Path) -> dict[str, Any]:
            for name, frame in self.tables.items():
                (empty / f"{name}.csv").write_bytes(csv_bytes(frame))
            return self.summary()

        save_folder(Path(folder), "comparison", write)

    def __repr__(self) -> str:
        return f"<Comparison with tables {listed(self.tables, 20)}>"


def compare(
    datasets: Data | Sequence[Data] | Mapping[str, Data],
    grid: Grid | None = None,
    *,
    progress: Progress | None = None,
    share: Share | None = None,
    **options: Any,
) -> Comparison:
    """Runs several methods on one or more data sets, and scores them side by side.

    Args:
        datasets: A file, a Dataset or a DataFrame; or a list of these, or a dict of them by name.
        grid: What to run, as a `Grid`. The keywords can say the same.
        progress, share: As for `run`.
        **options: `preset`, `specs` or `vary` say which methods run; `labels` names the known classes, with commas
            if the data sets name them differently; `noise` and `repeats` add runs. Any option of `run` goes to all.

    Returns:
        A Comparison.

    Example:
        >>> comparison = subtyper.compare("table.csv", vary={"distance": ["euclidean", "pearson"]}, labels="diagnosis")
        >>> comparison.tables["scores"]
    """
    fields = (grid.model_dump() if grid else {}) | {key: options[key] for key in options if key in Grid.model_fields}
    if shared := {key: value for key, value in options.items() if key not in Grid.model_fields}:
        fields["options"] = {**fields.get("options", {}), **shared}
    grid, named, report = Grid.parse(fields), _named(datasets), progress or quietly
    labels = {name: grid.labels_in(name, list(dataset.annotations)) for name, dataset in named.items()}
    cells = [
        Cell(name, spec, noise, repeat, chosen, labels[name])
        for name, (spec, chosen), noise, repeat in product(
            named, grid.expanded().items(), grid.noise_levels(), range(grid.repeats)
        )
    ]
    warm_up()  # or the first cell's time would include loading the kernels

    def compute(index: int) -> Outcome:
        cell, step = cells[index], f"Running analysis {index + 1:,} of {len(cells):,}"
        return run_cell(cell, named[cell.dataset], lambda done, _: report((index + done) / len(cells), step))

    blocks = (share or in_turn)("cells", len(cells), compute)
    done = list(zip(cells, blocks, strict=True))
    refusals = [outcome.refusal for _, outcome in done if outcome.refusal]
    if len(refusals) == len(done):
        raise InputError(f"No analysis of the grid could run. {refusals[0].message}", refusals[0].code)
    inputs = {name: dataset.reading.sha256 for name, dataset in named.items()}
    return Comparison(
        grid, build_tables(done, grid), _warnings(done), {"subtyper": __version__, "input_sha256": inputs}
    )


def _named(datasets: Data | Sequence[Data] | Mapping[str, Data]) -> dict[str, Dataset]:
    def loaded(data: Data) -> Dataset:
        if isinstance(data, Mapping):
            raise InputError(f"A comparison takes single tables. Give it one of the layers {listed(data)}.")
        return data if isinstance(data, Dataset) else read(data)

    if isinstance(datasets, Mapping):
        named = {str(name): loaded(data) for name, data in datasets.items()}
    else:
        given = [datasets] if isinstance(datasets, str | Path | Dataset | pd.DataFrame) else datasets
        found = [loaded(data) for data in given]
        paths = [
            Path(data if isinstance(data, str | Path) else dataset.reading.file or "data")
            for data, dataset in zip(given, found, strict=True)
        ]
        named = dict(zip(told_apart(paths), found, strict=True))
    if not named:
        raise InputError("A comparison needs at least one data set.")
    return named


def _warnings(done: Done) -> list[Notice]:
    """Each warning once for a data set, with the specs that gave it. Refusals come first."""
    specs: dict[tuple[bool, str, Notice], dict[str, None]] = {}
    for cell, outcome in done:
        # Of the noisy runs and the repeats, only what voids a number is worth saying again.
        repeated = cell.noise or cell.repeat
        kept = [notice for notice in outcome.warnings if not repeated or notice.code in ("collapsed", "not_converged")]
        for notice in [outcome.refusal] if outcome.refusal else kept:
            specs.setdefault((not outcome.refusal, cell.dataset, notice), {})[cell.spec] = None
    return [
        Notice(
            notice.code if ran else "not_run",
            f"{dataset}, {'' if ran else 'not run '}with {listed(f'[{in_words(name)}]' for name in names)}: "
            + notice.message,
        )
        for (ran, dataset, notice), names in sorted(specs.items(), key=lambda item: item[0][0])
    ]
