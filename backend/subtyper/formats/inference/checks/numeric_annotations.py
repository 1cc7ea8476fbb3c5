"""Rows and columns of numbers that are not data: an index, a gene length, a total, a coded label."""

from collections.abc import Callable
from functools import cache

import numpy as np

from subtyper.errors import listed
from subtyper.formats import vocabulary
from subtyper.formats.ids import form
from subtyper.formats.inference.roles import SEEN, Lines
from subtyper.formats.inference.row_ids import is_running
from subtyper.formats.options import named
from subtyper.formats.parts import Context, Mask, Places

_MARGIN = 40
_CODE = ("_id", " id", ".id")


def mark_numeric_annotations(samples: Lines, features: Lines, context: Context) -> None:
    """Reports whatever a user might have meant otherwise."""
    _mark(samples, features.data[:SEEN], vocabulary.describes_features, context)
    if samples.is_data.any():
        _mark(features, samples.data[:SEEN], vocabulary.describes_samples, context)


def _mark(lines: Lines, across: Places, describes: Callable[[str], bool], context: Context) -> None:
    data = np.flatnonzero(lines.is_data)
    # Thousands of ids differ only in their digits.
    is_known = cache(lambda name: not name.isdecimal() and (describes(name) or name.lower().endswith(_CODE)))
    known = np.array(
        [is_known(name.rstrip("0123456789") + "9" if name[-2:].isdecimal() else name) for name in lines.names]
    )
    among_data = ~lines.is_data & ~known
    among_data[: data[0]] = among_data[data[-1] :] = among_data[list(lines.reasons)] = False
    taken = lines.mark(np.flatnonzero(known), "it is named like an annotation")
    if lines.table.index is None:
        may_count = len(across) >= 10 or vocabulary.is_counter(lines.names[data[0]])
        if may_count and is_running(lines.texts(data[0], across)):
            taken += lines.mark(data[:1], "it counts from 0 or 1")
        if describes is vocabulary.describes_samples and len(data) > 10:
            for at, neighbours in (data[0], data[1:11]), (data[-1], data[-11:-1]):
                if _is_coded_label(lines, at, neighbours, across):
                    taken += lines.mark([at], "it holds a few codes beside measurements")
            if not lines.are_rows:
                taken += lines.mark(_last_flags(lines, data, across), "it is a flag of 0 and 1 beside measurements")
        if not lines.are_rows:
            margins = _margins(lines, known)
            taken += lines.mark(np.flatnonzero(margins), "it stands among annotations")
            among_data &= ~margins
    if taken:
        message = f"Read as annotation, not as data: {listed(taken, 8)}."
        context.note("numeric_annotations", f"{message} To cluster on one, name it in {named('as_data')}.")
    if wordy := list(filter(None, lines.named(among_data))):
        context.note(
            "words_among_data", f"Read as annotation for holding words, though among the data: {listed(wordy, 8)}."
        )


def _margins(columns: Lines, known: Mask) -> Mask:
    """The blocks of annotation before and after the data. A stranger within such a block is an annotation too."""
    margins = np.zeros(len(known), dtype=bool)
    marked = np.flatnonzero(known | ~columns.is_data)
    edges = np.array([-1, *marked, len(known)])
    widest = int(np.diff(edges).argmax())
    start, end = edges[widest] + 1, edges[widest + 1]
    forms = set(map(form, columns.names[start : min(end, start + SEEN)]))
    for block in slice(0, start), slice(end, len(known)):
        is_marked = (known | ~columns.is_data)[block]
        strangers = [name for name, sure in zip(columns.names[block], is_marked, strict=True) if not sure]
        is_small = len(is_marked) <= _MARGIN and len(strangers) <= min(2 * is_marked.sum(), (end - start) / 2)
        if is_small and is_marked.sum() >= 2 and known[block].any() and forms.isdisjoint(map(form, strangers)):
            margins[block] = True
    return margins


def _is_coded_label(lines: Lines, at: int, neighbours: Places, across: Places) -> bool:
    """Whether a line holds a few small codes, such as 1 and 2, beside lines of measurements."""
    numbers = lines.table.numbers
    codes, counts = np.unique(numbers[lines.cells(at, across)], return_counts=True)
    if not (len(codes) >= 2 and counts.min() >= 3 and np.isin(codes, range(10)).all()):
        return False
    return _are_measured(lines, neighbours, across)


def _last_flags(lines: Lines, data: Places, across: Places) -> Places:
    """The few columns of 0 and 1 that end a table of measurements, as tags of a sample's quality do."""
    last = data[-min(_MARGIN, len(data) // 4) :]
    is_flag = np.asarray(np.isin(lines.block(last, across), (0, 1)).all(axis=0))
    flags = last[len(last) - int(is_flag[::-1].argmin()) :]
    before = data[: len(data) - len(flags)][-10:]
    return flags if lines.block(flags, across).any() and _are_measured(lines, before, across) else flags[:0]


def _are_measured(lines: Lines, some: Places, across: Places) -> bool:
    measured = (lines.table.numbers[lines.cells(other, across)] for other in some)
    return all(len(np.unique(line)) * 2 > len(line) and np.any(line % 1 > 0) for line in map(np.nan_to_num, measured))
