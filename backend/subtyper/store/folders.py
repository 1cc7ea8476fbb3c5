"""The data folder. Files are written under scratch/, and a finished folder is renamed into place."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import ByteSize

# New work is refused before the disk is quite full, so that the database can still be written.
_LEAST_FREE_BYTES = 8 * 2**20
# Others can fill the disk too. This much is held in a file, and given to the database a step at a time.
_RESERVE_BYTES = 4 * 2**20
_TRANSACTION_BYTES = 2**18
_DELETED = "deleted"


class Folders:
    def __init__(self, root: Path) -> None:
        self.root = root.absolute()
        self.datasets = self.root / "datasets"
        self.results = self.root / "results"
        self.attached = self.root / "attached"
        self.scratch = self.root / "scratch"
        self._reserve = self.root / "reserve"
        for folder in (self.root, self.datasets, self.results, self.attached, self.scratch):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """An empty folder that is removed afterwards, unless it has been renamed."""
        folder = Path(tempfile.mkdtemp(prefix="draft-", dir=self.scratch))
        try:
            yield folder
        finally:
            remove(folder)

    def free_bytes(self) -> int:
        return shutil.disk_usage(self.root).free

    def check_room(self) -> None:
        if self.free_bytes() < _LEAST_FREE_BYTES:
            raise OSError(errno.ENOSPC, "No space left on device")

    def fill_reserve(self) -> None:
        if self.free_bytes() > _LEAST_FREE_BYTES + _RESERVE_BYTES:
            self._reserve.touch(mode=0o600)
            with self._reserve.open("ab") as file:
                # Random, because some file systems would keep zeros in no room at all.
                file.write(os.urandom(max(0, _RESERVE_BYTES - file.tell())))

    def make_room_for_a_transaction(self) -> None:
        """SQLite needs room for its journal even to record a failure or to delete a row."""
        if self.free_bytes() < _TRANSACTION_BYTES / 2 and self._reserve.exists():
            os.truncate(self._reserve, max(0, self._reserve.stat().st_size - _TRANSACTION_BYTES))

    def finish_deleting(self) -> None:
        for pattern in ("datasets/*", "results/*", "attached/*"):
            for marker in list(self.root.glob(f"{pattern}/{_DELETED}")):
                discard(marker.parent)


def flush(folder: Path) -> int:
    """Force a folder's files to the disk, so that no row outlives them in a power cut. Returns their bytes."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    for path in files:
        flush_file(path)
    return sum(path.stat().st_size for path in files)


def flush_file(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def duplicate(path: Path, copy: Path) -> None:
    """Of a file that never changes. A second name takes no room, but not every file system can give one."""
    copy.parent.mkdir(parents=True, exist_ok=True)
    try:
        copy.hardlink_to(path)
    except OSError:
        shutil.copyfile(path, copy)


def remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


def discard(folder: Path) -> None:
    """Remove a stored item's folder. Windows keeps a file that a process maps, so what is left is marked for later."""
    remove(folder)
    with suppress(OSError):
        (folder / _DELETED).touch()


def in_words(size: int) -> str:
    return ByteSize(size).human_readable(decimal=True, separator=" ")
