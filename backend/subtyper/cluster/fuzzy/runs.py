"""Runs of fuzzy c-means as a recipe asks for them: on all the samples, and in the draws of a consensus."""

from collections.abc import Callable

import numpy as np

from subtyper.cluster.consensus.resampling import Refine
from subtyper.cluster.fuzzy import fit as fuzzy
from subtyper.cluster.fuzzy import starts as fuzzy_starts
from subtyper.cluster.fuzzy.iteration import FINE, ROUGH, Run, Stop, iterate, memberships
from subtyper.cluster.fuzzy.space import FuzzySpace, Metric
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.threads import parallel
from subtyper.options.spec import Spec

# A draw only votes with its labels, so it stops early. Under a squared distance, overshooting cannot raise the
# objective, and 30 longer steps go as far as 50 plain ones.
_IN_A_DRAW, _IN_A_SQUARED_DRAW = Stop(1e-2, 50), Stop(1.7e-2, 30, overshoot=0.7)


def space_of(x: Floats, weights: Floats | None, recipe: Spec) -> FuzzySpace:
    return FuzzySpace(x, Metric.of(x, recipe.distance, weights, recipe.minkowski_p))


def runner(space: FuzzySpace, most: int, recipe: Spec, stop: Stop) -> Callable[[int], Run]:
    """The best run for any k up to `most`."""
    seed, restarts = recipe.seed, recipe.restarts
    m = recipe.fuzzifier or fuzzy.automatic_fuzzifier(space)
    search = fuzzy.best_run if recipe.fuzzifier else fuzzy.backed_off
    spread = fuzzy_starts.spread_starts(space, most, restarts, seed) if recipe.start == "kmeans++" else []

    def run_at(k: int) -> Run:
        if recipe.start == "random":
            # These begin near equal memberships and leave them slowly, so a rough stop would come too soon.
            return search(space, fuzzy_starts.random_starts(space, restarts, seed), k, m, FINE, FINE)
        if recipe.start == "paper" and (u := fuzzy_starts.paper_memberships(space.x, k)) is not None:
            return search(space, [fuzzy_starts.from_memberships(space, u)], k, m, stop)
        return search(space, spread or fuzzy_starts.spread_starts(space, k, restarts, seed), k, m, stop)

    return run_at


def draw_refiner(x: Floats, weights: Floats | None, ks: range, recipe: Spec) -> Refine:
    """Fuzzy c-means for the draws of a consensus on x. Each k takes the fuzzifier that a fit of all of x settles on."""
    if recipe.fuzzifier:
        fuzzifiers = [recipe.fuzzifier] * len(ks)
    else:
        fuzzifiers = [run.m for run in parallel(runner(space_of(x, weights, recipe), ks[-1], recipe, ROUGH), ks)]

    def refine(values: Floats, feature_weights: Floats | None, counts: Ints, labels: Ints) -> None:
        samples, last = np.repeat(values, counts, axis=0), np.cumsum(counts) - 1
        space = space_of(samples, feature_weights, recipe)
        stop = _IN_A_SQUARED_DRAW if space.metric.squared else _IN_A_DRAW
        for found, m in zip(labels, fuzzifiers, strict=True):
            if found.any():
                run = iterate(space, space.means(np.eye(found.max() + 1)[np.repeat(found, counts)]), m, stop)
                found[:] = memberships(space, run.centres, m)[last].argmax(axis=1)

    return refine
