"""Features are unlike each other by nature, so only plain evidence takes a line at the margins out of them."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from subtyper.errors import listed
from subtyper.formats import measures
from subtyper.formats.ids import form
from subtyper.formats.inference import likeness
from subtyper.formats.inference.roles import SEEN, Lines, spread
from subtyper.formats.numbers import SERIAL_DATES
from subtyper.formats.options import named
from subtyper.formats.parts import Context, Places

_MARGIN = 12
_FEWEST_FEATURES = 5
_MOST_SUMMED = 5000
# Printed fractions miss their whole by rounding, and assays of a mixture's parts by more.
_CLOSURE = 0.002
_STEADIER = 3


def mark_odd_features(features: Lines, samples: Lines, context: Context) -> None:
    data = np.flatnonzero(features.is_data)
    with likeness.quietly():
        found = [
            f"{name} ({reason})"
            for at, reason in _odd(features, data, spread(samples.data, SEEN))
            if features.is_data.sum() > 1
            for name in features.mark([at], reason)
        ]
    if found:
        message = f"Not read as features: {listed(found, 8)}."
        context.note("not_features", f"{message} To cluster on one, name it in {named('as_data')}.")


def _odd(features: Lines, data: Places, across: Places) -> Iterator[tuple[int, str]]:
    margins: list[int] = np.unique(np.r_[data[:_MARGIN], data[-_MARGIN:]]).tolist()
    fits = [at for at in margins if measures.is_surely_statistic(features.names[at])]
    if len(fits) * 2 < min(len(data), 2 * _MARGIN):
        yield from ((at, "it is named like a statistic") for at in fits)
    if features.table.index is not None:
        return
    values = dict(zip(margins, features.block(margins, across).T, strict=True))
    some = spread(data, 4 * _MARGIN)
    inner = features.block(some[len(some) // 4 : len(some) - len(some) // 4], across)
    forms = Counter(form(features.names[at]) for at in spread(data, SEEN))
    usual, n_usual = forms.most_common(1)[0]
    is_serial = "9" in usual and n_usual >= max(2 * _FEWEST_FEATURES, 0.7 * forms.total())
    for at, line in values.items():
        name, kind = features.names[at], likeness.other_kind(line, inner)
        is_unlike = is_serial and form(name)[:3] != usual[:3] and not _is_inside(features, data, at, usual)
        if _are_dates(line) and (
            measures.is_date(name) or is_unlike or _are_fractions(inner) or _is_steady(line, inner)
        ):
            yield at, "it holds dates as a spreadsheet numbers them"
        elif is_unlike and kind:
            yield at, kind
    if _FEWEST_FEATURES < len(data) <= _MOST_SUMMED and len(across) >= likeness.FEWEST_VALUES:
        yield from _beside_the_whole(features, np.flatnonzero(features.is_data), spread(across, 40))


def _are_fractions(lines: likeness.Floats) -> bool:
    return bool(np.mean(np.nan_to_num(lines) % 1 > 0) > 0.5)


def _are_dates(line: likeness.Floats) -> bool:
    values = line[~np.isnan(line)]
    return len(values) > 2 and all(value % 1 == 0 and int(value) in SERIAL_DATES for value in values)


def _is_steady(line: likeness.Floats, others: likeness.Floats) -> bool:
    """Whether it varies far less, for its size, than the others do. Ten years are a twelfth of a date's number."""
    variation = np.nanstd(others, axis=0) / np.abs(np.nanmean(others, axis=0))
    return bool(np.nanstd(line) / np.nanmean(line) * _STEADIER < np.nanmin(variation, initial=1))


def _is_inside(features: Lines, data: Places, at: int, usual: str) -> bool:
    sides = data[data < at][-_MARGIN:], data[data > at][:_MARGIN]
    return all(any(form(features.names[other]) == usual for other in side) for side in sides)


def _beside_the_whole(features: Lines, data: Places, across: Places) -> Iterator[tuple[int, str]]:
    """Lines beside fractions that already sum to 1 or to 100, and a line that sums up the others."""
    values = features.block(data, across)
    sums = np.nancumsum(np.column_stack([np.zeros(len(values)), values]), axis=1)
    reach = min(_MARGIN, len(data) - _FEWEST_FEATURES, len(data) // 2)
    for n_outside in range(reach + 1):
        for start in range(n_outside + 1):
            end = len(data) - n_outside + start
            totals = sums[:, end] - sums[:, start]
            if any(np.all(np.abs(totals / whole - 1) < _CLOSURE) for whole in (1, 100)):
                outside = [*data[:start], *data[end:]]
                yield from ((int(at), "the others add up to a whole without it") for at in outside)
                return
    # The mean of twelve months is a fair feature, but a total only counts the others again.
    for at in 0, -1:
        if np.all(np.abs(sums[:, -1] / values[:, at] - 2) < _CLOSURE):
            yield int(data[at]), "it is the sum of the others"
