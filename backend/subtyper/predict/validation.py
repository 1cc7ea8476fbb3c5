"""Assigns a second cohort, and says for each group whether it replicates there."""

from typing import Any

import numpy as np
import pandas as pd

from subtyper.cluster.distances import Space
from subtyper.describe.identifiers import find_identifiers
from subtyper.describe.statistics import replication
from subtyper.describe.statistics.markers import holm
from subtyper.describe.validation import Validation
from subtyper.errors import InputError, Notice
from subtyper.findings import Findings
from subtyper.formats import Dataset
from subtyper.numerics.arrays import Floats, Ints
from subtyper.predict.placement import Placed, Reference
from subtyper.predict.platform import FEWEST_SAMPLES, Groups
from subtyper.predict.prediction import assign
from subtyper.prepare.units.independence import find_units

SIGNIFICANT = 0.05
FEWEST_MEMBERS = 3
LEAST_AGREEMENT, LEAST_STRENGTH = 0.5, 1 / 3
"""With many features a faint likeness is significant, and a group that is merely not the others has one."""
QUIET = 0.5
"""No feature is scaled as if its SD were under this share of the usual, or rare taxa would drown the common ones."""
MOST_SUBJECTS_TESTED, MARKERS_KEPT = 2000, 48


def validate(result: Findings, cohort: Any, annotations: Any = None, k: int | None = None) -> Validation:
    """A subject counts once, by its first sample that has most of its values."""
    found = assign(result, cohort, k, annotations, is_cohort=True)
    return _judge(result, found.reference, found.new, found.placed, found.table)


def _judge(result: Findings, reference: Reference, new: Dataset, placed: Placed, assigned: pd.DataFrame) -> Validation:
    shared, labels = placed.shared, assigned["cluster"].to_numpy() - 1
    known, x = reference.matrix.to_numpy()[:, shared], placed.values[:, shared]
    subject = result.spec.subject if result.spec.subject in ("none", *new.annotations) else "auto"
    units = find_units(x, new.annotations, np.arange(len(x)), subject)[0].units
    whole = np.flatnonzero(placed.missing[:, shared].mean(axis=1) <= 0.5)
    counted = np.sort(whole[np.unique(units[whole], return_index=True)[1]])
    if len(counted) < FEWEST_SAMPLES:
        raise InputError(
            f"A validation needs at least {FEWEST_SAMPLES} subjects with most of their values, and this cohort has "
            f"{len(counted)}. To assign a few samples, use predict.",
            "too_few_samples",
        )
    assigned.attrs["warnings"] += _overlap_notices(known, x)
    counted = counted[:: 1 + (len(counted) - 1) // MOST_SUBJECTS_TESTED]
    groups, features = Groups.of(known, reference.labels), reference.matrix.columns[shared]
    floor = QUIET * np.sqrt(known.var(axis=0).mean())
    z = (x[counted] - x[counted].mean(axis=0)) / x[counted].std(axis=0).clip(floor)
    expected, found = _effects(groups, floor, z, labels[counted])
    metric = reference.metric.take(shared, reference.matrix.to_numpy())
    table = _groups(z, labels[counted], Space.of(x[counted], metric).pairwise(), expected, found)
    table.insert(0, "n", np.bincount(labels, minlength=len(table)))

    markers = _markers(groups)
    withheld = find_identifiers(new.annotations).keys() - set(result.display.identifiers)
    scaled = (x - known.mean(axis=0)) / np.where(np.ptp(known, axis=0) > 0, known.std(axis=0), 1)
    gappy = pd.DataFrame(np.where(placed.missing[:, shared], np.nan, scaled), assigned.index, features)
    effects = pd.DataFrame(
        {
            "cluster": np.arange(1, len(table) + 1).repeat(len(features)),
            "feature": np.tile(features, len(table)),
            "first": expected.ravel(),
            "second": found.ravel(),
        }
    )
    shown, aligned = new.annotations.drop(columns=list(withheld)), placed.sureness is not None
    return Validation(table, assigned, effects.dropna(), gappy.iloc[:, markers], shown, units, len(features), aligned)


def _overlap_notices(known: Floats, x: Floats) -> list[Notice]:
    """Ids may recur by chance, and so may rows of a few or sparse values. Whole rows of measurements do not."""
    if x.shape[1] < replication.FEWEST_TO_RENAME or np.mean(known == 0) > 0.5:
        return []
    rows = {row.tobytes() for row in known.astype(np.float32)}
    n_same = sum(row.tobytes() in rows for row in x.astype(np.float32))
    message = f"{n_same:,} of these samples were in the analysis, so they are no independent evidence. Leave them out."
    return [Notice("same_samples", message)] * bool(n_same)


def _effects(groups: Groups, floor: float, z: Floats, labels: Ints) -> tuple[Floats, Floats]:
    """Each group less the rest, in SDs: in the first cohort, were it mixed as the second is, and in the second."""
    shares = np.bincount(labels, minlength=len(groups.means)) / len(labels)
    mean, sd = groups.mixed(shares)
    expected, found = np.full((2, *groups.means.shape), np.nan)
    for group in np.flatnonzero((shares > 0) & (shares < 1)):
        expected[group] = (groups.means[group] - mean) / sd.clip(floor) / (1 - shares[group])
        found[group] = z[labels == group].mean(axis=0) / (1 - shares[group])
    return expected, found


def _groups(z: Floats, labels: Ints, distances: Floats, expected: Floats, found: Floats) -> pd.DataFrame:
    sizes = np.bincount(labels, minlength=len(expected))
    agreement, strength, p_value = np.full((3, len(sizes)), [[np.nan], [np.nan], [1.0]])
    for group in np.flatnonzero((sizes >= FEWEST_MEMBERS) & (sizes <= len(labels) - FEWEST_MEMBERS)):
        agreement[group] = replication.effect_agreement(expected[group], found[group])
        strength[group] = replication.effect_strength(expected[group], found[group])
        p_value[group] = replication.pattern_test(z, labels == group, expected[group])
    together = replication.in_group_proportions(distances, labels, len(sizes))
    faults = {
        "Absent: no sample belongs to it.": sizes == 0,
        f"Absent or too rare: fewer than {FEWEST_MEMBERS} subjects belong to it.": sizes < FEWEST_MEMBERS,
        "Nearly every sample belongs to it, so there is nothing to tell it from.": np.isnan(agreement),
        "Its samples stand out no more than by chance.": holm(p_value) >= SIGNIFICANT,
        "Its samples differ from the rest in other ways than in the first cohort.": agreement < LEAST_AGREEMENT,
        "Its own markers are barely changed in its samples.": strength < LEAST_STRENGTH,
        "Its samples are no more often each other's nearest neighbours than by chance.": together
        <= sizes / len(labels),
    }
    notes = np.select(list(faults.values()), list(faults), "")
    columns = {
        "in_group_proportion": together,
        "marker_agreement": agreement,
        "marker_strength": strength,
        "p_value": p_value,
        "replicates": notes == "",
        "note": notes.astype(object),
    }
    return pd.DataFrame(columns, pd.RangeIndex(1, len(sizes) + 1, name="cluster"))


def _markers(groups: Groups) -> Ints:
    """For the heatmaps: each group's most raised features in the first cohort, one group after another."""
    mean, sd = groups.mixed(np.full(len(groups.means), 1 / len(groups.means)))
    effects = (groups.means - mean) / np.where(sd > 0, sd, np.inf)
    homes, order = effects.argmax(axis=0), np.argsort(-effects.max(axis=0), kind="stable")
    return np.concatenate(
        [order[homes[order] == group][: MARKERS_KEPT // len(effects)] for group in range(len(effects))]
    )
