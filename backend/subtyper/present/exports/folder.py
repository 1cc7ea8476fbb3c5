"""Saving that replaces only what Subtyper wrote, and either succeeds or changes nothing."""

import filecmp
import os
import shutil
from collections.abc import Callable, Collection
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile, mkdtemp
from typing import Any

from subtyper.present.exports.ownership import SUMMARY, Kind, files_within, fingerprint, in_the_way, owned, signed

BESIDE_A_USERS_FILE = "subtyper-"
_UNFINISHED = ".subtyper-saving-"


def check_folder(folder: Path, kind: Kind, names: Collection[str] = ()) -> None:
    """Raises now, before any long work, what saving would raise. `names` are of files that may be written."""
    ours = owned(folder, kind)
    for name in names:
        _place(folder, name, ours)
    folder.mkdir(parents=True, exist_ok=True)
    TemporaryFile(dir=folder).close()


def save_folder(
    folder: Path, kind: Kind, write: Callable[[Path], dict[str, Any]], inputs: Collection[str] = ()
) -> dict[str, Path]:
    """`write` fills an empty folder and returns the contents of result.json. Returns where each file went.

    A file named in `inputs` was analysed, and stays even if an earlier save wrote it.
    """
    ours = owned(folder, kind) - set(inputs)
    folder.mkdir(parents=True, exist_ok=True)
    scratch = Path(mkdtemp(prefix=_UNFINISHED, dir=folder))
    new, old = scratch / "new", scratch / "old"
    try:
        new.mkdir()
        summary = write(new)
        written = {name: path for name, path in files_within(new).items() if name != SUMMARY}
        places = {name: _place(folder, name, ours) for name in written}
        fingerprints = {places[name]: fingerprint(path) for name, path in written.items()}
        (new / SUMMARY).write_text(signed(summary, kind, fingerprints), encoding="utf-8")
        # A loaded result maps its arrays, and some systems can neither move nor delete a mapped file.
        same = {name for name in written.keys() & ours if filecmp.cmp(written[name], folder / name, shallow=False)}
        # result.json leaves first and comes last, so a folder that has one is whole.
        leaving = sorted(ours - same, key=lambda name: name != SUMMARY)
        coming = [(written[name], folder / places[name]) for name in written.keys() - same]
        _move_all([*((folder / name, old / name) for name in leaving), *coming, (new / SUMMARY, folder / SUMMARY)])
    finally:
        # Should even putting the earlier files back fail, they are not deleted.
        shutil.rmtree(scratch if (folder / SUMMARY).exists() or not ours else new, ignore_errors=True)
    return {name: folder / place for name, place in places.items()}


def save_table(path: Path, content: bytes, mark: str) -> None:
    """Writes a CSV file. One that is there is replaced only if it has the column `mark`, and no column of a user's."""
    if path.exists() and not path.is_file():  # a pipe or a device
        path.write_bytes(content)
        return
    if path.exists() and path.stat().st_size:
        with path.open("rb") as file:
            columns = set(file.readline().rstrip().split(b","))
        if not {mark.encode()} <= columns <= {b"group_name", *content.splitlines()[0].split(b",")}:
            raise in_the_way(path)
    with TemporaryDirectory(prefix=_UNFINISHED, dir=path.parent) as scratch:
        Path(scratch, path.name).write_bytes(content)
        Path(scratch, path.name).replace(path)


def _place(folder: Path, name: str, ours: set[str]) -> str:
    """The file's own name or, where a user's file has that, the same with a prefix."""
    for place in [name] if "/" in name else [name, BESIDE_A_USERS_FILE + name]:
        if place in ours or not os.path.lexists(folder / place):
            return place
    raise in_the_way(folder / place)


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Or, if one fails, none."""
    done: list[tuple[Path, Path]] = []
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.rename(target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            target.rename(source)
        raise
