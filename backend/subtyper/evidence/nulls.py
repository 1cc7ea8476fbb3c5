"""Makers of data sets that have no groups, but are otherwise like the real one."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.random import Generator
from scipy.linalg import cholesky, solve_triangular

from subtyper.evidence import shuffles
from subtyper.numerics.arrays import Bools, Floats, Ints
from subtyper.prepare.stages.transforms import close

Null: TypeAlias = Callable[[Generator], Floats]

_TRADES_PER_SAMPLE = 15
_STRATUM = 10


def trends(n: int, depth: Floats | None = None) -> Floats:
    """An orthonormal basis, n x few, of what does not count as groups: the mean, and a smooth trend with depth."""
    degree = 0 if depth is None else min(2, n // 15, len(np.unique(depth)) - 1)
    level = np.zeros(n) if depth is None else depth - depth.mean()
    return np.asarray(np.linalg.qr(np.vander(level / (np.abs(level).max() or 1), degree + 1, increasing=True))[0])


def principal_scores(x: Floats) -> Floats:
    """Coordinates with the same Euclidean distances as the rows of x, in no more dimensions than there are rows."""
    centred = x - x.mean(axis=0)
    if x.shape[1] <= len(x):
        return np.asarray(centred)
    values, vectors = np.linalg.eigh(centred @ centred.T)
    return np.asarray(vectors * np.sqrt(np.maximum(values, 0)))


def one_cloud(x: Floats, basis: Floats) -> Null:
    """One Gaussian cloud with exactly the trends of x and the covariance around them.

    The left singular vectors of the residuals are replaced by random ones, which is exact for Gaussian data of any
    covariance (Langsrud 2005).
    """
    fitted = basis @ (basis.T @ x)
    _, singular, right = np.linalg.svd(x - fitted, full_matrices=False)
    rank = min(len(singular), len(x) - basis.shape[1])
    loadings = (singular[:rank, None] * right[:rank]).astype(np.float32)

    def draw(rng: Generator) -> Floats:
        noise = rng.standard_normal((len(x), rank))
        noise -= basis @ (basis.T @ noise)
        triangle = cholesky(noise.T @ noise)
        return np.asarray(fitted + solve_triangular(triangle, noise.T, trans="T").T.astype(np.float32) @ loadings)

    return draw


def in_parts(parts: Ints, make: Callable[[Ints], Null]) -> Null:
    """A null of its own for the rows of each part, as `make` gives for those rows."""
    rows = [np.flatnonzero(parts == part) for part in np.unique(parts)]
    draws, back = [make(each) for each in rows], np.argsort(np.concatenate(rows))
    return draws[0] if len(rows) == 1 else lambda rng: np.vstack([draw(rng) for draw in draws])[back]


def same_totals(x: Bools) -> Null:
    """0/1 tables in which every sample and every feature has as many ones as in x."""
    samples, features = np.nonzero(x)
    starts = np.searchsorted(samples, np.arange(len(x) + 1))

    def draw(rng: Generator) -> Floats:
        present, table = features.copy(), np.zeros(x.shape)
        shuffles.curveball(present, starts, x.shape[1], _TRADES_PER_SAMPLE * len(x), int(rng.integers(2**63)))
        table[samples, present] = 1
        return table

    return draw


def independent_features(x: Floats, depth: Floats | None) -> Null:
    """Each feature shuffled on its own; given depths, among samples of about the same depth."""
    order = np.arange(len(x)) if depth is None else np.argsort(depth, kind="stable")
    starts = np.linspace(0, len(x), 1 + (1 if depth is None else max(len(x) // _STRATUM, 1))).astype(np.int64)

    def draw(rng: Generator) -> Floats:
        table = x.copy()
        shuffles.shuffle_within(table, order, starts, int(rng.integers(2**63)))
        return table

    return draw


def independent_shares(shares: Floats, depth: Floats | None) -> Null:
    """The same for shares of a whole, which must add up again afterwards.

    What is shuffled is each feature's ratio to the rest of its sample. A large share has already been squeezed by its
    own part in the total, and squeezing it twice would leave the null with fewer dominant features than the data.
    """
    totals = shares.sum(axis=1, keepdims=True)
    shuffle = independent_features(shares / np.maximum(totals - shares, 1e-4), depth)

    def draw(rng: Generator) -> Floats:
        table = shuffle(rng)
        close(table)
        return np.asarray(table * totals)

    return draw


def even_box(x: Floats) -> Null:
    """Independent uniform features with the means and variances of x: as flat as data without groups can be."""
    centre, reach = x.mean(axis=0), np.sqrt(3) * x.std(axis=0)
    return lambda rng: rng.uniform(centre - reach, centre + reach, x.shape)


def light_tailed(x: Floats) -> bool:
    """Whether the features that vary most are, on the whole, flatter than a Gaussian, whose kurtosis is 3."""
    squares = np.square(x - x.mean(axis=0))
    return bool(np.square(squares).mean(axis=0).sum() < 2.7 * np.square(squares.mean(axis=0)).sum())
