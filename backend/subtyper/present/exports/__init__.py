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
from subtyper.present import registry, tables
from subtyper.present.exports.sheets import matrix_to_csv, to_csv, to_workbook
from subtyper.present.naming import chosen_subjects, stem
from subtyper.present.report import report
from subtyper.present.view import View

__all__ = ["archive", "build", "file_name", "file_names", "save", "to_csv"]

# A matrix or workbook is offered up to the first size, and up to the second goes unasked into a folder or archive.
MOST_CELLS, MOST_CELLS_UNASKED = 25_000_000, 250_000
MOST_FEATURES_IN_A_SHEET, CELLS_OF_A_SAMPLE = 2000, 25
MANIFEST = ".subtyper-files"


def _csv(result: Findings, name: str, view: View) -> str:
    return to_csv(tables.table(result, name, view))


def _workbook(result: Findings, view: View) -> bytes:
    sheets, contents, k = {}, [], result.checked_k(view.k)
    for info in tables.unasked(result):
        frame = whole = tables.table(result, info.name, view)
        if "feature" in whole:
            frame = (whole.groupby("cluster") if "cluster" in whole else whole).head(MOST_FEATURES_IN_A_SHEET)
        cut = f"The first {MOST_FEATURES_IN_A_SHEET:,} features of each ranking; {info.name}.csv has all. "
        sheets[info.name] = frame
        contents.append(
            (info.name, info.title, k if info.by_k else None, cut * (len(frame) < len(whole)) + info.caption)
        )
    contents.append(("", "Verdict", result.k, result.verdict))
    return to_workbook({"contents": pd.DataFrame(contents, columns=["sheet", "title", "k", "description"]), **sheets})


def _builders(result: Findings, view: View, most_cells: int) -> dict[str, Callable[[], str | bytes]]:
    k = result.checked_k(view.k)
    offered = tables.catalogue(result) if most_cells == MOST_CELLS else tables.unasked(result)
    builders: dict[str, Callable[[], str | bytes]] = {
        "report.html": lambda: report(result, k),
        **{f"{info.name}.csv": partial(_csv, result, info.name, view) for info in offered},
    }
    if len(result.matrix) * CELLS_OF_A_SAMPLE <= most_cells:
        builders["tables.xlsx"] = lambda: _workbook(result, view)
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
    return list(_builders(result, View(), MOST_CELLS))


def build(result: Findings, name: str, view: View | int | None = None) -> bytes:
    """One of `file_names`. By default, what depends on k is at the strongest split."""
    builders = _builders(result, View.of(view), MOST_CELLS)
    if name not in builders:
        raise InputError(f"This result has no file '{name}'. It has {listed(builders, len(builders))}.", "not_found")
    return _as_bytes(builders[name]())


def file_name(result: Findings, name: str, view: View | int | None = None) -> str:
    """What to call a download of `build` or `archive`: markers_k4.csv, where a k was asked for and matters."""
    view, (base, _, suffix) = View.of(view), name.rpartition(".")
    entry = next((row for row in registry.all_tables() if f"{row.name}.csv" == name), None)
    by_k = entry.by_k if entry else name not in ("matrix.csv", "spec.json", "result.json")
    return f"{stem(base, view.k if by_k else None, chosen_subjects(entry, view) if entry else ())}.{suffix}"


def archive(result: Findings, view: View | int | None = None) -> bytes:
    """A zip of the report, the tables, and the spec that repeats the analysis."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bundle:
        for name, make in _builders(result, View.of(view), MOST_CELLS_UNASKED).items():
            bundle.writestr(file_name(result, name, view), make())
    return file.getvalue()


def save(result: Findings, folder: Path, store: Callable[[Findings, Path], None]) -> None:
    """The archive's files, beside the arrays that `subtyper.load` opens.

    An earlier analysis's files go. A user's own survival.csv or matrix.csv stays, and ours takes another name.
    """
    folder, builders = Path(folder), _builders(result, View(), MOST_CELLS_UNASKED)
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
