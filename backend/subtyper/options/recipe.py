"""Turns every "auto" in a Spec into a choice, and says why."""

from typing import Any

import numpy as np
from pydantic import model_validator

from subtyper.errors import InputError, listed
from subtyper.numerics.arrays import Floats
from subtyper.options.algorithms import find_algorithm
from subtyper.options.effort import effort
from subtyper.options.kinds import Kind, level_share
from subtyper.options.presets import PRESETS
from subtyper.options.spec import Spec, named
from subtyper.steps import Step

# The share of the variance above which samples' overall levels are taken for dilution.
_DILUTED = 0.05
# In a wide table most features are noise, and those that vary most carry the groups.
_FEWEST_SELECTED, _MOST_SELECTED = 200, 2000

_KINDS = {
    "binary": "presence and absence (0 or 1)",
    "counts": "counts",
    "proportions": "proportions, since every sample has the same total",
    "intensities": "intensities with a long tail, not yet on a log scale",
    "continuous": "continuous measurements that need no logarithm",
    "mixed-units": "measurements on very different scales",
}
_PLAIN = {
    "method": "consensus", "impute": "median", "replicates": "none",
    "transform": "none", "normalize": "none", "scale": "none", "top_features": 0, "weights": "none",
    "distance": "euclidean", "algorithm": "hierarchical", "linkage": "ward", "start": "kmeans++",
    "resamples": 1000, "exact_limit": 5000,
}  # fmt: skip


class Recipe(Spec):
    """A Spec with every automatic choice made. What is not given is that of a plain Ward consensus."""

    resamples: int = 1000
    exact_limit: int = 5000

    @model_validator(mode="before")
    @classmethod
    def _decide(cls, options: dict[str, Any]) -> dict[str, Any]:
        return options | {name: plain for name, plain in _PLAIN.items() if options.get(name) in ("auto", None)}


def choose_recipe(spec: Spec, x: Floats, kind: Kind, replicates: str) -> tuple[Recipe, list[Step]]:
    """The recipe, and the reasons for it. x is the data as read, with NaN for missing values."""
    reasons = [f"The values look like {_KINDS[kind]}."]
    signed = bool(np.fmin.reduce(x, axis=None) < 0)
    choices: dict[str, Any] = dict(PRESETS[spec.method].choices)
    choices["impute"] = "half-minimum" if kind == "intensities" and not signed else "median"
    if spec.transform == "presence" and choices["impute"] == "half-minimum":
        choices["impute"] = "zero"  # any other stand-in for "not detected" would count as present
    if spec.transform == "auto":
        choices |= _preparation(spec, x, kind, signed, reasons)
    if spec.method == "auto" and kind == "binary" and spec.linkage == spec.algorithm == "auto":
        reasons.append("Shared absences say little, and k-means can move a sample that a tree placed too early.")
        choices |= {"distance": "jaccard", "algorithm": "kmeans"}
    choices |= effort(spec, len(x), choices.get("algorithm", "auto"))
    chosen = {name: value for name, value in choices.items() if getattr(spec, name) in ("auto", None)}
    recipe = Recipe(**spec.model_dump() | chosen | {"replicates": replicates})
    _check_algorithm(recipe)
    if signed and (needs := _needs_true_zero(recipe)):
        raise InputError(
            f"Some values are negative (down to {np.nanmin(x):.4g}), and {needs} needs values of zero or more. If they "
            "are already on a log scale, leave that option out; for a logarithm that allows them, use transform asinh.",
            "negative_values",
        )
    return recipe, [Step("reason", words) for words in reasons]


def _preparation(spec: Spec, x: Floats, kind: Kind, signed: bool, reasons: list[str]) -> dict[str, Any]:
    if (transforms := PRESETS[spec.method].transforms) is not None:
        return {} if signed or kind not in transforms else {"transform": transforms[kind]}
    if kind == "mixed-units":
        return {"scale": "z-score"}
    choices: dict[str, Any] = {}
    if kind in ("counts", "proportions") and np.mean(x == 0) > 0.5:
        reasons.append("Most values are zero, and a logarithm would mostly measure how deeply a sample was sequenced.")
        return {"transform": "hellinger"}
    if kind == "counts":
        choices = {"transform": "log", "normalize": "median-quotient"}
    elif kind == "proportions":
        choices = {"transform": "log"}
    elif kind == "intensities":
        choices = {"transform": "asinh" if signed else "log"}
        if not signed and (share := level_share(x)) > _DILUTED:
            reasons.append(f"A sample's overall level, such as its dilution, makes up {share:.0%} of the variance.")
            choices["normalize"] = "median-quotient"
    if spec.method == "auto" and kind != "binary" and x.shape[1] > _FEWEST_SELECTED:
        choices["top_features"] = int(np.clip(x.shape[1] // 5, _FEWEST_SELECTED, _MOST_SELECTED))
    return choices


def _check_algorithm(recipe: Recipe) -> None:
    algorithm = find_algorithm(recipe.algorithm)
    if algorithm.distances and recipe.distance not in algorithm.distances:
        raise InputError(
            f"{algorithm.words.capitalize()} cannot use the {recipe.distance} distance. "
            f"Its distances are {listed(algorithm.distances)}.",
            "bad_option",
        )
    if recipe.linkage != "ward" and recipe.algorithm != "hierarchical":
        raise InputError(
            f"{named('linkage')} is {recipe.linkage}, but {algorithm.words} has no linkage. Leave it out, or set "
            f"{named('algorithm')} to hierarchical.",
            "bad_option",
        )


def _needs_true_zero(recipe: Recipe) -> str | None:
    if recipe.transform in ("log", "clr", "proportions", "hellinger"):
        return f"transform {recipe.transform}"
    return None if recipe.normalize == "none" else f"normalize {recipe.normalize}"
