"""Continua that are not Gaussian: flat, skewed, cornered or curved. Groups must be tighter than each of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.random import Generator

from subtyper.evidence.continuum.components import Components, explained_share, group_means, kmeans_labels
from subtyper.evidence.continuum.separation import EVEN, gaps
from subtyper.evidence.nulls import Null
from subtyper.evidence.structure import FEWEST_UNITS
from subtyper.numerics.arrays import Floats, Ints

# Each tail of Tukey's lambda distribution, from heavy through Gaussian (0.14) to cut off square (1). Up to 1, any two
# give one peak (Freimer et al. 1988).
_TAILS = np.array(list(product([-0.2, -0.1, 0.001, 0.14, 0.3, 0.5, 0.75, 1], repeat=2))).T
# No shape fits a real gradient exactly, and where there is little noise the misfit shows. So where the first component
# has this many times the variance of noise, the data must beat a shape by a margin, in tightness or in separation.
_LITTLE_NOISE, _TIGHTER, _FURTHER = 10, 0.04, 1.05
_MOST_CLUSTERS = 10


@dataclass(frozen=True)
class Shape:
    words: str
    real: Floats
    """The scores of the data, less the margin."""
    score_null: Callable[[Generator], Floats]


def shapes(components: Components, by_gaps: bool) -> Iterator[Shape]:
    scores = components.scores
    if not scores.size:
        return
    if by_gaps:
        yield _even("even gradients, by the widest gap between clusters", components.signal)
        if components.curve:  # a straight line cuts the corner between two parts of a curve, and finds a gap
            yield _even("more along the samples' principal curve", components.curve.places(components.signal)[:, None])
        return
    real = _tightness(scores) * (1 - _TIGHTER * (components.squares[0] > _LITTLE_NOISE * components.noise))
    peaked = _one_peak(scores)
    yield Shape("clouds with one peak along each", real, lambda rng: _tightness(_like(peaked(rng), components)))
    if components.n_signal > 1:
        mixed = _mixtures(components)
        yield Shape("mixtures of a few profiles in any proportions", real, lambda rng: _tightness(mixed(rng)))


def _even(words: str, scores: Floats) -> Shape:
    real = _widest_gaps(scores, _FURTHER * EVEN)
    return Shape(words, real, lambda rng: _widest_gaps(rng.random((len(scores), 1)), EVEN))


def _splits(scores: Floats) -> Ints:
    return kmeans_labels(scores, range(2, int(np.clip(len(scores) // FEWEST_UNITS, 2, _MOST_CLUSTERS)) + 1))


def _tightness(scores: Floats) -> Floats:
    """For each k, minus the logarithm of the share of the variance that k-means leaves."""
    shares = [explained_share(scores, labels) for labels in _splits(scores)]
    return np.asarray(-np.log1p(-np.minimum(shares, 1 - 1e-9)))


def _widest_gaps(scores: Floats, least: float) -> Floats:
    """For each k. The parts of a continuum are joined by pairs that have no gap."""
    return np.array([max(gaps(scores, labels, least), default=0) for labels in _splits(scores)])


def _quantiles(shares: Floats, left: Floats, right: Floats) -> Floats:
    return np.asarray((shares**left - 1) / left - ((1 - shares) ** right - 1) / right)


def _standard(values: Floats) -> Floats:
    return np.asarray((values - values.mean(axis=0)) / values.std(axis=0))


def _one_peak(values: Floats) -> Callable[[Generator], Floats]:
    """Independent columns of unit variance, each with the one-peaked shape whose quantiles fit its own best."""
    shares = (np.arange(len(values))[:, None] + 0.5) / len(values)
    left, right = _TAILS[:, (_standard(_quantiles(shares, *_TAILS)).T @ np.sort(values, axis=0)).argmax(axis=0)]
    return lambda rng: _standard(_quantiles(rng.random(values.shape), left, right))


def _whitened(values: Floats) -> Floats:
    """The nearest orthonormal columns with a mean of zero."""
    left, _, right = np.linalg.svd(values - values.mean(axis=0), full_matrices=False)
    return np.asarray(left @ right)


def _like(values: Floats, components: Components) -> Floats:
    """With exactly the covariance of the components."""
    return np.asarray(_whitened(values) * np.sqrt(components.squares))


def _mixtures(components: Components) -> Null:
    """A filled simplex with its corners where the clusters are, blurred by as much noise as the components hold.

    Cell types in varying proportions and skewed factors both look so, and k-means takes the corners for groups.
    """
    scores, rank = components.scores, components.n_signal
    signal = _whitened(scores[:, :rank])
    corners = _whitened(group_means(signal, kmeans_labels(signal, range(rank + 1, rank + 2))[0]))
    noise = np.ones(scores.shape[1])
    noise[:rank] = components.noise / components.squares[:rank]

    def draw(rng: Generator) -> Floats:
        values = rng.standard_normal(scores.shape) * np.sqrt(noise)
        mixed = rng.dirichlet(np.ones(len(corners)), len(scores)) @ corners
        values[:, : mixed.shape[1]] += _standard(mixed) * np.sqrt(1 - noise[: mixed.shape[1]])
        return _like(values, components)

    return draw
