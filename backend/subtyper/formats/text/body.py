"""Reads the body of a text table into one array, piece by piece.

pyarrow reads each piece that is all numbers. A piece with anything odd in it is read again, cell by cell.
"""

import io
from collections import deque
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from subtyper.formats import limits, vocabulary
from subtyper.formats.numbers import is_missing, is_numeral
from subtyper.formats.options import named
from subtyper.formats.parts import Context
from subtyper.formats.text.cells import Cells, threads
from subtyper.formats.text.delimited import Delimited
from subtyper.formats.text.separator import SEPARATORS

FIRST_PIECE_BYTES = 2**18
PIECE_BYTES = 2**22
# pyarrow pays for each column of each piece, in time and memory, so a wide table has larger pieces and fewer at once.
PIECE_BYTES_PER_COLUMN = 400
_FEWEST_TO_TELL = 10


class _Piece(NamedTuple):
    start: int
    size: int
    above: int
    """Lines between the header and this piece."""
    n_lines: int


def read_table(text: Delimited, context: Context) -> Cells:
    header, width = text.header, len(text.header.names)
    pieces = list(_pieces(text))
    n_lines = sum(piece.n_lines for piece in pieces)
    head = [row.cells for row in text.head if row.line > header.line and not row.is_comment]
    decimal = text.decimal((cell for cells in head for cell in cells[1:2000]), _may_group_by_points(text, head))
    context.used["decimal"] = text.options.decimal or decimal
    if header.is_absent and text.options.header_row is None:
        message = f"The first row holds values, so the columns were numbered. {named('header_row')} corrects this."
        context.note("no_header", message)
    shape = (n_lines, width)
    numbers = np.empty(shape, np.float64 if n_lines * width <= limits.LARGEST_PARSED_AS_FLOAT64_CELLS else np.float32)
    table = Cells(header.names, numbers, np.zeros(shape, dtype=bool), np.zeros(n_lines, dtype=int), decimal)
    table.stacked, table.described = header.stacked, header.described
    nulls = _nulls(head)
    table.gaps_are_blank = not any(map(str.strip, nulls))
    reader = _PieceReader(text, table, _text_columns(text, head[-5:]), sorted({"", "NA", *nulls}))
    pool = threads(2 if PIECE_BYTES_PER_COLUMN * width > PIECE_BYTES else 8)
    try:
        words = 0
        for count in pool.map(reader.read, pieces):
            words += count
            limits.check(words, limits.MAX_TEXT_CELLS, "cells of text", text.name)
    finally:
        pool.shutdown(cancel_futures=True)
        pa.default_memory_pool().release_unused()
    return table


def _may_group_by_points(text: Delimited, rows: list[list[str]]) -> bool:
    """Whether 1.234 may be a count from a European spreadsheet: among semicolons, or in a column with 56 and 789."""
    if text.is_sheet or text.separator != "tab":
        return text.separator == "semicolon"
    columns = zip(*(cells[1:50] for cells in rows), strict=False)
    return any(sum(map(str.isdecimal, set(cells))) > 2 and "." in "".join(cells) for cells in columns)


def _pieces(text: Delimited) -> Iterator[_Piece]:
    """Cuts the body between rows, and refuses one that is too large before any of it is parsed."""
    width = len(text.header.names)
    size, above = FIRST_PIECE_BYTES, 0
    with text.path.open("rb") as file:
        deque((file.readline() for _ in range(text.header.line)), maxlen=0)
        start = file.tell()
        while block := file.read(size):
            codes = np.frombuffer(block, dtype=np.uint8)
            n_lines = int(np.count_nonzero(codes[:-1] == ord("\n"))) + 1
            quotes = int(np.count_nonzero(codes == ord('"'))) if b'"' in block else 0
            # A quoted cell may hold line breaks. A stray quote must not make one piece of the whole file.
            for _ in range(50):
                is_whole = block.endswith(b"\n")
                if (is_whole and quotes % 2 == 0) or not (block := file.readline(limits.MAX_LINE_BYTES + 1)):
                    break
                limits.check(len(block), limits.MAX_LINE_BYTES, "bytes in a line", text.name)
                n_lines += is_whole
                quotes += block.count(b'"')
            limits.check_shape(above + n_lines, width)
            yield _Piece(start, file.tell() - start, above, n_lines)
            start, above, size = file.tell(), above + n_lines, max(PIECE_BYTES, PIECE_BYTES_PER_COLUMN * width)


def _text_columns(text: Delimited, rows: list[list[str]]) -> list[int]:
    """Columns that may hold ids, and those that hold words."""
    names = text.header.names
    places = {0, 1, 2} | {
        place
        for place, name in enumerate(names[:100])
        if name == text.options.id_column or vocabulary.names_subjects(name)
    }
    for place, cells in enumerate(zip(*rows, strict=False)):
        if not any(map(is_numeral, cells)) and not all(map(is_missing, cells)):
            places.add(place)
    return sorted(place for place in places if place < len(names))


def _nulls(rows: list[list[str]]) -> set[str]:
    """How this file spells a missing value. pyarrow builds a lookup of these for each column, so they must be few."""
    cells = set(chain.from_iterable(cells[1:] for cells in rows))
    return {cell for cell in cells if cell[-1:] not in "0123456789" and is_missing(cell)}


class _PieceReader:
    def __init__(self, text: Delimited, table: Cells, textual: list[int], nulls: list[str]) -> None:
        self.text, self.table, self.textual, self.nulls = text, table, textual, nulls
        self.width = len(table.names)
        self.numeric = np.setdiff1d(np.arange(self.width), textual)
        # Editors trim the blanks that end a row. That loses nothing where the last columns hold no numbers.
        rows = [row.cells for row in text.head if row.line > text.header.line]
        ends = (
            n for n in range(self.width, 0, -1) if any(map(is_numeral, chain(*(cells[n - 1 : n] for cells in rows))))
        )
        self.least_cells = next(ends, self.width) if len(rows) > _FEWEST_TO_TELL else self.width
        self.oddities = [(0, r"^\s*([#!/\x{feff}]|$)"), *((place, '^ +"') for place in textual)]
        # One more column than the header names takes up a separator at the end of each row.
        self.names = [str(place) for place in range(max(self.width, min(len(text.head[-1].cells), self.width + 1)))]

    def read(self, piece: _Piece) -> int:
        """Fills the piece's rows of the table, and returns the number of words in them."""
        with self.text.path.open("rb") as file:
            file.seek(piece.start)
            data = file.read(piece.size)
        words = self._quickly(data, piece) if piece.above and len(self.numeric) else None
        return self._carefully(data, piece) if words is None else words

    def _quickly(self, data: bytes, piece: _Piece) -> int | None:
        types = dict.fromkeys(self.names, pa.float64())
        types.update({self.names[place]: pa.string() for place in self.textual})
        types.update(dict.fromkeys(self.names[self.width :], pa.null()))
        try:
            parsed = csv.read_csv(
                pa.py_buffer(data),
                csv.ReadOptions(column_names=self.names, block_size=len(data) + 1, use_threads=False),
                csv.ParseOptions(delimiter=SEPARATORS[self.text.separator]),
                csv.ConvertOptions(
                    column_types=types,
                    null_values=[*self.nulls, *self.text.options.missing],
                    decimal_point="," if self.table.decimal == "comma" else ".",
                ),
            ).combine_chunks()
        except pa.ArrowInvalid:
            return None
        count = parsed.num_rows
        # Blank lines would put the row numbers out, and a comment padded with separators would pass for a row.
        if count != piece.n_lines:
            return None
        (batch,) = parsed.to_batches()
        if any(pc.any(pc.match_substring_regex(batch.column(at), odd)).as_py() for at, odd in self.oddities):
            return None
        numbers = batch.select(self.numeric.tolist()).to_tensor(null_to_nan=True).to_numpy()
        rows = np.arange(piece.above, piece.above + count)
        first, last = self.numeric[[0, -1]]
        columns = slice(first, last + 1) if last - first + 1 == len(self.numeric) else self.numeric
        self.table.numbers[piece.above : piece.above + count, columns] = numbers
        self.table.lines[rows] = rows + self.text.header.line + 1
        return sum(
            self.table.fill(rows, np.array([place]), batch.column(place), self.textual, self.text.options.missing)
            for place in self.textual
        )

    def _carefully(self, data: bytes, piece: _Piece) -> int:
        text, header = self.text, self.text.header
        lines, body = [], []
        for row in text.rows(io.StringIO(text.decoded(data), newline="\n"), header.line + piece.above):
            if (cells := text.fitted(row, header)) is None:
                continue
            if len(row.cells) < self.least_cells and row.extent > 1 and row.has_numbers:
                raise text.misfit(row, header)
            lines.append(row.line)
            body.append(cells)
        rows = np.array(lines, dtype=int) - header.line - 1
        self.table.lines[rows] = lines
        flat = pa.array(list(chain.from_iterable(body)), pa.string())
        return self.table.fill(rows, np.arange(self.width), flat, self.textual, text.options.missing)
