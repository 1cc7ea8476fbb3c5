"""Distances between samples, a tile at a time, in float32."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from subtyper.cluster import distance_kernels as kernels
from subtyper.cluster.metric import CORRELATIONS, Metric
from subtyper.numerics.arrays import Array, Floats, Ints
from subtyper.numerics.padding import square
from subtyper.numerics.threads import parallel, slices

_BY_PRODUCT = ("euclidean", "mahalanobis", *CORRELATIONS)
# A tile of float32 distances this wide is a megabyte, and stays in cache.
_TILE = 512


@dataclass(frozen=True)
class Space:
    """Samples made ready for one metric."""

    metric: Metric
    exact: Floats
    """n x d, float64."""
    coarse: Floats
    """The same in float32, and centred where a matrix product gives the distance."""
    norms: Floats

    @classmethod
    def of(cls, x: Floats, metric: Metric) -> Self:
        exact, distance = np.ascontiguousarray(metric.embed(x), dtype=np.float64), metric.distance
        coarse = np.empty(exact.shape, np.float32)
        np.subtract(exact, exact.mean(axis=0) if distance in _BY_PRODUCT else 0.0, out=coarse, casting="same_kind")
        norms = np.einsum("ij,ij->i", coarse, coarse) if distance in _BY_PRODUCT else np.abs(coarse).sum(axis=1)
        return cls(metric, exact, coarse, norms)

    def between(self, rows: slice | Ints, columns: slice | Ints, squared: bool = False) -> Floats:
        return self._tile(rows, columns, squared, upper=False)

    def pairwise(self) -> Floats:
        """The exactly symmetric n x n matrix."""
        return self.padded(squared=False)[:, : len(self.exact)]

    def padded(self, squared: bool) -> Floats:
        """The same in padded rows, for the kernels."""
        n = len(self.exact)
        matrix, pieces = square(n), slices(n, _TILE)

        def fill(pair: tuple[slice, slice]) -> None:
            matrix[pair] = self._tile(*pair, squared, upper=pair[0] == pair[1])

        parallel(fill, [(rows, columns) for rows in pieces for columns in pieces if rows.start <= columns.start])
        kernels.mirror(matrix)
        return matrix

    def _tile(self, rows: slice | Ints, columns: slice | Ints, squared: bool, upper: bool) -> Floats:
        """With `upper`, the rows are the columns, and what lies below the diagonal is not needed."""
        a, b, distance = self.coarse[rows], self.coarse[columns], self.metric.distance
        if distance in _BY_PRODUCT:
            tile: Array = a @ b.T
            exact, norms = self.exact, self.norms
            kernels.finish_squares(tile, exact[rows], exact[columns], norms[rows], norms[columns], upper)
            if distance not in CORRELATIONS:
                return tile if squared else np.sqrt(tile, out=tile)
            tile /= 2
        elif distance == "minkowski":
            tile = kernels.minkowski(self.exact[rows], self.exact[columns], self.metric.power, upper)
            tile = tile[:, : len(b)].astype(np.float32)
        elif distance == "jaccard":
            tile = a @ b.T
            kernels.finish_shares(tile, self.norms[rows], self.norms[columns], True)
        else:
            terms = np.ones(a.shape[1]) if self.metric.factors is None else self.metric.factors
            tile = kernels.sum_terms(a, b, terms.astype(np.float32), distance == "canberra", upper)
            if distance == "bray-curtis":
                kernels.finish_shares(tile, self.norms[rows], self.norms[columns], False)
            tile = tile[:, : len(b)]
        return np.square(tile, out=tile) if squared else tile

    def nearest(self, rows: Ints, among: Ints) -> Ints:
        """For each of `rows`, the position in `among` of the closest sample."""
        found = parallel(lambda part: self.between(rows[part], among, True).argmin(axis=1), slices(len(rows), _TILE))
        return np.concatenate(found)
