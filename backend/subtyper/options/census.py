"""What the automatic choices know of a table. None of it depends on the order of the file."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.blocks import Matrix, columns_of, doubles
from subtyper.numerics.row_kernels import project
from subtyper.numerics.tally import Tally

_CELLS_ORDERED_BY = 2_000_000
_CELLS_GLIMPSED, _FEWEST_SAMPLES_GLIMPSED, _MOST_FEATURES_GLIMPSED = 50_000, 30, 5000


@dataclass(frozen=True, eq=False)
class Census:
    """`rows` and `columns` order the table by its values, and by its names only where values tie.

    Their keys vary smoothly with the values, so that a last digit lost in saving a file does not reshuffle everything.
    """

    values: Matrix
    samples: pd.Index
    features: pd.Index
    tally: Tally

    @classmethod
    def of(cls, values: Matrix, samples: pd.Index | None = None, features: pd.Index | None = None) -> Self:
        samples = pd.RangeIndex(values.shape[0]) if samples is None else samples
        features = pd.RangeIndex(values.shape[1]) if features is None else features
        return cls(values, samples, features, Tally.of(values))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.samples), len(self.features)

    @property
    def is_signed(self) -> bool:
        return bool(self.tally.lowest.min() < 0)

    @property
    def has_gaps(self) -> bool:
        return bool(self.tally.n_gaps.any())

    @property
    def zero_share(self) -> float:
        return float(self.tally.n_zeros.mean() / len(self.samples))

    @property
    def prevalence(self) -> Floats:
        """The share of the samples in which each feature is neither zero nor missing."""
        return (len(self.samples) - self.tally.n_zeros - self.tally.n_gaps) / len(self.samples)

    @cached_property
    def columns(self) -> Ints:
        """By their highest values, rising."""
        return _ordered(self.features, -self.tally.n_zeros, self.tally.lowest, self.tally.highest)

    @cached_property
    def rows(self) -> Ints:
        highest = self.columns[-max(_CELLS_ORDERED_BY // len(self.samples), 1) :]
        in_file_order = np.sort(highest)
        some = self.values if len(highest) == len(self.features) else columns_of(self.values, in_file_order)
        return _ordered(self.samples, project(doubles(some, copy=False), np.searchsorted(in_file_order, highest)))

    @cached_property
    def glimpse(self) -> Floats:
        """An even choice of the samples and of the features."""
        n_samples, n_features = self.shape
        count = min(n_samples, max(_CELLS_GLIMPSED // n_features, _FEWEST_SAMPLES_GLIMPSED))
        rows = self.rows[np.linspace(0, n_samples - 1, count).astype(int)]
        return doubles(self.values[np.ix_(rows, evenly(self.columns, _MOST_FEATURES_GLIMPSED))])


def evenly(positions: Ints, most: int) -> Ints:
    return positions[:: max(-(-len(positions) // most), 1)]


def _ordered(names: pd.Index, *keys: Floats) -> Ints:
    """As np.lexsort, with the names as the last resort. Arrow sorts texts without padding them to one length."""
    import pyarrow as pa
    import pyarrow.compute as pc

    by_name = np.asarray(pc.sort_indices(pa.array(names))).astype(np.int64)
    return by_name[np.lexsort([key[by_name] for key in keys])]
