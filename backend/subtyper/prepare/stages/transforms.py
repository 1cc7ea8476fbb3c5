"""Logarithms, proportions and the other changes of scale. Each changes its argument, to save memory."""

import numpy as np

from subtyper.numerics.arrays import Floats
from subtyper.numerics.blocks import Matrix, dense, in_place
from subtyper.numerics.tally import Tally
from subtyper.options.census import evenly
from subtyper.options.kinds import Kind
from subtyper.options.recipe import Recipe
from subtyper.prepare.stages.stage import Context, Fitted, Learnt, Stage, Training

_WORDS = {
    "asinh": "Took a generalised logarithm (base 2), which is linear near zero and allows negative values.",
    "proportions": "Turned each sample into proportions of its total.",
    "hellinger": "Took the square roots of each sample's proportions (the Hellinger transform).",
    "presence": "Kept only whether each value is non-zero.",
}
# The background's noise is estimated from about this many cells.
_CELLS_FOR_NOISE = 4_000_000


def half_minimum(x: Matrix) -> Floats:
    """Half of each feature's smallest positive value; for a feature without one, half the smallest of all."""
    smallest = Tally.of(x).least_positive
    known = np.isfinite(smallest)
    return np.asarray(np.where(known, smallest, smallest.min() if known.any() else 1) / 2)


def divide_rows(x: Matrix, divisors: Floats) -> None:
    """A divisor of zero leaves its row as it is."""
    divisors = np.where(divisors > 0, divisors, 1).astype(x.dtype)
    if isinstance(x, np.ndarray):
        x /= divisors[:, None]
    else:
        x.data /= divisors[x.indices]


def row_totals(x: Matrix, has_gaps: bool = False) -> Floats:
    return Tally.of(x).totals if has_gaps else np.asarray(x.sum(axis=1, dtype=np.float64))


def close(x: Matrix) -> None:
    """Scale each row to a sum of 1. An empty row stays zero."""
    divide_rows(x, row_totals(x))


def keeps_zeros(recipe: Recipe, kind: Kind) -> bool:
    return recipe.transform not in ("clr", "asinh") and (recipe.transform != "log" or recipe.offset_for(kind) == 1)


def _fit(x: Matrix, training: Training) -> Fitted:
    transform = training.recipe.transform
    if transform == "asinh":
        some = dense(x[:, evenly(training.census.columns, max(_CELLS_FOR_NOISE // x.shape[0], 1))])
        return {"knee": np.array(_noise_level(some))}, _WORDS[transform]
    if transform not in ("log", "clr"):
        return {}, _WORDS.get(transform)
    mean = ", less the sample's mean (the centred log-ratio)" if transform == "clr" else ""
    if offset := training.recipe.offset_for(training.kind):
        return {"floor": np.full(x.shape[1], offset)}, f"Took log2 of each value plus {offset:,g}{mean}."
    zeros = "" if x.all() else ", with half of the feature's smallest positive value for a zero"
    return {"floor": half_minimum(x)}, f"Took log2 of each value{zeros}{mean}."


def _apply(x: Matrix, context: Context, learnt: Learnt) -> None:
    transform, offset = context.recipe.transform, context.recipe.offset_for(context.kind)
    if transform in ("proportions", "hellinger"):
        close(x)
    cells = x if isinstance(x, np.ndarray) else x.data[:, None]
    if transform in ("log", "clr"):
        floor = learnt["floor"] if cells is x else np.ones(1)
        in_place(cells, lambda part, columns: _logarithm(part, floor[columns], offset))
    elif transform == "asinh":
        in_place(cells, lambda part, _: _generalised_logarithm(part, float(learnt["knee"])))
    elif transform == "presence":
        np.not_equal(cells, 0, out=cells)
    elif transform == "hellinger":
        np.sqrt(np.maximum(cells, 0, out=cells), out=cells)
    if transform == "clr":
        x -= x.mean(axis=1, keepdims=True, dtype=np.float64)


def _logarithm(x: Floats, floor: Floats, offset: float) -> None:
    """log2(x + offset), where what is not positive then takes its feature's floor."""
    x += offset
    if x.min() <= 0:
        np.copyto(x, floor, where=x <= 0)
    if x.dtype == np.float32:  # NumPy has a vector loop for this on every processor, and for log2 on few
        np.log(x, out=x)
        x /= np.float32(np.log(2))
    else:
        np.log2(x, out=x)


def _generalised_logarithm(x: Floats, knee: float) -> None:
    """log2((x + √(x² + knee²)) / 2): log2 x well above the knee, and linear through zero (Durbin et al. 2002)."""
    x /= knee
    np.arcsinh(x, out=x)
    x /= np.log(2)
    x += np.log2(knee / 2)


def _noise_level(x: Floats) -> float:
    """Of the background: twice the typical negative value, or the lowest tenth where there are none."""
    negative, positive = x[x < 0], x[x > 0]
    return float(-2 * np.median(negative) if len(negative) else np.quantile(positive, 0.1) if len(positive) else 1)


TRANSFORM = Stage("transform", _fit, _apply)
