"""Whether the samples thin out between two groups, or the groups shade into each other."""

import numpy as np

from subtyper.evidence.continuum.components import group_means
from subtyper.evidence.structure import FEWEST_UNITS
from subtyper.numerics.arrays import Floats, Ints

EVEN = np.sqrt(12)
"""The separation of the two halves of an even gradient. The parts of anything with a peak have less."""

# Between parts of n and m samples, the logarithm of that separation has a standard error of this times √(1/n + 1/m).
_ERROR = 0.3
# Beyond this, further apart is no more distinct, and identical samples do not divide by zero.
_LARGEST = 100


def separations(scores: Floats, labels: Ints) -> Floats:
    """For each two groups, the distance between their centres over their spread along that line (Ashman's D)."""
    centres, sizes = group_means(scores, labels), np.bincount(labels)
    along = (scores - centres[labels]) @ centres.T
    along -= np.take_along_axis(along, labels[:, None], axis=1)
    spreads = group_means(np.square(along), labels) * (sizes / np.maximum(sizes - 1, 1))[:, None]
    squares = np.square(centres[:, None] - centres).sum(axis=2)
    return np.asarray(np.minimum(squares / np.sqrt((spreads + spreads.T) / 2 + 1e-300), _LARGEST))


def shading_sets(scores: Floats, labels: Ints) -> list[list[int]]:
    """The sets of groups that are joined by pairs no further apart than the halves of an even gradient."""
    groups, labels = np.unique(labels, return_inverse=True)
    joined = _bottlenecks(separations(scores, labels)) < EVEN
    return [list(each) for each in dict.fromkeys(tuple(groups[row].tolist()) for row in joined) if each[1:]]


def gaps(scores: Floats, labels: Ints, least: float) -> Floats:
    """For each pair of groups that are large enough, the separation beyond `least`, in standard errors.

    Two groups that can be reached from each other through others have the widest gap on the best such way.
    """
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    large = np.flatnonzero(sizes >= FEWEST_UNITS)
    apart, shares = separations(scores, labels)[np.ix_(large, large)], 1 / sizes[large]
    beyond = np.log(np.maximum(apart / least, 0.5)) / (_ERROR * np.sqrt(shares[:, None] + shares))
    return np.asarray(_bottlenecks(beyond)[np.triu_indices(len(large), 1)])


def _bottlenecks(steps: Floats) -> Floats:
    """For each pair, the longest step on the way between them whose longest step is least."""
    for through in range(len(steps)):
        steps = np.minimum(steps, np.maximum(steps[:, through, None], steps[through]))
    return steps
