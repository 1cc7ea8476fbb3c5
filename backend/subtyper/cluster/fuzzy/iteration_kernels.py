"""Fuzzy c-means in one pass over the tiles of `distance_kernels` for each iteration."""

import numpy as np

from subtyper.cluster.fuzzy.distance_kernels import tile_distances
from subtyper.numerics.arrays import Floats
from subtyper.numerics.jit import kernel
from subtyper.numerics.lanes import (
    LANES,
    OFFSETS,
    broadcast,
    greater,
    greatest_lane,
    if_less,
    keep_rolled,
    lesser,
    load,
    magnitude,
    store,
    sum_of_lanes,
)
from subtyper.numerics.power import raise_to

# A run is cycling once its objective has turned this often, and it has got no closer to settling for this long.
_TURNS, _PATIENCE = 4, 100


@kernel
def _update_memberships(d: Floats, count: int, m: float, u: Floats, masses: Floats) -> tuple[float, float]:
    """From distances d (c, width), overwrite u and masses, u^m. Returns the objective and the largest change of u.

    With r = (least distance / distance)^(1/(m-1)) and S = Σr: u = r/S, and u^m = u · r^(m-1) · S^(1-m).
    """
    keep_rolled()
    objective = change = zero = broadcast(0.0)
    for i in range(0, count, LANES):
        least, total = load(d, (0, i)), zero
        for k in range(1, len(d)):
            least = lesser(least, load(d, (k, i)))
        for k in range(len(d)):
            # A sample that lies on several centres is shared equally between them.
            ratio = if_less(least, load(d, (k, i)), least / load(d, (k, i)), broadcast(1.0))
            power = ratio if m == 2 else raise_to(ratio, 1 / (m - 1))
            total += power
            store(d, (k, i), ratio)
            store(masses, (k, i), power)
        share = if_less(load(OFFSETS, 0), count - i, 1 / total, zero)  # nothing for the padding
        factor = share if m == 2 else raise_to(share, m - 1)
        objective += least * factor
        for k in range(len(d)):
            membership = load(masses, (k, i)) * share
            change = greater(change, magnitude(membership - load(u, (k, i))))
            store(u, (k, i), membership)
            store(masses, (k, i), membership * load(d, (k, i)) * factor)
    return sum_of_lanes(objective), greatest_lane(change)


@kernel
def _accumulate(x: Floats, count: int, masses: Floats, sums: Floats) -> None:
    """Add Σ u^m x to sums, for two centres and four features at a time, and Σ u^m to its last column."""
    for quad in range(len(x) // 4):
        j = 4 * quad
        for pair in range(len(masses) // 2):
            k = 2 * pair
            a0 = a1 = a2 = a3 = b0 = b1 = b2 = b3 = 0.0
            for i in range(count):
                a, b = masses[k, i], masses[k + 1, i]
                x0, x1, x2, x3 = x[j, i], x[j + 1, i], x[j + 2, i], x[j + 3, i]
                a0, a1, a2, a3 = a0 + a * x0, a1 + a * x1, a2 + a * x2, a3 + a * x3
                b0, b1, b2, b3 = b0 + b * x0, b1 + b * x1, b2 + b * x2, b3 + b * x3
            for offset, (first, second) in enumerate(((a0, b0), (a1, b1), (a2, b2), (a3, b3))):
                sums[k, j + offset] += first
                sums[k + 1, j + offset] += second
    for k in range(len(masses)):
        total = 0.0
        for i in range(count):
            total += masses[k, i]
        sums[k, -1] += total


@kernel
def sweep(
    tiles: Floats, n: int, spans: Floats, metric: float, m: float, centres: Floats, u: Floats
) -> tuple[Floats, float, float]:
    """Overwrite u (tile, c, width) for at most n samples. Returns the sums, the objective and u's largest change."""
    c, features = centres.shape
    width, even = tiles.shape[2], c + c % 2
    d, masses = np.empty((c, width)), np.zeros((even, width))
    sums, objective, moved = np.zeros((even, features + 1)), 0.0, 0.0
    for tile in range(len(tiles)):
        count = min(width, n - tile * width)
        tile_distances(tiles[tile], spans, metric, centres, d)
        part, change = _update_memberships(d, count, m, u[tile], masses)
        objective, moved = objective + part, max(moved, change)
        _accumulate(tiles[tile], count, masses, sums)
    return sums, objective, moved


@kernel
def move_centres(sums: Floats, centres: Floats, overshoot: float) -> Floats:
    """The weighted means, or that share of the step beyond them. A centre that has no mass stays where it is."""
    moved = np.empty(centres.shape)
    for k in range(len(centres)):
        mass = sums[k, -1]
        for j in range(centres.shape[1]):
            mean = sums[k, j] / mass if mass > 0 else centres[k, j]
            moved[k, j] = mean + overshoot * (mean - centres[k, j]) if overshoot else mean
    return moved


@kernel
def is_cycling(trace: Floats, moves: Floats) -> bool:
    """From each iteration's objective and largest change of a membership. A falling objective never turns."""
    turns = calmest = 0
    for i in range(2, len(trace)):
        turns += (trace[i] - trace[i - 1]) * (trace[i - 1] - trace[i - 2]) < 0
        calmest = i if moves[i] < moves[calmest] else calmest
    return turns >= _TURNS and calmest < len(trace) - _PATIENCE


@kernel
def iterate(
    tiles: Floats,
    n: int,
    spans: Floats,
    metric: float,
    m: float,
    tolerance: float,
    overshoot: float,
    centres: Floats,
    u: Floats,
    trace: Floats,
) -> tuple[Floats, int, bool]:
    """Sweep until u settles or cycles, at most len(trace) times. Returns centres, iterations and whether it settled.

    The centres are those that gave u, or, if it never settled, those with the lowest objective.
    """
    best, lowest, moves = centres, np.inf, np.empty(len(trace))
    for i in range(len(trace)):
        sums, trace[i], moves[i] = sweep(tiles, n, spans, metric, m, centres, u)
        if moves[i] < tolerance:
            return centres, i + 1, True
        if trace[i] < lowest:
            best, lowest = centres, trace[i]
        elif is_cycling(trace[: i + 1], moves):
            return best, i + 1, False
        centres = move_centres(sums, centres, overshoot)
    return best, len(trace), False
