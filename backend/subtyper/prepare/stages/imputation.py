"""Fills in missing values."""

import numpy as np

from subtyper.numerics.arrays import Bools, Floats
from subtyper.numerics.blocks import Matrix, column_blocks, in_place
from subtyper.numerics.threads import parallel
from subtyper.prepare.stages.normalisation import medians
from subtyper.prepare.stages.stage import Context, Fitted, Learnt, Stage, Training
from subtyper.prepare.stages.transforms import half_minimum

_HALF_MINIMUM = "half of the feature's smallest positive value"


def _fit(x: Matrix, training: Training) -> Fitted:
    method, n_gaps = training.recipe.impute, training.census.tally.n_gaps
    if method == "zero":
        fill, what = np.zeros(x.shape[1]), "zero"
    elif method == "half-minimum":
        fill, what = half_minimum(x), _HALF_MINIMUM
    else:
        fill, what = _typical(x, n_gaps > 0), "the feature's median"
        fill = np.rint(fill) if training.kind == "binary" else fill
    count = int(n_gaps.sum())
    words = f"Replaced {count:,} missing values ({count / np.prod(x.shape):.1%}) by {what}"
    if method != "by-pattern":
        return {"fill": fill}, f"{words}." if count else None
    if (undetected := training.undetected).any():
        fill[undetected], low = _too_little(x[:, undetected], training.kind == "intensities")
        words += (
            f", except in {undetected.sum():,} features that are missing together in the same samples: these were "
            f"taken to be undetected there, and given {low}"
        )
    return {"fill": fill, "undetected": undetected}, f"{words}." if count else None


def _typical(x: Matrix, has_gaps: Bools) -> Floats:
    """A complete feature needs a value only for new samples, and its mean costs far less than its median."""
    with np.errstate(over="ignore"):
        typical = np.asarray(x.sum(axis=0, dtype=np.float64)) / x.shape[0]

    def replace_means(columns: slice) -> None:
        typical[columns][has_gaps[columns]] = medians(x[:, columns][:, has_gaps[columns]])

    parallel(replace_means, column_blocks(x) if has_gaps.any() else [])
    return np.asarray(typical)


def _too_little(x: Floats, are_amounts: bool) -> tuple[Floats, str]:
    if are_amounts:
        return half_minimum(x), _HALF_MINIMUM
    return np.nanmin(x, axis=0) - np.nanstd(x, axis=0), "the feature's lowest value less its standard deviation"


def _apply(x: Matrix, context: Context, learnt: Learnt) -> None:
    if context.gaps is not None and x.flags.writeable:
        in_place(x, lambda part, columns: np.copyto(part, learnt["fill"][columns], where=np.isnan(part)))


IMPUTE = Stage("impute", _fit, _apply)
