"""Turns every "auto" in a Spec into a choice, and says why."""

from typing import Any

import numpy as np

from subtyper.errors import InputError
from subtyper.numerics.arrays import Floats
from subtyper.options.kinds import Kind, level_share
from subtyper.options.spec import Spec

FUZZY_METHODS = ("fcm", "cwfcm", "mwa")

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
    "transform": "none", "normalize": "none", "scale": "none", "top_features": 0, "weights": "none",
    "distance": "euclidean", "algorithm": "hierarchical", "linkage": "ward", "start": "kmeans++",
}  # fmt: skip
_PRESETS = {
    "pwsc": {"weights": "frequency"},
    "fcm": {"algorithm": "fcm"},
    "cwfcm": {"algorithm": "fcm", "weights": "variance-mean", "distance": "canberra", "start": "paper"},
    "mwa": {"algorithm": "fcm"},
}


def is_fuzzy(spec: Spec) -> bool:
    """Whether the answer is one fuzzy fit for each k, and not a consensus."""
    return spec.method in FUZZY_METHODS and spec.algorithm in ("auto", "fcm")


def gaps_are_unknown(recipe: Spec) -> bool:
    """A gap that is filled with zero or half the minimum is not: it stands for too little to detect."""
    return recipe.impute == "median"


def choose_recipe(spec: Spec, x: Floats, kind: Kind) -> tuple[Spec, list[str]]:
    """The spec without any "auto", and the reasons. x is the data as read: n x d, with NaN for missing values."""
    reasons = [f"The values look like {_KINDS[kind]}."]
    signed = bool(np.fmin.reduce(x, axis=None) < 0)
    choices: dict[str, Any] = _PLAIN | _PRESETS.get(spec.method, {})
    choices["impute"] = "half-minimum" if kind == "intensities" and not signed else "median"
    if spec.transform == "presence" and choices["impute"] == "half-minimum":
        choices["impute"] = "zero"  # any other stand-in for "not detected" would count as present
    if spec.transform == "auto":
        choices |= _preparation(spec, x, kind, signed, reasons)
    if spec.method == "auto" and kind == "binary" and spec.linkage == spec.algorithm == "auto":
        reasons.append("Shared absences say little, and k-means can move a sample that a tree placed too early.")
        choices |= {"distance": "jaccard", "algorithm": "kmeans"}
    chosen = {name: value for name, value in choices.items() if getattr(spec, name) in ("auto", None)}
    recipe = spec.model_copy(update=chosen | {"method": "consensus" if spec.method == "auto" else spec.method})
    if signed and (needs := _needs_true_zero(recipe)):
        raise InputError(
            f"Some values are negative (down to {np.nanmin(x):.4g}), and {needs} needs values of zero or more. If they "
            "are already on a log scale, leave that option out; for a logarithm that allows them, use transform asinh.",
            "negative_values",
        )
    return recipe, reasons


def _preparation(spec: Spec, x: Floats, kind: Kind, signed: bool, reasons: list[str]) -> dict[str, Any]:
    if spec.method == "cwfcm":
        return {}
    if spec.method == "pwsc":
        return {"transform": "proportions"} if kind == "counts" else {}
    if spec.method == "mwa":
        return {} if signed or kind == "binary" else {"transform": "log"}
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


def _needs_true_zero(recipe: Spec) -> str | None:
    if recipe.transform in ("log", "clr", "proportions", "hellinger"):
        return f"transform {recipe.transform}"
    return None if recipe.normalize == "none" else f"normalize {recipe.normalize}"
