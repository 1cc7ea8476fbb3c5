"""Finds sets that are nearly the same. Set i is members[starts[i]:starts[i + 1]], sorted; larger sets come first."""

from subtyper.numerics.arrays import Array
from subtyper.numerics.jit import kernel


@kernel
def find_twins(starts: Array, members: Array, least_jaccard: float, twin: Array) -> None:
    """`twin` starts as 0, 1, 2, ... A set that is nearly an earlier one, itself no twin, gets that one's number."""
    for small in range(len(twin)):
        n_small = starts[small + 1] - starts[small]
        for large in range(small - 1, -1, -1):
            n_large = starts[large + 1] - starts[large]
            if n_small < least_jaccard * n_large:
                break
            # The number of members that may be in only one of the two.
            spare = int((n_small + n_large) * (1 - least_jaccard) / (1 + least_jaccard) + 1e-9)
            i, j = starts[small], starts[large]
            while spare >= 0 and i < starts[small + 1] and j < starts[large + 1]:
                first, second = members[i], members[j]
                spare -= first != second
                i += first <= second
                j += second <= first
            if twin[large] == large and spare >= starts[small + 1] - i + starts[large + 1] - j:
                twin[small] = large
                break
