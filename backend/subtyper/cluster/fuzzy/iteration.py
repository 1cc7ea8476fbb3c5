"""One run of fuzzy c-means, from given centres."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from subtyper.cluster.fuzzy import iteration_kernels as kernels
from subtyper.cluster.fuzzy.space import FuzzySpace
from subtyper.numerics.arrays import Floats
from subtyper.numerics.threads import parallel, slices

# An iteration with enough terms is cut into shards for the threads. Sizes alone decide the cut, and so the rounding.
TERMS_IN_A_SHARD = 2_500_000
MOST_SHARDS = 8


class Stop(NamedTuple):
    """Stop when no membership moves by the tolerance, or after so many iterations."""

    tolerance: float = 1e-6
    iterations: int = 1000
    overshoot: float = 0.0
    """The share of its step by which a centre goes past its mean, to reach the same fit sooner."""


FINE = Stop()
ROUGH = Stop(1e-3, 100)


@dataclass(frozen=True)
class Run:
    """Where one start ended. Its centres are coordinates of the FuzzySpace."""

    centres: Floats
    m: float
    trace: Floats
    converged: bool

    @property
    def objective(self) -> float:
        return float(self.trace[-1] if self.converged else self.trace.min())


def iterate(space: FuzzySpace, centres: Floats, m: float, stop: Stop = FINE) -> Run:
    """Alternate memberships and centres. A run that does not converge ends at its lowest objective."""
    c = len(centres)
    u, trace = space.by_tile(c), np.empty(stop.iterations)
    shards = min(space.tiles.size * c // TERMS_IN_A_SHARD, len(space.tiles), MOST_SHARDS)
    if shards > 1:
        centres, count, converged = _iterate_in_shards(space, shards, m, stop, centres, u, trace)
    else:
        centres, count, converged = kernels.iterate(
            space.tiles, space.n, space.spans, space.code, float(m), stop.tolerance, stop.overshoot, centres, u, trace
        )
    return Run(centres, m, trace[:count] * space.unit, converged)


def memberships(space: FuzzySpace, centres: Floats, m: float) -> Floats:
    """Of every sample (n, c), for centres given as coordinates."""
    u = space.by_tile(len(centres))
    _sweep(space, slice(0, None), m, centres, u)
    return space.by_sample(u)


def _sweep(space: FuzzySpace, shard: slice, m: float, centres: Floats, u: Floats) -> tuple[Floats, float, float]:
    samples = space.n - shard.start * space.width
    return kernels.sweep(space.tiles[shard], samples, space.spans, space.code, float(m), centres, u[shard])


def _iterate_in_shards(
    space: FuzzySpace, count: int, m: float, stop: Stop, centres: Floats, u: Floats, trace: Floats
) -> tuple[Floats, int, bool]:
    """The loop of `kernels.iterate`, which cannot start threads itself."""
    shards = slices(len(space.tiles), -(-len(space.tiles) // count))
    best, lowest, moves = centres, np.inf, np.empty(len(trace))
    for iteration in range(len(trace)):
        parts = parallel(partial(_sweep, space, m=m, centres=centres, u=u), shards)
        sums, objectives, moved = zip(*parts, strict=True)
        trace[iteration], moves[iteration] = sum(objectives), max(moved)
        if moves[iteration] < stop.tolerance:
            return centres, iteration + 1, True
        if trace[iteration] < lowest:
            best, lowest = centres, trace[iteration]
        elif kernels.is_cycling(trace[: iteration + 1], moves):
            return best, iteration + 1, False
        centres = kernels.move_centres(np.sum(sums, axis=0), centres, stop.overshoot)
    return best, len(trace), False
