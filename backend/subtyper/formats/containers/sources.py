"""Unpacks what a user gives (files, a folder, an archive, a workbook) into plain files."""

import bz2
import gzip
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any, Literal, TypeAlias

from python_calamine import CalamineError

from subtyper.errors import InputError
from subtyper.formats import limits
from subtyper.formats.containers import foreign, workbook
from subtyper.formats.containers.members import refusing
from subtyper.formats.numbers import Decimal

Kind: TypeAlias = Literal["text", "sheet", "parquet", "hdf5", "r", "biom", "matrix market"]

_COMPRESSED: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh[1-9]": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_KINDS: dict[bytes, Kind] = {
    b"PAR1\x15": "parquet",
    b"\x89HDF|MuData ": "hdf5",
    rb"RD[XA][23]\r?\n|X\n\0\0\0|A\r?\n[23]\r?\n\d{6}\r?\n": "r",
    b"%%MatrixMarket": "matrix market",
    rb'(?s)\s*\{.*("matrix_type"|Biological Observation Matrix|biom-format)': "biom",
}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
_DEEPEST = 4
_START_BYTES = 4096


@dataclass(frozen=True)
class Source:
    name: str
    path: Path
    kind: Kind

    @property
    def file_name(self) -> str:
        return self.name if self.kind == "sheet" else PurePosixPath(self.name).name


class Unpacker:
    """Writes into a scratch folder under names of its own, and counts every byte against the limit."""

    def __init__(self, scratch: Path, decimal: Decimal | None = None) -> None:
        self._scratch, self._decimal = scratch, decimal
        self._files = 0
        self._bytes = 0
        self.refused: dict[str, InputError] = {}
        """Files among others that are damaged, or no tables. They do not stop the reading."""

    def sources(self, paths: Sequence[Path]) -> list[Source]:
        for path in paths:
            if not path.exists():
                raise InputError(f"There is no file {path}.", "not_found")
        if len(paths) == 1 and not paths[0].is_dir():
            return list(self._unpack(paths[0].name, paths[0], 0))
        root = Path(os.path.commonpath([path.absolute() for path in paths]))
        found: list[Source] = []
        for file in files_in(paths):
            found += self._member(file.absolute().relative_to(root).as_posix(), file, 1)
        return found

    def new_file(self) -> Path:
        self._files += 1
        limits.check(self._files, limits.MAX_FILES, "files", "The archive")
        return self._scratch / str(self._files)

    def _member(self, name: str, path: Path, depth: int) -> list[Source]:
        try:
            return list(self._unpack(name, path, depth))
        except InputError as error:
            if error.code == "too_large":
                raise
            self.refused[name] = error
            return []

    def _unpack(self, name: str, path: Path, depth: int) -> Iterator[Source]:
        limits.check(depth, _DEEPEST, "archives inside one another", name)
        with refusing(name, *_DAMAGE, ValueError, CalamineError):
            limits.check(path.stat().st_size, limits.MAX_BYTES, "bytes", name)
            with path.open("rb") as file:
                start = file.read(_START_BYTES)
            if opener := next((opener for magic, opener in _COMPRESSED.items() if re.match(magic, start)), None):
                yield from self._unpack(name, self._copy(opener(path), name), depth + 1)
            elif start.startswith(b"PK\x03\x04"):
                yield from self._zip(name, path, depth)
            elif start.startswith(b"\xd0\xcf\x11\xe0"):
                foreign.refuse_document(name, ["word/document.xml"] * name.lower().endswith(".doc"))
                yield from self._sheets(name, path, depth, has_merges=True)
            elif start[257:263] in (b"ustar\0", b"ustar "):
                with tarfile.open(path, "r:") as archive:
                    for member in sorted(islice(archive, 2 * limits.MAX_FILES), key=lambda member: member.name):
                        if member.isfile() and _is_visible(member.name):
                            copy = self._copy(archive.extractfile(member), name)
                            yield from self._member(member.name.removeprefix("./"), copy, depth + 1)
            elif kind := next((kind for magic, kind in _KINDS.items() if re.match(magic, start)), None):
                yield Source(name, path, kind)
            else:
                foreign.refuse_by_start(name, start)
                yield Source(name, path, "text")

    def _zip(self, name: str, path: Path, depth: int) -> Iterator[Source]:
        with zipfile.ZipFile(path) as archive:
            size, names = sum(member.file_size for member in archive.infolist()), archive.namelist()
            foreign.refuse_document(name, names)
            if _WORKBOOK_PARTS.intersection(names):
                limits.check(size, limits.MAX_WORKBOOK_BYTES, "unpacked bytes in a workbook", name)
                yield from self._sheets(name, path, depth, has_merges="content.xml" not in names)
                return
            limits.check(size, limits.MAX_UNPACKED_BYTES, "unpacked bytes", name)
            for member in sorted(archive.infolist(), key=lambda member: member.filename):
                if _is_visible(member.filename) and not member.is_dir():
                    yield from self._member(member.filename, self._copy(archive.open(member), name), depth + 1)

    def _sheets(self, name: str, path: Path, depth: int, has_merges: bool) -> Iterator[Source]:
        for sheet, copy in workbook.sheets(path, name, self.new_file, self._decimal, has_merges):
            yield Source(f"{name}: {sheet}" if depth else sheet, copy, "sheet")

    def _copy(self, stream: Any, name: str) -> Path:
        with stream, (path := self.new_file()).open("wb") as copy:
            while block := stream.read(2**22):
                self._bytes += len(block)
                limits.check(self._bytes, limits.MAX_UNPACKED_BYTES, "unpacked bytes", name)
                copy.write(block)
        return path


def files_in(paths: Sequence[Path]) -> list[Path]:
    """The files among the paths, and those in the folders among them."""
    found: list[Path] = []
    for path in paths:
        inside = sorted(file for depth in range(_DEEPEST) for file in path.glob("*/" * depth + "*"))
        found += [file for file in inside if _is_visible(file.relative_to(path).as_posix())] or [path]
    limits.check(len(found), limits.MAX_FILES, "files", "The folder")
    return [file for file in found if file.is_file()]


def _is_visible(name: str) -> bool:
    return bool(name) and not any(part.startswith((".", "__MACOSX", "~$")) for part in PurePosixPath(name).parts)
