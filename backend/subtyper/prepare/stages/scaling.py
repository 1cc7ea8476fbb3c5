"""Centres the features, or also gives them unit variance."""

import numpy as np

from subtyper.numerics.arrays import Floats
from subtyper.numerics.blocks import variances
from subtyper.prepare.stages.stage import Context, Fitted, Learnt, Stage, Training


def _fit(x: Floats, training: Training) -> Fitted:
    if training.recipe.scale == "none":
        return {}, None
    is_centred = training.recipe.scale == "centre"
    sd = np.ones(x.shape[1]) if is_centred else np.sqrt(variances(x) * len(x) / (len(x) - 1))
    words = "Centred each feature" if is_centred else "Scaled each feature to unit variance"
    return {"centre": x.mean(axis=0, dtype=np.float64), "spread": np.where(sd > 0, sd, 1)}, f"{words}, with mean 0."


def _apply(x: Floats, context: Context, learnt: Learnt) -> None:
    if "centre" in learnt:
        x -= learnt["centre"]
        x /= learnt["spread"]


SCALE = Stage("scale", _fit, _apply)
