"""Tests of one group against the rest, for thousands of features at once. They agree with R's defaults.

They stand on scipy.special: scipy.stats takes longer to import than most analyses take to run, ranks again for each
group, and does Fisher's test one table at a time.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import special

from subtyper.numerics.arrays import Array, Bools, Floats, Ints
from subtyper.numerics.rows import ranks
from subtyper.numerics.threads import parallel, slices

BLOCK_CELLS = 250_000
EXACT_BELOW = 50


@dataclass(frozen=True)
class Ranks:
    doubled: Ints
    """(n_samples, n_features): twice the rank within the feature, so that a mid-rank is a small whole number."""
    ties: Floats
    """(n_features,): the sum of t³ − t over the runs of t equal values."""
    unmeasured: Bools | None
    """The cells that were left out. Their rank is 0."""


def rank_features(x: Floats, unmeasured: Bools | None = None) -> Ranks:
    n_samples, n_features = x.shape
    doubled = np.empty((n_features, n_samples), np.min_scalar_type(2 * n_samples))
    ties = np.zeros(n_features)

    def rank(block: slice) -> None:
        values = np.ascontiguousarray(x[:, block].T)
        if unmeasured is None:
            n, twice = n_samples, 2 * ranks(values)
        else:
            gaps = unmeasured[:, block].T
            n, twice = n_samples - gaps.sum(axis=1), np.where(gaps, 0, 2 * ranks(np.where(gaps, np.inf, values)))
        doubled[block] = twice
        np.subtract(twice, np.reshape(n + 1, (-1, 1)), out=twice, where=twice > 0)
        ties[block] = n**3 - n - 3 * np.einsum("ij,ij->i", twice, twice)

    parallel(rank, _blocks(n_features, n_samples))
    return Ranks(doubled.T, ties, unmeasured)


def group_sums(x: Array, labels: Ints) -> Floats:
    """(n_groups, n_features) sums of x (n_samples, n_features), for labels that count from 0."""
    member = (labels == np.arange(labels.max() + 1)[:, None]).astype(float)
    return np.hstack(parallel(lambda block: member @ x[:, block].astype(float, copy=False), _blocks(*x.shape[::-1])))


def group_sizes(labels: Ints, unmeasured: Bools | None, n_features: int) -> Ints:
    """(n_groups, n_features): in how many of a group's samples each feature was measured."""
    sizes = np.bincount(labels)[:, None].repeat(n_features, axis=1)
    return sizes if unmeasured is None else sizes - group_sums(unmeasured, labels).astype(int)


def rank_sum_test(ranked: Ranks, labels: Ints) -> tuple[Floats, Floats]:
    """Cliff's delta and the two-sided p-value of each group against the rest, both (n_groups, n_features).

    As `wilcox.test`: exact without ties where both sides are under 50, else normal with a continuity correction.
    Where a side has no measurement, they are 0 and 1.
    """
    sizes = group_sizes(labels, ranked.unmeasured, len(ranked.ties))
    n = sizes.sum(axis=0)
    pairs = sizes * (n - sizes)
    excess = (group_sums(ranked.doubled, labels) - sizes * (n + 1)) / 2
    spread = np.sqrt(pairs / 12 * np.maximum(n + 1 - ranked.ties / (n * (n - 1)).clip(1), 0))
    z = np.divide(np.maximum(np.abs(excess) - 0.5, 0), spread, out=np.zeros_like(excess), where=spread > 0)
    p_value = 2 * special.ndtr(-z)
    exact = np.flatnonzero((ranked.ties == 0) & (np.maximum(sizes, n - sizes) < EXACT_BELOW))
    sides = sizes.flat[exact] * EXACT_BELOW + (n - sizes).flat[exact]
    for side in np.unique(sides).tolist():
        cells = exact[sides == side]
        smaller_u = np.rint(pairs.flat[cells] / 2 - np.abs(excess.flat[cells])).astype(int)
        p_value.flat[cells] = np.minimum(2 * _u_distribution(*divmod(side, EXACT_BELOW)).cumsum()[smaller_u], 1)
    return 2 * excess / pairs.clip(1), p_value


@cache
def _u_distribution(n_in: int, n_out: int) -> Floats:
    """The chance of each Mann-Whitney U. The highest value is either in the group, and adds n_out, or outside it."""
    if not n_in or not n_out:
        return np.ones(1)
    chances = np.zeros(n_in * n_out + 1)
    chances[n_out:] = n_in * _u_distribution(n_in - 1, n_out)
    chances[:-n_in] += n_out * _u_distribution(n_in, n_out - 1)
    return chances / (n_in + n_out)


def fisher_test(hits: Ints, totals: Ints, size: Ints | int, n: Ints | int) -> Floats:
    """Two-sided p-values of 2 x 2 tables: `totals` of n samples have a feature, `hits` of them in a group of `size`.

    The last three are broadcast to the shape of `hits`. Tables with the same margins share their work.
    """
    shape = (int(np.max(n)) + 1,) * 3
    margins = np.ravel_multi_index([np.broadcast_to(each, hits.shape) for each in (totals, size, n)], shape)
    distinct, which = np.unique(margins, return_inverse=True)
    possible = np.arange(np.minimum(size, totals).max() + 1)
    log_factorial = special.gammaln(np.arange(shape[0]) + 1)

    def log_choose(whole: Ints, part: Ints) -> Floats:
        inside = np.clip(part, 0, whole)
        return np.where(
            part == inside, log_factorial[whole] - log_factorial[inside] - log_factorial[whole - inside], -np.inf
        )

    p_value = np.empty(hits.shape)
    for block in _blocks(len(distinct), len(possible)):
        total, part, whole = np.unravel_index(distinct[block], shape)
        total, part, whole = total[:, None], part[:, None], whole[:, None]
        ways = log_choose(part, possible) + log_choose(whole - part, total - possible)
        chance = np.exp(ways - log_choose(whole, total))
        order = chance.argsort(axis=1)
        ordered = np.take_along_axis(chance, order, axis=1)
        tail = ordered.cumsum(axis=1)
        # One table in each tail may be equally likely but for rounding, and each then counts the other.
        tail[:, :-1] = np.where(ordered[:, 1:] <= ordered[:, :-1] * (1 + 1e-7), tail[:, 1:], tail[:, :-1])
        np.put_along_axis(chance, order, tail, axis=1)
        here = (which >= block.start) & (which < block.stop)
        p_value[here] = chance[which[here] - block.start, hits[here]]
    return np.minimum(p_value, 1)


def odds_ratio(hits: Array, totals: Array, size: Array | int, n: Array | int) -> Floats:
    """Of the same tables; NaN where the group or the rest is empty. Where a cell is, each gains a half (Haldane)."""
    cells = np.array([hits, n - size - totals + hits, size - hits, totals - hits], dtype=float)
    cells += 0.5 * (cells == 0).any(axis=0)
    return np.where((size > 0) & (size < n), cells[0] * cells[1] / (cells[2] * cells[3]), np.nan)


def benjamini_hochberg(p_values: Floats) -> Floats:
    """False discovery rates, over the whole array."""
    order = p_values.argsort(axis=None)[::-1]
    rates = np.empty(p_values.size)
    rates[order] = np.minimum.accumulate(p_values.ravel()[order] * p_values.size / np.arange(p_values.size, 0, -1))
    return rates.reshape(p_values.shape)


def _blocks(count: int, length: int) -> list[slice]:
    return slices(count, max(1, BLOCK_CELLS // length))
