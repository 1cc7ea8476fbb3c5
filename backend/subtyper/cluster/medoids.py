"""Partitioning around medoids: the greedy BUILD, then the best swap until none helps (Schubert and Rousseeuw 2019)."""

import numpy as np

from subtyper.numerics.arrays import Array, Floats, Ints, Scalar
from subtyper.numerics.jit import inline, kernel
from subtyper.numerics.lanes import LANES, broadcast, greater, if_less, keep_rolled, lesser, load, store
from subtyper.numerics.padding import add_row
from subtyper.options.recipe import Recipe

# Only a guard: every swap lowers the cost, so the swaps end by themselves.
_MOST_SWAPS = 200
# The rows of a state: each point's owner and its distances to its two nearest medoids. Then, for each candidate, the
# change in cost from adding it, and further from losing each medoid.
OWNER, FIRST, SECOND, ADDING, LOSING = range(5)


@inline
def _vote(row: Array, weight: Scalar, owner: Scalar, first: Scalar, second: Scalar, state: Array) -> None:
    """One point's share of the changes in cost, for every candidate."""
    keep_rolled()
    losing = LOSING + np.int64(owner)
    for j in range(0, len(row), LANES):
        gain = load(row, j) - first
        store(state, (ADDING, j), load(state, (ADDING, j)) + weight * lesser(gain, 0))
        store(state, (losing, j), load(state, (losing, j)) + weight * greater(lesser(gain, second - first), 0))


@inline
def _update(distances: Array, weights: Array, medoids: Array, state: Array, now: Array) -> float:
    """Bring the state up to date with the medoids. A point votes again only if its two nearest have changed."""
    keep_rolled()
    for j in range(0, state.shape[1], LANES):
        owner = first = second = broadcast(np.float32(np.inf))
        for c in range(len(medoids)):
            to_medoid = load(distances, (medoids[c], j))
            owner, second = if_less(to_medoid, first, c, owner), lesser(second, greater(first, to_medoid))
            first = lesser(first, to_medoid)
        store(now, (OWNER, j), owner)
        store(now, (FIRST, j), first)
        store(now, (SECOND, j), second)
    cost = 0.0
    for i in range(len(weights)):
        weight, old = np.float32(weights[i]), (state[OWNER, i], state[FIRST, i], state[SECOND, i])
        new = now[OWNER, i], now[FIRST, i], now[SECOND, i]
        if (weight > 0) & ((old[0] != new[0]) | (old[1] != new[1]) | (old[2] != new[2])):
            if old[0] >= 0:
                _vote(distances[i], -weight, old[0], old[1], old[2], state)
            _vote(distances[i], weight, new[0], new[1], new[2], state)
            state[OWNER, i], state[FIRST, i], state[SECOND, i] = new
        cost += weight * new[1]
    return cost


@inline
def _best_swap(state: Array, count: int, least: Scalar) -> tuple[int, int]:
    """The medoid to lose and the point to add for the lowest change in cost, if that is below `least`."""
    leaving = joining = -1  # a point that was not drawn never votes, so its FIRST stays 0
    for c in range(count):
        for new in range(state.shape[1]):
            if state[ADDING, new] + state[LOSING + c, new] < least and state[FIRST, new] > 0:
                least, leaving, joining = state[ADDING, new] + state[LOSING + c, new], c, new
    return leaving, joining


@kernel
def medoid_draws(distances: Array, weights: Array, first_k: int, labels: Array) -> None:
    """Fill `labels` (draws x ks x n). A draw with fewer than k distinct points gives fewer clusters."""
    width, last_k = distances.shape[1], first_k + labels.shape[1] - 1
    now, built = np.empty((3, width), np.float32), np.empty(last_k, np.int64)
    for draw in range(len(weights)):
        weight, totals = weights[draw], np.zeros(width, np.float32)
        points = np.flatnonzero(weight)
        for i in points:
            add_row(totals, weight[i], distances[i])
        building = np.zeros((LOSING + last_k, width), np.float32)
        built[0], building[OWNER], count = points[np.argmin(totals[points])], -1, 1
        _update(distances, weight, built[:1], building, now)
        for k in range(2, last_k + 1):
            built[count] = points[np.argmin(building[ADDING][points])]
            count += building[FIRST, built[count]] > 0
            cost = _update(distances, weight, built[:count], building, now)
            if k < first_k:
                continue
            medoids, state = built[:count].copy(), building[: LOSING + count].copy()
            for _ in range(_MOST_SWAPS):
                leaving, joining = _best_swap(state, count, np.float32(-1e-6 * cost))
                if leaving < 0:
                    break
                medoids[leaving] = joining
                before, cost = cost, _update(distances, weight, medoids, state, now)
                if cost >= before:
                    break
            for i in points:
                labels[draw, k - first_k, i] = state[OWNER, i]


def wants_squares(recipe: Recipe) -> bool:
    return False


def label_draws(distances: Floats, weights: Ints, ks: range, recipe: Recipe, labels: Ints) -> None:
    medoid_draws(distances, weights, ks.start, labels)
