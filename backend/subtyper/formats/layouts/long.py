"""A long table: a sample, a feature and a value in each row."""

import numpy as np
import pandas as pd
import pyarrow as pa

from subtyper.errors import InputError
from subtyper.formats import limits, vocabulary
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.delimited import Delimited
from subtyper.formats.text.numbers import decimal_mark, parse

_VALUES = {"value", "count", "counts", "abundance", "intensity", "expression", "concentration", "area", "tpm", "npx"}


def read(text: Delimited, context: Context) -> Parts | None:
    names = text.header.names
    if len(names) > 30:
        return None
    sample = _first(list(map(vocabulary.names_samples, names)), list(map(vocabulary.names_subjects, names)))
    feature = _first(list(map(vocabulary.names_features, names)))
    rest = [bool(name) and place not in (sample, feature) for place, name in enumerate(names)]
    value = _first([vocabulary.key(name) in _VALUES for name in names], rest if sum(rest) == 1 else [])
    if sample is None or feature is None or value is None:
        return None
    samples, features, cells = (column for _, column in text.texts([sample, feature, value]).items())
    if samples.is_unique or features.is_unique:
        return None
    numbers, wordy = parse(
        pa.array(cells, pa.string()), text.options.decimal or decimal_mark(cells), text.options.missing
    )
    if wordy.any():
        at = wordy.argmax()
        raise InputError(
            f"{features[at]} in {samples[at]} is '{cells[at][:60]}', which is not a number.", "not_a_number"
        )
    (rows, sample_ids), (columns, feature_ids) = pd.factorize(samples), pd.factorize(features)
    limits.check_shape(len(sample_ids), len(feature_ids))
    if (repeated := pd.Index(rows * len(feature_ids) + columns).duplicated()).any():
        at = repeated.argmax()
        raise InputError(f"{text.name} has several values for {features[at]} in {samples[at]}. Keep one.", "bad_layout")
    values = np.full((len(sample_ids), len(feature_ids)), np.nan)
    values[rows, columns] = numbers
    if absent := values.size - len(numbers):
        context.note("absent_pairs", f"{absent:,} pairs of a sample and a feature have no row, and count as missing.")
    return Parts("long table", values, list(sample_ids), list(feature_ids))


def _first(*choices: list[bool]) -> int | None:
    return next((marks.index(True) for marks in choices if any(marks)), None)
