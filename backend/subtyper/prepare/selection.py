"""Keeps the samples and features that a Spec asks for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from subtyper.errors import InputError, Notice, listed
from subtyper.formats import Dataset
from subtyper.numerics.arrays import Bools
from subtyper.options.spec import Spec, named


@dataclass(frozen=True)
class Selection:
    """Masks over a dataset, with what was left out and what deserves a second look."""

    samples: Bools
    features: Bools
    steps: list[str]
    notices: list[Notice]


def select(dataset: Dataset, spec: Spec) -> tuple[Dataset, list[str], list[Notice]]:
    """The selected part of the dataset, with the steps and the notices."""
    kept = selection(dataset, spec)
    whole = kept.samples.all() and kept.features.all()
    return dataset if whole else dataset.take(kept.samples, kept.features), kept.steps, kept.notices


def selection(dataset: Dataset, spec: Spec) -> Selection:
    steps: list[str] = []
    notices: list[Notice] = []
    samples = _samples(dataset, spec, steps, notices)
    features = _features(dataset, spec, steps, notices)
    for kept, noun in (samples, "sample"), (features, "feature"):
        if not kept.any():
            raise InputError(f"The selection leaves no {noun}. {' '.join(steps)}", "empty_selection")
    return Selection(samples, features, steps, notices)


def level_names(column: pd.Series) -> "pd.Series[str]":
    """An annotation's values as a user would type them: 1, not 1.0. A missing value is the empty text."""
    numeric = pd.api.types.is_numeric_dtype(column)
    return column.map(lambda value: "" if pd.isna(value) else f"{value:.15g}" if numeric else str(value))


def require_annotation(table: pd.DataFrame, option: str, name: str, others: Sequence[str] = ()) -> None:
    """`others` are the option's values that name no annotation."""
    if name not in table and name not in others:
        known, also = listed(table.columns, 20) or "none", f" It can also be {' or '.join(others)}." * bool(others)
        message = f"{named(option)} names '{name}', which is not an annotation. There are: {known}.{also}"
        raise InputError(message, "bad_option")


def _samples(dataset: Dataset, spec: Spec, steps: list[str], notices: list[Notice]) -> Bools:
    ids = dataset.matrix.index
    kept = np.ones(len(ids), dtype=bool)
    if spec.keep_samples is not None:
        kept &= _wanted([ids], spec.keep_samples, "keep_samples", notices)
    kept &= ~_wanted([ids], spec.drop_samples, "drop_samples", notices)
    for match in _matches(dataset.annotations, spec.keep_where, "keep_where"):
        kept &= match
    for match in _matches(dataset.annotations, spec.drop_where, "drop_where"):
        kept &= ~match
    if not kept.all():
        steps.append(f"Kept {kept.sum():,} of {len(ids):,} samples, as selected.")
    controls = kept & ids.isin(dataset.controls)
    if controls.any() and not spec.keep_controls:
        kept &= ~controls
        steps.append(f"Left out {controls.sum():,} samples marked as quality controls or blanks.")
        message = f"Quality controls and blanks were left out: {listed(ids[controls])}. "
        notices.append(Notice("controls_left_out", message + f"{named('keep_controls')} includes them."))
    return kept


def _features(dataset: Dataset, spec: Spec, steps: list[str], notices: list[Notice]) -> Bools:
    names = [dataset.matrix.columns, pd.Index(dataset.feature_names)]
    kept = ~_wanted(names, spec.drop_features, "drop_features", notices)
    if spec.keep_features is not None:
        kept &= _wanted(names, spec.keep_features, "keep_features", notices)
    for match in _matches(dataset.features, spec.features_where, "features_where"):
        kept &= match
    if not kept.all():
        steps.append(f"Kept {kept.sum():,} of {len(kept):,} features, as selected.")
    return kept


def _wanted(namings: Sequence[pd.Index], wanted: Sequence[str], option: str, notices: list[Notice]) -> Bools:
    """Which entries are wanted under any of their names. A list may overhang the data, but not miss it altogether."""
    found = np.zeros(len(namings[0]), dtype=bool)
    if not wanted:
        return found
    for names in namings:
        found |= names.isin(wanted)
    if absent := [name for name in wanted if not any(name in names for names in namings)]:
        message = f"{named(option)} lists {listed(absent)}, which the data do not have."
        if not found.any():
            raise InputError(f"{message} They have {listed(namings[0])}.", "bad_option")
        notices.append(Notice("selection_unmatched", message))
    return found


def _matches(table: pd.DataFrame, conditions: Mapping[str, list[str]], option: str) -> list[Bools]:
    matches = []
    for name, wanted in conditions.items():
        require_annotation(table, option, name)
        levels = level_names(table[name])
        present = dict.fromkeys(levels)
        if absent := [value for value in wanted if value not in present]:
            message = f"{named(option)} asks for {listed(absent)} in '{name}', whose values are "
            raise InputError(f"{message}{listed(present, 10)}.", "bad_option")
        matches.append(levels.isin(wanted).to_numpy())
    return matches
