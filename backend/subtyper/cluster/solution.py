"""What a clustering found, at each k."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from subtyper.cluster.metric import Metric
from subtyper.errors import Notice
from subtyper.numerics.arrays import Floats, Ints
from subtyper.options.recipe import Recipe
from subtyper.steps import Step


class Solution(ABC):
    """Labels count from 0, the largest cluster."""

    ks: range

    @abstractmethod
    def labels(self, k: int) -> Ints: ...

    @abstractmethod
    def memberships(self, k: int) -> Floats:
        """(n_samples, k), each row summing to 1."""

    @abstractmethod
    def confidence(self, k: int) -> Floats:
        """How firmly each sample belongs to its own cluster, from 0 to 1."""

    @abstractmethod
    def scores(self) -> pd.DataFrame:
        """Its own scores, with a row for each k."""

    @abstractmethod
    def preferred_k(self, tested_k: int | None) -> int:
        """Given the k that the test for groups supports best, if there was a test."""

    @abstractmethod
    def describe(self, x: Floats, metric: Metric, recipe: Recipe) -> tuple[list[Step], list[Notice]]:
        """What was done, and what deserves a second look."""

    @abstractmethod
    def take(self, samples: Ints, features: Ints) -> Self:
        """The same with its samples and features in another order."""

    @abstractmethod
    def store(self, folder: Path) -> None: ...

    def labelings(self) -> Ints:
        return np.array([self.labels(k) for k in self.ks])

    def tree(self, k: int) -> Floats | None:
        """SciPy's linkage matrix, if the clusters were cut from a tree."""
        return None

    def assign(self, k: int, x: Floats, metric: Metric) -> Floats | None:
        """The memberships of new samples, if it has a rule of its own for them."""
        return None
