"""Delimited text: its encoding, its separator and its rows."""

import codecs
import csv
import io
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

import charset_normalizer
import pandas as pd

from subtyper.errors import InputError
from subtyper.formats import limits
from subtyper.formats.containers.sources import Source, Unpacker
from subtyper.formats.options import ReadOptions
from subtyper.formats.text.header import Header, Row, find_header
from subtyper.formats.text.numbers import is_numeral

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "space": " "}
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_SNIFFED_BYTES = 2**22
_HEAD_ROWS = 400

# featureCounts lists every exon of a gene in one cell.
csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_BYTES))


class Delimited:
    """A text file, of which only the first rows have been read. `path` holds it as UTF-8."""

    def __init__(self, source: Source, options: ReadOptions, unpacker: Unpacker) -> None:
        self.name, self.path, self.options = source.name, source.path, options
        self.is_sheet = source.kind == "sheet"
        with self.path.open("rb") as file:
            start = file.read(_SNIFFED_BYTES)
        if start.startswith((b"RDX2\n", b"RDX3\n", b"X\n\0\0\0")):
            raise InputError(f"{self.name} is an R object. In R, save the matrix with write.csv.", "bad_layout")
        self.encoding = "utf-8" if self.is_sheet else self._encoding(start)
        if self.encoding != "utf-8" or start.count(b"\r") > start.count(b"\r\n"):
            self.path = self._as_utf8(unpacker.new_file())
        lines, size = [], 0
        for line in islice(self.lines(), 100_000):
            lines.append(line)
            size += len(line)
            if len(lines) >= _HEAD_ROWS * 4 or (size > _SNIFFED_BYTES // 4 and len(lines) > 5 and line[0] not in "!#"):
                break
        self.separator = "tab" if self.is_sheet else options.separator or _separator(lines)
        self.head = list(islice(self.rows(lines), _HEAD_ROWS))
        if not self.head:
            raise InputError(f"{self.name} is empty.", "empty")

    @cached_property
    def header(self) -> Header:
        return find_header(self.head, self.options.header_row)

    def lines(self) -> Iterator[str]:
        with self.path.open("rb") as file:
            while line := file.readline(limits.MAX_LINE_BYTES + 1):
                limits.check(len(line), limits.MAX_LINE_BYTES, "bytes in a line", self.name)
                yield self.decoded(line)

    def decoded(self, data: bytes) -> str:
        try:
            return data.decode().replace("\ufeff", "")
        except UnicodeError:
            raise self._not_text() from None

    def rows(self, lines: Iterable[str], above: int = 0) -> Iterator[Row]:
        """The rows that are not blank, each with the number of its last line."""
        separator = SEPARATORS[self.separator]
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        last = 0
        try:
            for cells in reader:
                limits.check(len(cells), limits.MAX_COLUMNS, "columns", self.name)
                spans_lines = reader.line_num > last + 1
                if spans_lines and any(
                    "\n" in cell and cell.count(separator) >= max(len(cells) - 1, 2) for cell in cells
                ):
                    raise csv.Error("a quotation mark opens a cell and is not closed on that row")
                last = reader.line_num
                if (row := Row(above + last, cells)).extent:
                    yield row
        except csv.Error as error:
            reason = str(error).partition(" - ")[0]
            raise InputError(f"Row {above + last + 1} of {self.name} cannot be split: {reason}.", "bad_row") from None

    def fitted(self, row: Row, header: Header) -> list[str] | None:
        """A row of the body with a cell for each name, or None for a comment or a repeat of the header."""
        width, cells = len(header.names), row.cells
        if row.is_comment and (row.extent * 2 <= width or len(cells) < width or cells[0].startswith("#q2:")):
            return None
        if cells[1:width] == header.names[1:] and width > 1 and not row.has_numbers:
            return None
        if row.extent > width:
            raise self.misfit(row, header)
        return cells[:width] + [""] * (width - len(cells))

    def misfit(self, row: Row, header: Header) -> InputError:
        return InputError(
            f"Row {row.line} of {self.name} ('{row.cells[0][:40]}') has {row.extent} cells, but the header in row "
            f"{header.line} has {len(header.names)}. Look for a lost cell, or a {self.separator} inside one. If the "
            "header or the separator is another, set header_row or separator.",
            "bad_row",
        )

    def texts(self, columns: list[int] | None = None) -> pd.DataFrame:
        """The body as typed: every column, or those at the given places."""
        header = self.header
        places = range(len(header.names)) if columns is None else columns
        body = []
        for row in self.rows(islice(self.lines(), header.line, None), header.line):
            if cells := self.fitted(row, header):
                body.append([cells[place].strip() for place in places])
                limits.check(len(body) * len(places), limits.MAX_TEXT_CELLS, "cells of text", self.name)
        return pd.DataFrame(body, columns=[header.names[place] for place in places], dtype=object)

    def _encoding(self, start: bytes) -> str:
        name = self.options.encoding
        if name is None:
            whole = start if len(start) < _SNIFFED_BYTES else start.rstrip(bytes(range(128, 256)))
            # The library's own ranking would read a lone β in UTF-8 as two Western letters.
            matches = charset_normalizer.from_bytes(whole, cp_isolation=_ENCODINGS, threshold=100)
            match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
            if match is None:
                raise self._not_text()
            name = match.encoding
        try:
            io.TextIOWrapper(io.BytesIO(), name)
        except (LookupError, ValueError):
            raise InputError(f"There is no encoding '{name}'. Try utf-8 or cp1252.", "bad_option") from None
        return codecs.lookup(name).name

    def _as_utf8(self, copy: Path) -> Path:
        try:
            with self.path.open(encoding=self.encoding) as text, copy.open("w", encoding="utf-8") as out:
                shutil.copyfileobj(text, out)
        except UnicodeError:
            raise self._not_text() from None
        return copy

    def _not_text(self) -> InputError:
        return InputError(
            f"{self.name} is not a table, or is text in an unexpected encoding. Give delimited text, Excel, Parquet or "
            "AnnData, or set encoding.",
            "unreadable",
        )


def _separator(lines: list[str]) -> str:
    """The separator that gives rows of one length and cells that are numbers."""
    filled = [line[:20_000] for line in lines if line.strip()]
    body = [line for line in filled if not line.lstrip('"').startswith(("#", "!"))] or filled

    def score(name: str) -> float:
        rows = [next(csv.reader([line], delimiter=SEPARATORS[name], skipinitialspace=True)) for line in sample]
        split = [row for row in rows if len(row) > 1]
        if not split:
            return 0
        even = Counter(min(len(row), 200) for row in split).most_common(1)[0][1]
        numerals = sum(is_numeral(cell) for row in split for cell in row[1:30])
        merit = (len(split) + even) / len(rows) + numerals / (numerals + len(rows))
        # Text is full of the rarer separators.
        return merit * {"tab": 1.5, "pipe": 0.9, "space": 0.7}.get(name, 1)

    sample = [line.replace("\r", "") for line in body[:60]]
    return max(SEPARATORS, key=score)
