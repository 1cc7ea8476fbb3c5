"""Whose each sample is, from an annotation or from the sample ids.

Taking subtypes, sites or batches for subjects would hide real groups. So where no name says that a column holds
subjects, its values must look like ids, be too many for subtypes, and mark samples that resemble each other.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from subtyper.numerics.arrays import Floats, Ints
from subtyper.prepare import annotation_names as names
from subtyper.prepare.replicates.likeness import likeness
from subtyper.prepare.replicates.specimens import MOST_REPLICATES, NAME_PARTS, can_split, split_names
from subtyper.prepare.selection import level_names
from subtyper.prepare.units.twins import MOST_SUBTYPES

_FEWEST_NAMED, _FEWEST_HINTED = 3, 6  # subjects; a column 'patient' with two values says yes or no
_MOST_VISITS = 50  # more samples than this are likelier to be one donor's cells, which need not be alike
_SURELY_IDS = 30  # so many values need no digits to pass for ids
_MOST_TRIED = 20
_LEAST_NEAREST = 0.5  # the share of samples whose nearest sample is their subject's
_LEAST_REPEATED = 0.1  # the share of samples that have another of their subject; fewer may be coincidences
_LEAST_NUMBERED = 0.9  # the share of values with a digit, since classes have words for names
_LEAST_VISITS = 0.6  # time points for each sample, counted within subjects
_TCGA_PATIENT = re.compile(r"^(TCGA[-._]\w\w[-._]\w{4})[-._]")


@dataclass(frozen=True)
class Candidate:
    values: pd.Series
    """For each sample; missing where its subject is not known."""
    source: str
    """In words."""
    annotation: str | None = None

    @property
    def codes(self) -> Ints:
        codes = pd.factorize(self.values)[0]
        return np.asarray(pd.factorize(np.where(codes < 0, -1 - np.arange(len(codes)), codes))[0])


def find_subjects(x: Floats, annotations: pd.DataFrame, option: str) -> Candidate | None:
    """x holds the prepared values, in the order of `annotations`."""
    if option != "auto":
        return _column(annotations, option)
    if annotations.empty and not can_split(annotations.index):
        return None
    counts = annotations.nunique()
    repeating = sorted(counts.index[counts < annotations.count()], key=lambda name: (counts[name], name))
    for name in repeating:
        fewest = _FEWEST_NAMED if names.names_subjects(name) else _FEWEST_HINTED
        if (names.names_subjects(name) or names.may_name_subjects(name)) and counts[name] >= fewest:
            found = _column(annotations, name)
            if found.values.value_counts().median() <= _MOST_VISITS or _are_alike(x, found):
                return found
    patients = annotations.index.to_series().str.extract(_TCGA_PATIENT, expand=False)
    if patients.dropna().duplicated().any():
        return Candidate(patients, "the patient in their TCGA barcode")
    unnamed = [name for name in repeating if counts[name] >= _FEWEST_HINTED and not names.is_shared_by_subjects(name)]
    times = annotations[[name for name in repeating if names.is_time(name)]]
    # What is constant for a subject, such as their weight, also marks alike samples. It has fewer values.
    shaped = (found for found in _candidates(annotations, unnamed[::-1]) if _is_shaped_like_subjects(found, times))
    return next((found for found in islice(shaped, _MOST_TRIED) if _are_alike(x, found)), None)


def _column(annotations: pd.DataFrame, name: str) -> Candidate:
    return Candidate(level_names(annotations[name]).where(annotations[name].notna()), f"a value of '{name}'", name)


def _candidates(annotations: pd.DataFrame, columns: list[str]) -> Iterator[Candidate]:
    for name in columns:
        column = annotations[name]
        if not pd.api.types.is_float_dtype(column) or (column.dropna() % 1 == 0).all():
            yield _column(annotations, name)
    for option in NAME_PARTS if can_split(annotations.index) else ():
        split = split_names(annotations.index, option)
        yield Candidate(split.by_sample, split.source)


def _is_shaped_like_subjects(found: Candidate, times: pd.DataFrame) -> bool:
    sizes = found.values.value_counts()
    repeated = sizes[sizes > 1]
    if len(repeated) < _FEWEST_HINTED or repeated.sum() < _LEAST_REPEATED * len(found.values):
        return False
    some = repeated.sort_index().index[:_SURELY_IDS].to_series()
    if some.map(names.is_shared_by_subjects).mean() > 0.5:
        return False
    if len(repeated) < _SURELY_IDS and some.str.contains(r"\d").mean() < _LEAST_NUMBERED:
        return False
    # The members of a subtype share time points. A subject comes about once to each.
    visited = (
        times.groupby(found.values).nunique().sum().max() > _LEAST_VISITS * sizes.sum() if times.shape[1] else False
    )
    return bool(visited or (len(sizes) > MOST_SUBTYPES and np.median(np.repeat(sizes, sizes)) <= MOST_REPLICATES))


def _are_alike(x: Floats, found: Candidate) -> bool:
    alike = likeness(x, np.arange(len(x)), np.arange(x.shape[1]), found.codes, is_prepared=True)
    return alike.beyond_chance and alike.nearest >= _LEAST_NEAREST
