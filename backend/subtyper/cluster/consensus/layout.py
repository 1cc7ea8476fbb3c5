"""An order of the points in which trees grow fastest. It decides ties, and nothing else."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from subtyper.cluster.consensus.layout_kernels import neighbourhoods, permute
from subtyper.numerics.arrays import Floats, Ints

# Enough to tell a crowded point from a remote one.
_NEIGHBOURS = 8


@dataclass(frozen=True)
class Layout:
    order: Ints
    distances: Floats
    """Padded, with the rows and the columns in that order."""

    @classmethod
    def of(cls, distances: Floats) -> Self:
        """Reorders padded distances in place: island by island, and within one from crowded points to remote ones.

        That is about the order in which points merge, so the part of each row that is still needed shrinks steadily.
        """
        n = len(distances)
        reach, island = neighbourhoods(distances, min(_NEIGHBOURS, n - 1))
        order = np.lexsort([reach, island])
        permute(distances, order)
        return cls(order, distances)
