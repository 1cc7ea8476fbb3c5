"""Random draws that depend on the seed and their own index alone."""

import numpy as np

from subtyper.numerics.arrays import Array
from subtyper.numerics.jit import kernel


@kernel
def scramble(value: np.uint64) -> np.uint64:
    """SplitMix64 (Steele et al. 2014): consecutive values give independent-looking bits."""
    value = value * np.uint64(0x9E3779B97F4A7C15)
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@kernel
def below(state: np.uint64, limit: int) -> np.uint64:
    return (scramble(state) >> np.uint64(32)) * np.uint64(limit) >> np.uint64(32)


@kernel
def draw(seed: int, first: int, size: int, drawn: Array) -> None:
    """Keep `size` entries, at random, in each row of `drawn` (draws x n, all true). Row r is draw `first` + r."""
    n = drawn.shape[1]
    for row in range(len(drawn)):
        state = scramble(scramble(np.uint64(seed) + np.uint64(1)) + np.uint64(first + row))
        for j in range(size, n):  # Floyd's algorithm, for those left out
            out = below(state + np.uint64(j), j + 1)
            drawn[row, out if drawn[row, out] else np.uint64(j)] = False
