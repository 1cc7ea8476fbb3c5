"""Fingerprints of rows, for finding identical samples and for ordering samples by their content."""

import numpy as np

from subtyper.numerics.arrays import Array
from subtyper.numerics.draws import scramble
from subtyper.numerics.jit import kernel


@kernel
def fingerprints(x: Array) -> Array:
    """A 64-bit hash of each row of x (float64). Zero and minus zero are the same."""
    bits, prints = x.view(np.uint64), np.zeros(len(x), np.uint64)
    salts = np.array([scramble(np.uint64(j + 1)) for j in range(x.shape[1])])
    for i in range(len(x)):
        total = np.uint64(0)
        for j in range(x.shape[1]):
            value = bits[i, j] if x[i, j] != 0 else np.uint64(0)
            value = (value ^ (value >> np.uint64(32)) ^ salts[j]) * np.uint64(0xBF58476D1CE4E5B9)
            total += value ^ (value >> np.uint64(29))
        prints[i] = total
    return prints


@kernel
def arrange(x: Array, rows: Array, columns: Array, arranged: Array) -> None:
    for i in range(len(rows)):
        row = x[rows[i]]
        for j in range(len(columns)):
            arranged[i, j] = row[np.uint64(columns[j])]


@kernel
def project(x: Array, columns: Array) -> Array:
    """Each row's sum over `columns`, in that order, with fixed arbitrary coefficients. A missing value counts as -1."""
    coefficients = np.array([np.float64(scramble(np.uint64(j + 1))) / 2.0**64 for j in range(len(columns))])
    sums = np.zeros(len(x))
    for i in range(len(x)):
        row, total = x[i], 0.0
        for j in range(len(columns)):
            value = row[np.uint64(columns[j])]
            total += coefficients[j] * (value if value == value else -1.0)
        sums[i] = total
    return sums


@kernel
def average_ranks(x: Array, order: Array, ranks: Array) -> None:
    """Ranks within each row, given the order that sorts it."""
    for i in range(len(x)):
        start = 0
        for stop in range(1, x.shape[1] + 1):
            if stop == x.shape[1] or x[i, order[i, stop]] != x[i, order[i, start]]:
                for place in range(start, stop):
                    ranks[i, order[i, place]] = (start + stop + 1) / 2
                start = stop
