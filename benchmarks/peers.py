"""Consensus clustering as the fastest script that libraries allow."""

import time
from collections.abc import Callable

import fastcluster
import kmedoids
import numpy as np
import skfuzzy
from scipy.cluster.hierarchy import fcluster
from scipy.spatial.distance import pdist, squareform
from scipy.stats import rankdata
from sklearn.cluster import KMeans
from sklearn.metrics import calinski_harabasz_score, euclidean_distances, silhouette_score

from subtyper.numerics.arrays import Floats, Ints

KS = range(2, 16)
_SCIPY = {"manhattan": "cityblock", "bray-curtis": "braycurtis"}


def distances(x: Floats, distance: str) -> Floats:
    """By BLAS where a matrix product gives them."""
    if distance in ("euclidean", "mahalanobis"):
        return euclidean_distances(x if distance == "euclidean" else _whitened(x))
    if distance in ("pearson", "spearman"):
        with np.errstate(invalid="ignore"):  # a draw of features can leave a sample constant
            found = np.nan_to_num(1 - np.corrcoef(x if distance == "pearson" else rankdata(x, axis=1)), nan=1).clip(0)
    elif distance == "jaccard":
        present = (x > 0).astype(np.float32)
        shared, totals = present @ present.T, present.sum(axis=1)
        found = 1 - shared / np.maximum(totals[:, None] + totals - shared, 1)
    else:
        options = {"p": 3} if distance == "minkowski" else {}
        return squareform(np.nan_to_num(pdist(x, _SCIPY.get(distance, distance), **options)))
    np.fill_diagonal(found, 0)
    return found


def _whitened(x: Floats) -> Floats:
    scores, singular, _ = np.linalg.svd(x - x.mean(axis=0), full_matrices=False)
    return scores[:, singular > 1e-9 * singular[0]]


def _cmeans(x: Floats, k: int, m: float, distance: str, tolerance: float, iterations: int) -> tuple[Floats, int]:
    with np.errstate(all="ignore"):  # its powers overflow at a low m
        fit = skfuzzy.cmeans(x.T, k, m, tolerance, iterations + 1, _SCIPY.get(distance, distance), seed=k)
    return fit[1], fit[5]


def fuzzy_iteration(x: Floats, k: int, m: float, distance: str) -> float:
    """The seconds for one of scikit-fuzzy's iterations."""
    if distance == "mahalanobis":
        x, distance = _whitened(x), "euclidean"
    start = time.perf_counter()
    count = _cmeans(x, k, m, distance, 0, 20)[1]
    return (time.perf_counter() - start) / count


def fclusters(tree: Floats, ks: range) -> Ints:
    """Labels for each k, as most scripts get them."""
    return np.array([fcluster(tree, k, "maxclust") - 1 for k in ks])


def cuts(tree: Floats, ks: range) -> Ints:
    """Labels for each k, by pointer jumping: faster than one `fcluster` for each, and right on tied heights."""
    n, children = len(tree) + 1, tree[:, :2].astype(np.intp)
    parent, kept = np.arange(2 * n - 1), n - ks[-1]
    parent[children[:kept]] = n + np.arange(kept)[:, None]
    while ((higher := parent[parent]) != parent).any():
        parent = higher
    roots, finest = np.unique(parent[:n], return_inverse=True)
    names, owner, tables = list(range(len(roots))), dict(zip(roots.tolist(), range(len(roots)), strict=True)), []
    for step in range(kept, n - ks[0] + 1):
        dense = {name: place for place, name in enumerate(set(names))}
        tables.append([dense[name] for name in names])
        a, b = (owner[child] for child in children[step].tolist())
        names, owner[n + step] = [a if name == b else name for name in names], a
    return np.array(tables[::-1])[:, finest]


def script(
    x: Floats, resamples: int, distance: str = "euclidean", linkage: str = "ward", algorithm: str = "hierarchical",
    feature_fraction: float = 1.0, m: float = 2.0, cut: Callable[[Floats, range], Ints] = cuts,
) -> list[tuple[float, float, float]]:  # fmt: skip
    """Distances once, a tree for each draw, a float32 product for each k; then PAC, the final tree and two indices."""
    (n, d), rng, full = x.shape, np.random.default_rng(0), distances(x, distance)
    labels = np.full((len(KS), n, resamples), -1, np.int8)
    for draw in range(resamples):
        rows = np.sort(rng.choice(n, int(0.8 * n), replace=False))
        columns = rng.choice(d, int(feature_fraction * d), replace=False) if feature_fraction < 1 else slice(None)
        if algorithm == "kmeans":
            values = x[rows][:, columns]
            labels[:, rows, draw] = [KMeans(k, n_init=1, random_state=draw).fit_predict(values) for k in KS]
            continue
        if algorithm == "fcm":
            labels[:, rows, draw] = [
                _cmeans(x[rows][:, columns], k, m, distance, 0.01, 50)[0].argmax(axis=0) for k in KS
            ]
            continue
        part = distances(x[rows][:, columns], distance) if feature_fraction < 1 else full[rows][:, rows]
        if algorithm == "pam":
            labels[:, rows, draw] = [kmedoids.fasterpam(part, k, random_state=draw, n_cpu=1).labels for k in KS]
        else:
            tree = fastcluster.linkage(squareform(part, checks=False), linkage, preserve_input=False)
            labels[:, rows, draw] = cut(tree, KS)
    taken, scores = (labels[0] >= 0).astype(np.float32), []
    together = np.maximum(taken @ taken.T, 1)
    for k, found in zip(KS, labels, strict=True):
        one_hot = (found[:, None, :] == np.arange(k, dtype=np.int8)[:, None]).reshape(n, -1).astype(np.float32)
        pairs = squareform(one_hot @ one_hot.T / together, checks=False)
        classes = cuts(fastcluster.linkage(1 - pairs, "average"), range(k, k + 1))[0]
        pac = np.mean((pairs > 0.1) & (pairs <= 0.9))
        scores.append((pac, silhouette_score(full, classes, metric="precomputed"), calinski_harabasz_score(x, classes)))
    return scores
