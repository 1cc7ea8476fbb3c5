"""A result as files: one at a time, in a folder, or in an archive."""

import io
import json
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from subtyper.errors import InputError, listed
from subtyper.findings import Findings
from subtyper.present import tables
from subtyper.present.exports.sheets import matrix_to_csv, to_csv, to_workbook
from subtyper.present.report import report

__all__ = ["archive", "build", "file_names", "save", "to_csv"]

# A matrix or workbook is offered up to the first size, and up to the second goes unasked into a folder or archive.
MOST_CELLS, MOST_CELLS_UNASKED = 25_000_000, 250_000
MOST_FEATURES_IN_A_SHEET, CELLS_OF_A_SAMPLE = 2000, 25
MANIFEST = ".subtyper-files"


def _csv(result: Findings, name: str, k: int) -> str:
    return to_csv(tables.table(result, name, k))


def _workbook(result: Findings, k: int) -> bytes:
    sheets, contents = {}, []
    for info in tables.catalogue(result):
        frame = whole = tables.table(result, info.name, k)
        if "feature" in whole:
            frame = (whole.groupby("cluster") if "cluster" in whole else whole).head(MOST_FEATURES_IN_A_SHEET)
        cut = f"The first {MOST_FEATURES_IN_A_SHEET:,} features of each ranking; {info.name}.csv has all. "
        sheets[info.name] = frame
        contents.append(
            (info.name, info.title, k if info.by_k else None, cut * (len(frame) < len(whole)) + info.caption)
        )
    contents.append(("", "Verdict", result.k, result.verdict))
    return to_workbook({"contents": pd.DataFrame(contents, columns=["sheet", "title", "k", "description"]), **sheets})


def _builders(result: Findings, k: int, most_cells: int) -> dict[str, Callable[[], str | bytes]]:
    builders: dict[str, Callable[[], str | bytes]] = {
        "report.html": lambda: report(result, k),
        **{f"{info.name}.csv": partial(_csv, result, info.name, k) for info in tables.catalogue(result)},
    }
    if len(result.matrix) * CELLS_OF_A_SAMPLE <= most_cells:
        builders["tables.xlsx"] = lambda: _workbook(result, k)
    if result.matrix.size <= most_cells:
        builders["matrix.csv"] = lambda: matrix_to_csv(result.matrix)
    if not result.is_fuzzy and len(result.matrix) ** 2 <= most_cells:
        builders["consensus.csv"] = lambda: matrix_to_csv(result.consensus(k))
    builders["spec.json"] = lambda: result.spec.model_dump_json(indent=2)
    builders["result.json"] = lambda: json.dumps(result.summary(), indent=2)
    return builders


def _as_bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def file_names(result: Findings) -> list[str]:
    return list(_builders(result, result.best_k, MOST_CELLS))


def build(result: Findings, name: str, k: int | None = None) -> bytes:
    """One of `file_names`. By default, what depends on k is at the strongest split."""
    builders = _builders(result, result.checked_k(k), MOST_CELLS)
    if name not in builders:
        raise InputError(f"This result has no file '{name}'. It has {listed(builders, len(builders))}.", "not_found")
    return _as_bytes(builders[name]())


def archive(result: Findings) -> bytes:
    """A zip of the report, the tables, and the spec that repeats the analysis."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bundle:
        for name, make in _builders(result, result.best_k, MOST_CELLS_UNASKED).items():
            bundle.writestr(name, make())
    return file.getvalue()


def save(result: Findings, folder: Path, store: Callable[[Findings, Path], None]) -> None:
    """The archive's files, beside the arrays that `subtyper.load` opens.

    An earlier analysis's files go. A user's own survival.csv or matrix.csv stays, and ours takes another name.
    """
    folder, builders = Path(folder), _builders(result, result.best_k, MOST_CELLS_UNASKED)
    del builders["result.json"]
    manifest, reading, earlier = folder / MANIFEST, result.provenance["reading"], set[str]()
    if manifest.exists():
        earlier = set(manifest.read_text(encoding="utf-8").split())
    elif (folder / "result.json").exists():  # an unpacked archive, or a copy that lost its hidden file
        earlier = set(builders)
    earlier -= {reading["file"], *reading["annotation_files"]}
    store(result, folder)
    for path in folder.iterdir():
        if path.name in earlier:
            path.unlink()
    names = {name: f"subtyper-{name}" if (folder / name).exists() else name for name in builders}
    manifest.write_text("\n".join(names.values()), encoding="utf-8")
    for name, make in builders.items():
        (folder / names[name]).write_bytes(_as_bytes(make()))
