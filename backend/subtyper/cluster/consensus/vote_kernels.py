"""Labels packed one draw to a bit, so that a pair's votes in 64 draws take a few logical operations and a bit count.

`planes` is uint64, planes x words x points, with padded rows: who was drawn, then the binary digits of the labels.
"""

import numpy as np

from subtyper.numerics.arrays import Array, Scalar
from subtyper.numerics.jit import inline, kernel
from subtyper.numerics.lanes import (
    LANES,
    as_floats,
    broadcast,
    count_bits,
    greater,
    if_less,
    keep_rolled,
    load,
    store,
    sum_of_lanes,
)

# The CDF is known at each hundredth of consensus.
BINS = 100
# In bins: more than float32 can be wrong by, and less than one vote in the most resamples allowed.
_ROUNDING = 1e-5


@kernel
def pack(weights: Array, labels: Array, digits: Array, first: int, points: Array, planes: Array) -> None:
    """Record draws `first` onwards, with `digits[level]` digits for each level. Column j of the labels is `points[j]`.

    `first` is a multiple of 8. Eight draws fill a byte, so threads that record other draws write to other bytes.
    """
    keep_rolled()
    n, cells, bits = len(points), planes.view(np.uint8), np.empty((len(planes), labels.shape[2]), np.uint8)
    for start in range(0, len(weights), 8):
        stop, plane = min(start + 8, len(weights)), 0
        for j in range(n):
            byte = 0
            for draw in range(start, stop):
                byte |= (weights[draw, j] > 0) << (draw - start)
            bits[0, j] = byte
        for level in range(len(digits)):
            for digit in range(digits[level]):
                plane += 1
                for j in range(0, n, LANES):
                    packed = none = broadcast(np.uint8(0))
                    for draw in range(stop - 1, start - 1, -1):
                        packed += packed + if_less(none, load(labels, (draw, level, j)) & (1 << digit), 1, none)
                    store(bits, (plane, j), packed)
        word, place = divmod((first + start) // 8, 8)
        for plane in range(len(planes)):
            row = cells[plane, word, place:]
            for j in range(n):
                row[np.uint64(8 * points[j])] = bits[plane, j]


@inline
def _together(planes: Array, i: Scalar, j: Scalar) -> Scalar:
    """The draws that gave point i the same label as each of the sixteen from j. With no digits: that took both."""
    keep_rolled()
    count = broadcast(np.uint64(0))
    for word in range(planes.shape[1]):
        same = planes[0, word, i] & load(planes, (0, word, j))
        for plane in range(1, len(planes)):
            same &= ~planes[plane, word, i] ^ load(planes, (plane, word, j))
        count += count_bits(same)
    return as_floats(count)


@kernel
def count_window(planes: Array, first_row: int, counts: Array) -> None:
    """`_together`, for points `first_row` onwards with the first points."""
    for j in range(0, counts.shape[1], LANES):
        for row in range(len(counts)):
            store(counts, (row, j), _together(planes, np.uint64(first_row + row), j))


@kernel
def count_pairs(drawn: Array, n: int) -> Array:
    """How often each pair was drawn, or 1, in the order in which `discord` needs them."""
    blocks = (n + LANES - 1) // LANES
    counts, place = np.empty(LANES * LANES * blocks * (blocks + 1) // 2, np.float32), 0
    for j in range(0, n, LANES):
        for i in range(min(j + LANES, n)):
            store(counts, place, greater(_together(drawn, i, j), 1))
            place += LANES
    return counts


@kernel
def discord(planes: Array, pairs_drawn: Array, upper: Array) -> None:
    """Fill the upper triangle with 1 - consensus."""
    keep_rolled()
    n, place = len(upper), 0
    for j in range(0, n, LANES):  # these sixteen points stay in the cache while all the earlier ones pass
        for i in range(min(j + LANES, n)):
            draws = load(pairs_drawn, place)
            store(upper, (i, j), (draws - _together(planes, i, j)) / draws)
            place += LANES
    for i in range(n):
        upper[i, i] = 0


@kernel
def tally(upper: Array, counts: Array, histogram: Array) -> float:
    """Returns the sum of 1 - consensus over pairs of samples, where point i stands for `counts[i]` samples.

    Bin b of `histogram` gains the pairs whose consensus rounds up to b / BINS.
    """
    n, total = len(counts), 0.0
    bins = np.empty(n, np.uint32)
    lanes = np.zeros((4, BINS + 1), np.int64)  # neighbours mostly share a bin, and would wait on each other
    for i in range(n):
        row, later, own, row_total = upper[i, i + 1 :], counts[i + 1 :], np.int64(counts[i]), 0.0
        for j in range(n - i - 1):
            bins[j] = BINS - np.int32(BINS * np.float64(row[j]) + _ROUNDING)
            row_total += np.float64(row[j]) * np.float64(np.int32(later[j]))
        for j in range(n - i - 1):
            lanes[j & 3, bins[j]] += own * later[j]
        histogram[BINS] += own * (own - 1) // 2
        total += own * row_total
    for lane in range(4):
        for b in range(BINS + 1):
            histogram[b] += lanes[lane, b]
    return total


@kernel
def consensus_moments(planes: Array, pairs_drawn: Array, counts: Array, products: Array) -> tuple[float, float, float]:
    """Sums over samples i and j of M, of M², and for i ≠ j of M x products over i's total M. M is the consensus.

    `counts` (float32) and the rows of `products` are padded with zeros.
    """
    keep_rolled()
    n, place = len(products), 0
    # Each pair is counted once, and adds to the sums of both its row and its column.
    by_row, by_column = np.zeros((n, 3, LANES), np.float32), np.empty((3, len(counts)), np.float32)
    for j in range(0, n, LANES):
        total = squares = weighted = broadcast(np.float32(0))
        for i in range(min(j + LANES, n)):
            share, product = _together(planes, i, j) / load(pairs_drawn, place), load(products, (i, j))
            place, mass = place + LANES, share * counts[i]
            total, squares, weighted = total + mass, squares + mass * share, weighted + mass * product
            if i < j:
                mass = share * load(counts, j)
                store(by_row, (i, 0, 0), load(by_row, (i, 0, 0)) + mass)
                store(by_row, (i, 1, 0), load(by_row, (i, 1, 0)) + mass * share)
                store(by_row, (i, 2, 0), load(by_row, (i, 2, 0)) + mass * product)
        store(by_column, (0, j), total)
        store(by_column, (1, j), squares)
        store(by_column, (2, j), weighted)
    first = second = shared = 0.0
    for i in range(n):
        for moment in range(3):
            by_column[moment, i] += sum_of_lanes(load(by_row, (i, moment, 0)))
        first += counts[i] * np.float64(by_column[0, i])
        second += counts[i] * np.float64(by_column[1, i])
        shared += counts[i] * np.float64(by_column[2, i] - products[i, i]) / max(by_column[0, i], 1)
    return first, second, shared
