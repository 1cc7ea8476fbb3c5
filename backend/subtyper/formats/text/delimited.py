"""Delimited text: its encoding, its separator and its rows."""

import codecs
import csv
import io
import shutil
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

import pandas as pd

from subtyper.errors import InputError
from subtyper.formats import limits
from subtyper.formats.containers.sources import Source, Unpacker
from subtyper.formats.numbers import Decimal, decimal_mark
from subtyper.formats.options import ReadOptions, named
from subtyper.formats.text.header import find_header
from subtyper.formats.text.rows import Header, Row
from subtyper.formats.text.separator import SEPARATORS, find_separator

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_SNIFFED_BYTES = 2**22
_HEAD_ROWS = 400

# featureCounts lists every exon of a gene in one cell.
csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_BYTES))


class Delimited:
    """A text file, of which only the first rows have been read. `path` holds it as UTF-8."""

    def __init__(self, source: Source, options: ReadOptions, unpacker: Unpacker) -> None:
        self.name, self.path, self.options = source.name, source.path, options
        self.unpacker = unpacker
        self.is_sheet = source.kind == "sheet"
        with self.path.open("rb") as file:
            start = file.read(_SNIFFED_BYTES)
        self.encoding = "utf-8" if self.is_sheet else self._encoding(start)
        if self.encoding != "utf-8" or start.count(b"\r") > start.count(b"\r\n"):
            self.path = self._as_utf8(unpacker.new_file())
        lines, size, n_plain = [], 0, 0
        for line in islice(self.lines(), _HEAD_ROWS * 4):
            lines.append(line)
            size += len(line)
            # Comments and a stacked header, whose rows start blank, are read to their end.
            n_plain += line[0] not in "!#^\t,;" or len(lines) > _HEAD_ROWS // 2
            if size > _SNIFFED_BYTES // 4 and ((n_plain > 5 and line[0] not in "!#") or size > 8 * _SNIFFED_BYTES):
                break
        self.separator = "tab" if self.is_sheet else options.separator or find_separator(lines)
        self.head = list(islice(self.rows(lines), _HEAD_ROWS))
        if not self.head:
            raise InputError(f"{self.name} is empty.", "empty")

    @cached_property
    def header(self) -> Header:
        return find_header(self.head, self.options.header_row)

    @property
    def names(self) -> list[str]:
        return self.header.names

    @cached_property
    def first_rows(self) -> list[list[str]]:
        """The start of the body, with a cell for each name."""
        width = len(self.names)
        rows = (row.cells for row in self.head if row.line > self.header.line and not row.is_comment)
        return [[cell.strip() for cell in cells[:width]] + [""] * (width - len(cells)) for cells in rows]

    def decimal(self, cells: Iterable[str], grouping_is_likely: bool = False) -> Decimal:
        """A sheet's numbers were written with points when it was unpacked, whatever the user's mark."""
        return (None if self.is_sheet else self.options.decimal) or decimal_mark(cells, grouping_is_likely)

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
            f"header or the separator is another, set {named('header_row')} or {named('separator')}.",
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
        if name is None and start.isascii() and b"\0" not in start:
            return "utf-8"
        if name is None:
            import charset_normalizer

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
            f"{self.name} is not a table, or is text in an unexpected encoding. Save it as delimited text or as a "
            f"workbook, or set {named('encoding')}.",
            "unreadable",
        )
