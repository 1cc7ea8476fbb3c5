"""A cohort's endpoints: those that the user named, and then those that were recognised."""

from contextlib import suppress
from dataclasses import replace

import pandas as pd

from subtyper.describe.grouping import Cohort
from subtyper.describe.info import Question
from subtyper.describe.memo import remembered
from subtyper.describe.survival.endpoints import Endpoint, build_endpoint
from subtyper.describe.survival.recognition import (
    Recognised,
    question_about,
    recognise,
    settled_values,
    title_of,
)
from subtyper.describe.words import holds_numbers, levels_of
from subtyper.errors import InputError, Notice, listed
from subtyper.options.choices import Choices, SurvivalColumns

_SAME_VALUE = {"true": "1", "false": "0"}
_HOW = "Name the time, the event and the value that means an event."


@remembered
def recognised(cohort: Cohort) -> Recognised:
    return recognise(cohort.annotations)


@remembered
def endpoints(cohort: Cohort) -> dict[str, Endpoint]:
    """By name. A named endpoint replaces what was recognised in the same event column, and goes if that is hidden."""
    present = {*cohort.annotations.columns, None}
    named = [named_endpoint(cohort, each) for each in cohort.choices.survival if {*each.time, each.event} <= present]
    by_event = {endpoint.event_column: endpoint for endpoint in named}
    found: dict[str, Endpoint] = {}
    for endpoint in [*by_event.values(), *(e for e in recognised(cohort).endpoints if e.event_column not in by_event)]:
        name = f"{endpoint.name} ({endpoint.event_column})" if endpoint.name in found else endpoint.name
        found[name] = replace(endpoint, name=name)
    return found


def endpoint_names(cohort: Cohort) -> list[str]:
    return list(endpoints(cohort))


def questions(cohort: Cohort) -> list[Question]:
    answered = {endpoint.event_column for endpoint in endpoints(cohort).values()}
    return [question for question in recognised(cohort).questions if question.event not in answered]


def survival_notices(cohort: Cohort) -> list[Notice]:
    """A word for each survival column that gave no curve."""
    asked, found = questions(cohort), endpoints(cohort).values()
    messages = [question.message for question in asked]
    if not asked and not found and (times := recognised(cohort).times):
        messages = [f"'{times[0]}' looks like a time of follow-up, but no column clearly gives the outcome. {_HOW}"]
    return [Notice("survival_unclear", message) for message in messages]


def asked_endpoints(cohort: Cohort, columns: SurvivalColumns) -> list[Endpoint]:
    """The endpoint in these columns or, if none is named, all. Having none is an InputError that says what to name."""
    if columns != SurvivalColumns():
        return [named_endpoint(cohort, columns)]
    if not endpoints(cohort):
        messages = [notice.message for notice in survival_notices(cohort)]
        raise InputError(" ".join(messages) or f"No annotation looks like survival. {_HOW}", "survival_unclear")
    return list(endpoints(cohort).values())


def named_endpoint(cohort: Cohort, columns: SurvivalColumns) -> Endpoint:
    annotations = cohort.annotations
    check_annotations(annotations, [*columns.time, *([columns.event] if columns.event else [])])
    times, event = _completed(recognised(cohort), columns)
    for column in times:
        if not holds_numbers(annotations[column]):
            raise InputError(
                f"'{column}' holds text, so it cannot be the time. Name a column of numbers.", "bad_survival"
            )
    values: list[str] | None
    if event in times:
        if len(times) == 1 or event != times[0]:
            raise InputError(f"'{event}' cannot be both the time and the event. Name two columns.", "bad_survival")
        values = []
    elif columns.event_value:
        values = [_level(annotations, event, value) for value in columns.event_value]
    elif (values := settled_values(annotations, times, event)) is None:
        raise InputError(question_about(annotations, times, event).message, "survival_unclear")
    return build_endpoint(annotations, title_of(annotations, times, event), times, event, values)


def usable_choices(cohort: Cohort, *offered: Choices) -> Choices:
    """Of the endpoints that were named, perhaps for another cohort, those that this one has."""
    usable = []
    for columns in (columns for choices in offered for columns in choices.survival):
        with suppress(InputError):
            named_endpoint(cohort, columns)
            usable.append(columns)
    return Choices(survival=list({columns.event: columns for columns in usable}.values()))


def check_annotations(annotations: pd.DataFrame, names: list[str]) -> None:
    for name in names:
        if name not in annotations:
            there = f"There are {listed(annotations.columns, 20)}." if annotations.shape[1] else "There are none."
            raise InputError(f"There is no annotation '{name}', or it is hidden. {there}", "unknown_annotation")


def _completed(found: Recognised, columns: SurvivalColumns) -> tuple[list[str], str]:
    """The times and the event, from the pair that was recognised where the user named only a part."""
    pairs = [(each.time, each.event) for each in found.questions]
    pairs += [(each.time_columns, each.event_column) for each in found.endpoints]
    pairs = [pair for pair in pairs if set(columns.time) <= set(pair[0]) and columns.event in (None, pair[1])]
    if len(pairs) == 1 and len(columns.time) < 2:
        return pairs[0]
    if not columns.time or not columns.event:
        raise InputError(f"It is not clear which columns are meant. {_HOW}", "survival_unclear")
    return columns.time, columns.event


def _level(annotations: pd.DataFrame, event: str, value: str) -> str:
    """The column's own spelling of a value."""

    def plain(text: str) -> str:
        folded = text.strip().casefold().removesuffix(".0")
        return _SAME_VALUE.get(folded, folded)

    levels = levels_of(annotations[event])[1]
    for level in levels:
        if level == value or (value not in levels and plain(level) == plain(value)):
            return level
    raise InputError(f"'{event}' never has the value '{value}'. Its values are {listed(levels, 10)}.", "bad_survival")
