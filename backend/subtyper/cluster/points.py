"""What a consensus clusters: each distinct sample once, or representatives where there are too many."""

from dataclasses import dataclass

import numpy as np

from subtyper.cluster.distances import Space
from subtyper.cluster.metric import Metric
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.rows import centres, distinct_rows

_REFINEMENTS = 3


@dataclass(frozen=True)
class Points:
    x: Floats
    of_sample: Ints
    counts: Ints
    """How many samples each point stands for."""
    represent: bool = False
    """True where a point's samples are only alike. A draw then takes all of them or none."""
    units: Ints | None = None
    """For each sample, its independent unit, counted from 0. None where every sample is its own."""

    @classmethod
    def distinct(cls, x: Floats, compared: Floats | None = None, units: Ints | None = None) -> "Points":
        """One point for each set of rows that are identical in `compared`, by default x itself."""
        first, match = distinct_rows(x if compared is None else compared)
        return cls(x if len(first) == len(x) else x[first], match, np.bincount(match).astype(np.int32))

    def without(self, samples: Ints, metric: Metric) -> "Points":
        """The same samples, with each of these standing on the nearest of the other points."""
        gone = np.unique(self.of_sample[samples])
        kept = np.setdiff1d(np.arange(len(self.x)), gone)
        moved = np.empty(len(self.x), np.int64)
        moved[kept], moved[gone] = np.arange(len(kept)), Space.of(self.x, metric).nearest(gone, kept)
        return Points(
            self.x[kept], moved[self.of_sample], np.bincount(moved, self.counts).astype(np.int32), self.represent
        )

    def represented(self, most: int, metric: Metric, seed: int) -> "Points":
        """At most `most` means of neighbouring points, by a few rounds of k-means from a random choice."""
        n = len(self.x)
        means = self.x[np.sort(np.random.default_rng(seed).choice(n, most, replace=False))]
        for _ in range(_REFINEMENTS):
            nearest = Space.of(np.vstack([self.x, means]), metric).nearest(np.arange(n), n + np.arange(len(means)))
            nearest = np.unique(nearest, return_inverse=True)[1]
            means = centres(self.x, nearest)
        return Points(means, nearest[self.of_sample], np.bincount(nearest, self.counts).astype(np.int32), True)
