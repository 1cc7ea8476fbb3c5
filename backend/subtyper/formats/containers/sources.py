"""Unpacks what a user gives (a file, a folder, an archive, a workbook) into plain files."""

import bz2
import csv
import datetime
import gzip
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from subtyper.errors import InputError
from subtyper.formats import limits

_COMPRESSED: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh[1-9]": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
_DEEPEST = 4


@dataclass(frozen=True)
class Source:
    name: str
    path: Path
    kind: Literal["text", "sheet", "parquet", "h5ad"]


@contextmanager
def refusing(name: str, *errors: type[BaseException]) -> Iterator[None]:
    """Turns a library's complaint about a file into an InputError."""
    try:
        yield
    except InputError:
        raise
    except errors as error:
        reason = error.strerror if isinstance(error, OSError) and error.strerror else str(error)[:200]
        raise InputError(f"{name} cannot be opened: {reason}. Save or download it again.", "unreadable") from None


class Unpacker:
    """Writes into a scratch folder under names of its own, and counts every byte against the limit."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._files = 0
        self._bytes = 0

    def sources(self, path: Path) -> list[Source]:
        if not path.exists():
            raise InputError(f"There is no file {path}.", "not_found")
        if not path.is_dir():
            return list(self._unpack(path.name, path, 0))
        found: list[Source] = []
        for file in sorted([*path.glob("*"), *path.glob("*/*"), *path.glob("*/case_lists/*")]):
            if file.is_file() and _is_visible(name := file.relative_to(path).as_posix()):
                found += self._unpack(name, file, 1)
        return found

    def new_file(self) -> Path:
        self._files += 1
        limits.check(self._files, limits.MAX_FILES, "files", "The archive")
        return self._scratch / str(self._files)

    def _unpack(self, name: str, path: Path, depth: int) -> Iterator[Source]:
        limits.check(depth, _DEEPEST, "archives inside one another", name)
        with refusing(name, *_DAMAGE, ValueError, CalamineError):
            limits.check(path.stat().st_size, limits.MAX_BYTES, "bytes", name)
            with path.open("rb") as file:
                start = file.read(512)
            if opener := next((opener for magic, opener in _COMPRESSED.items() if re.match(magic, start)), None):
                yield from self._unpack(name, self._copy(opener(path), name), depth + 1)
            elif start.startswith(b"PK\x03\x04"):
                yield from self._zip(name, path, depth)
            elif start.startswith(b"\xd0\xcf\x11\xe0"):
                yield from self._sheets(name, path, depth)
            elif start[257:263] in (b"ustar\0", b"ustar "):
                with tarfile.open(path, "r:") as archive:
                    for member in archive:
                        if member.isfile() and _is_visible(member.name):
                            copy = self._copy(archive.extractfile(member), name)
                            yield from self._unpack(member.name, copy, depth + 1)
            elif start.startswith(b"PAR1\x15"):
                yield Source(name, path, "parquet")
            else:
                yield Source(name, path, "h5ad" if start.startswith(b"\x89HDF") else "text")

    def _zip(self, name: str, path: Path, depth: int) -> Iterator[Source]:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
            if _WORKBOOK_PARTS.intersection(archive.namelist()):
                limits.check(size, limits.MAX_WORKBOOK_BYTES, "unpacked bytes in a workbook", name)
                yield from self._sheets(name, path, depth)
                return
            limits.check(size, limits.MAX_UNPACKED_BYTES, "unpacked bytes", name)
            for member in archive.infolist():
                if _is_visible(member.filename) and not member.is_dir():
                    yield from self._unpack(member.filename, self._copy(archive.open(member), name), depth + 1)

    def _sheets(self, name: str, path: Path, depth: int) -> Iterator[Source]:
        """Each sheet as tab-separated text, so that one reader serves both."""
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            for about in workbook.sheets_metadata:
                if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
                    continue
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                if sheet.end is None:
                    continue
                cells = (sheet.end[0] + 1) * (sheet.end[1] + 1)
                limits.check(cells, limits.MAX_WORKBOOK_CELLS, "cells in a sheet", name)
                with (copy := self.new_file()).open("w", encoding="utf-8", newline="") as text:
                    csv.writer(text, delimiter="\t").writerows(map(_as_shown, row) for row in sheet.iter_rows())
                yield Source(f"{name}: {about.name}" if depth else about.name, copy, "sheet")

    def _copy(self, stream: Any, name: str) -> Path:
        with stream, (path := self.new_file()).open("wb") as copy:
            while block := stream.read(2**22):
                self._bytes += len(block)
                limits.check(self._bytes, limits.MAX_UNPACKED_BYTES, "unpacked bytes", name)
                copy.write(block)
        return path


def _is_visible(name: str) -> bool:
    return bool(name) and not any(part.startswith((".", "__MACOSX", "~$")) for part in PurePosixPath(name).parts)


def _as_shown(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return cell.isoformat() if isinstance(cell, datetime.date) else str(cell)
