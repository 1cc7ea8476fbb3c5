"""Whether the samples thin out between two groups, or the groups shade into each other."""

from itertools import combinations

import numpy as np

from subtyper.evidence.continuum.components import group_means
from subtyper.numerics.arrays import Floats, Ints

GAP = 2.5
"""About what k-means finds in an even gradient, where it cuts at the thinnest place."""
CLEAR_GAP = 4.5
"""More than it finds in any but one gradient in hundreds."""

# Where a gap may begin and end, on the line from one centre (0) to the other (1).
_BEGINS, _ENDS = np.array([(a, b) for a in range(1, 6) for b in range(max(5, a + 2), 10)]).T / 10


def gaps(scores: Floats, labels: Ints) -> dict[tuple[int, int], float]:
    """For each pair of groups, how much emptier it is between them than around either, on the scale of a z-score."""
    centres, found = group_means(scores, labels), {}
    for first, second in combinations(np.unique(labels).tolist(), 2):
        line = centres[second] - centres[first]
        members = scores[(labels == first) | (labels == second)]
        found[first, second] = _gap((members - centres[first]) @ line / (line @ line or 1))
    return found


def _gap(places: Floats) -> float:
    """The signed root of the likelihood ratio against equal density, at the emptiest stretch and its thinner side."""
    places = places[:, None]
    inside, ratios = ((places > _BEGINS) & (places < _ENDS)).sum(axis=0), []
    for centre, reach in (0, _BEGINS), (1, 1 - _ENDS):
        beside = (np.abs(places - centre) <= reach).sum(axis=0)
        share, total = (_ENDS - _BEGINS) / (_ENDS - _BEGINS + 2 * reach), np.maximum(inside + beside, 1)
        ratio = sum(n * np.log(np.maximum(n, 1) / (total * p)) for n, p in ((inside, share), (beside, 1 - share)))
        ratios.append(np.where(inside < total * share, np.maximum(ratio, 0), 0))
    return float(np.sqrt(2 * np.min(ratios, axis=0).max()))
