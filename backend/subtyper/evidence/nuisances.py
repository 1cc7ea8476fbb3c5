"""What could have made the groups by accident: batch, depth and missing values."""

import pandas as pd

from subtyper.describe.associations import (
    association,
    compare_groups,
    in_words,
    is_category,
    rounded,
    variables,
)
from subtyper.describe.grouping import Grouping
from subtyper.errors import Notice, listed
from subtyper.options.spec import Spec, named
from subtyper.prepare.annotation_names import words_of
from subtyper.prepare.prepared import Prepared
from subtyper.prepare.technical import erased_shares, is_handling

_DEPTH_WORDS = {"reads", "libsize", "ncount"}
# What a sample's total stands for, and the ratio between the groups' medians that is worth a warning.
_TOTALS = {
    "counts": ("sequencing depth", 1.5),
    "intensities": ("total signal", 1.5),
    "binary": ("burden (features per sample)", 3.0),
}
_MORE_MISSING = 1.5


def nuisance_notices(grouping: Grouping, prepared: Prepared) -> list[Notice]:
    """Where the groups follow a batch, the depth of the samples, or how many values they lack."""
    recipe = prepared.recipe
    notices = [
        _batch_effect(grouping, name, recipe)
        for name in variables(grouping.cohort)
        if name == recipe.batch or is_handling(name, grouping.cohort.annotations[name])
    ]
    return [notice for notice in (*notices, _depth_effect(grouping, prepared)) if notice]


def _batch_effect(grouping: Grouping, name: str, recipe: Spec) -> Notice | None:
    found = association(grouping, name)
    if found is None or found.p_value >= 0.01 or found.effect < 0.2:
        return None
    if name == recipe.batch:
        advice = "Centring within it did not remove this."
    elif grouping.cohort.is_binary:
        advice = "If it is technical, keep only the features that every batch measured, or analyse one batch."
    elif not is_category(column := variables(grouping.cohort)[name]):
        advice = "If quality controls were measured along the run, keep them in the file: they can correct a drift."
    else:
        advice = f"If it is technical, run again with {named('batch')} set to '{name}'."
        if erased := erased_shares(column.cat.codes.to_numpy(), grouping.cohort.annotations):
            advice += f" That would also erase differences by {listed(map(repr, erased))}."
    verb = "follow" if found.effect >= 0.5 else "partly follow"
    return Notice("batch_effect", f"The groups {verb} '{name}', which looks like a batch ({in_words(found)}). {advice}")


def _depth_effect(grouping: Grouping, prepared: Prepared) -> Notice | None:
    depths = [
        (f"'{name}'", _TOTALS["counts"][1], column)
        for name, column in variables(grouping.cohort).items()
        if _DEPTH_WORDS.intersection(words_of(name)) and not is_category(column)
    ]
    if (kind := prepared.preparation.kind) in _TOTALS:
        depths.insert(0, (*_TOTALS[kind], pd.Series(prepared.depth)))
    if prepared.missing is not None:
        depths.append(
            ("the percentage of missing values", _MORE_MISSING, pd.Series(100 * prepared.missing.mean(axis=1)))
        )
    for name, ratio, depth in depths:
        medians = depth.groupby(grouping.labels).median()
        found = compare_groups(grouping.labels, depth) if medians.max() > ratio * medians.min() >= 0 else None
        if found and found.p_value < 0.01 and found.effect >= 0.3:
            return Notice(
                "depth_effect",
                f"The groups follow {name}, whose median runs from {rounded(medians.min())} to "
                f"{rounded(medians.max())} ({in_words(found)}). They may differ more in amount than in kind.",
            )
    return None
