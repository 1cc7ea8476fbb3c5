"""Hierarchical clustering of weighted points. A point of weight w is w identical samples; 0 leaves it out.

Distances are a padded matrix (`padding.square`). Ward takes their squares.
"""

import threading

import numpy as np

from subtyper.cluster.hierarchical import cuts, linkage
from subtyper.cluster.metric import Metric
from subtyper.numerics.arrays import Array, Floats, Ints
from subtyper.numerics.padding import aligned_zeros, padded
from subtyper.options.recipe import Recipe
from subtyper.steps import Step

_LINKAGES = {"ward": linkage.WARD, "average": linkage.AVERAGE, "complete": linkage.COMPLETE}
# 32 MB, which holds the scratch area of about 3,000 points.
_KEPT_FLOATS = 8_000_000
_kept = threading.local()


def wants_squares(recipe: Recipe) -> bool:
    """1 - r is a square already, but Ward by convention (ward.D2) squares it again."""
    return recipe.linkage == "ward"


def label_draws(distances: Floats, weights: Ints, ks: range, recipe: Recipe, labels: Ints) -> None:
    tree_labels(distances, weights, recipe.linkage, ks, labels)


def details(x: Floats, metric: Metric, recipe: Recipe) -> list[Step]:
    if recipe.linkage != "ward" or metric.is_euclidean:
        return []
    words = (
        f"Applied Ward's formula to the {recipe.distance.title()} distances as they are, as R's ward.D2 does, without "
        "first embedding them in Euclidean space."
    )
    return [Step("cluster", words)]


def tree_labels(distances: Floats, weights: Ints, method: str, ks: range, labels: Ints) -> None:
    """Fill `labels` (draws x ks x n, padded) from a tree for each row of `weights`. Equal points stay together."""
    cuts.cut_draws(distances, weights, _LINKAGES[method], _scratch(weights), 0.0, ks.start, labels)


def tree(distances: Floats, counts: Ints, method: str, ks: range) -> tuple[Ints, Floats, Ints]:
    """The merges and heights of one tree, children before parents, and its cuts into exactly each of `ks`."""
    weights, labels = counts.astype(np.int32)[None], np.empty((1, len(ks), distances.shape[1]), np.uint8)
    merges, heights = cuts.cut_draws(distances, weights, _LINKAGES[method], _scratch(weights), -1.0, ks.start, labels)
    return merges, heights, labels[0, :, : len(counts)]


def sample_tree(merges: Ints, heights: Floats, point_of_sample: Ints) -> Floats:
    """A tree over points as SciPy's linkage matrix over samples, in which each point's samples join at height 0."""
    n_points = len(merges) + 1
    nodes, rows, sizes = [-1] * (2 * n_points - 1), [], [1] * len(point_of_sample)

    def join(a: int, b: int, height: float) -> int:
        sizes.append(sizes[a] + sizes[b])
        rows.append((*sorted((a, b), key=lambda node: -sizes[node]), height, sizes[-1]))
        return len(sizes) - 1

    for sample, point in enumerate(point_of_sample.tolist()):
        nodes[point] = sample if nodes[point] < 0 else join(nodes[point], sample, 0.0)
    pairs, levels = merges.tolist(), heights.tolist()
    for step in np.argsort(heights, kind="stable").tolist():
        nodes[n_points + step] = join(nodes[pairs[step][0]], nodes[pairs[step][1]], levels[step])
    return np.array(rows, dtype=np.float64)


def _scratch(weights: Ints) -> tuple[Array, Array, Array]:
    """With room for the most clusters that can exist at once. Pages that are never touched cost nothing."""
    n_points = weights.shape[1]
    width, slots = padded(n_points), padded((n_points + int(np.count_nonzero(weights.max(axis=0) > 1))) // 2 + 1)
    memory = _floats(slots * (width + slots + 2))
    to_points, to_clusters = memory[: slots * width], memory[slots * width :]
    notes = np.empty((linkage.NOTES, width + slots), np.int32)
    return to_points.reshape(slots, -1), to_clusters.reshape(-1, slots), notes


def _floats(size: int) -> Array:
    """Each thread keeps a small area, since getting fresh pages can take as long as clustering."""
    if size > _KEPT_FLOATS:
        return aligned_zeros((size,))
    if not hasattr(_kept, "floats"):
        _kept.floats = aligned_zeros((_KEPT_FLOATS,))
    return np.asarray(_kept.floats[:size])
