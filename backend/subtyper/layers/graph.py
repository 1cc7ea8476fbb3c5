"""The fusion of layers, through their neighbour graphs.

As in NEMO (Rappoport and Shamir 2019), each layer says which samples are near which, and each pair of samples is
averaged over the layers that hold both. Here nearness fades with distance, and a sample's row of the averaged graph
serves as its coordinates. A layer's unit and its number of features drop out.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from subtyper.numerics.arrays import Floats, Ints

# Nearness is full for the closest 1/32 of a layer's samples, and gone at the closest quarter.
_CORE_SHARE, _NEIGHBOUR_SHARE = 1 / 32, 1 / 4
_FEWEST_NEIGHBOURS = 4
_TIE = 1e-6


@dataclass(frozen=True)
class Part:
    """One layer's say on some samples and on the reference samples that it holds."""

    rows: Ints
    columns: Ints
    nearness: Floats
    weight: float

    def resized(self, norm: np.floating) -> Self:
        return replace(self, nearness=self.nearness * (norm / (np.linalg.norm(self.nearness) or 1)))


def nearness(squares: Floats) -> Floats:
    """Rows of unit length, from squared distances (n_samples, n_references). Equal distances count equally."""
    n_references = squares.shape[1]
    last = min(max(round(n_references * _NEIGHBOUR_SHARE), _FEWEST_NEIGHBOURS), n_references - 1)
    closest = np.sort(squares, axis=1)
    core, edge = closest[:, [min(max(int(n_references * _CORE_SHARE), 1), last)]], closest[:, [last]]
    margin = _TIE * edge + np.finfo(np.float32).tiny
    return unit_length((edge + margin - np.clip(squares, core, edge + margin)) / (edge + margin - core))


def fuse(parts: Iterable[Part], shape: tuple[int, int]) -> Floats:
    """Coordinates (n_samples, n_references), from parts whose columns are centred."""
    sums, weights = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    for part in parts:
        cells = (slice(None),) if part.nearness.shape == shape else np.ix_(part.rows, part.columns)
        sums[cells] += part.weight * part.nearness
        weights[cells] += part.weight
    return unit_length(np.divide(sums, weights, out=sums, where=weights > 0)).astype(float)


def unit_length(rows: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    return np.asarray(np.divide(rows, lengths, out=rows, where=lengths > 0))
