"""Samples that were entered or measured more than once, told from their values alone.

Twins are much closer to each other than to the next sample, and closer than chance brings samples in so many
dimensions. So equal rows of a table with few features or few values are coincidences, and not twins.
"""

import numpy as np

from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.threads import parallel

MOST_SUBTYPES = 10  # as many as are searched for by default: so few tight sets may be the groups themselves
_LARGEST_SET = 6
_NEIGHBOURS = 12
_NEAR, _EXACT = 0.5, 0.05  # the distance between twins, over that to the next sample
_FEWEST_FOR_NEAR = 20  # features; among fewer, samples are too unevenly spread for nearness to mean much
_FALSE_ALARMS = 0.002  # for each size of set, in a whole table
_ALL_PAIRS_UP_TO, _COMPARED_AT_ONCE = 2500, 1000
_MOST_FEATURES, _FEATURES_FOR_STEP = 5000, 50


def twin_pairs(x: Floats) -> Ints:
    """(n_pairs, 2) rows of x. In a large table a row is compared with those near it, so sort x by a projection."""
    n_samples = len(x)
    if n_samples <= _LARGEST_SET:
        return np.empty((0, 2), np.int64)
    x = x[:, :: -(-x.shape[1] // _MOST_FEATURES)]
    parts = np.array_split(np.arange(n_samples), n_samples // _COMPARED_AT_ONCE if n_samples > _ALL_PAIRS_UP_TO else 1)
    neighbours, distances = map(np.concatenate, zip(*parallel(lambda rows: _nearest(x, rows), parts), strict=True))
    distances = np.maximum(distances, _step(x))
    n_twins = _count_twins(distances, _NEAR if x.shape[1] >= _FEWEST_FOR_NEAR else _EXACT)
    rows, places = np.nonzero(np.arange(neighbours.shape[1]) < n_twins[:, None])
    pairs = np.column_stack([rows, neighbours[rows, places]])
    return pairs[np.isin(pairs @ [n_samples, 1], pairs @ [1, n_samples])]


def _nearest(x: Floats, rows: Ints) -> tuple[Ints, Floats]:
    block = x[rows[0] : rows[-1] + 1]
    block = block - block.mean(axis=0)
    squares = block @ block.T
    lengths = squares.diagonal().copy()
    squares *= -2
    squares += lengths
    np.fill_diagonal(squares, np.inf)
    count = min(_NEIGHBOURS, len(rows) - 1)
    near = np.argpartition(squares, count - 1, axis=1)[:, :count]
    near = np.take_along_axis(near, np.take_along_axis(squares, near, 1).argsort(axis=1), 1)
    return rows[near], np.sqrt(np.maximum(np.take_along_axis(squares, near, 1) + lengths[:, None], 0))


def _step(x: Floats) -> float:
    """The least by which two samples can differ: 1 for presence and absence, and next to nothing for measurements."""
    gaps = np.diff(np.sort(x[:, :: -(-x.shape[1] // _FEATURES_FOR_STEP)], axis=0), axis=0)
    least = np.min(gaps, axis=0, where=gaps > 0, initial=np.inf)
    return float(np.median(least[np.isfinite(least)])) if np.isfinite(least).any() else np.finfo(float).tiny ** 0.25


def _count_twins(distances: Floats, ratio: float) -> Ints:
    """For each sample, how many of its nearest neighbours are its twins."""
    n_samples, everyone = len(distances), np.arange(len(distances))
    # Among evenly scattered points in d dimensions, j log(r[j + 1] / r[j]) is exponential with mean 1 / d.
    jumps = np.diff(np.log(distances), axis=1)
    spacings = jumps * np.arange(1, jumps.shape[1] + 1)
    last = jumps[:, : _LARGEST_SET - 1].argmax(axis=1)
    inside, outside, spacing = distances[everyone, last], distances[everyone, last + 1], spacings[everyone, last]
    usual_spacing = np.median(spacings.sum(axis=1) - spacing) / (jumps.shape[1] - 1)
    usual = np.median(distances[:, 0])
    tight = (inside < ratio * outside) & (spacing > usual_spacing * np.log(n_samples / _FALSE_ALARMS))
    tight &= outside > _NEAR * usual
    # The members of a small subtype are as far apart as neighbours usually are.
    if tight.mean() < 0.5 or np.sum(1 / (last[tight] + 2)) < MOST_SUBTYPES + 0.5:
        tight &= (inside < _NEAR * usual) | (inside < _EXACT * outside)
    return np.where(tight, last + 1, 0)
