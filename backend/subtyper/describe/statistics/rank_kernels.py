"""Rank sums of groups, by sorting each feature's values with their samples' groups in the lowest bits.

NumPy sorts plain numbers several times faster than it finds the order that sorts them. Values that agree to about
13 digits count as tied. `keys` is (n_features, width), and `bits` is the same memory seen as int64.
"""

import numpy as np

from subtyper.numerics.arrays import Array
from subtyper.numerics.jit import kernel

GROUP_BITS = 255
_MAGNITUDE = 2**63 - 1


@kernel
def mark_groups(bits: Array, labels: Array) -> None:
    """`labels` has a row for each feature, or one for all. NaN, for no value, stays and is sorted last."""
    for j in range(len(bits)):
        row, groups = bits[j], labels[min(j, len(labels) - 1)]
        for i in range(len(row)):
            value = row[i] & ~GROUP_BITS
            row[i] = (value if value & _MAGNITUDE else 0) | groups[i]  # −0 is 0


@kernel
def add_ranks(keys: Array, bits: Array, zeros: Array, sums: Array, ties: Array) -> None:
    """From sorted keys, and the (n_features, n_groups) counts of further zeros that they leave out.

    Adds twice each group's rank sum to `sums`, and the sum of t³ − t over the runs of t equal values to `ties`.
    """
    for j in range(len(keys)):
        row, own, n_zeros = bits[j], sums[j], zeros[j].sum()
        length, start, n_negative = len(row), 0, 0
        while length and np.isnan(keys[j, length - 1]):
            length -= 1
        while start < length:
            value, stop = row[start] & ~GROUP_BITS, start + 1
            while stop < length and row[stop] & ~GROUP_BITS == value:
                stop += 1
            doubled = start + stop + 1 + (2 * n_zeros if value > 0 else 0)
            for i in range(start, stop):
                own[row[i] & GROUP_BITS] += doubled
            if stop > start + 1:
                ties[j] += float(stop - start) ** 3 - (stop - start)
            n_negative, start = stop if value < 0 else n_negative, stop
        for group in range(len(own)):
            own[group] += zeros[j, group] * (2 * n_negative + n_zeros + 1)
        ties[j] += float(n_zeros) ** 3 - n_zeros
