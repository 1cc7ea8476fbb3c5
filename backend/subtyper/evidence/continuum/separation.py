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
    """For each two groups, the distance between their centres over their spread on the way (Ashman's D).

    A straight line cuts the corner between two parts of a curve, so the way through their nearest samples counts too.
    """
    centres = group_means(scores, labels)
    ways = [(centres[:, None] + centres) / 2, *([_meeting_points(scores, labels)] if scores.shape[1] > 1 else [])]
    return np.asarray(np.min([_separations_through(points, scores, labels) for points in ways], axis=0))


def _meeting_points(scores: Floats, labels: Ints) -> Floats:
    """(k, k, n_components): halfway between the two nearest samples of each two groups."""
    squares, members = np.square(scores).sum(axis=1) - 2 * scores @ scores.T, labels == np.unique(labels)[:, None]
    to_groups = np.array([squares[:, own].min(axis=1) for own in members]) + np.square(scores).sum(axis=1)
    nearest = scores[np.where(members[:, None], to_groups, np.inf).argmin(axis=2)]
    return np.asarray((nearest + nearest.swapaxes(0, 1)) / 2)


def _separations_through(points: Floats, scores: Floats, labels: Ints) -> Floats:
    centres, sizes = group_means(scores, labels), np.bincount(labels)
    arms = points - centres[:, None]
    lengths = np.linalg.norm(arms, axis=2)
    along = np.einsum("ic,igc->ig", scores - centres[labels], arms[labels]) / np.maximum(lengths[labels], 1e-300)
    spreads = group_means(np.square(along), labels) * (sizes / np.maximum(sizes - 1, 1))[:, None]
    return np.asarray(np.minimum((lengths + lengths.T) / np.sqrt((spreads + spreads.T) / 2 + 1e-300), _LARGEST))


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
