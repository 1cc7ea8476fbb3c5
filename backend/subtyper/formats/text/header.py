"""Finds the row that names the columns, below any titles and comments."""

import re
from itertools import pairwise
from statistics import median_low

from subtyper.errors import InputError
from subtyper.formats import vocabulary
from subtyper.formats.ids import form
from subtyper.formats.numbers import is_missing, is_numeral
from subtyper.formats.options import named
from subtyper.formats.text import stack
from subtyper.formats.text.rows import Header, Row


def find_header(rows: list[Row], line: int | None) -> Header:
    """The header among a file's first rows, none of them blank. `line` is the user's choice, or 0 for no header."""
    if line:
        place = next((place for place, row in enumerate(rows) if row.line == line), None)
        if place is None:
            raise InputError(f"{named('header_row')} is {line}, but that row is blank or too far down.", "bad_option")
    else:
        place = _first_full_row(rows)
    if line is None:
        place = stack.real_header(rows, place)
    if line != 0 and (stacked := stack.stacked_header(rows, place)):
        return stacked
    row, body = rows[place], rows[place + 1 : place + 51]
    if line == 0 or (line is None and body and _is_data(row, body)):
        return Header([""] * max(other.extent for other in [row, *body]), row.line - 1, is_absent=True)
    names = row.names
    if names[0] == "#" and body and max(other.extent for other in body) < len(names):
        del names[0]
    names[0] = names[0].lstrip("# ")
    if body and median_low(other.extent for other in body) == len(names) + 1:
        # R leaves out the corner cell, and Excel then pads that header at the wrong end.
        ends_in_ids = is_numeral(body[0].cells[0]) and not is_numeral(body[0].cells[-1])
        last_is_unnamed = len(row.cells) > len(names) and (vocabulary.names_ids(names[0]) or ends_in_ids)
        names = [*names, ""] if last_is_unnamed or not names[0] else ["", *names]
    return Header(names, row.line)


def _first_full_row(rows: list[Row]) -> int:
    extents = sorted(row.extent for row in rows if not row.is_comment) or [rows[-1].extent]
    width = extents[(len(extents) - 1) * 3 // 4]
    full = [place for place, row in enumerate(rows) if row.extent >= max(width - 1, min(extents[-1], 2))]
    place = next((place for place in full if not rows[place].is_comment), None)
    if place is None:
        return full[0] if full else 0
    first = rows[place]
    if not (first.cells[0].strip() and vocabulary.names_ids(first.cells[0])):
        # QIIME and its kin start the header itself with #.
        commented = [above for above in full if above < place and rows[above].extent >= width]
        for above in commented:
            if vocabulary.key(rows[above].cells[0]) and vocabulary.names_ids(rows[above].cells[0]):
                return above
        if commented and first.has_numbers and not rows[commented[-1]].has_numbers:
            return commented[-1]
    while place + 2 < len(rows) and _yields_to(rows[place], rows[place + 1], width):
        place += 1
    return place


def _yields_to(row: Row, below: Row, width: int) -> bool:
    """Whether a row is a title, or a band of group names, over the real header."""
    names = below.names[1:]
    if below.has_numbers or below.extent < width or len(set(names)) < len(names) or any(map(is_missing, names)):
        return False
    cells = [cell.strip() for cell in row.cells[1 : below.extent]]
    is_named = bool(below.cells[0].strip()) and vocabulary.names_ids(below.cells[0])
    if row.cells[0].strip() and vocabulary.names_ids(row.cells[0]) and not is_named:
        return False
    return len(set(cells) - {""}) <= len(names) * 2 / 3 and (is_named or len(cells) > 2 or not below.cells[0].strip())


def _is_data(row: Row, body: list[Row]) -> bool:
    """Whether the first row is one more row of values. Numbers can also be names: patients 101, 102, or NMR bins."""
    if row.is_comment or row.extent < body[0].extent or vocabulary.names_ids(row.cells[0]):
        return False
    pairs = [(cell, below) for cell, below in zip(row.cells[:200], body[-1].cells, strict=False) if is_numeral(below)]
    numerals = [cell.strip() for cell, _ in pairs if is_numeral(cell)]
    if not numerals or any(not is_numeral(cell) and not is_missing(cell) for cell, _ in pairs):
        return False
    if len(numerals) > 2 and numerals == [str(number) for number in range(len(numerals))] and row.cells[0] == "0":
        return False  # as pandas numbers its columns
    shapes = {form(other.cells[0]) for other in body}
    if form(row.cells[0]) in shapes:
        return True
    if re.fullmatch(r"\D*[a-z]\D*", row.cells[0]):
        return False
    steps = {(len(a), a) < (len(b), b) for a, b in pairwise(numerals)}
    return len(set(numerals)) < len(numerals) or (len(steps) > 1 and not all(map(str.isdecimal, numerals)))
