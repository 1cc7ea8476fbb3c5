"""Distances between samples, a tile at a time, in float32."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from subtyper.cluster import distance_kernels as kernels
from subtyper.numerics.arrays import Array, Floats, Ints
from subtyper.numerics.padding import square
from subtyper.numerics.threads import parallel, slices

CORRELATIONS = ("pearson", "spearman")
_BY_PRODUCT = ("euclidean", "mahalanobis", *CORRELATIONS)
_TILE = 512


@dataclass(frozen=True)
class Space:
    """Samples made ready for one distance.

    Weights multiply the features, except under Canberra, where that would cancel and they multiply the terms.
    Jaccard is on presence. Correlation distances are 1 - r, and a constant sample has r = 1/2 with every other.
    """

    distance: str
    power: float
    weights: Floats
    exact: Floats
    """n x d, float64."""
    coarse: Floats
    """The same in float32, and centred where a matrix product gives the distance."""
    norms: Floats

    @classmethod
    def of(cls, x: Floats, distance: str = "euclidean", power: float = 3.0, weights: Floats | None = None) -> Self:
        exact = np.ascontiguousarray(_embedded(x, distance, weights), dtype=np.float64)
        coarse = np.empty(exact.shape, np.float32)
        np.subtract(exact, exact.mean(axis=0) if distance in _BY_PRODUCT else 0.0, out=coarse, casting="same_kind")
        norms = np.einsum("ij,ij->i", coarse, coarse) if distance in _BY_PRODUCT else np.abs(coarse).sum(axis=1)
        terms = np.ones(x.shape[1]) if weights is None else weights
        return cls(distance, power, terms.astype(np.float32), exact, coarse, norms)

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
        a, b = self.coarse[rows], self.coarse[columns]
        if self.distance in _BY_PRODUCT:
            tile: Array = a @ b.T
            exact, norms = self.exact, self.norms
            kernels.finish_squares(tile, exact[rows], exact[columns], norms[rows], norms[columns], upper)
            if self.distance not in CORRELATIONS:
                return tile if squared else np.sqrt(tile, out=tile)
            tile /= 2
        elif self.distance == "minkowski":
            tile = kernels.minkowski(self.exact[rows], self.exact[columns], float(self.power), upper)
            tile = tile[:, : len(b)].astype(np.float32)
        elif self.distance == "jaccard":
            tile = a @ b.T
            kernels.finish_shares(tile, self.norms[rows], self.norms[columns], True)
        else:
            tile = kernels.sum_terms(a, b, self.weights, self.distance == "canberra", upper)
            if self.distance == "bray-curtis":
                kernels.finish_shares(tile, self.norms[rows], self.norms[columns], False)
            tile = tile[:, : len(b)]
        return np.square(tile, out=tile) if squared else tile

    def nearest(self, rows: Ints, among: Ints) -> Ints:
        """For each of `rows`, the position in `among` of the closest sample."""
        found = parallel(lambda part: self.between(rows[part], among, True).argmin(axis=1), slices(len(rows), _TILE))
        return np.concatenate(found)


def _embedded(x: Floats, distance: str, weights: Floats | None) -> Floats:
    if distance == "jaccard":
        x = (x != 0).astype(np.float64)
    if distance == "mahalanobis":
        scores, singular, _ = np.linalg.svd(x - x.mean(axis=0), full_matrices=False)
        whitened: Floats = scores[:, singular > singular[0] * 1e-9] * np.sqrt(len(x) - 1)
        return whitened
    if weights is not None and distance != "canberra":
        x = x * weights
    if distance == "spearman":
        x = ranks(x)
    return unit_rows(x) if distance in CORRELATIONS else x


def unit_rows(x: Floats) -> Floats:
    """Each row centred and scaled to length 1; a constant row becomes zeros."""
    centred = x - x.mean(axis=1, keepdims=True)
    lengths = np.sqrt(np.einsum("ij,ij->i", centred, centred))
    centred *= np.divide(1, lengths, out=np.zeros_like(lengths), where=np.ptp(x, axis=1) > 0)[:, None]
    return np.asarray(centred)


def ranks(x: Floats) -> Floats:
    """Ranks within each row, from 1; ties share their mean."""
    result = np.empty(x.shape)
    kernels.average_ranks(
        np.ascontiguousarray(x, dtype=np.float64), np.ascontiguousarray(np.argsort(x, axis=1)), result
    )
    return result
