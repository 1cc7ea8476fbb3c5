"""Finds the pairs of a time and an event among the annotations. A pair that is in doubt becomes a question."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from subtyper.describe.info import Question
from subtyper.describe.survival.endpoints import Endpoint, build_endpoint
from subtyper.describe.survival.events import could_be_outcomes, event_values, tell_of_death
from subtyper.describe.survival.names import HAPPENINGS, OVERALL, TITLES, Name, read_name
from subtyper.describe.words import holds_numbers, levels_of, numbers_of
from subtyper.errors import InputError, listed

MOST_OUTCOMES = 8
_A_VISIT = {("day",), ("week",), ("month",), ("year",)}


@dataclass(frozen=True)
class Recognised:
    endpoints: list[Endpoint]
    questions: list[Question]
    times: list[str]
    """Columns of follow-up. Some of their values are censored, so no ordinary test suits them."""


def recognise(annotations: pd.DataFrame) -> Recognised:
    """Pairs such as OS_MONTHS and OS_STATUS, t.dmfs and e.dmfs, or days_to_death, follow_up_days and vital_status."""
    names = {column: name for column in annotations.columns if (name := read_name(column))}
    times = {column: name for column, name in names.items() if _is_time(name, annotations[column])}
    events = {column: found for column in names if column not in times and (found := _event(annotations, column))}
    endpoints: dict[object, Endpoint] = {}
    questions: dict[object, Question] = {}
    # "OS_STATUS" is a surer sign than a plain "status", which may be that of cases and controls.
    for event in sorted(events, key=lambda column: (len(events[column].others), not events[column].endpoint)):
        chosen, is_sure = _times_for(annotations, events[event], times)
        key = (
            (events[event].endpoint or times[chosen[0]].endpoint or OVERALL, times[chosen[0]].others) if chosen else ()
        )
        if chosen and key not in endpoints:
            settled = _settle(annotations, chosen, event, is_sure)
            if isinstance(settled, Question):
                questions.setdefault(key, settled)
            elif all(settled.name != other.name for other in endpoints.values()):
                endpoints[key] = settled
    if not any(name.endpoint in ("", OVERALL) for name in events.values()):
        endpoints.update((OVERALL, found) for found in _from_times_alone(annotations, times))
    asked = [question for key, question in questions.items() if key not in endpoints]
    doubtful = {question.time[0] for question in asked if times[question.time[0]].words not in _A_VISIT}
    return Recognised(
        sorted(endpoints.values(), key=lambda endpoint: endpoint.name != TITLES[OVERALL]),
        asked,
        [column for column, name in times.items() if name.is_of_survival or column in doubtful],
    )


def settled_values(annotations: pd.DataFrame, times: list[str], event: str) -> list[str] | None:
    """The values that mean the event, if the names and values settle it."""
    (codes, values), name = levels_of(annotations[event]), _event(annotations, event) or read_name(event)
    first = read_name(times[0])
    if name is None:
        return None
    if first and first.is_of_a_happening and len(values) == 2 and all(value.isdecimal() for value in values):
        # Only those who died have a time of death.
        dated = np.unique(codes[np.isfinite(numbers_of(annotations[times[0]])) & (codes >= 0)])
        if len(dated) == 1:
            return [values[dated[0]]]
    if (times, event, values) == (["time"], "status", ["1", "2"]):  # the names and the coding of R's own data sets
        return ["2"]
    return event_values(replace(name, endpoint=name.endpoint or (first.endpoint if first else "")), values)


def title_of(annotations: pd.DataFrame, times: list[str], event: str) -> str:
    names = [name for name in (_event(annotations, event), read_name(times[0])) if name]
    title = next((TITLES[name.endpoint] for name in names if name.endpoint), "Survival")
    others = [word for word in names[-1].words if word in names[-1].others] if len(names) == 2 else []
    return f"{title} ({' '.join(others)})" if others else title


def question_about(annotations: pd.DataFrame, times: list[str], event: str) -> Question:
    values = levels_of(annotations[event])[1]
    message = (
        f"'{event}' looks like an outcome, with its time in {listed(f'{column!r}' for column in times)}. If it is, "
        f"which of its values, {listed(values, MOST_OUTCOMES)}, means that the event happened? Name the time, the "
        "event and that value to see survival."
    )
    return Question(time=times, event=event, values=values, message=message)


def _is_time(name: Name, column: pd.Series) -> bool:
    if not (name.is_of_survival or name.unit or name.has("time")) or not holds_numbers(column):
        return False
    numbers = numbers_of(column)
    is_code = set(numbers[np.isfinite(numbers)]) <= {0, 1, 2}
    return not is_code and bool(name.unit or name.has("time", "survival", "followup", "to", *TITLES))


def _event(annotations: pd.DataFrame, column: str) -> Name | None:
    """The name of a column that could hold outcomes."""
    name, values = read_name(column), levels_of(annotations[column])[1]
    if name is None or not 0 < len(values) <= MOST_OUTCOMES:
        return None
    if not name.endpoint and tell_of_death(values):
        return replace(name, others=frozenset())
    is_named = name.has("status", "outcome", "survival", "censored", *HAPPENINGS)
    return name if name.endpoint or (is_named and could_be_outcomes(values)) else None


def _times_for(annotations: pd.DataFrame, event: Name, times: dict[str, Name]) -> tuple[list[str], bool]:
    """The columns of times that best suit an event, and whether they surely do."""

    def rank(column: str) -> tuple[object, ...]:
        name = times[column]
        return (
            name.words in _A_VISIT,
            not name.is_of_survival,
            len(name.others ^ event.others),
            name.is_of_a_happening,
            name.endpoint != (event.endpoint or OVERALL),
            not name.has("survival"),
            np.isnan(numbers_of(annotations[column])).sum(),
        )

    def suits(name: Name) -> bool:
        if event.others and not event.is_of_survival:  # "bcr_event" goes with "bcr_time", "smoking_status" with none
            return name.others == event.others and event.has("event") and not name.endpoint
        is_same = name.endpoint in ("", event.endpoint) or not event.endpoint
        return is_same and (name.is_of_survival or not name.others)

    ranked = sorted((column for column, name in times.items() if suits(name)), key=rank)
    if not ranked:
        return [], False
    best, of_death = times[ranked[0]], event.endpoint in ("", OVERALL)
    dated = [column for column in ranked if times[column].is_of_a_happening]
    dated = [column for column in dated if times[column].endpoint == (event.endpoint or OVERALL)][:1]
    followed = [column for column in ranked if times[column].is_of_survival and not times[column].is_of_a_happening]
    chosen = ranked[:1]
    if dated and (not followed or not np.isnan(numbers_of(annotations[dated[0]])).any()):
        chosen = dated
    elif dated and not (best.has("survival", *TITLES) and np.isfinite(numbers_of(annotations[ranked[0]])).all()):
        chosen = dated + followed[:1]
    first = times[chosen[0]]
    # A general follow-up is no time to relapse, and a bare "status" may belong to any of several endpoints.
    matches = first.endpoint == event.endpoint or (of_death and first.endpoint in ("", OVERALL))
    is_only = not event.endpoint and len({times[column].endpoint for column in ranked}) == 1
    is_plain = first.has("time") and not first.is_of_survival and len(times) == 1
    is_whole = event.others <= first.others and not event.unit  # unlike "dead_at_2_years"
    return chosen, (matches or is_only or is_plain) and first.words not in _A_VISIT and is_whole


def _settle(annotations: pd.DataFrame, times: list[str], event: str, is_sure: bool) -> Endpoint | Question:
    values, question = settled_values(annotations, times, event), question_about(annotations, times, event)
    if values is None or not is_sure:
        return question
    title = title_of(annotations, times, event)
    if title == "Survival" and tell_of_death(question.values):
        title = TITLES[OVERALL]
    try:
        return build_endpoint(annotations, title, times, event, values)
    except InputError as error:
        return question.model_copy(update={"message": error.message})


def _from_times_alone(annotations: pd.DataFrame, times: dict[str, Name]) -> list[Endpoint]:
    """Without a vital status, those with a time of death died."""
    plain = {column: name for column, name in times.items() if not name.others and name.unit}
    deaths = [column for column, name in plain.items() if name.is_of_a_happening and name.endpoint == OVERALL]
    visits = [column for column, name in plain.items() if name.has("followup") and not name.endpoint]
    if not deaths or not visits or np.isfinite(numbers_of(annotations[deaths[0]])).all():
        return []
    try:
        return [build_endpoint(annotations, TITLES[OVERALL], [deaths[0], visits[0]], deaths[0], [])]
    except InputError:
        return []
