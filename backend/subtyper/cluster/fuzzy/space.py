"""Samples as fuzzy c-means sees them: under a weighted distance, and laid out for the kernels."""

import numpy as np

from subtyper.cluster.fuzzy import distance_kernels as kernels
from subtyper.cluster.metric import Metric
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.padding import aligned_zeros, padded
from subtyper.numerics.threads import slices

# Samples to a tile, so that it stays in cache. A table of few features has room for twice as many.
TILE_WIDTH, _FEW_FEATURES = 272, 64
NEGLIGIBLE = 1e-60  # stands for a Canberra weight of 0, since the kernels divide by it


class FuzzySpace:
    """The rows of x (n, d), in coordinates that are linear in x, so weighted means carry over. It holds one copy.

    The quantity D that enters the objective is the metric's distance, squared if that is Euclidean.
    """

    def __init__(self, x: Floats, metric: Metric) -> None:
        self.x, self.metric, self.n = x, metric, len(x)
        factors = np.ones(x.shape[1]) if metric.factors is None else metric.factors
        self.code, self.unit, scale = _scaling(x, metric, factors)
        if metric.whitening is not None:
            x, scale = metric.embed(x), np.ones(metric.whitening.shape[1])
        elif metric.is_euclidean and x.shape[1] > self.n:
            x, scale = _rotated(x, scale), np.ones(self.n)

        d = len(scale)
        count = -(-self.n // (TILE_WIDTH * 2 if d <= _FEW_FEATURES else TILE_WIDTH))
        self.width = padded(-(-self.n // count))
        self.tiles = aligned_zeros((-(-self.n // self.width), -(-d // 4) * 4, self.width), np.float64)
        for tile, rows in zip(self.tiles, slices(self.n, self.width), strict=True):
            np.multiply(x[rows].T, scale[:, None], out=tile[:d, : rows.stop - rows.start])
        self.spans = np.ones(self.tiles.shape[1])
        if metric.distance == "canberra":
            self.spans[:d] = 1 / np.maximum(factors / self.unit, NEGLIGIBLE)

    def points(self, rows: Ints) -> Floats:
        """Coordinates of some samples."""
        return np.ascontiguousarray(self.tiles[rows // self.width, :, rows % self.width])

    def means(self, masses: Floats) -> Floats:
        """Coordinates of the weighted mean under each column of masses (n, c)."""
        sums = np.zeros((masses.shape[1], self.tiles.shape[1]))
        for tile, rows in zip(self.tiles, slices(self.n, self.width), strict=True):
            sums += masses[rows].T @ tile[:, : rows.stop - rows.start].T
        return np.asarray(sums / np.maximum(masses.sum(axis=0), np.finfo(float).tiny)[:, None])

    def distances(self, centres: Floats) -> Floats:
        """D (n, c), from every sample to centres given as coordinates."""
        out = self.by_tile(len(centres))
        kernels.distances(self.tiles, self.spans, self.code, centres, out)
        out *= self.unit
        return self.by_sample(out)

    def by_tile(self, c: int) -> Floats:
        """Zeros for c values of each sample, as the kernels lay them out."""
        return aligned_zeros((len(self.tiles), c, self.width), np.float64)

    def by_sample(self, tiled: Floats) -> Floats:
        return tiled.transpose(0, 2, 1).reshape(-1, tiled.shape[1])[: self.n]


def _scaling(x: Floats, metric: Metric, scale: Floats) -> tuple[float, float, Floats]:
    """The kernels' name for the metric, the unit of the D that they give, and a factor for each feature."""
    if metric.is_euclidean:
        return kernels.SQUARED_EUCLIDEAN, 1.0, scale
    # Products of Canberra terms and high Minkowski powers stay in range on values of at most 1.
    lowest = x.min(axis=0)
    largest = np.maximum(x.max(axis=0), -lowest)
    if metric.distance == "canberra":
        code = kernels.SIGNED_CANBERRA if lowest.min() < 0 else kernels.CANBERRA
        return code, float(scale.max()) or 1.0, 1 / _power_of_two(largest)
    unit = float(_power_of_two((largest * scale).max()))
    return metric.power, unit, scale / unit


def _rotated(x: Floats, scale: Floats) -> Floats:
    """n samples span at most n dimensions, and Euclidean distances are the same there."""
    from scipy.linalg import qr

    centred = np.subtract(x, x.mean(axis=0), dtype=np.float64, order="C")
    centred *= scale
    return np.asarray(qr(centred.T, mode="raw", overwrite_a=True, check_finite=False)[1].T)


def _power_of_two(values: Floats) -> Floats:
    """The next one up. Dividing by it rounds nothing."""
    return np.asarray(np.ldexp(1.0, np.frexp(values)[1]))
