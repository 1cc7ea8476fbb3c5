"""From values as read to values that can be clustered, by a frozen transform that serves new samples too."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from subtyper.errors import InputError
from subtyper.numerics.arrays import Array, Floats, Ints
from subtyper.numerics.rows import arranged, centres
from subtyper.options.kinds import Kind
from subtyper.options.recipe import Recipe
from subtyper.prepare import transforms
from subtyper.prepare.selection import level_names
from subtyper.steps import Step

Learnt: TypeAlias = Mapping[str, Array]
Fitted: TypeAlias = tuple[dict[str, Array], str | None]
"""A stage's parameters, and the words for what it does with them, if it does anything."""

_FEWEST_TO_CENTRE = 3
_TRANSFORMS = {
    "asinh": "Took a generalised logarithm (base 2), which is linear near zero and allows negative values.",
    "proportions": "Turned each sample into proportions of its total.",
    "hellinger": "Took the square roots of each sample's proportions (the Hellinger transform).",
    "presence": "Kept only whether each value is non-zero.",
}


@dataclass(frozen=True)
class Context:
    recipe: Recipe
    kind: Kind
    annotations: pd.DataFrame


@dataclass(frozen=True)
class Stage:
    """`apply` changes x, (n_samples, n_features) with NaN for a missing value, in place."""

    name: str
    fit: Callable[[Floats, Context], Fitted]
    apply: Callable[[Floats, Context, Learnt], None]


@dataclass(frozen=True)
class Preparation:
    recipe: Recipe
    kind: Kind
    columns: Ints
    """The order of the features in what was learnt."""
    learnt: Learnt

    def apply(self, values: Floats, annotations: pd.DataFrame) -> Floats:
        """New samples, as read, prepared as the fitted ones were. Features come and go in the order of the file."""
        everyone = np.arange(len(values))
        x = arranged(np.ascontiguousarray(values, dtype=np.float64), everyone, self.columns)
        for stage in (*BEFORE_MERGING, SCALE):
            stage.apply(x, Context(self.recipe, self.kind, annotations), self.learnt)
        x = arranged(x, everyone, np.argsort(self.columns))
        if (axis := self.learnt.get("gradient_axis")) is not None:
            x -= np.outer((x - self.learnt["gradient_centre"]) @ axis, axis)
        return x


def fit_stages(stages: list[Stage], x: Floats, context: Context) -> tuple[dict[str, Array], list[Step]]:
    """Fit each stage to x, and apply it in place."""
    learnt, steps = dict[str, Array](), []
    for stage in stages:
        parameters, words = stage.fit(x, context)
        stage.apply(x, context, parameters)
        learnt |= parameters
        steps += [Step(stage.name, words)] if words else []
    return learnt, steps


def _fit_normaliser(x: Floats, context: Context) -> Fitted:
    if context.recipe.normalize == "total":
        totals = np.nansum(x, axis=1)
        total = np.median(totals[totals > 0]) if totals.any() else 1.0
        return {"total": np.array(total)}, f"Scaled each sample to the median total, {total:,.6g}."
    if context.recipe.normalize == "median-quotient":
        return {"reference": transforms.medians(x)}, "Divided each sample by its median ratio to the median profile."
    return {}, None


def _normalise(x: Floats, context: Context, learnt: Learnt) -> None:
    if "total" in learnt:
        transforms.close(x, float(learnt["total"]))
    elif "reference" in learnt:
        x /= transforms.quotients(x, learnt["reference"])[:, None]


def _fit_imputer(x: Floats, context: Context) -> Fitted:
    missing = np.isnan(x)
    if context.recipe.impute == "zero":
        fill, what = np.zeros(x.shape[1]), "zero"
    elif context.recipe.impute == "half-minimum":
        fill, what = transforms.half_minimum(x), "half of the feature's smallest positive value"
    else:
        # A complete feature needs a value only for new samples, and its mean costs far less than its median.
        fill, gappy, what = x.mean(axis=0), missing.any(axis=0), "the feature's median"
        fill[gappy] = transforms.medians(x[:, gappy])
        fill = np.rint(fill) if context.kind == "binary" else fill
    count = np.count_nonzero(missing)
    return {"fill": fill}, f"Replaced {count:,} missing values ({count / x.size:.1%}) by {what}." if count else None


def _impute(x: Floats, context: Context, learnt: Learnt) -> None:
    np.copyto(x, learnt["fill"], where=np.isnan(x))


def _log_offset(kind: Kind) -> float:
    return float(kind in ("counts", "binary"))


def _fit_transform(x: Floats, context: Context) -> Fitted:
    transform, offset = context.recipe.transform, _log_offset(context.kind)
    if transform in ("log", "clr"):
        zeros = "" if offset or x.all() else ", with half of the feature's smallest positive value for a zero"
        mean = ", less the sample's mean (the centred log-ratio)" if transform == "clr" else ""
        words = f"Took log2 of each value{' plus 1' if offset else ''}{zeros}{mean}."
        return {"floor": transforms.half_minimum(x)}, words
    return {"knee": np.array(transforms.noise_level(x))} if transform == "asinh" else {}, _TRANSFORMS.get(transform)


def _transform(x: Floats, context: Context, learnt: Learnt) -> None:
    transform = context.recipe.transform
    if transform in ("proportions", "hellinger"):
        transforms.close(x)
    elif transform in ("log", "clr"):
        transforms.logarithm(x, learnt["floor"], _log_offset(context.kind))
    elif transform == "asinh":
        transforms.generalised_logarithm(x, float(learnt["knee"]))
    elif transform == "presence":
        x[:] = x != 0
    if transform == "hellinger":
        np.sqrt(np.maximum(x, 0, out=x), out=x)
    elif transform == "clr":
        x -= x.mean(axis=1, keepdims=True)


def _batches(context: Context) -> Array:
    if (column := str(context.recipe.batch)) not in context.annotations:
        raise InputError(f"The analysis was centred within '{column}', so the new samples need that annotation.")
    return level_names(context.annotations[column]).to_numpy(dtype=str)


def _fit_batches(x: Floats, context: Context) -> Fitted:
    if context.recipe.batch is None:
        return {}, None
    names, codes = np.unique(_batches(context), return_inverse=True)
    words = f"Gave each feature the same mean in each of the {len(names):,} values of '{context.recipe.batch}'."
    means = np.where(np.bincount(codes)[:, None] > 1, centres(x, codes), x.mean(axis=0))
    return {"batches": names, "overall": x.mean(axis=0), "batch_means": means}, words


def _centre_batches(x: Floats, context: Context, learnt: Learnt) -> None:
    if "batches" not in learnt:
        return
    batches, known = _batches(context), learnt["batches"].tolist()
    for batch in np.unique(batches):
        rows = batches == batch
        if batch not in known and rows.sum() < _FEWEST_TO_CENTRE:
            raise InputError(f"Batch '{batch}' is new, and its {rows.sum()} samples are too few to centre it on.")
        mean = learnt["batch_means"][known.index(batch)] if batch in known else x[rows].mean(axis=0)
        x[rows] += learnt["overall"] - mean


def _fit_scaler(x: Floats, context: Context) -> Fitted:
    if context.recipe.scale == "none":
        return {}, None
    centred = context.recipe.scale == "centre"
    sd = np.ones(x.shape[1]) if centred else np.where(np.ptp(x, axis=0) > 0, x.std(axis=0, ddof=1), 1)
    words = "Centred each feature" if centred else "Scaled each feature to unit variance"
    return {"centre": x.mean(axis=0), "spread": sd}, f"{words}, with mean 0."


def _scale(x: Floats, context: Context, learnt: Learnt) -> None:
    if "centre" in learnt:
        x -= learnt["centre"]
        x /= learnt["spread"]


BEFORE_MERGING = [
    Stage("normalise", _fit_normaliser, _normalise),
    Stage("impute", _fit_imputer, _impute),
    Stage("transform", _fit_transform, _transform),
    Stage("batch", _fit_batches, _centre_batches),
]
SCALE = Stage("scale", _fit_scaler, _scale)
