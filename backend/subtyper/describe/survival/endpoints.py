"""An endpoint: each sample's time, and whether it ended in the event."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from subtyper.describe.survival.names import DAYS_IN, read_name
from subtyper.describe.words import levels_of, numbers_of, words_of  # noqa: F401
from subtyper.errors import InputError, listed
from subtyper.numerics.arrays import Bools, Floats

ROUNDING = float(np.sqrt(np.finfo(float).eps))
"""Times this close are tied, as in R's survival package."""
MOST_LOST = 0.5
"""If events lack a time so much more often than the censored do, or the reverse, the curves would be false."""


@dataclass(frozen=True, eq=False)
class Endpoint:
    name: str
    unit: str
    time_columns: list[str]
    event_column: str
    event_values: list[str]
    """Empty where there is no event, or where having a time in the event's column is the event."""
    usable: Bools
    """The samples with a known outcome and a finite time that is not negative. `time` and `event` hold only these."""
    time: Floats
    event: Bools


def build_endpoint(annotations: pd.DataFrame, name: str, times: list[str], event: str, values: list[str]) -> Endpoint:
    """Of two columns of times, the first is for events and the second for the rest. Each fills the other's gaps."""
    if event in times:
        happened, known = np.isfinite(numbers_of(annotations[event])), np.ones(len(annotations), bool)
    else:
        codes, levels = levels_of(annotations[event])
        happened, known = np.isin(codes, [levels.index(value) for value in values]), codes >= 0
    unit, columns = _in_one_unit(annotations, times)
    own, other = np.where(happened, columns[0], columns[-1]), np.where(happened, columns[-1], columns[0])
    time = np.where(np.isnan(own), other, own)
    usable = known & (time >= 0)
    _check_times(times, event, usable[known & happened], usable[known & ~happened])
    return Endpoint(name, unit, times, event, values, usable, _tied(time[usable]), happened[usable])


def _in_one_unit(annotations: pd.DataFrame, times: list[str]) -> tuple[str, list[Floats]]:
    units = [name.unit if (name := read_name(column)) else "" for column in times]
    if any(units) and not all(units):
        raise InputError(
            f"Only one of '{times[0]}' and '{times[1]}' gives its unit, so they cannot be joined. Put days, months or "
            "years in both names.",
            "bad_survival",
        )
    scales = [DAYS_IN.get(unit, 1) / DAYS_IN.get(units[0], 1) for unit in units]
    return units[0], [numbers_of(annotations[column]) * scale for column, scale in zip(times, scales, strict=True)]


def _check_times(times: list[str], event: str, of_events: Bools, of_censored: Bools) -> None:
    """Takes which of the events, and which of the censored, have a time."""
    named = listed(f"'{column}'" for column in times)
    if not of_events.any() and not of_censored.any():
        raise InputError(f"No sample has both a time in {named} and an outcome in '{event}'.", "bad_survival")
    if len(of_events) and len(of_censored) and abs(of_events.mean() - of_censored.mean()) > MOST_LOST:
        raise InputError(
            f"There is a time in {named} for {of_events.sum():,} of the {len(of_events):,} events in '{event}', and "
            f"for {of_censored.sum():,} of the {len(of_censored):,} others, so the curves would be false. Name a "
            "column with a time for both, or two: one for the events and then one for the others.",
            "bad_survival",
        )


def _tied(time: Floats) -> Floats:
    distinct = np.unique(time)
    kept = distinct[np.r_[True, np.diff(distinct) > ROUNDING * max(1, distinct.mean())]]
    return kept[np.searchsorted(kept, time, side="right") - 1]
