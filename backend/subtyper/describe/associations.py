"""The groups against each annotation."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from subtyper.describe.grouping import Cohort, Grouping
from subtyper.describe.memo import remembered
from subtyper.describe.statistics.associations import SIMULATED_TABLES, Association, category_test, number_test
from subtyper.describe.statistics.markers import benjamini_hochberg
from subtyper.describe.survival.comparison import endpoints
from subtyper.describe.survival.endpoints import words_of
from subtyper.numerics.arrays import Ints
from subtyper.prepare.selection import level_names

MOST_LEVELS = 50
MOST_CODES = 10
_BATCH_WORDS = {"batch", "plate", "run", "lane", "flowcell", "chip", "slide", "panel", "platform", "instrument", "kit"}
_BATCH_WORDS |= {"center", "centre", "lab", "laboratory", "operator", "sequencer", "tss"}
_LABEL_WORDS = {"label", "class", "group", "cluster", "type", "subtype"}


def is_batch(name: str) -> bool:
    return any(word.rstrip("0123456789") in _BATCH_WORDS for word in words_of(name))


@remembered
def variables(cohort: Cohort) -> dict[str, pd.Series]:
    """The annotations that can be tested, as floats or as categories. Ids, constants and survival are left out."""
    timed = {name for end in endpoints(cohort).values() for name in (*end.time_columns, end.event_column)}
    found: dict[str, pd.Series] = {}
    for name in cohort.annotations.columns.difference(list(timed), sort=False):
        column, words = cohort.annotations[name], words_of(name)
        numeric = pd.api.types.is_numeric_dtype(column)
        column = column.astype(float).replace([np.inf, -np.inf], np.nan) if numeric else column
        levels = column.nunique()
        few = levels <= min(MOST_LEVELS, 0.6 * column.count())
        coded = levels == 2 or is_batch(name) or (levels <= MOST_CODES and _LABEL_WORDS.intersection(words))
        if levels > 1 and few and (coded or not numeric):
            names = level_names(column.dropna().sort_values())
            found[name] = names.astype(pd.CategoricalDtype(names.unique().tolist())).reindex(column.index)
        elif levels > 1 and numeric:
            found[name] = column
    return found


def annotation_names(cohort: Cohort) -> list[str]:
    return list(variables(cohort))


def is_category(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def compare_groups(labels: Ints, column: pd.Series) -> Association | None:
    known = column.notna().to_numpy()
    present, labels = np.unique(labels[known], return_inverse=True)
    if len(present) < 2:
        return None
    if is_category(column):
        return category_test(labels, column.cat.codes.to_numpy()[known])
    return number_test(labels, column.to_numpy()[known])


@remembered
def association(grouping: Grouping, name: str) -> Association | None:
    """None where only one group has any value."""
    return compare_groups(grouping.labels, variables(grouping.cohort)[name])


@remembered
def associations(grouping: Grouping) -> pd.DataFrame:
    """A row for each annotation, the clearest first."""
    rows = [
        {"annotation": name, "n": column.count(), **asdict(found)}
        for name, column in variables(grouping.cohort).items()
        if (found := association(grouping, name))
    ]
    table = pd.DataFrame(rows, columns=["annotation", "n", "test", "measure", "effect", "p_value"])
    table["fdr"] = benjamini_hochberg(table["p_value"].to_numpy(dtype=float))
    # A simulated p-value has a floor. Below it the effects decide, and it is the root of ε² that compares with V.
    strength = table["effect"] ** np.where(table["measure"] == "ε²", 0.5, 1)
    order = np.lexsort((-strength, table["p_value"].clip(lower=1 / (SIMULATED_TABLES + 1))))
    return table.iloc[order].reset_index(drop=True)


def agreements(grouping: Grouping) -> pd.DataFrame:
    """How well the groups match each annotation that is a category, over the samples that have it."""
    from subtyper.describe.statistics.agreement import agreement  # brings in scipy.optimize, which is slow to import

    rows = []
    for name, column in variables(grouping.cohort).items():
        if is_category(column):
            known = column.notna().to_numpy()
            scores = agreement(column.cat.codes.to_numpy()[known], grouping.labels[known])
            rows.append({"annotation": name, "n": known.sum(), "classes": column.nunique(), **asdict(scores)})
    return pd.DataFrame(rows).sort_values("adjusted_rand", ascending=False, kind="stable", ignore_index=True)


def in_words(found: Association) -> str:
    return f"{found.measure} = {found.effect:.2f}, {p_in_words(found.p_value)}"


def p_in_words(p_value: float) -> str:
    if np.isnan(p_value):
        return "p is undefined"
    return "p < 0.0001" if p_value < 1e-4 else f"p = {p_value:.2g}"


def rounded(value: float) -> str:
    """Three significant digits, and an exponent only for the very small or large."""
    return f"{value:,.0f}" if 100 <= abs(value) < 1e12 else f"{value:.3g}"
