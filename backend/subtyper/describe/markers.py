"""What marks each group: tests against the rest, counts of occurrence, and pairs of features."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from subtyper.describe.grouping import LAYER, Cohort, Grouping
from subtyper.describe.memo import remembered
from subtyper.describe.statistics import markers as tests
from subtyper.describe.statistics.cooccurrence import cooccurrence
from subtyper.describe.statistics.repeated import subject_rank_test, subject_weights
from subtyper.numerics.arrays import Array, Bools, Floats, Ints

SIGNIFICANT = 0.05
# The rank-sum test passes a feature that two samples of a small group have and no others do. That marks no group.
LEAST_EFFECT = 0.1
PAIRED_FEATURES = 25


@dataclass(frozen=True)
class Contrasts:
    """Each group against the rest. Arrays are (k, n_features), for the columns of the profiles.

    Only measured values count. Where a side has none, its mean is NaN, the effect 0 and the p-value 1.
    """

    effect: Floats
    mean_in: Floats
    mean_out: Floats
    p_value: Floats
    fdr: Floats

    @cached_property
    def ranking(self) -> Ints:
        """Each group's features, the most raised first. Many can have an effect of 1, so the means break ties."""
        return np.lexsort((self.mean_out - self.mean_in, -self.effect))

    @cached_property
    def home(self) -> Ints:
        """For each feature, the group in which it is most raised."""
        groups: Ints = self.effect.argmax(axis=0)
        return groups

    @property
    def raised(self) -> Bools:
        return (self.fdr < SIGNIFICANT) & (self.effect >= LEAST_EFFECT)

    def strongest_first(self) -> Ints:
        at_home = self.home, np.arange(len(self.home))
        return np.lexsort((self.mean_out[at_home] - self.mean_in[at_home], -self.effect[at_home]))


@remembered
def occurrences(grouping: Grouping) -> Ints:
    """(k, n_features): how many of a group's samples have each feature."""
    return tests.group_sums(grouping.cohort.detected, grouping.labels).astype(int)


@remembered
def tested(grouping: Grouping) -> Ints:
    """(k, n_features): in how many of a group's samples each feature was measured."""
    return tests.group_sizes(grouping.labels, grouping.cohort.unmeasured, grouping.cohort.profiles.shape[1])


def share_of(parts: Array, wholes: Array) -> Floats:
    """NaN where the whole is nothing."""
    return np.where(wholes > 0, parts / wholes.clip(1), np.nan)


@remembered
def contrasts(grouping: Grouping) -> Contrasts:
    cohort, sizes = grouping.cohort, tested(grouping)
    sums, effect, p_value = np.zeros((3, *sizes.shape))
    if len(features := np.flatnonzero(~cohort.binary)):
        # A slice of the matrix is no copy, and layers lie side by side.
        for run in np.split(features, np.flatnonzero(np.diff(features) > 1) + 1):
            part = slice(run[0], run[-1] + 1)
            sums[:, part] = _sums(grouping, part)
            effect[:, part], p_value[:, part] = _rank_test(grouping, part)
    if len(features := np.flatnonzero(cohort.binary)):
        sums[:, features] = occurrences(grouping)[:, features]
        effect[:, features] = np.nan_to_num(np.subtract(*_means_in_and_out(sums[:, features], sizes[:, features])))
        hits, counted = _counted_once(grouping, features)
        p_value[:, features] = tests.fisher_test(hits, hits.sum(axis=0), counted, counted.sum(axis=0))
    (mean_in, mean_out), fdr = _means_in_and_out(sums, sizes), tests.benjamini_hochberg(p_value)
    # Against a rest of high and low groups, a feature can be above in rank and below in its mean. That is no discovery.
    fdr[(fdr < SIGNIFICANT) & (effect * (mean_in - mean_out) < 0)] = 1
    return Contrasts(effect, mean_in, mean_out, p_value, fdr)


def _cells(cohort: Cohort, features: slice) -> tuple[Any, Bools | None]:
    whole = features == slice(0, cohort.array.shape[1])  # slicing copies a sparse matrix
    gaps = None if cohort.unmeasured is None else cohort.unmeasured[:, features]
    return cohort.array if whole else cohort.array[:, features], gaps


def _sums(grouping: Grouping, features: slice) -> Floats:
    x, gaps = _cells(grouping.cohort, features)
    if gaps is None:
        return tests.group_sums(x, grouping.labels)
    return np.hstack([tests.group_sums(np.where(gaps[:, b], 0, x[:, b]), grouping.labels) for b in tests.blocks(x)])


def _rank_test(grouping: Grouping, features: slice) -> tuple[Floats, Floats]:
    x, gaps = _cells(grouping.cohort, features)
    if grouping.cohort.subjects is None:
        return tests.rank_sum_test(x, grouping.labels, gaps)
    return subject_rank_test(x, grouping.labels, gaps, grouping.cohort.subjects)


def _counted_once(grouping: Grouping, features: Ints) -> tuple[Ints, Ints]:
    """How many subjects of each group have each feature, and were tested for it. A subject's samples share one vote."""
    cohort = grouping.cohort
    if cohort.subjects is None:
        return occurrences(grouping)[:, features], tested(grouping)[:, features]
    weights = subject_weights(cohort.subjects, cohort.measured(features))
    hits, sizes = (tests.group_sums(each, grouping.labels) for each in (weights * cohort.present(features), weights))
    return np.rint(hits).astype(int), np.rint(sizes).astype(int)


def markers(grouping: Grouping) -> pd.DataFrame:
    """A row for each group and feature, by group and then by effect."""
    cohort, found, hits, sizes = grouping.cohort, contrasts(grouping), occurrences(grouping), tested(grouping)
    columns: dict[str, Array] = {"effect": found.effect}
    if cohort.unmeasured is not None:
        columns |= {"n_in": sizes, "n_out": sizes.sum(axis=0) - sizes}
    if cohort.binary.any():
        ratios = tests.odds_ratio(hits, hits.sum(axis=0), sizes, sizes.sum(axis=0))
        columns["odds_ratio"] = np.where(cohort.binary, ratios, np.nan)
    if not cohort.binary.all():
        columns |= {"mean_in": found.mean_in, "mean_out": found.mean_out}
    columns["prevalence_in"], columns["prevalence_out"] = _means_in_and_out(hits, sizes)
    return _by_group(cohort, found.ranking, columns | {"p_value": found.p_value, "fdr": found.fdr})


def occurrence(grouping: Grouping) -> pd.DataFrame:
    """The features that occur in each group, the most frequent first."""
    hits, sizes = occurrences(grouping), tested(grouping)
    columns = {"count": hits, "size": sizes, "share": share_of(hits, sizes)}
    table = _by_group(grouping.cohort, np.argsort(-columns["share"], axis=1, kind="stable"), columns)
    return table[table["count"] > 0].reset_index(drop=True)


def pairs(cohort: Cohort) -> pd.DataFrame:
    """Each pair of the most frequent features, over the subjects in which both were measured, by p-value."""
    frequent = np.argsort(-cohort.detected.sum(axis=0), kind="stable")[:PAIRED_FEATURES]
    first = np.unique(cohort.units, return_index=True)[1]  # each subject by its first sample
    found = cooccurrence(cohort.present(frequent)[first], cohort.measured(frequent)[first])
    names = cohort.names[frequent]
    tendency = np.select(
        [found.both > found.expected, found.both < found.expected], ["co-occurring", "mutually exclusive"], "neither"
    )
    table = {
        "first": names[found.first],
        "second": names[found.second],
        "tendency": tendency,
        "n": found.n,
        "both": found.both,
        "expected": found.expected,
        "odds_ratio": found.odds_ratio,
        "p_value": found.p_value,
        "fdr": tests.benjamini_hochberg(found.p_value),
    }
    return pd.DataFrame(table).sort_values("p_value", kind="stable", ignore_index=True)


def _means_in_and_out(sums: Array, sizes: Ints) -> tuple[Floats, Floats]:
    return share_of(sums, sizes), share_of(sums.sum(axis=0) - sums, sizes.sum(axis=0) - sizes)


def _by_group(cohort: Cohort, order: Ints, columns: dict[str, Array]) -> pd.DataFrame:
    named = {
        "cluster": np.repeat(np.arange(1, len(order) + 1), order.shape[1]),
        "feature": cohort.profiles.columns.to_numpy()[order.ravel()],
        "name": cohort.names[order.ravel()],
    }
    if len(cohort.layers) > 1:
        named[LAYER] = cohort.features[LAYER].reindex(cohort.profiles.columns).to_numpy()[order.ravel()]
    cells = (order + order.shape[1] * np.arange(len(order))[:, None]).ravel()
    return pd.DataFrame(named | {name: values.take(cells) for name, values in columns.items()}, copy=False)
