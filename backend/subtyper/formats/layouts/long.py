"""A long report, with a sample, a feature and a value in each row: DIA-NN, Spectronaut, Olink, or any tidy table."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from subtyper.errors import InputError, listed
from subtyper.formats import limits, measures, vocabulary
from subtyper.formats.layouts.long_columns import Candidates, candidates
from subtyper.formats.numbers import decimal_mark, parse
from subtyper.formats.options import named, question
from subtyper.formats.parts import Column, Context, Mask, Parts
from subtyper.formats.text.delimited import Delimited
from subtyper.formats.text.records import Coded, Records, read_columns

# Past this many cells, only the columns with a known name are read as annotations.
_MOST_CELLS_READ_WHOLE = 5_000_000
# A column describes the samples if it has one text for this share of them. The others are left blank.
_AGREEING = 0.9
_OCCASION = re.compile(r"(r)?(plate|visit|time|timepoint|day|week|replicate|rep|tissue|condition|batch)(id|no|number)?")


def read(table: Records, context: Context) -> Parts | None:
    found = candidates(table, context.options)
    if found is None:
        return None
    keys = read_columns(table, found.samples + found.features)
    samples, features = ([at for at in places if _repeats(keys[at])] for places in (found.samples, found.features))
    if not samples or not features:
        return None
    names, n_rows = table.names, len(keys[samples[0]].codes)
    value = _value_column(table, found, context)
    is_small = n_rows * len(names) <= _MOST_CELLS_READ_WHOLE
    described = [at for at, name in enumerate(names) if at not in keys and (is_small or _is_known(name))]
    columns = keys | read_columns(table, [value, *described])
    numbers = read_numbers(table, columns[value], columns[samples[0]], columns[features[0]], context)
    if "lfq" in measures.words(names[value]):
        numbers[numbers == 0] = np.nan

    # A column with blanks, such as genes of proteins, would merge whatever has no name.
    features.sort(key=lambda at: "" in keys[at].levels)
    pivots = (
        (sample_at, sample, feature_at, *pivot(sample, columns[feature_at], numbers))
        for sample_at, sample in _samples(columns, samples, names)
        for feature_at in features
    )
    if (settled := next((each for each in pivots if not each[-1].any()), None)) is None:
        raise _several_values(table, columns, samples[0], features[0], numbers)
    sample_at, sample, feature_at, values, _ = settled
    feature = columns[feature_at]
    context.used.update(sample_column=names[sample_at], feature_column=names[feature_at], quantity=names[value])
    context.found.update(columns=[name for name in names if name], quantities=[names[at] for at in found.numeric])
    if len(names) > 3:
        message = f"Samples were read from '{names[sample_at]}', features from '{names[feature_at]}' and values from"
        context.note("long_report", f"{message} '{names[value]}'. {named('quantity')} chooses other values.")
    n_absent = values.size - len(np.unique(sample.codes * len(feature.levels) + feature.codes))
    others = {at: column for at, column in columns.items() if at not in (value, feature_at) and column is not sample}
    parts = Parts("long table", values, list(sample.levels), list(feature.levels))
    parts.of_samples, parts.of_features = (_constant_within(key, others, names) for key in (sample, feature))
    parts.gaps_are_blank = n_absent > 0 and not np.isnan(numbers).any()
    return parts.with_samples(np.flatnonzero(sample.levels != "")).with_features(np.flatnonzero(feature.levels != ""))


def _repeats(column: Coded) -> bool:
    return 1 < len(column.levels) < len(column.codes)


def _is_known(name: str) -> bool:
    return vocabulary.describes_samples(name.removeprefix("R.")) or vocabulary.key(name) in ("assaytype", "panel")


def _value_column(table: Records, found: Candidates, context: Context) -> int:
    choices, wanted = [table.names[at] for at in found.numeric], context.options.quantity
    if wanted in choices:
        return table.names.index(wanted)
    if wanted is None and found.values:
        return found.values[0]
    start = f"{table.name} has one row for each sample and feature" if wanted is None else f"There is no '{wanted}'"
    raise question(
        f"{start}. Set {named('quantity')} to the column that holds the values: {listed(choices, 30)}.",
        "columns_unknown",
        {name: {"quantity": name} for name in choices},
    )


def read_numbers(
    table: Records, cells: Coded, samples: Coded, features: Coded, context: Context
) -> NDArray[np.float64]:
    seen = [*cells.levels[:10_000], *chain.from_iterable(table.first_rows[:20])]
    decimal = table.decimal(seen, table.separator != "comma") if isinstance(table, Delimited) else decimal_mark(seen)
    numbers, wordy = parse(pa.array(cells.levels, pa.string()), decimal, context.options.missing)
    if wordy.any():
        at = wordy[cells.codes].argmax()
        raise InputError(
            f"{features.texts[at]} in {samples.texts[at]} is '{cells.texts[at][:60]}', which is not a number. Correct "
            f"it, or list it in {named('missing')}.",
            "not_a_number",
        )
    return numbers[cells.codes]


def _samples(columns: dict[int, Coded], places: list[int], names: list[str]) -> Iterator[tuple[int, Coded]]:
    """Ways to tell the samples: a column; then one with a second, for a patient's visits or a control's plates."""
    yield from ((place, columns[place]) for place in places)
    first = columns[places[0]]
    for place, occasion in columns.items():
        if _OCCASION.fullmatch(vocabulary.key(names[place])):
            is_split = ~_is_constant(first, occasion)[first.codes]
            yield places[0], Coded.of(np.where(is_split, first.texts + " " + occasion.texts, first.texts))


def pivot(samples: Coded, features: Coded, numbers: NDArray[np.float64]) -> tuple[NDArray[np.float64], Mask]:
    """The matrix, and the rows that disagree with it. A protein's quantity may be repeated for each of its peptides."""
    limits.check_shape(len(samples.levels), len(features.levels))
    values = np.full((len(samples.levels), len(features.levels)), np.nan)
    given = ~np.isnan(numbers) & (samples.levels != "")[samples.codes] & (features.levels != "")[features.codes]
    values[samples.codes[given], features.codes[given]] = numbers[given]
    return values, given & (values[samples.codes, features.codes] != numbers)


def _several_values(table: Records, columns: dict[int, Coded], sample: int, feature: int, numbers: Any) -> InputError:
    at = pivot(columns[sample], columns[feature], numbers)[1].argmax()
    return InputError(
        f"{table.name} has several values for {columns[feature].texts[at]} in {columns[sample].texts[at]}. Keep one, "
        f"or set {named('sample_column')}, {named('feature_column')} and {named('quantity')} so that a pair has one. "
        f"The columns are {listed(table.names, 30)}.",
        "columns_unknown",
    )


def _is_constant(key: Coded, column: Coded) -> Mask:
    """For each level of the key, whether the column has one text there."""
    pairs = np.unique(key.codes * len(column.levels) + column.codes)
    return np.asarray(np.bincount(pairs // len(column.levels), minlength=len(key.levels)) == 1)


def _constant_within(key: Coded, columns: dict[int, Coded], names: list[str]) -> list[Column]:
    firsts = np.unique(key.codes, return_index=True)[1]
    return [
        (names[place], np.where(agrees, column.levels[column.codes[firsts]], "").tolist())
        for place, column in sorted(columns.items())
        if 1 < len(column.levels) <= len(key.levels) + 2 and (agrees := _is_constant(key, column)).mean() >= _AGREEING
    ]
