"""What marks each group: tests against the rest, counts of occurrence, and pairs of features."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from subtyper.describe.memo import remembered
from subtyper.describe.statistics import markers as tests
from subtyper.describe.statistics.cooccurrence import cooccurrence
from subtyper.numerics.arrays import Array, Bools, Floats, Ints
from subtyper.options.recipe import gaps_are_unknown

if TYPE_CHECKING:
    from subtyper.analysis.result import Result

SIGNIFICANT = 0.05
# The rank-sum test passes a feature that two samples of a small group have and no others do. That marks no group.
LEAST_EFFECT = 0.1
PAIRED_FEATURES = 25


@dataclass(frozen=True)
class Contrasts:
    """Each group against the rest. Arrays are (k, n_features), for the columns of `result.profiles`.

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


def is_binary(result: "Result") -> bool:
    return result.kind == "binary" or result.recipe.transform == "presence"


def unmeasured(result: "Result") -> Bools | None:
    """The cells of `result.profiles` that say nothing about their sample, if there are any."""
    return result.prepared.missing if gaps_are_unknown(result.recipe) else None


def measured(result: "Result", features: Ints) -> Bools:
    """(n_samples, len(features))."""
    gaps = unmeasured(result)
    return np.ones((len(result.profiles), len(features)), bool) if gaps is None else ~gaps[:, features]


@remembered
def is_sparse(result: "Result") -> bool:
    """Whether features are absent often enough for their occurrence to say something."""
    detected, gaps = result.detected.to_numpy(), unmeasured(result)
    cells = detected.size - (0 if gaps is None else np.count_nonzero(gaps))
    return is_binary(result) or bool(np.count_nonzero(detected) < 0.8 * cells)


@remembered
def groups(result: "Result", k: int) -> Ints:
    """Labels that count from 0."""
    labels: Ints = result.labels(k).to_numpy(dtype=int) - 1
    return labels


@remembered
def shown_names(result: "Result") -> Array:
    """The name of each column of `result.profiles`."""
    return result.feature_names.reindex(result.profiles.columns).to_numpy(dtype=object)


@remembered
def occurrences(result: "Result", k: int) -> Ints:
    """(k, n_features): how many of a group's samples have each feature."""
    return tests.group_sums(result.detected.to_numpy(), groups(result, k)).astype(int)


@remembered
def tested(result: "Result", k: int) -> Ints:
    """(k, n_features): in how many of a group's samples each feature was measured."""
    return tests.group_sizes(groups(result, k), unmeasured(result), result.profiles.shape[1])


def share_of(parts: Array, wholes: Array) -> Floats:
    """NaN where the whole is nothing."""
    return np.where(wholes > 0, parts / wholes.clip(1), np.nan)


@remembered
def _ranks(result: "Result") -> tests.Ranks:
    return tests.rank_features(result.profiles.to_numpy(), unmeasured(result))


@remembered
def contrasts(result: "Result", k: int) -> Contrasts:
    labels, sizes = groups(result, k), tested(result, k)
    effect: Floats
    if is_binary(result):
        hits = occurrences(result, k)
        mean_in, mean_out = _means_in_and_out(hits, sizes)
        effect = np.nan_to_num(mean_in - mean_out)
        p_value = tests.fisher_test(hits, hits.sum(axis=0), sizes, sizes.sum(axis=0))
    else:
        x, gaps = result.profiles.to_numpy(), unmeasured(result)
        sums = tests.group_sums(x if gaps is None else np.where(gaps, 0, x), labels)
        mean_in, mean_out = _means_in_and_out(sums, sizes)
        effect, p_value = tests.rank_sum_test(_ranks(result), labels)
    return Contrasts(effect, mean_in, mean_out, p_value, tests.benjamini_hochberg(p_value))


def markers(result: "Result", k: int | None = None) -> pd.DataFrame:
    """A row for each group and feature, by group and then by effect. One group has no rest, and so no rows."""
    if k == 1:
        return markers(result).iloc[:0]
    k = result.checked_k(k)
    found, hits, sizes = contrasts(result, k), occurrences(result, k), tested(result, k)
    columns: dict[str, Array] = {"effect": found.effect}
    if unmeasured(result) is not None:
        columns |= {"n_in": sizes, "n_out": sizes.sum(axis=0) - sizes}
    if is_binary(result):
        columns["odds_ratio"] = tests.odds_ratio(hits, hits.sum(axis=0), sizes, sizes.sum(axis=0))
    else:
        columns |= {"mean_in": found.mean_in, "mean_out": found.mean_out}
    columns["prevalence_in"], columns["prevalence_out"] = _means_in_and_out(hits, sizes)
    return _by_group(result, found.ranking, columns | {"p_value": found.p_value, "fdr": found.fdr})


def occurrence(result: "Result", k: int) -> pd.DataFrame:
    """The features that occur in each group, the most frequent first."""
    hits, sizes = occurrences(result, k), tested(result, k)
    columns = {"count": hits, "size": sizes, "share": share_of(hits, sizes)}
    table = _by_group(result, np.argsort(-columns["share"], axis=1, kind="stable"), columns)
    return table[table["count"] > 0].reset_index(drop=True)


def pairs(result: "Result") -> pd.DataFrame:
    """Each pair of the most frequent features, over the samples in which both were measured, by p-value."""
    detected = result.detected.to_numpy()
    frequent = np.argsort(-detected.sum(axis=0), kind="stable")[:PAIRED_FEATURES]
    found, names = cooccurrence(detected[:, frequent], measured(result, frequent)), shown_names(result)[frequent]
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


def _by_group(result: "Result", order: Ints, columns: dict[str, Array]) -> pd.DataFrame:
    named = {
        "cluster": np.repeat(np.arange(1, len(order) + 1), order.shape[1]),
        "feature": result.profiles.columns.to_numpy()[order.ravel()],
        "name": shown_names(result)[order.ravel()],
    }
    return pd.DataFrame(
        named | {name: np.take_along_axis(values, order, 1).ravel() for name, values in columns.items()}
    )
