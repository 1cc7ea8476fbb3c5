"""Turns every "auto" in a Spec into a choice, and says why."""

from typing import Any

import numpy as np
from pydantic import model_validator

from subtyper.errors import InputError, listed
from subtyper.options.algorithms import find_algorithm
from subtyper.options.census import Census
from subtyper.options.effort import effort
from subtyper.options.kinds import Kind
from subtyper.options.levels import calming_offset, least_offset, level_share
from subtyper.options.presets import PRESETS
from subtyper.options.spec import Spec, named
from subtyper.steps import Step

# The share of the variance above which samples' overall levels are taken for dilution.
_DILUTED = 0.05
# In a wide table most features are noise, and those that vary most carry the groups.
_FEWEST_SELECTED, _MOST_SELECTED = 200, 2000
# What is clustered is dense, so a table with more cells than this is thinned whatever its kind.
_MOST_CLUSTERED_CELLS = 25_000_000
# A feature that this share of the samples has is measured well enough for a logarithm.
_NEARLY_ALL = 0.9

_KINDS = {
    "binary": "presence and absence (0 or 1)",
    "counts": "counts",
    "proportions": "proportions, since every sample has the same total",
    "intensities": "intensities with a long tail, not yet on a log scale",
    "betas": "methylation betas, whose overall level is biology and is not normalised away",
    "distances": "distances between samples",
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

    def offset_for(self, kind: Kind) -> float:
        """What is added before a logarithm."""
        return least_offset(kind) if self.log_offset is None else self.log_offset

    @model_validator(mode="before")
    @classmethod
    def _decide(cls, options: dict[str, Any]) -> dict[str, Any]:
        return options | {name: plain for name, plain in _PLAIN.items() if options.get(name) in ("auto", None)}


def choose_recipe(spec: Spec, census: Census, kind: Kind, replicates: str) -> tuple[Recipe, list[Step]]:
    """The recipe, and the reasons for it."""
    reasons = [f"The values look like {_KINDS[kind]}."]
    choices: dict[str, Any] = dict(PRESETS[spec.method].choices)
    choices["impute"] = _imputation(spec, kind == "intensities" and not census.is_signed)
    if spec.transform == "auto" and kind != "distances":
        choices |= _preparation(spec, census, kind, reasons)
    if spec.method == "auto" and kind == "binary" and spec.linkage == spec.algorithm == "auto":
        reasons.append("Shared absences say little, and k-means can move a sample that a tree placed too early.")
        choices |= {"distance": "jaccard", "algorithm": "kmeans"}
    choices |= effort(spec, census.shape[0], choices.get("algorithm", "auto"))
    chosen = {name: value for name, value in choices.items() if getattr(spec, name) in ("auto", None)}
    recipe = Recipe(**spec.model_dump() | chosen | {"replicates": replicates})
    _check_algorithm(recipe)
    if census.is_signed and (needs := _needs_true_zero(recipe)):
        raise InputError(
            f"Some values are negative (down to {census.tally.lowest.min():.4g}), and {needs} needs values of zero or "
            "more. If they are already on a log scale, leave that option out; for a logarithm that allows them, use "
            "transform asinh.",
            "negative_values",
        )
    return recipe, [Step("reason", words) for words in reasons]


def _imputation(spec: Spec, are_amounts: bool) -> str:
    if spec.reads_gap_patterns:
        return "by-pattern"
    if not are_amounts:
        return "median"
    # Under presence, any other stand-in for "not detected" would count as present.
    return "zero" if spec.transform == "presence" else "half-minimum"


def _preparation(spec: Spec, census: Census, kind: Kind, reasons: list[str]) -> dict[str, Any]:
    if (transforms := PRESETS[spec.method].transforms) is not None:
        return {} if census.is_signed or kind not in transforms else {"transform": transforms[kind]}
    if kind == "mixed-units":
        return {"scale": "z-score"}
    choices: dict[str, Any] = {}
    if is_empty := _is_mostly_empty(census, kind):
        reasons.append("Most values are zero, and a logarithm would mostly measure how deeply a sample was sequenced.")
        choices = {"transform": "hellinger"}
    elif kind == "counts":
        choices = {"transform": "log", "normalize": "median-quotient"}
    elif kind == "proportions":
        choices = {"transform": "log"}
    elif kind == "intensities":
        choices = {"transform": "asinh" if census.is_signed else "log"}
        if not census.is_signed and (share := level_share(census.glimpse)) > _DILUTED:
            reasons.append(f"A sample's overall level, such as its dilution, makes up {share:.0%} of the variance.")
            choices["normalize"] = "median-quotient"
    if spec.method == "auto" and choices.get("transform") == "log" and spec.log_offset is None:
        choices["log_offset"] = _log_offset(census, kind, reasons)
    # No array has so few probes: they have been chosen already.
    if spec.method == "auto" and not (kind == "betas" and census.shape[1] <= _MOST_SELECTED):
        choices["top_features"] = n_selected(*census.shape, keeps_all=is_empty or kind == "binary")
    return choices


def _log_offset(census: Census, kind: Kind, reasons: list[str]) -> float | None:
    if (offset := calming_offset(census.glimpse, least_offset(kind))) == least_offset(kind):
        return None
    reasons.append("Under a plain logarithm, the features that vary most would be the weakest, which are mostly noise.")
    return offset


def _is_mostly_empty(census: Census, kind: Kind) -> bool:
    """A whole transcriptome is not, however many of its genes are silent: thousands are seen in nearly every sample."""
    is_large = np.prod(census.shape) > _MOST_CLUSTERED_CELLS
    if kind not in ("counts", "proportions") and not (kind == "intensities" and is_large and not census.is_signed):
        return False
    return census.zero_share > 0.5 and int(np.sum(census.prevalence >= _NEARLY_ALL)) < _MOST_SELECTED


def n_selected(n_samples: int, n_features: int, keeps_all: bool) -> int:
    """0 for all."""
    if n_features <= _FEWEST_SELECTED or (keeps_all and n_samples * n_features <= _MOST_CLUSTERED_CELLS):
        return 0
    wanted = min(n_features if keeps_all else n_features // 5, _MOST_CLUSTERED_CELLS // n_samples)
    return int(np.clip(wanted, _FEWEST_SELECTED, _MOST_SELECTED))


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
