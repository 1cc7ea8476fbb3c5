"""A header of several rows: bands and rows of information above the one that names the columns.

MS-DIAL, Metabolon and SomaScan all write such a stack, each row with its label just left of the data.
"""

from itertools import accumulate

from subtyper.formats import vocabulary
from subtyper.formats.numbers import is_missing, is_numeral
from subtyper.formats.parts import Column
from subtyper.formats.text.rows import Header, Row

BAND = "heading"
"""The name given to a row of the stack that has no label."""
_TALLEST = 60
_SEEN_COLUMNS = 300
_SEEN_ROWS = 10


def real_header(rows: list[Row], first: int) -> int:
    """The place of the row that names the columns, which may lie below the first full row."""
    top, numeric = _padded(rows[first], _SEEN_COLUMNS), _numeric(rows[first + 1 :], _SEEN_COLUMNS)
    if len(numeric) < 2 or rows[first].is_comment:
        return first
    lead = next((at for at, cell in enumerate(top) if cell), 0)
    if not lead and (place := _names_the_margin(rows, first, numeric[0])):
        return place
    over = [top[at] for at in numeric if at > lead or (lead and at == lead)]
    is_poor = not _are_distinct(over) or all(map(is_numeral, over))
    found, is_named = first, _is_id(top[0])
    for place, row in enumerate(rows[first + 1 : min(first + _TALLEST, len(rows) - 1)], first + 1):
        cells = _padded(row, _SEEN_COLUMNS)
        words = [cells[at] for at in numeric if not is_numeral(cells[at]) and not is_missing(cells[at])]
        has_values = sum(is_numeral(cells[at]) for at in numeric) > len(words)
        names_ids = any(_is_id(cell) and not _is_id(top[at]) for at, cell in enumerate(cells[: numeric[-1]]))
        fills_corner = sum(map(bool, cells[:lead])) >= 2
        if fills_corner and (len(words) >= 2 or (names_ids and not has_values)):
            return place
        if found == first and len(set(words)) >= max(0.9 * len(words), len(numeric) / 2) and not row.is_comment:
            is_key = names_ids and not any(map(vocabulary.describes_samples, set(cells[:1]) - {""}))
            is_key |= names_ids and vocabulary.key(rows[place + 1].cells[0]) in ("unit", "units")
            if _is_id(cells[0]) and is_poor if is_named else is_poor or is_key:
                found, is_poor = place, False
        if has_values and (fills_corner or (not is_poor and any(cells[: max(lead, 1)]))):
            break
    return found


def _names_the_margin(rows: list[Row], first: int, margin: int) -> int | None:
    """The first row with more than a label left of the numbers, if it has nothing else, as in nSolver's tables."""
    for place, row in enumerate(rows[first : first + _TALLEST], first):
        if any(names := _padded(row, margin)[1:]):
            return place if place > first and row.extent <= margin and any(map(_is_id, names + row.names[:1])) else None
    return None


def stacked_header(rows: list[Row], place: int) -> Header | None:
    """The header at `place` with the rows of information above it, or None if there are none."""
    if not place or rows[place - 1].is_comment or place + 1 == len(rows):
        return None
    width = max(row.extent for row in rows[max(place - _TALLEST, 0) : place + _SEEN_ROWS] if not row.is_comment)
    numeric = _numeric(rows[place + 1 :], width)
    names, start = _padded(rows[place], width), 0
    stack: list[Column] = []
    for row in rows[place - 1 :: -1][:_TALLEST]:
        cells = _padded(row, width)
        if row.is_comment:
            break
        if (found := _information(cells, numeric)) is None:
            continue
        label, begins = found
        if label and cells[begins - 1] == label:
            start = max(start, begins)
        elif not label:
            names[:begins] = [name or above for name, above in zip(names[:begins], cells, strict=False)]
        stack.insert(0, (label or BAND, [""] * begins + _spread(cells[begins:], label)))
    if not stack:
        return None
    names[0] = names[0].lstrip("# ")
    own = start or next(at for at in range(width) if any(cells[at] for _, cells in stack))
    if not _are_distinct(names[own:]):
        names, stack = _renamed(names, stack, own)
    return Header(names, rows[place].line, stacked=stack, described=frozenset(range(start)))


def _padded(row: Row, width: int) -> list[str]:
    cells = [cell.strip() for cell in row.cells[:width]]
    return cells + [""] * (width - len(cells))


def _numeric(body: list[Row], width: int) -> list[int]:
    """The columns that hold numbers at the foot of the rows read so far."""
    last = [row.cells[:width] for row in body[-_SEEN_ROWS:] if not row.is_comment]
    return [at for at in range(1, width) if any(at < len(cells) and is_numeral(cells[at]) for cells in last)]


def _is_id(cell: str) -> bool:
    return vocabulary.names_ids(cell) and not vocabulary.is_counter(cell)


def _are_distinct(names: list[str]) -> bool:
    return len(set(names) - {""}) > len(names) * 2 / 3


def _information(cells: list[str], numeric: list[int]) -> tuple[str, int] | None:
    """The row's label, and the place where its information begins. None for a title."""
    filled = [at for at in numeric if cells[at]]
    if filled and not any(cells[: filled[0]]) and vocabulary.describes_samples(cells[filled[0]]):
        filled = filled[len(set(cells[filled[0] :]) - {""}) > 1 and cells[filled[0]] != cells[filled[0] + 1] :]
    if len(filled) < 2:
        return None
    left = [cell for cell in cells[: filled[0]] if cell]
    label = left[0] if len(left) == 1 else ""
    is_full = len(filled) >= 0.9 * sum(at >= filled[0] for at in numeric) and len(filled) * 4 >= len(numeric)
    is_known = vocabulary.describes_samples(label) or vocabulary.describes_features(label)
    return (label, filled[0]) if is_full or is_known or not cells[0] else None


def _spread(cells: list[str], label: str) -> list[str]:
    """A band writes each name once, over the first of its columns."""
    filled = [cell for cell in cells if cell]
    is_band = len(set(filled)) == len(filled) and len(filled) <= len(cells) * 2 / 3
    if (label and not vocabulary.is_label(label)) or not (is_band or (not label and len(filled) * 2 <= len(cells))):
        return cells
    return list(accumulate(cells, lambda last, cell: cell or last, initial=""))[1:]


def _renamed(names: list[str], stack: list[Column], start: int) -> tuple[list[str], list[Column]]:
    """Names for columns whose own are blank or repeated: another row's, or their own after their band's."""
    own = [(names[start - 1] or BAND, [""] * start + names[start:])] if any(names[start:]) else []
    unique = [(label, cells) for label, cells in stack if len(set(cells[start:]) - {""}) >= 0.95 * len(cells[start:])]
    unique = [(label, cells) for label, cells in unique if _is_id(label) or not is_numeral(cells[start])]
    if unique:
        _, cells = max(unique, key=lambda row: (vocabulary.names_samples(row[0]), _is_id(row[0])))
        return names[:start] + cells[start:], stack + own
    for _, cells in stack:
        joined = [f"{above} {name}".strip() for above, name in zip(cells, names, strict=True)]
        if _are_distinct(joined[start:]):
            return joined, stack
    return names, stack
