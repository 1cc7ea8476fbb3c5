"""The labels of every draw, as bits. They are the whole result of a consensus (Monti et al. 2003)."""

from dataclasses import dataclass

import numpy as np

from subtyper.cluster.consensus import vote_kernels as kernels
from subtyper.numerics.arrays import Array, Floats, Ints
from subtyper.numerics.padding import padded
from subtyper.numerics.threads import parallel, slices

# Draws to a machine word.
WORD = 64


@dataclass(frozen=True)
class Votes:
    ks: range
    planes: Array
    """uint64, planes x words x points: who was drawn, then the binary digits of the labels at each k."""

    @classmethod
    def blank(cls, ks: range, draws: int, n: int) -> "Votes":
        return cls(ks, np.zeros((1 + sum(_digits(ks)), -(-draws // WORD), n), np.uint64))

    def record(self, first: int, points: Ints, weights: Ints, labels: Ints) -> None:
        """Draws from `first`, a multiple of 8: their weights (draws x points; 0 if left out) and labels at each k."""
        kernels.pack(weights, labels, np.array(_digits(self.ks)), first, points, self.planes)

    def at(self, k: int, points: Ints | slice = slice(None)) -> Array:
        """Who was drawn, then the digits of the labels at k, in padded rows."""
        *coarser, digits = _digits(range(self.ks.start, k + 1))
        start, drawn = 1 + sum(coarser), self.planes[0][:, points]
        words, n = drawn.shape
        planes = np.zeros((1 + digits, words, padded(n)), np.uint64)
        planes[0, :, :n], planes[1:, :, :n] = drawn, self.planes[start : start + digits][:, :, points]
        return planes

    def pairs_drawn(self) -> Floats:
        return kernels.count_pairs(self.at(self.ks[0])[:1], self.planes.shape[-1])

    def consensus(self, k: int, rows: Ints, columns: Ints) -> Floats:
        """Times clustered together over times drawn together; 0 if never drawn together, and 1 for a point itself."""
        planes, shares = self.at(k, np.append(columns, rows)), np.empty((len(rows), len(columns)))

        def count(part: slice) -> None:
            counts = np.empty((2, part.stop - part.start, padded(len(columns))), np.float32)
            kernels.count_window(planes, len(columns) + part.start, counts[0])
            kernels.count_window(planes[:1], len(columns) + part.start, counts[1])
            together, draws = counts[:, :, : len(columns)]
            np.divide(together, np.maximum(draws, 1), out=shares[part], dtype=np.float64)

        parallel(count, slices(len(rows), 128))
        shares[rows[:, None] == columns] = 1
        return shares


def _digits(ks: range) -> list[int]:
    return [(k - 1).bit_length() for k in ks]
