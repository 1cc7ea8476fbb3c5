"""Indices that choose the number of fuzzy clusters, under the fit's own weighted distance, in linear memory."""

import numpy as np

from subtyper.cluster.fuzzy.fit import Fit
from subtyper.cluster.fuzzy.space import FuzzySpace
from subtyper.cluster.indices import silhouettes_of_sums
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.threads import parallel, slices

EXACT_SILHOUETTE = 5000  # above this many samples, the silhouette is the mean over this many, drawn with the seed


def separation_indices(space: FuzzySpace, fit: Fit) -> tuple[float, float]:
    """Tang-Sun-Sun (2005) and Xie-Beni (1991). Lower is better. Memberships are squared whatever m is."""
    c, power = len(fit.centres), 1 if space.metric.is_euclidean else 2
    u = fit.memberships
    scatter = float(np.einsum("ik,ik,ik->", u, u, space.distances(space.means(u**fit.m)) ** power))
    centres = FuzzySpace(fit.centres, space.metric)
    gaps = centres.distances(centres.points(np.arange(c)))[np.triu_indices(c, 1)] ** power
    least = float(gaps.min())
    return (scatter + float(gaps.mean())) / (least + 1 / c), scatter / (space.n * least) if least else np.inf


def mean_silhouettes(space: FuzzySpace, labelings: list[Ints], seed: int = 0) -> Floats:
    """One for each labelling; NaN where it has one cluster. A sample alone in its cluster scores 0."""
    scored = np.sort(np.random.default_rng(seed).permutation(space.n)[:EXACT_SILHOUETTE])
    codes = [np.unique(labels, return_inverse=True)[1] for labels in labelings]
    sizes = [np.bincount(labels) for labels in codes]
    members = np.vstack([labels == np.arange(len(size))[:, None] for labels, size in zip(codes, sizes, strict=True)])
    members = members.astype(np.float64)
    edges = np.cumsum([len(size) for size in sizes])[:-1]

    at_once = min(max(space.x.shape[1] // 8, 4), 32)  # so that the distances take less room than the matrix

    def summed_distances(rows: Ints) -> Floats:
        distances = space.distances(space.points(rows))
        return np.asarray(members @ (np.sqrt(distances, out=distances) if space.metric.is_euclidean else distances))

    def block(rows: Ints) -> Floats:
        return np.hstack([summed_distances(rows[part]) for part in slices(len(rows), at_once)])

    sums = np.hstack(parallel(block, [scored[part] for part in slices(len(scored), 256)]))
    widths = silhouettes_of_sums(sums.T, np.array(codes)[:, scored], np.concatenate(sizes), [0, *edges])
    return np.asarray(widths.mean(axis=1))
