"""What the prepared values are, in words for an axis."""

from subtyper.options.kinds import Kind
from subtyper.options.recipe import Recipe

_QUANTITIES = {"counts": "count", "intensities": "intensity", "proportions": "proportion", "betas": "beta value"}
_TRANSFORMS = {
    "none": "{}",
    "log": "log2 {}",
    "asinh": "generalised log2 {}",
    "proportions": "proportion of the sample",
    "hellinger": "√ proportion of the sample",
    "clr": "centred log2 ratio",
    "presence": "presence",
}


def scale_in_words(recipe: Recipe, kind: Kind) -> str:
    """Such as "log2 (normalised count + 1)" or "z-score of log2 intensity"."""
    quantity = "normalised " * (recipe.normalize != "none") + _QUANTITIES.get(kind, "value")
    if recipe.transform == "log" and (offset := recipe.offset_for(kind)):
        quantity = f"({quantity} + {offset:,g})"
    words = _TRANSFORMS.get(recipe.transform, f"{recipe.transform} of {{}}").format(quantity)
    words = {"z-score": f"z-score of {words}", "centre": f"{words}, centred"}.get(recipe.scale, words)
    words += ", batch-corrected" * (recipe.batch is not None)
    return "values as given" if words == "value" else words
