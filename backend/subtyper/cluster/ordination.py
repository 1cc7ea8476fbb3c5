"""A few axes that keep as much as they can of how samples differ."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from subtyper.numerics.arrays import Floats
from subtyper.numerics.threads import one_blas_thread

# Up to this many samples, a whole decomposition is quicker than an iterative one.
DENSE_UP_TO = 300
# An axis with less than this share of the first one's variance is the rounding of float32 distances.
_NO_VARIANCE = 1e-6


@dataclass(frozen=True)
class Ordination:
    coordinates: Floats
    """(n_samples, n_axes). An axis that the data do not have is all zeros."""
    explained: Floats
    """Each axis's share of the variance."""


def principal_components(x: Floats, n_axes: int = 2) -> Ordination:
    centred = x - x.mean(axis=0, dtype=float)

    def times(vectors: Floats) -> Floats:
        return np.asarray(centred @ (centred.T @ vectors))

    return _leading_axes(times, len(x), float(np.einsum("ij,ij->", centred, centred)), n_axes)


def principal_coordinates(distances: Floats, n_axes: int = 2) -> Ordination:
    """Gower's (1966) classical scaling of an (n_samples, n_samples) matrix. Shares are of the trace."""
    gram = np.square(distances, dtype=float) / -2
    gram -= gram.mean(axis=0)
    gram -= gram.mean(axis=1, keepdims=True)
    return _leading_axes(gram.__matmul__, len(gram), float(np.trace(gram)), n_axes)


def _leading_axes(times: Callable[[Floats], Floats], n_samples: int, total: float, n_axes: int) -> Ordination:
    """`times` multiplies vectors by the centred Gram matrix, whose trace is `total`."""
    if total <= 0:
        return Ordination(np.zeros((n_samples, n_axes)), np.zeros(n_axes))
    with one_blas_thread():
        if n_samples <= DENSE_UP_TO:
            values, vectors = np.linalg.eigh(times(np.eye(n_samples)))
        else:
            from scipy.sparse.linalg import LinearOperator, eigsh

            gram = LinearOperator((n_samples, n_samples), matvec=times, matmat=times, dtype=float)
            start = np.random.default_rng(0).standard_normal((n_samples,))
            values, vectors = eigsh(gram, k=n_axes, which="LA", tol=1e-4, v0=start)
    values, vectors = values[::-1][:n_axes], vectors[:, ::-1][:, :n_axes]
    values = np.where(values > _NO_VARIANCE * values[0], values, 0)
    signs = np.where((vectors**3).sum(axis=0) < 0, -1, 1)  # the same picture whatever the order of the samples
    return Ordination(vectors * signs * np.sqrt(values), values / total)
