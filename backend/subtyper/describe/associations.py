"""The groups against each annotation."""

import numpy as np
import pandas as pd

from subtyper.describe.grouping import Cohort, Grouping
from subtyper.describe.memo import remembered
from subtyper.describe.statistics.agreement import agreement
from subtyper.describe.statistics.associations import (
    SIMULATED_TABLES,
    Association,
    category_test,
    number_test,
    subject_test,
)
from subtyper.describe.statistics.markers import benjamini_hochberg
from subtyper.describe.statistics.repeated import SHUFFLES
from subtyper.describe.survival.selection import endpoints, recognised
from subtyper.describe.words import holds_numbers, levels_of, numbers_of, words_of
from subtyper.numerics.arrays import Ints

MOST_LEVELS, MOST_DISTINCT = 50, 0.6
"""Text with more values than this, or than this share of its samples, is no classification."""
MOST_CODES = 10
MOST_AGREEMENTS = 50
_BATCH_WORDS = {"batch", "plate", "run", "lane", "flowcell", "chip", "slide", "panel", "platform", "instrument", "kit"}
_BATCH_WORDS |= {"center", "centre", "lab", "laboratory", "operator", "sequencer", "tss"}
_LABEL_WORDS = {"label", "class", "group", "cluster", "type", "subtype"}


def is_batch(name: str) -> bool:
    return not _BATCH_WORDS.isdisjoint(words_of(name))


@remembered
def variables(cohort: Cohort) -> dict[str, pd.Series]:
    """The annotations that can be tested, as floats or as categories. Constants and survival are left out."""
    timed = {name for end in endpoints(cohort).values() for name in (*end.time_columns, end.event_column)}
    timed.update(recognised(cohort).times)
    found = {
        str(name): as_variable(str(name), column) for name, column in cohort.annotations.items() if name not in timed
    }
    return {name: column for name, column in found.items() if column is not None}


def as_variable(name: str, column: pd.Series) -> pd.Series | None:
    """Floats or categories; or None for a constant, or for text that differs for nearly every sample."""
    numeric = holds_numbers(column)
    column = pd.Series(numbers_of(column), column.index, name=name) if numeric else column
    codes, levels = levels_of(column)
    few = len(levels) <= min(MOST_LEVELS, MOST_DISTINCT * np.count_nonzero(codes >= 0))
    labelled = len(levels) <= MOST_CODES and _LABEL_WORDS.intersection(words_of(name))
    if len(levels) > 1 and few and (len(levels) == 2 or is_batch(name) or labelled or not numeric):
        return pd.Series(pd.Categorical.from_codes(codes, pd.Index(levels)), column.index, name=name)
    return column if len(levels) > 1 and numeric else None


def annotation_names(cohort: Cohort) -> list[str]:
    return list(variables(cohort))


def is_category(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def compare_groups(labels: Ints, column: pd.Series, units: Ints | None = None) -> Association | None:
    """Samples that share a unit count as one. None where only one group has any value, or all have the same."""
    values = np.asarray(column.array.codes if isinstance(column.array, pd.Categorical) else column.astype(float))
    known = values >= 0 if is_category(column) else ~np.isnan(values)
    groups, labels = np.unique(labels[known], return_inverse=True)
    distinct, levels = np.unique(values[known], return_inverse=True)
    if len(groups) < 2 or len(distinct) < 2:
        return None
    values = levels if is_category(column) else values[known]
    if units is not None:
        return subject_test(labels, values, np.unique(units[known], return_inverse=True)[1])
    return category_test(labels, values) if is_category(column) else number_test(labels, values.astype(float))


@remembered
def association(grouping: Grouping, name: str) -> Association | None:
    """None where only one group has any value."""
    return compare_groups(grouping.labels, variables(grouping.cohort)[name], grouping.cohort.subjects)


@remembered
def associations(grouping: Grouping) -> pd.DataFrame:
    """A row for each annotation, the clearest first. n counts subjects."""
    rows = [
        {"annotation": name, "n": len(np.unique(grouping.cohort.units[pd.notna(column.array)])), **vars(found)}
        for name, column in variables(grouping.cohort).items()
        if (found := association(grouping, name))
    ]
    table = pd.DataFrame(rows, columns=["annotation", "n", "test", "measure", "effect", "p_value"])
    table["fdr"] = benjamini_hochberg(table["p_value"].to_numpy(dtype=float))
    # A simulated p-value has a floor. Below it the effects decide, and it is the root of ε² that compares with V.
    strength = table["effect"] ** np.where(table["measure"] == "ε²", 0.5, 1)
    floor = 1 / (1 + (SIMULATED_TABLES if grouping.cohort.subjects is None else SHUFFLES))
    order = np.lexsort((-strength, table["p_value"].clip(lower=floor)))
    return table.iloc[order].reset_index(drop=True)


@remembered
def agreements(grouping: Grouping) -> pd.DataFrame:
    """How well the groups match each of the clearest categories, over the samples that have it."""
    columns = variables(grouping.cohort)
    names = [
        name for name in dict.fromkeys([*associations(grouping)["annotation"], *columns]) if is_category(columns[name])
    ]
    rows = []
    for name in names[:MOST_AGREEMENTS]:
        codes = columns[name].cat.codes.to_numpy()
        scores = agreement(codes[codes >= 0], grouping.labels[codes >= 0])
        rows.append({"annotation": name, "n": np.sum(codes >= 0), "classes": codes.max() + 1, **vars(scores)})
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
