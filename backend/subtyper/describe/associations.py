"""The groups against each annotation, and against what could have made them by accident: batch and depth."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from subtyper.describe.markers import groups, is_binary
from subtyper.describe.memo import remembered
from subtyper.describe.statistics.associations import SIMULATED_TABLES, Association, category_test, number_test
from subtyper.describe.statistics.markers import benjamini_hochberg
from subtyper.describe.survival.comparison import endpoints
from subtyper.describe.survival.endpoints import words_of
from subtyper.errors import Notice
from subtyper.numerics.arrays import Ints
from subtyper.options.spec import named
from subtyper.prepare.selection import level_names

if TYPE_CHECKING:
    from subtyper.analysis.result import Result

MOST_LEVELS = 50
MOST_CODES = 10
_BATCH_WORDS = {"batch", "plate", "run", "lane", "flowcell", "chip", "slide", "panel", "platform", "instrument", "kit"}
_BATCH_WORDS |= {"center", "centre", "lab", "laboratory", "operator", "sequencer", "tss"}
_DEPTH_WORDS = {"reads", "libsize", "ncount"}
_LABEL_WORDS = {"label", "class", "group", "cluster", "type", "subtype"}
# What a sample's total stands for, and the ratio between the groups' medians that is worth a warning.
_TOTALS = {
    "counts": ("sequencing depth", 1.5),
    "intensities": ("total signal", 1.5),
    "binary": ("burden (features per sample)", 3.0),
}


def is_batch(result: "Result", name: str) -> bool:
    return name == result.recipe.batch or any(word.rstrip("0123456789") in _BATCH_WORDS for word in words_of(name))


@remembered
def variables(result: "Result") -> dict[str, pd.Series]:
    """The annotations that can be tested, as floats or as categories. Ids, constants and survival are left out."""
    timed = {name for end in endpoints(result).values() for name in (*end.time_columns, end.event_column)}
    found: dict[str, pd.Series] = {}
    for name in result.annotations.columns.difference(list(timed), sort=False):
        column, words = result.annotations[name], words_of(name)
        numeric = pd.api.types.is_numeric_dtype(column)
        column = column.astype(float).replace([np.inf, -np.inf], np.nan) if numeric else column
        levels = column.nunique()
        few = levels <= min(MOST_LEVELS, 0.6 * column.count())
        coded = levels == 2 or is_batch(result, name) or (levels <= MOST_CODES and _LABEL_WORDS.intersection(words))
        if levels > 1 and few and (coded or not numeric):
            names = level_names(column.dropna().sort_values())
            found[name] = names.astype(pd.CategoricalDtype(names.unique().tolist())).reindex(column.index)
        elif levels > 1 and numeric:
            found[name] = column
    return found


def annotation_names(result: "Result") -> list[str]:
    return list(variables(result))


def is_category(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def _test(labels: Ints, column: pd.Series) -> Association | None:
    known = column.notna().to_numpy()
    present, labels = np.unique(labels[known], return_inverse=True)
    if len(present) < 2:
        return None
    if is_category(column):
        return category_test(labels, column.cat.codes.to_numpy()[known])
    return number_test(labels, column.to_numpy()[known])


@remembered
def association(result: "Result", k: int, name: str) -> Association | None:
    """None where only one group has any value."""
    return _test(groups(result, k), variables(result)[name])


@remembered
def associations(result: "Result", k: int) -> pd.DataFrame:
    """A row for each annotation, the clearest first."""
    rows = [
        {"annotation": name, "n": column.count(), **asdict(found)}
        for name, column in variables(result).items()
        if (found := association(result, k, name))
    ]
    table = pd.DataFrame(rows, columns=["annotation", "n", "test", "measure", "effect", "p_value"])
    table["fdr"] = benjamini_hochberg(table["p_value"].to_numpy(dtype=float))
    # A simulated p-value has a floor. Below it the effects decide, and it is the root of ε² that compares with V.
    strength = table["effect"] ** np.where(table["measure"] == "ε²", 0.5, 1)
    order = np.lexsort((-strength, table["p_value"].clip(lower=1 / (SIMULATED_TABLES + 1))))
    return table.iloc[order].reset_index(drop=True)


def agreements(result: "Result", k: int) -> pd.DataFrame:
    """How well the groups match each annotation that is a category, over the samples that have it."""
    from subtyper.describe.statistics.agreement import agreement  # brings in scipy.optimize, which is slow to import

    rows = []
    for name, column in variables(result).items():
        if is_category(column):
            known = column.notna().to_numpy()
            scores = agreement(column.cat.codes.to_numpy()[known], groups(result, k)[known])
            rows.append({"annotation": name, "n": known.sum(), "classes": column.nunique(), **asdict(scores)})
    return pd.DataFrame(rows).sort_values("adjusted_rand", ascending=False, kind="stable", ignore_index=True)


def findings(result: "Result", k: int | None = None) -> list[Notice]:
    """Where the groups follow a batch, or the depth of the samples."""
    k = result.checked_k(k)
    notices = [_batch_effect(result, k, name) for name in variables(result) if is_batch(result, name)]
    return [notice for notice in (*notices, _depth_effect(result, k)) if notice]


def _batch_effect(result: "Result", k: int, name: str) -> Notice | None:
    found = association(result, k, name)
    if found is None or found.p_value >= 0.01 or found.effect < 0.2:
        return None
    if name == result.recipe.batch:
        advice = "Centring within it did not remove this."
    elif is_binary(result):
        advice = "If it is technical, keep only the features that every batch measured, or analyse one batch."
    else:
        advice = f"If it is technical, run again with {named('batch')} set to '{name}'."
    verb = "follow" if found.effect >= 0.5 else "partly follow"
    return Notice("batch_effect", f"The groups {verb} '{name}', which looks like a batch ({in_words(found)}). {advice}")


def _depth_effect(result: "Result", k: int) -> Notice | None:
    depths = [
        (f"'{name}'", _TOTALS["counts"][1], column)
        for name, column in variables(result).items()
        if _DEPTH_WORDS.intersection(words_of(name)) and not is_category(column)
    ]
    if result.kind in _TOTALS:
        depths.insert(0, (*_TOTALS[result.kind], result.depth))
    for name, ratio, depth in depths:
        medians = depth.groupby(groups(result, k)).median()
        found = _test(groups(result, k), depth) if medians.max() > ratio * medians.min() >= 0 else None
        if found and found.p_value < 0.01 and found.effect >= 0.3:
            return Notice(
                "depth_effect",
                f"The groups follow {name}, whose median runs from {rounded(medians.min())} to "
                f"{rounded(medians.max())} ({in_words(found)}). They may differ more in amount than in kind.",
            )
    return None


def in_words(found: Association) -> str:
    return f"{found.measure} = {found.effect:.2f}, {p_in_words(found.p_value)}"


def p_in_words(p_value: float) -> str:
    if np.isnan(p_value):
        return "p is undefined"
    return "p < 0.0001" if p_value < 1e-4 else f"p = {p_value:.2g}"


def rounded(value: float) -> str:
    """Three significant digits, and an exponent only for the very small or large."""
    return f"{value:,.0f}" if 100 <= abs(value) < 1e12 else f"{value:.3g}"
