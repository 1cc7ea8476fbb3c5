"""Pairs of presence/absence features that occur together, or avoid each other."""

from dataclasses import dataclass

import numpy as np

from subtyper.describe.statistics.markers import fisher_test, odds_ratio
from subtyper.numerics.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Pairs:
    """An entry for each pair of columns, first < second."""

    first: Ints
    second: Ints
    n: Ints
    """The samples in which both were measured."""
    both: Ints
    expected: Floats
    odds_ratio: Floats
    p_value: Floats


def cooccurrence(present: Bools, measured: Bools) -> Pairs:
    """Fisher's two-sided test of each pair of columns of (n_samples, n_features). What is present was measured."""
    first, second = np.triu_indices(present.shape[1], 1)

    def count(of_first: Bools, of_second: Bools) -> Ints:
        return np.asarray(of_first.T.astype(int) @ of_second)[first, second]

    both, n = count(present, present), count(measured, measured)
    firsts, seconds = count(present, measured), count(measured, present)
    table = both, seconds, firsts, n
    return Pairs(first, second, n, both, firsts * seconds / n.clip(1), odds_ratio(*table), fisher_test(*table))
