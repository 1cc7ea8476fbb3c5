"""Shuffles that keep some of a table's structure and destroy the rest."""

import numpy as np

from subtyper.numerics.arrays import Array
from subtyper.numerics.draws import below, scramble
from subtyper.numerics.jit import kernel


@kernel
def curveball(present: Array, starts: Array, n_features: int, trades: int, seed: int) -> None:
    """Pairs of samples deal out afresh the features that only one of them has (Strona et al. 2014).

    Sample i has the features `present[starts[i]:starts[i + 1]]`. Every sample and every feature keeps its total.
    """
    n, state = len(starts) - 1, scramble(np.uint64(seed))
    holders, places = np.zeros(n_features, np.uint8), np.empty(2 * n_features, np.int64)
    for _ in range(trades):
        state += np.uint64(2 * n_features + 2)
        a, b, count = np.int64(below(state, n)), np.int64(below(state + np.uint64(1), n)), 0
        for sample in (a, b):
            for place in range(starts[sample], starts[sample + 1]):
                holders[present[place]] += 1
        for sample in (a, b):
            for place in range(starts[sample], starts[sample + 1]):
                places[count] = place
                count += holders[present[place]] == 1
                holders[present[place]] = 0
        for j in range(1, count):
            here, there = places[j], places[below(state + np.uint64(j + 1), j + 1)]
            present[here], present[there] = present[there], present[here]


@kernel
def shuffle_within(x: Array, order: Array, starts: Array, seed: int) -> None:
    """Shuffle each column of x among the rows `order[starts[s]:starts[s + 1]]` of each stratum s."""
    state = scramble(np.uint64(seed))
    for stratum in range(len(starts) - 1):
        rows = order[starts[stratum] : starts[stratum + 1]]
        for place in range(1, len(rows)):
            for f in range(x.shape[1]):
                state += np.uint64(1)
                here, there = rows[place], rows[below(state, place + 1)]
                x[here, f], x[there, f] = x[there, f], x[here, f]
