"""Two axes that keep as much as they can of how samples differ."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.linalg import LinearOperator, aslinearoperator, eigsh

from subtyper.numerics.arrays import Floats
from subtyper.numerics.threads import one_blas_thread

DENSE_UP_TO = 300


@dataclass(frozen=True)
class Ordination:
    coordinates: Floats
    """(n_samples, 2). An axis that the data do not have is all zeros."""
    explained: Floats
    """Each axis's share of the variance."""


def principal_components(x: Floats) -> Ordination:
    centred = x - x.mean(axis=0, dtype=float)

    def times(vectors: Floats) -> Floats:
        return np.asarray(centred @ (centred.T @ vectors))

    gram = LinearOperator((len(x), len(x)), matvec=times, matmat=times, dtype=float)
    return _leading_axes(gram, float(np.einsum("ij,ij->", centred, centred)))


def principal_coordinates(distances: Floats) -> Ordination:
    """Gower's (1966) classical scaling of an (n_samples, n_samples) matrix. Shares are of the trace."""
    gram = np.square(distances, dtype=float) / -2
    gram -= gram.mean(axis=0)
    gram -= gram.mean(axis=1, keepdims=True)
    return _leading_axes(aslinearoperator(gram), float(np.trace(gram)))


def _leading_axes(gram: LinearOperator, total: float) -> Ordination:
    n = gram.shape[0]
    if total <= 0:
        return Ordination(np.zeros((n, 2)), np.zeros(2))
    with one_blas_thread():
        if n <= DENSE_UP_TO:
            values, vectors = np.linalg.eigh(gram @ np.eye(n))
        else:
            start = np.random.default_rng(0).standard_normal((n,))
            values, vectors = eigsh(gram, k=2, which="LA", tol=1e-4, v0=start)
    values, vectors = values[:-3:-1], vectors[:, :-3:-1]
    values = np.where(values > 1e-10 * values[0], values, 0)
    signs = np.where((vectors**3).sum(axis=0) < 0, -1, 1)  # the same picture whatever the order of the samples
    return Ordination(vectors * signs * np.sqrt(values), values / total)
