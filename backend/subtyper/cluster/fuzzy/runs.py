"""Runs of fuzzy c-means as a recipe asks for them: on all the samples, and in the draws of a consensus."""

from collections.abc import Callable

import numpy as np

from subtyper.cluster.consensus.resampling import Labeller
from subtyper.cluster.distances import Space
from subtyper.cluster.fuzzy import fit as fuzzy
from subtyper.cluster.fuzzy import starts as fuzzy_starts
from subtyper.cluster.fuzzy.iteration import FINE, ROUGH, Run, Stop, iterate, memberships
from subtyper.cluster.fuzzy.space import FuzzySpace
from subtyper.cluster.hierarchical.trees import tree_labels
from subtyper.cluster.metric import Metric
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.threads import parallel
from subtyper.options.recipe import Recipe

# A draw only votes with its labels, so it stops early. Under a squared distance, overshooting cannot raise the
# objective, and 30 longer steps go as far as 50 plain ones.
_IN_A_DRAW, _IN_A_SQUARED_DRAW = Stop(1e-2, 50), Stop(1.7e-2, 30, overshoot=0.7)


def runner(space: FuzzySpace, most: int, recipe: Recipe, stop: Stop) -> Callable[[int], Run]:
    """The best run for any k up to `most`."""
    seed, restarts = recipe.seed, recipe.restarts
    m = recipe.fuzzifier or fuzzy.automatic_fuzzifier(space)
    search = fuzzy.best_run if recipe.fuzzifier else fuzzy.backed_off
    seeded = fuzzy_starts.kmeans_plus_plus(space, most, restarts, seed) if recipe.start == "kmeans++" else []

    def run_at(k: int) -> Run:
        if recipe.start == "random":
            # These begin near equal memberships and leave them slowly, so a rough stop would come too soon.
            return search(space, fuzzy_starts.random_starts(space, restarts, seed), k, m, FINE, FINE)
        if recipe.start == "paper" and (u := fuzzy_starts.paper_memberships(space.x, k)) is not None:
            return search(space, [fuzzy_starts.from_memberships(space, u)], k, m, stop)
        return search(space, seeded or fuzzy_starts.kmeans_plus_plus(space, k, restarts, seed), k, m, stop)

    return run_at


def labeller(x: Floats, metric: Metric, ks: range, recipe: Recipe) -> Labeller:
    """Fuzzy c-means for the draws of a consensus on x. Each k takes the fuzzifier that a fit of all of x settles on."""
    if recipe.fuzzifier:
        fuzzifiers = [recipe.fuzzifier] * len(ks)
    else:
        fuzzifiers = [run.m for run in parallel(runner(FuzzySpace(x, metric), ks[-1], recipe, ROUGH), ks)]

    def label(values: Floats, metric: Metric, counts: Ints, index: int) -> Ints:
        squares = Space.of(values, metric).padded(squared=True)
        cuts = np.zeros((1, len(ks), squares.shape[1]), np.uint8)
        tree_labels(squares, counts[None], "ward", ks, cuts)
        labels, last = cuts[0, :, : len(values)], np.cumsum(counts) - 1
        space = FuzzySpace(np.repeat(values, counts, axis=0), metric)
        stop = _IN_A_SQUARED_DRAW if space.metric.is_euclidean else _IN_A_DRAW
        for found, m in zip(labels, fuzzifiers, strict=True):
            if found.any():
                run = iterate(space, space.means(np.eye(found.max() + 1)[np.repeat(found, counts)]), m, stop)
                found[:] = memberships(space, run.centres, m)[last].argmax(axis=1)
        return labels

    return label
