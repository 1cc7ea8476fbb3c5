"""Each draw gets its own graph. One set of eigenvectors serves every k."""

import numpy as np

from subtyper.cluster.metric import Metric
from subtyper.cluster.spectral import kernels
from subtyper.numerics.arrays import Array, Floats, Ints
from subtyper.numerics.lanes import LANES
from subtyper.numerics.padding import padded
from subtyper.options.recipe import Recipe
from subtyper.steps import Step

# A point's neighbours should lie in its own group: a sixth of the points, but enough for a graph, and not a crowd.
_NEIGHBOUR_SHARE, _FEWEST_NEIGHBOURS, _MOST_NEIGHBOURS = 1 / 6, 4, 20
# Vectors beyond those that are wanted make the last of them converge sooner.
_SPARE_VECTORS = 4
# In float32, a filter that stretches the block by more than this would lose its weakest vectors.
_STRETCH, _HIGHEST_DEGREE = 1e3, 60
# Of an eigenvector of length 1. An error this small is far less than that between two draws.
_RESIDUAL, _MOST_ROUNDS = 1e-3, 40


def label_draws(distances: Floats, weights: Ints, ks: range, recipe: Recipe, labels: Ints) -> None:
    for weight, by_k in zip(weights, labels, strict=True):
        points = np.flatnonzero(weight)
        if len(points) > 1:
            graph = kernels.neighbour_graph(distances, points, weight[points], n_neighbours(len(points)))
            leading = eigenvectors(*graph, min(ks[-1], len(points)))
            vectors = np.zeros((leading.shape[1], padded(len(points))), np.float32)
            vectors[:, : len(points)], found = leading.T, np.zeros((len(ks), len(points)), np.uint8)
            kernels.group_directions(vectors, weight[points], ks.start, found)
            by_k[:, points] = found


def details(x: Floats, metric: Metric, recipe: Recipe) -> list[Step]:
    words = (
        f"Joined each sample of a draw to its nearest sixth of the others ({_FEWEST_NEIGHBOURS} to {_MOST_NEIGHBOURS} "
        "neighbours) with locally scaled affinities, and ran k-means on the graph's leading eigenvectors."
    )
    choice = "Preferred the largest k whose consensus was about as crisp as any, unless the test ruled it out."
    return [Step("cluster", words), Step("cluster", choice)]


def n_neighbours(n_points: int) -> int:
    return min(max(round(n_points * _NEIGHBOUR_SHARE), _FEWEST_NEIGHBOURS), _MOST_NEIGHBOURS, n_points - 1)


def eigenvectors(neighbours: Array, edges: Array, n_vectors: int) -> Floats:
    """The graph's leading eigenvectors, (n_points, n_vectors), by subspace iteration with Chebyshev filters.

    A whole block is iterated at once, so a graph in several pieces, whose top eigenvalue repeats, is no special case.
    """
    n_points, width = len(edges), -(-(n_vectors + _SPARE_VECTORS) // LANES) * LANES
    if n_points <= 4 * width:
        whole = kernels.times(neighbours, edges, np.eye(n_points, padded(n_points), dtype=np.float32))
        return np.asarray(np.linalg.eigh(whole[:, :n_points])[1][:, ::-1][:, :n_vectors])
    block, cutoff = np.random.default_rng(0).standard_normal((n_points, width), np.float32), 0.0
    for _ in range(_MOST_ROUNDS):
        steepness = np.arccosh((3 - cutoff) / (1 + cutoff))
        degree = int(min(np.arccosh(_STRETCH) / steepness, _HIGHEST_DEGREE))
        basis = kernels.filtered(neighbours, edges, block, cutoff, degree).astype(np.float64)
        lengths, axes = np.linalg.eigh(basis.T @ basis)
        block = (basis @ (axes / np.sqrt(np.maximum(lengths, 1e-14 * lengths[-1])))).astype(np.float32)
        product = kernels.times(neighbours, edges, block)
        values, rotation = np.linalg.eigh(block.T @ product)
        values, rotation = values[::-1], np.ascontiguousarray(rotation[:, ::-1])
        block, cutoff = block @ rotation, float(np.clip(values[-1], -0.5, 1 - 1e-4))
        residuals = (product @ rotation - block * values)[:, :n_vectors]
        if np.einsum("ij,ij->j", residuals, residuals).max() < _RESIDUAL**2:
            break
    return np.asarray(block[:, :n_vectors])
