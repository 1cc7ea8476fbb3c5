"""Recognises survival endpoints among the annotations, by the names and values that cohorts use."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from subtyper.numerics.arrays import Bools, Floats
from subtyper.prepare.selection import level_names

_UNITS = {"days", "weeks", "months", "years"}
_TIME_WORDS = _UNITS | {"day", "month", "time", "futime", "survtime", "followup", "follow", "duration"}
_DEATH_WORDS = {"os", "overall", "vital", "dead", "death", "died", "deceased"}
# What is left of a name without these words says which endpoint it belongs to. Nothing left: survival itself.
_GENERAL = _TIME_WORDS | _DEATH_WORDS | {"status", "event", "events", "fustat", "ind", "indicator", "interval"}
_GENERAL |= {"to", "in", "of", "last", "up", "fu", "contact", "free", "surv", "survival", "patient"}
_SPELT_OUT = {"progression": "pfs", "disease": "dfs", "disease specific": "dss", "recurrence": "rfs", "relapse": "rfs"}
_ENDPOINTS = {
    "": "Survival",
    "ttp": "Time to progression",
    "mfs": "Metastasis-free survival",
    "pfs": "Progression-free survival",
    "pfi": "Progression-free interval",
    "dfs": "Disease-free survival",
    "dfi": "Disease-free interval",
    "dss": "Disease-specific survival",
    "rfs": "Recurrence-free survival",
    "efs": "Event-free survival",
    "dmfs": "Distant-metastasis-free survival",
}
_HAPPENED = re.compile(
    r"1(:.*)?|true|yes|y|dead.*|deceased|died.*|death|dod|event|progress(ed|ion)|recurred.*|recurrence|relapsed?"
)
_CENSORED = re.compile(
    r"0(:.*)?|false|n|no|not? (progress|recur|relapse|event).*|alive.*|living|censor(ed)?|ned|awd|.*free"
)
_UNKNOWN = re.compile(r"|\[.*\]|na|n/a|nan|unknown|not (available|reported)|'?-+")


@dataclass(frozen=True)
class Endpoint:
    name: str
    unit: str
    time_columns: list[str]
    event_column: str
    event_values: list[str]
    usable: Bools
    """The samples with a known outcome and a finite time that is not negative. `time` and `event` hold only these."""
    time: Floats
    event: Bools


def find_endpoints(annotations: pd.DataFrame) -> dict[str, Endpoint]:
    """Pairs such as OS_MONTHS and OS_STATUS, PFI.time and PFI, or days_to_last_followup and vital_status."""
    found: dict[str, Endpoint] = {}
    stems = {name: stem for name in annotations.columns if (stem := _stem(name)) in _ENDPOINTS}
    # "OS_STATUS" is a surer sign than a plain "status", which may be that of cases and controls.
    for name in sorted(stems, key=lambda name: not _DEATH_WORDS.intersection(words_of(name))):
        outcome, stem = _outcome(annotations[name]), stems[name]
        times = _times(annotations[[other for other in stems if stems[other] == stem and other != name]])
        if outcome is None or not times or stem in found:
            continue
        time = np.full(len(annotations), np.nan)
        for other in times:
            time = np.where(np.isnan(time), _numbers(annotations[other]), time)
        usable = np.isfinite(time) & (time >= 0) & np.isfinite(outcome)
        if usable.any():
            overall = not stem and _DEATH_WORDS.intersection(words_of(f"{name} {times[0]}"))
            title = "Overall survival" if overall else _ENDPOINTS[stem]
            unit = next((word for word in words_of(times[0]) if word in _UNITS), "")
            values = sorted(set(level_names(annotations[name])[outcome == 1]))
            found[stem] = Endpoint(title, unit, times, name, values, usable, time[usable], outcome[usable] == 1)
    return {endpoint.name: endpoint for endpoint in found.values()}


def _stem(name: str) -> str:
    words = words_of(name)
    stem = " ".join(word for word in words if word not in _GENERAL)
    if words[:2] == ["event", "free"]:
        return "efs"
    # Alone, "disease_status" and "disease_duration" are a diagnosis and a history.
    return stem if stem == "disease" and "free" not in words else _SPELT_OUT.get(stem, stem)


def _times(candidates: pd.DataFrame) -> list[str]:
    """The column of times or, as the GDC gives them, one for the dead and one for the living."""
    words = {name: words_of(str(name)) for name, column in candidates.items() if _holds_times(column)}
    deaths = [name for name in words if {"to", "death"} <= set(words[name]) or {"death", "days"} <= set(words[name])]
    visits = [name for name in words if {"last", "followup", "contact"}.intersection(words[name])]
    whole = [name for name in words if name not in deaths + visits]
    # A plain "day" or "time" may be that of sampling, so a name that speaks of survival comes first.
    whole.sort(key=lambda name: not (_DEATH_WORDS | {"survival", "surv"}).intersection(words[name]))
    # With times for the dead alone, every curve would fall to zero.
    only_dead = not visits and any(np.isnan(_numbers(candidates[name])).any() for name in deaths[:1])
    return [str(name) for name in whole[:1] or ([] if only_dead else deaths[:1] + visits[:1])]


def words_of(name: str) -> list[str]:
    """The words of a column's name, whether they are joined by marks or by capitals."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _numbers(column: pd.Series) -> Floats:
    return pd.to_numeric(column, errors="coerce").to_numpy(dtype=float, na_value=np.nan)


def _holds_times(column: pd.Series) -> bool:
    numbers = _numbers(column)
    return not set(numbers[np.isfinite(numbers)]) <= {0, 1, 2}


def _outcome(column: pd.Series) -> Floats | None:
    """1 for an event, 0 for censored and NaN for unknown; or None, if any value means none of these."""
    values = level_names(column).str.strip().str.lower()
    known = {value for value in values if not _UNKNOWN.fullmatch(value)}
    if known == {"1", "2"}:  # the coding of R's Surv
        meanings = {"1": False, "2": True}
    elif all(_HAPPENED.fullmatch(value) or _CENSORED.fullmatch(value) for value in known):
        meanings = {value: bool(_HAPPENED.fullmatch(value)) for value in known}
    else:
        return None
    return np.array([meanings.get(value, np.nan) for value in values], dtype=float)
