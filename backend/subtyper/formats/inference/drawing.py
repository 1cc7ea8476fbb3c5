"""Draws the Picture of a table from the roles of its lines."""

import numpy as np

from subtyper.formats.inference.roles import Lines
from subtyper.formats.matching import short_names
from subtyper.formats.picture import Line, Picture, Role

_FIRST, _LAST, _MOST_OTHERS = 6, 2, 24
_LONGEST_CELL = 120


def draw(corner: str, rows: Lines, columns: Lines) -> Picture:
    shown_rows, shown_columns = _shown(rows), _shown(columns)
    places, stacked = columns.places[shown_columns], rows.table.stacked[:_MOST_OTHERS]
    top = max(rows.number(0) - len(stacked) - 1, 1)
    above = [
        Line(name=label, short=label, number=number, role="annotation", reason="it is a row of the header")
        for number, (label, _) in enumerate(stacked, top)
    ]
    cells = [[texts[place] for place in places] for _, texts in stacked] + [rows.texts(at, places) for at in shown_rows]
    return Picture(
        corner=corner,
        n_rows=len(rows.names) + len(stacked),
        n_columns=len(columns.names),
        rows=above + _lines(rows, shown_rows),
        columns=_lines(columns, shown_columns),
        cells=[[text[:_LONGEST_CELL] for text in row] for row in cells],
    )


def _shown(lines: Lines) -> list[int]:
    """The ends of the data, what the user has moved, and of the other lines the first few for each reason."""
    data, others = np.flatnonzero(lines.is_data).tolist(), np.flatnonzero(~lines.is_data).tolist()
    by_reason: dict[str, list[int]] = {}
    for at in others:
        by_reason.setdefault(lines.reasons.get(at, ""), []).append(at)
    some = [at for group in by_reason.values() for at in group[: _LAST if group[0] in lines.aside else _MOST_OTHERS]]
    return sorted({*data[:_FIRST], *data[-_LAST:], *some[: 2 * _MOST_OTHERS], *sorted(lines.chosen)[:_MOST_OTHERS]})


def _lines(lines: Lines, shown: list[int]) -> list[Line]:
    data = [at for at in shown if lines.is_data[at]]
    short = dict(zip(data, short_names([lines.names[at] for at in data]), strict=True))
    return [_line(lines, at, short.get(at, lines.names[at])) for at in shown]


def _line(lines: Lines, at: int, short: str) -> Line:
    role: Role = "data" if lines.is_data[at] else "set_aside" if at in lines.aside else "annotation"
    reason = lines.reasons.get(at, "" if role == "data" else "it holds words")
    return Line(name=lines.handle(at), short=short, number=lines.number(at), role=role, reason=reason)
