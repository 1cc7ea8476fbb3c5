"""What a consensus clusters: each distinct sample once, or representatives where there are too many."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from subtyper.cluster.distances import Space
from subtyper.cluster.metric import Metric
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.rows import distinct_rows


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
    def distinct(cls, x: Floats, compared: Floats | None = None, units: Ints | None = None) -> Self:
        """One point for each set of rows that are identical in `compared`, by default x itself."""
        first, match = distinct_rows(x if compared is None else compared)
        if units is not None:
            names, units = np.unique(units, return_inverse=True)
            units = units if len(names) < len(x) else None
        return cls(x if len(first) == len(x) else x[first], match, np.bincount(match).astype(np.int32), units=units)

    def without(self, samples: Ints, metric: Metric) -> Self:
        """The same samples, with each of these standing on the nearest of the other points."""
        gone = np.unique(self.of_sample[samples])
        kept = np.setdiff1d(np.arange(len(self.x)), gone)
        moved = np.empty(len(self.x), np.int64)
        moved[kept], moved[gone] = np.arange(len(kept)), Space.of(self.x, metric).nearest(gone, kept)
        return self.merged(self.x[kept], moved)

    def merged(self, x: Floats, new_point: Ints) -> Self:
        """The same samples on the points x, given where each present point goes."""
        counts = np.bincount(new_point, self.counts).astype(np.int32)
        return replace(self, x=x, of_sample=new_point[self.of_sample], counts=counts)

    def units_in(self, labels: Ints) -> Ints:
        """The number of independent units in each cluster, given the labels of the points."""
        if self.units is None:
            return np.bincount(labels, self.counts).astype(np.int64)
        n_clusters = int(labels.max()) + 1
        return np.bincount(np.unique(self.units * n_clusters + labels[self.of_sample]) % n_clusters)
