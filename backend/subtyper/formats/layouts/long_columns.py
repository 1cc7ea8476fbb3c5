"""Finds the columns of a long report: which name the samples and the features, and which hold the values."""

import re
from typing import NamedTuple

import numpy as np

from subtyper.errors import InputError, listed
from subtyper.formats import measures, vocabulary
from subtyper.formats.numbers import is_missing, is_numeral
from subtyper.formats.options import ReadOptions, named, question
from subtyper.formats.text.records import Coded, Records, read_columns

_WIDEST = 400
# With more columns of numbers than this, and no name for a value among them, a table is wide.
_MOST_NUMBERS = 8
# A column of fewer levels than this may be a factor of the design, such as the visit.
_FEWEST_LEVELS = 10
_MOST_TRIED = 6
_FEATURES_FIRST = (
    "olinkid|(pg)?protein(groups?|accessions?)|seqid",
    "(?!.*(peptide|precursor|sequence|transcript|pathway|uniprot|taxonomy)).*",
    ".*",
)
_PARTS_OF_FEATURES = re.compile(
    "(eg|pep|fg)?(precursorid|(modified|stripped|peptide)(sequence|peptide))|(target|detector)(name)?"
)
_RUN = re.compile("(r|raw)?file(name)?|replicatename|experiment")


class Candidates(NamedTuple):
    """Places of columns, the likeliest first."""

    samples: list[int]
    features: list[int]
    values: list[int]
    numeric: list[int]


def candidates(table: Records, options: ReadOptions) -> Candidates | None:
    """None if the table is plainly no long report."""
    names = table.names
    if options.sample_column == "none" or not 3 <= len(names) <= _WIDEST or not table.first_rows:
        return None
    columns = [[cell for cell in cells if not is_missing(cell)] for cells in zip(*table.first_rows[:40], strict=True)]
    keys = list(map(vocabulary.key, names))
    samples = [at for at, name in enumerate(names) if vocabulary.names_samples(name) or _RUN.fullmatch(keys[at])]
    samples.sort(key=lambda at: ("sample" not in keys[at], "file" in keys[at]))
    samples += [at for at, name in enumerate(names) if vocabulary.names_subjects(name) and at not in samples]
    features = [
        at
        for at, name in enumerate(names)
        if vocabulary.names_features(name) or _PARTS_OF_FEATURES.fullmatch(keys[at])
        if not (measures.is_statistic(name) and all(map(is_numeral, columns[at])))
    ]
    features.sort(key=lambda at: [bool(re.fullmatch(first, keys[at])) for first in _FEATURES_FIRST].index(True))
    numeric = [
        at
        for at, cells in enumerate(columns)
        if names[at] and at not in samples + features
        if sum(map(is_numeral, cells)) * 2 >= len(cells)
        or (measures.is_surely_measure(names[at]) and cells[0][0].isdecimal())
    ]
    plain = [at for at in numeric if columns[at] and not vocabulary.describes_samples(names[at].removeprefix("R."))]
    values = [names.index(name) for name in measures.best_first([names[at] for at in numeric])]
    plain = [at for at in plain if not measures.is_statistic(names[at])]
    samples = _chosen(table, options, "sample_column") or samples[:_MOST_TRIED]
    features = _chosen(table, options, "feature_column") or features[:_MOST_TRIED]
    is_told = bool(options.sample_column or options.feature_column)
    if len(numeric) > _MOST_NUMBERS and not (is_told or (samples and features and values)):
        return None
    values = values or (plain if len(plain) == 1 else [])
    if not (samples and features):
        textual = [at for at in range(len(names)) if at not in numeric and names[at]]
        if not (pair := _crossed(table, samples, features, textual, is_sure=is_told or len(numeric) == 1)):
            return None
        if samples or features:
            samples, features = [pair[0]], [pair[1]]
        else:
            raise _which_columns(table, *pair)
    return Candidates(samples, features, values, numeric) if numeric else None


def _chosen(table: Records, options: ReadOptions, option: str) -> list[int]:
    name = getattr(options, option)
    if name is not None and name not in table.names:
        raise InputError(f"{named(option)} is '{name}', but the columns are {listed(table.names, 30)}.", "bad_option")
    return [] if name is None else [table.names.index(name)]


def _crossed(
    table: Records, samples: list[int], features: list[int], textual: list[int], is_sure: bool
) -> tuple[int, int] | None:
    """Two columns whose texts both repeat, and which together name each row once."""
    tried = [*samples, *features, *textual[: 2 * _MOST_TRIED]]
    if len(set(tried)) < 2 or not any(_repeats([row[at] for row in table.first_rows]) for at in tried):
        return None
    columns = read_columns(table, tried)
    if not is_sure and any(len(column.levels) == len(column.codes) for column in columns.values()):
        return None
    for first in samples or textual[: 2 * _MOST_TRIED]:
        for second in features or textual[: 2 * _MOST_TRIED]:
            if first != second and _name_each_row(
                columns[first], columns[second], is_sure, bool(samples), bool(features)
            ):
                if samples and not features and not is_sure:
                    raise _which_columns(table, first, second)
                return first, second
    return None


def _repeats(texts: list[str]) -> bool:
    return len(set(texts)) * 2 <= len(texts)


def _name_each_row(first: Coded, second: Coded, is_sure: bool, names_samples: bool, names_features: bool) -> bool:
    n_rows, sizes = len(first.codes), (len(first.levels), len(second.levels))
    # Many subjects at a few visits are the rows of a wide table. The samples come first, where they are known.
    n_features = sizes[1] if names_samples else max(sizes) * (min(sizes) >= _FEWEST_LEVELS / 2)
    if max(sizes) * 2 > n_rows or not (is_sure or names_features or n_features >= _FEWEST_LEVELS):
        return False
    return len(np.unique(first.codes * sizes[1] + second.codes)) == n_rows


def _which_columns(table: Records, first: int, second: int) -> InputError:
    one, other = table.names[first], table.names[second]
    return question(
        f"Each row of {table.name} has its own pair of '{one}' and '{other}', as in a report with one value a row. Set "
        f"{named('sample_column')} to the column of samples, or to none if each row is a whole sample or feature.",
        "columns_unknown",
        {
            f"Samples in '{one}', features in '{other}'": {"sample_column": one, "feature_column": other},
            f"Samples in '{other}', features in '{one}'": {"sample_column": other, "feature_column": one},
            "Each row is a whole sample or feature": {"sample_column": "none"},
        },
    )
