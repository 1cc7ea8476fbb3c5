"""From values as read to values that can be clustered, by a frozen transform that serves new samples too."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.blocks import doubles
from subtyper.options.kinds import Kind
from subtyper.options.recipe import Recipe
from subtyper.prepare.stages.batches import BATCH
from subtyper.prepare.stages.drift import DRIFT
from subtyper.prepare.stages.imputation import IMPUTE
from subtyper.prepare.stages.normalisation import NORMALISE
from subtyper.prepare.stages.scaling import SCALE
from subtyper.prepare.stages.stage import Context, Learnt
from subtyper.prepare.stages.transforms import TRANSFORM

SAMPLE_STAGES = (DRIFT, NORMALISE, IMPUTE, TRANSFORM)
FEATURE_STAGES = (BATCH, SCALE)
"""These shift each feature, and would fill a sparse table. There they are applied to the clustered features alone."""


@dataclass(frozen=True)
class Preparation:
    recipe: Recipe
    kind: Kind
    columns: Ints
    """The features in an order that comes from their values. What was learnt is in the order of the file."""
    learnt: Learnt

    @property
    def gaps_are_low(self) -> bool:
        """Whether gaps are described as too little to detect, although they are clustered as typical values."""
        return self.recipe.impute == "by-pattern" and self.kind == "intensities" and self.recipe.transform != "asinh"

    def apply(self, values: Floats, annotations: pd.DataFrame | None) -> Floats:
        """New samples (n_samples, n_features), as read, prepared as the fitted ones were.

        Without annotations they are taken to be of another study, to which neither drift nor batches apply.
        """
        x, skipped = doubles(values), (DRIFT, BATCH) if annotations is None else ()
        if "zeros_are_gaps" in self.learnt:
            x[x == 0] = np.nan
        gaps, described = np.isnan(x), pd.DataFrame() if annotations is None else annotations
        for stages, columns in (SAMPLE_STAGES, slice(None)), (FEATURE_STAGES, self.learnt.get("shifted", slice(None))):
            part, context = x[:, columns], Context(self.recipe, self.kind, described, gaps[:, columns])
            for stage in (stage for stage in stages if stage not in skipped):
                stage.apply(part, context, self.learnt)
            x[:, columns] = part
        if (axes := self.learnt.get("removed_axes")) is not None:
            x -= (x - self.learnt["removed_centre"]) @ axes.T @ axes
        return x
