"""Which features are clustered, and how much each counts."""

import numpy as np
import pandas as pd

from subtyper.errors import InputError, Notice, listed
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.threads import parallel, slices
from subtyper.options.recipe import Recipe
from subtyper.prepare.weights.dispersion import dispersion_weights
from subtyper.prepare.weights.frequency import BY_FREQUENCY, frequency_weights
from subtyper.steps import Step


def choose_features(x: Floats, recipe: Recipe, steps: list[Step]) -> Ints:
    """The columns to cluster: those that vary most."""
    if not 0 < (count := recipe.top_features or 0) < x.shape[1]:
        return np.arange(x.shape[1])
    steps.append(Step("features", f"Clustered on the {count:,} most variable of {x.shape[1]:,} features."))
    return np.sort(np.argsort(-variances(x), kind="stable")[:count])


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


def variances(x: Floats) -> Floats:
    """Exactly zero for a constant column."""
    with np.errstate(over="ignore", invalid="ignore"):
        return np.concatenate(parallel(lambda part: _shifted_variances(x[:, part]), slices(x.shape[1], 256)))


def _shifted_variances(x: Floats) -> Floats:
    shifted = x - x[0]
    return np.asarray(np.einsum("ij,ij->j", shifted, shifted) / len(x) - shifted.mean(axis=0) ** 2).clip(0)


def _own_weights(given: dict[str, float], names: pd.Index, notices: list[Notice]) -> Floats:
    absent = [name for name in names if name not in given]
    if len(absent) == len(names):
        raise InputError(f"The weights name {listed(given)}, but the features are {listed(names)}.", "bad_option")
    if absent:
        notices.append(Notice("weights_missing", f"No weight was given for {listed(sorted(absent))}, so each got 1."))
    return np.array([given.get(name, 1.0) for name in names], dtype=np.float64)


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
