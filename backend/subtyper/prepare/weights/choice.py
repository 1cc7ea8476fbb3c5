"""Which features are clustered, and how much each counts."""

import numpy as np
import pandas as pd

from subtyper.errors import InputError, Notice, listed
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.blocks import Matrix, block_variances, by_columns
from subtyper.numerics.rows import centres
from subtyper.options.recipe import Recipe
from subtyper.prepare.weights.dispersion import dispersion_weights
from subtyper.prepare.weights.frequency import BY_FREQUENCY, frequency_weights
from subtyper.steps import Step

# Only the ratios of weights matter, and outside this range their squares could overflow or vanish in a distance.
_SAFE_WEIGHTS = (1e-6, 1e6)


def choose_features(x: Matrix, candidates: Ints, batches: Ints | None, recipe: Recipe, steps: list[Step]) -> Ints:
    """The candidates that vary most, in their order. With `batches`, only the variation within them counts."""
    if not 0 < (count := recipe.top_features or 0) < len(candidates):
        return candidates
    spreads = by_columns(x, lambda block: _variances_of_measured(block, batches))
    # The last digits depend on the order of the samples, and must break no tie.
    digits, exponents = np.frexp(spreads[candidates])
    rounded = np.ldexp(digits.astype(np.float32).astype(np.float64), exponents)
    steps.append(Step("features", f"Clustered on the {count:,} most variable of {len(candidates):,} features."))
    return candidates[np.sort(np.argsort(-rounded, kind="stable")[:count])]


def _variances_of_measured(block: Floats, batches: Ints | None) -> Floats:
    """A gap, which only a very large table still has, counts as its feature's mean."""
    if np.isnan(block.min()):
        gaps = np.isnan(block)
        block[gaps] = 0
        np.copyto(block, block.sum(axis=0) / (len(block) - gaps.sum(axis=0)).clip(1), where=gaps)
    if batches is not None:
        block -= centres(block, batches)[batches]
    return block_variances(block)


def weigh_features(
    x: Floats, shares: Floats, names: pd.Index, recipe: Recipe, steps: list[Step], notices: list[Notice]
) -> Floats:
    """A weight for each column of x. `shares` say in how many samples each was non-zero, as read."""
    scheme, polynomial = recipe.weights, recipe.polynomial
    if isinstance(scheme, dict):
        weights = _own_weights(scheme, names, notices)
        steps.append(Step("weights", "Weighted the features as given."))
    elif scheme in BY_FREQUENCY:
        weights = frequency_weights(shares, scheme, polynomial)
        rule = "exp(η)" if scheme == "softmax" else _formula(polynomial)
        words = f"Weighted each feature by {rule}, where η is the share of samples that have it."
        steps.append(Step("weights", words, ("pwsc",)))
    else:
        weights = dispersion_weights(x, scheme)
        steps.append(Step("weights", f"Weighted each feature by its {scheme.replace('-', ' over its ')}.", ("cwfcm",)))
    if not (weights * np.ptp(x, axis=0)).any():
        raise InputError(
            "Every feature that varies has a weight of zero, so there is nothing to cluster.", "bad_option"
        )
    return weights


def _own_weights(given: dict[str, float], names: pd.Index, notices: list[Notice]) -> Floats:
    absent = [name for name in names if name not in given]
    if len(absent) == len(names):
        raise InputError(f"The weights name {listed(given)}, but the features are {listed(names)}.", "bad_option")
    if absent:
        notices.append(Notice("weights_missing", f"No weight was given for {listed(sorted(absent))}, so each got 1."))
    weights = np.array([given.get(name, 1.0) for name in names], dtype=np.float64)
    largest = weights.max() or 1.0
    return weights if _SAFE_WEIGHTS[0] <= largest <= _SAFE_WEIGHTS[1] else weights / largest


def _formula(polynomial: list[float]) -> str:
    powers = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
    terms = [
        (f"{value:g}" if value != 1 or not power else "")
        + "η" * bool(power)
        + str(power).translate(powers) * (power > 1)
        for power, value in enumerate(polynomial)
        if value
    ]
    return " + ".join(terms).replace("+ -", "− ")
