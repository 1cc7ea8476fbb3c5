"""A layer of data, ready to be clustered and described."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from subtyper.errors import Notice
from subtyper.formats import Dataset
from subtyper.numerics.arrays import Bools, Floats, Ints
from subtyper.numerics.blocks import Matrix, columns_of, dense
from subtyper.options.recipe import Recipe
from subtyper.prepare.preparation import Preparation
from subtyper.prepare.replicates.merging import Replicates
from subtyper.prepare.units.independence import Subjects
from subtyper.steps import Step


@dataclass(frozen=True, eq=False)
class Prepared:
    """Its samples, or specimens, and its features are in the order of the file."""

    data: Dataset
    """Every feature that passed the filters. A large table may be sparse, or in single precision."""
    detected: Matrix
    """Where the input was neither zero nor missing."""
    missing: Bools | None
    """Where the input had no value; None if it had them all."""
    depth: Floats
    weights: "pd.Series[float]"
    """For the features that are clustered."""
    preparation: Preparation
    replicates: Replicates | None
    subjects: Subjects | None = None
    adjusted: Floats | None = None
    """The values that are clustered, where they are not those of `data`."""
    steps: list[Step] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)

    @property
    def recipe(self) -> Recipe:
        return self.preparation.recipe

    @cached_property
    def matrix(self) -> pd.DataFrame:
        """What is clustered, before weighting."""
        (samples, features), values = self.data.matrix.axes, self.adjusted
        if values is None:
            columns = slice(None) if len(self.weights) == len(features) else features.get_indexer(self.weights.index)
            values = dense(self.data.values[:, columns]).astype(np.float64, copy=False)
        return pd.DataFrame(values, samples, self.weights.index, copy=False)

    @property
    def units(self) -> Ints:
        """For each sample, a number that it shares with those that are not independent of it."""
        return self.subjects.units if self.subjects else np.arange(len(self.depth))

    @cached_property
    def unmeasured(self) -> Bools | None:
        """The gaps that say nothing. One that holds a low value in `data` stands for too little to detect."""
        if self.missing is None or self.recipe.impute in ("zero", "half-minimum") or self.preparation.gaps_are_low:
            return None
        undetected = self.preparation.learnt.get("undetected")
        return self.missing & ~undetected if undetected is not None and undetected.any() else self.missing


@dataclass(frozen=True, eq=False)
class Arranged:
    """What is clustered, in an order that comes from the values, so that the order in the file breaks no tie."""

    x: Floats
    rows: Ints
    columns: Ints
    """The positions in the file of the rows and the columns of x."""
    weights: Floats | None

    def cells(self, mask: Matrix) -> Bools:
        """A mask over the file's cells, arranged as x is."""
        return columns_of(mask, self.columns)[self.rows]

    def in_file_order(self) -> Floats:
        return self.x[np.ix_(np.argsort(self.rows), np.argsort(self.columns))]
