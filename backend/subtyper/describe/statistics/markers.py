"""Tests of one group against the rest, for thousands of features at once. They agree with R's defaults.

They stand on scipy.special: scipy.stats takes longer to import than most analyses take to run, ranks again for each
group, and does Fisher's test one table at a time.
"""

from functools import cache
from typing import Any

import numpy as np
from scipy import special

from subtyper.describe.statistics import rank_kernels as kernels
from subtyper.numerics.arrays import Array, Bools, Floats, Ints
from subtyper.numerics.threads import parallel, slices

BLOCK_CELLS = 120_000
EXACT_BELOW = 50


def group_sums(x: Any, labels: Ints) -> Floats:
    """(n_groups, n_features) sums of x (n_samples, n_features), dense or sparse, for labels that count from 0."""
    member = (labels == np.arange(labels.max() + 1)[:, None]).astype(float)
    return np.hstack(parallel(lambda block: member @ x[:, block].astype(float, copy=False), blocks(x)))


def group_sizes(labels: Ints, unmeasured: Bools | None, n_features: int) -> Ints:
    """(n_groups, n_features): in how many of a group's samples each feature was measured."""
    sizes = np.bincount(labels)[:, None].repeat(n_features, axis=1)
    return sizes if unmeasured is None else sizes - group_sums(unmeasured, labels).astype(int)


def standardised(x: Floats) -> Floats:
    """Each column with mean 0 and SD 1; a constant one is 0."""
    return np.asarray((x - x.mean(axis=0, dtype=float)) / np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), np.inf))


def blocks(x: Any) -> list[slice]:
    """The columns of a dense or sparse array, in pieces that fit the processor's cache."""
    return _blocks(x.shape[1], max(1, x.size // max(x.shape[1], 1)))


def _rank_sums(x: Any, labels: Ints, unmeasured: Bools | None) -> tuple[Floats, Floats]:
    """Twice each group's rank sums, (n_groups, n_features); and the sum of t³ − t over the runs of t equal values."""
    n_features, sizes = x.shape[1], np.bincount(labels)
    zeros = np.zeros((n_features, len(sizes)), np.int64)
    if isinstance(x, np.ndarray):
        keys, groups = np.array(x.T, np.float64, order="C"), labels[None]
        if unmeasured is not None:
            keys[unmeasured.T] = np.nan
    else:
        x = x.copy()
        x.eliminate_zeros()
        stored = np.arange(np.diff(x.indptr).max()) < np.diff(x.indptr)[:, None]
        keys, groups = np.full(stored.shape, np.nan), np.zeros(stored.shape, np.uint8)
        keys[stored], groups[stored] = x.data, labels[x.indices]
        zeros[:] = sizes - group_sums(x.astype(bool), labels).T
    sums, ties = np.zeros_like(zeros), np.zeros(n_features)
    kernels.mark_groups(keys.view(np.int64), groups.astype(np.uint8))
    keys.sort()
    kernels.add_ranks(keys, keys.view(np.int64), zeros, sums, ties)
    return sums.T.astype(float), ties


def rank_sum_test(x: Any, labels: Ints, unmeasured: Bools | None = None) -> tuple[Floats, Floats]:
    """Cliff's delta and the two-sided p-value of each group against the rest, both (n_groups, n_features).

    x is (n_samples, n_features), dense or a csc_array. As `wilcox.test`: exact without ties where both sides are
    under 50, else normal with a continuity correction. Where a side has no measurement, they are 0 and 1.
    """
    parts = parallel(
        lambda block: _rank_sums(x[:, block], labels, None if unmeasured is None else unmeasured[:, block]), blocks(x)
    )
    doubled, ties = (np.hstack(part) for part in zip(*parts, strict=True))
    sizes = group_sizes(labels, unmeasured, len(ties))
    n = sizes.sum(axis=0)
    pairs = sizes * (n - sizes)
    excess = (doubled - sizes * (n + 1)) / 2
    spread = np.sqrt(pairs / 12 * np.maximum(n + 1 - ties / (n * (n - 1)).clip(1), 0))
    z = np.divide(np.maximum(np.abs(excess) - 0.5, 0), spread, out=np.zeros_like(excess), where=spread > 0)
    p_value = 2 * special.ndtr(-z)
    exact = np.flatnonzero((ties == 0) & (np.maximum(sizes, n - sizes) < EXACT_BELOW))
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


def holm(p_values: Floats) -> Floats:
    """Adjusted p-values, over those that are defined."""
    order = np.argsort(p_values)[: np.isfinite(p_values).sum()]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted


def _blocks(count: int, length: int) -> list[slice]:
    return slices(count, max(1, BLOCK_CELLS // length))
