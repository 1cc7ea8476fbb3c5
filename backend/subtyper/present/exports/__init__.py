"""A result as files: one at a time, in a folder, or in an archive."""

import csv
import hashlib
import io
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from subtyper.errors import InputError, listed
from subtyper.findings import Findings
from subtyper.numerics.threads import one_blas_thread
from subtyper.present.exports.files import MOST_CELLS, Files, Pieces, file_name, possible_names
from subtyper.present.exports.folder import check_folder, save_folder
from subtyper.present.exports.ownership import SUMMARY, files_within, fingerprint, signed
from subtyper.present.exports.sheets import to_csv
from subtyper.present.view import View
from subtyper.present.withholding import withheld

__all__ = ["archive", "build", "check", "file_name", "file_names", "save", "to_csv"]


def file_names(result: Findings) -> list[str]:
    return list(Files(result, View()).builders(MOST_CELLS))


def build(result: Findings, name: str, view: View | int | None = None) -> bytes:
    """One of `file_names`. By default, what depends on k is at the strongest split."""
    builders = Files(withheld(result), View.of(view)).builders(MOST_CELLS)
    if name not in builders:
        raise InputError(f"This result has no file '{name}'. It has {listed(builders, len(builders))}.", "not_found")
    return b"".join(builders[name]())


def archive(result: Findings, view: View | int | None = None) -> bytes:
    """A zip of the report, the tables, and the spec that repeats the analysis."""
    result, file, fingerprints = withheld(result), io.BytesIO(), {}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bundle:
        for name, pieces in Files(result, View.of(view)).unasked():
            bundle.writestr(name, content := b"".join(pieces))
            fingerprints[name] = hashlib.sha256(content).hexdigest()
        bundle.writestr(SUMMARY, signed(result.summary(), "analysis", fingerprints))
    return file.getvalue()


def check(folder: Path, k: int | None = None) -> None:
    """Raises an InputError now if `save` would, after the analysis."""
    check_folder(folder, "analysis", possible_names(View.of(k)))


def save(result: Findings, folder: Path, store: Callable[[Findings, Path], None], k: int | None = None) -> Path:
    """The archive's files, beside the arrays that `store` writes for `subtyper.load`. Returns the report's path."""
    inputs, result, view = _inputs_in(Path(folder), result), withheld(result), View.of(k)
    result.checked_k(k)

    def write(empty: Path) -> dict[str, Any]:
        # Arrays and CSV are written without the interpreter's lock, while this thread makes the next file.
        with one_blas_thread(), ThreadPoolExecutor(2) as aside:
            writing = [aside.submit(store, result, empty)]
            writing += [aside.submit(_write, empty / name, pieces) for name, pieces in Files(result, view).unasked()]
        for each in writing:
            each.result()
        return result.summary()

    places = save_folder(Path(folder), "analysis", write, inputs)
    return places[file_name(result, "report.html", view)]


def _write(path: Path, pieces: Pieces) -> None:
    with path.open("wb") as file:
        file.writelines(pieces)


def _inputs_in(folder: Path, result: Findings) -> list[str]:
    """The analysis's own input files, told from others of the same name by their hash or their last column."""
    reading, inputs = result.provenance["reading"], []
    for name, path in files_within(folder, "*.csv").items():
        if name == reading["file"] and fingerprint(path) == reading["sha256"]:
            inputs.append(name)
        elif name in reading["annotation_files"]:
            with path.open(encoding="utf-8", errors="replace", newline="") as file:
                inputs += [name] * (next(csv.reader(file), [""])[-1] in result.annotations)
    return inputs
