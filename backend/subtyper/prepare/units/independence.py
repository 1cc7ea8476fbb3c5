"""Independent units: the samples of one subject, and twins, count once in every test."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from subtyper.errors import Notice, listed
from subtyper.numerics.arrays import Floats, Ints
from subtyper.options.spec import named
from subtyper.prepare.units.subjects import find_subjects
from subtyper.prepare.units.twins import twin_pairs
from subtyper.steps import Step


@dataclass(frozen=True, eq=False)
class Subjects:
    """Samples are in the order of the file."""

    units: Ints
    """From 0, and the same for samples that are not independent."""
    names: list[str]
    """Each sample's subject or, without one, the id of a sample of its unit."""
    annotation: str | None = None
    twins: list[list[str]] = field(default_factory=list)
    """Sets of samples with the same or nearly the same values, which were not known to be of one subject."""


def find_units(
    x: Floats, annotations: pd.DataFrame, rows: Ints, option: str
) -> tuple[Subjects, list[Step], list[Notice]]:
    """x is what is clustered, and `rows` are the positions of its rows in `annotations`."""
    annotations, back = annotations.iloc[rows], np.argsort(rows)
    ids, alone = annotations.index.to_numpy(dtype=object), np.arange(len(x))
    if option == "none":
        return Subjects(back, ids[back].tolist()), [], []
    found = find_subjects(x, annotations, option)
    subjects, pairs = found.codes if found else alone, twin_pairs(x)
    pairs = pairs[subjects[pairs[:, 0]] != subjects[pairs[:, 1]]]
    units, sets = _joined(subjects, pairs), _joined(alone, pairs)
    twins = sorted(sorted(ids[sets == each]) for each in np.flatnonzero(np.bincount(sets) > 1))
    own_names = np.where(found.values.isna(), ids, found.values) if found else ids
    names = own_names[np.unique(units, return_index=True)[1]][units]

    steps, notices = [], []
    if found and (n_subjects := subjects.max() + 1) < len(x):
        words = (
            f"Took samples that share {found.source} to be of one subject, and counted each of the {n_subjects:,} "
            "subjects once in every test."
        )
        steps.append(Step("units", words))
    if twins:
        count = f"{len(twins):,} sets" if len(twins) > 1 else "one set"
        steps.append(Step("units", f"Found {count} of duplicate samples, and counted a set once in every test."))
        message = (
            f"These samples have the same or nearly the same values: {listed((' = '.join(each) for each in twins), 10)}"
            f". Each set counts once in every test. If they are separate samples, set {named('subject')} to none."
        )
        notices.append(Notice("duplicate_samples", message))
    return Subjects(units[back], names[back].tolist(), found.annotation if found else None, twins), steps, notices


def _joined(units: Ints, pairs: Ints) -> Ints:
    """The units once each pair of samples shares one, numbered in order of appearance."""
    if not len(pairs):
        return units
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(pairs)), tuple(units[pairs].T)), shape=(units.max() + 1,) * 2)
    return np.asarray(pd.factorize(connected_components(links, directed=False)[1][units])[0])
