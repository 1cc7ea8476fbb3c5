"""The range and the gaps of each feature, and the total of each sample, in one pass over a table."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from subtyper.numerics.arrays import Floats
from subtyper.numerics.blocks import Matrix, column_blocks, doubles
from subtyper.numerics.jit import kernel
from subtyper.numerics.threads import parallel, slices

# Each run of blocks keeps its own totals for every sample, so the runs are few.
_MOST_RUNS = 16


@dataclass(frozen=True, eq=False)
class Tally:
    """NaN is a gap. A feature without the values for a smallest or largest one has an infinity there."""

    lowest: Floats
    highest: Floats
    least_positive: Floats
    n_gaps: Floats
    n_zeros: Floats
    totals: Floats
    """Of each sample."""

    @classmethod
    def of(cls, x: Matrix) -> Self:
        blocks = column_blocks(x)

        def count(run: slice) -> tuple[Floats, Floats]:
            totals = np.zeros(x.shape[0])
            return np.hstack([_count(doubles(x[:, columns]), totals) for columns in blocks[run]]), totals

        by_feature, totals = zip(*parallel(count, slices(len(blocks), -(-len(blocks) // _MOST_RUNS))), strict=True)
        lowest, highest, least_positive, n_gaps, n_zeros = np.hstack(by_feature)
        return cls(lowest, highest, least_positive, n_gaps, n_zeros, np.sum(totals, axis=0))


@kernel
def _count(x: Floats, totals: Floats) -> Floats:
    n_features = x.shape[1]
    lowest, highest, least = np.full(n_features, np.inf), np.full(n_features, -np.inf), np.full(n_features, np.inf)
    n_gaps, n_zeros = np.zeros(n_features), np.zeros(n_features)
    for i in range(len(x)):
        row, total = x[i], 0.0
        for j in range(n_features):
            value = row[j]
            lowest[j] = value if value < lowest[j] else lowest[j]
            highest[j] = value if value > highest[j] else highest[j]
            positive = value if value > 0 else np.inf
            least[j] = positive if positive < least[j] else least[j]
            n_gaps[j] += 0.0 if value == value else 1.0
            n_zeros[j] += 1.0 if value == 0 else 0.0
            total += value if value == value else 0.0
        totals[i] += total
    counts = np.empty((5, n_features))
    for j in range(n_features):
        counts[0, j], counts[1, j], counts[2, j] = lowest[j], highest[j], least[j]
        counts[3, j], counts[4, j] = n_gaps[j], n_zeros[j]
    return counts
