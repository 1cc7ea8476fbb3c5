"""Takes out of a result the annotations that its Display does not show, before it goes into a file or to a link."""

import copy
import re
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from pydantic import BaseModel

from subtyper.describe.offers import check_choices
from subtyper.findings import Findings
from subtyper.layers.joint import Joint
from subtyper.numerics.arrays import Array
from subtyper.options.display import WITHHELD, Display
from subtyper.prepare.prepared import Prepared

Found = TypeVar("Found", bound=Findings)
Record = TypeVar("Record")

_BULK = {"prepared", "solution"}
_CODES = {"kind", "code", "outcome", "cites", "samples_in", "rank", "ranks"}
"""Fields that hold words of our own, which an annotation may share."""


def withheld(result: Found) -> Found:
    """Hidden annotations leave the data, the options and every sentence. Identifiers that were not chosen, the data."""
    display, shown = result.display, result.cohort.annotations
    if shown.shape[1] == result.annotations.shape[1] and not (display.hidden or result.validations):
        return result
    scrub = _Scrubber(result)
    changes: dict[str, Any] = {
        "spec": display.without_hidden(result.spec),
        "display": display.forgetting_hidden(),
        "validations": result.shown_validations,
        "prepared": _prepared(result.prepared, shown.columns, display, scrub),
    }
    if display.hidden:
        plain = (field.name for field in fields(result) if field.name not in {*_BULK, *changes})
        changes |= {name: scrub(getattr(result, name)) for name in plain}
    return _changed(result, **changes)


def _prepared(prepared: Prepared, shown: pd.Index, display: Display, scrub: "_Scrubber") -> Prepared:
    data, preparation, subjects = prepared.data, prepared.preparation, prepared.subjects
    if subjects and subjects.annotation and subjects.annotation not in shown:
        subjects = replace(subjects, annotation=WITHHELD, names=[f"Subject {unit + 1}" for unit in subjects.units])
    learnt = {name: scrub.texts(values) for name, values in preparation.learnt.items()}
    changes: dict[str, Any] = {
        "data": _changed(data, annotations=data.annotations.filter(items=shown), reading=scrub(data.reading)),
        "preparation": replace(preparation, recipe=display.without_hidden(prepared.recipe), learnt=learnt),
        "subjects": subjects,
    }
    if isinstance(prepared, Joint):
        layers = {
            name: replace(layer, prepared=_prepared(layer.prepared, shown, display, scrub))
            for name, layer in prepared.fusion.layers.items()
        }
        changes["fusion"] = _changed(prepared.fusion, layers=layers)
    return _changed(prepared, **changes)


def _changed(record: Record, /, **changes: Any) -> Record:
    """Unlike `replace`, this keeps what has been worked out already."""
    changed = copy.copy(record)
    vars(changed).update(changes)
    return changed


class _Scrubber:
    """Sentences put the name of an annotation, and its values, in single quotes."""

    def __init__(self, result: Findings) -> None:
        self.names = set(result.display.hidden)
        columns = result.annotations.filter(items=list(self.names)).select_dtypes(exclude="number")
        self.values = {str(value) for _, column in columns.items() for value in column.dropna().unique()}

    def __call__(self, value: Any) -> Any:
        if isinstance(value, str):
            return WITHHELD if value in self.names else self._sentence(value)
        if isinstance(value, list | tuple):
            return type(value)(map(self, value))
        if isinstance(value, dict):
            return {name: item if name in _CODES else self(item) for name, item in value.items()}
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **self({field.name: getattr(value, field.name) for field in fields(value)}))
        if isinstance(value, BaseModel):
            return value.model_copy(update=self(dict(value)))
        return value

    def texts(self, learnt: Array) -> Array:
        """What a preparation has learnt can name batches and protected annotations. Each keeps a name of its own."""
        if learnt.dtype.kind != "U":
            return learnt
        private = {text: f"{WITHHELD} {number}" for number, text in enumerate(sorted(self.names | self.values))}
        return np.array([private.get(text, text) for text in learnt.ravel().tolist()], str).reshape(learnt.shape)

    def _sentence(self, words: str) -> str:
        if not any(f"'{name}'" in words for name in self.names):
            return words
        quoted = "|".join(re.escape(each) for each in (*self.names, *self.values) if f"'{each}'" in words)
        return re.sub(f"'({quoted})'", WITHHELD, words)


def check_display(result: Findings, display: Display) -> None:
    """Raises an InputError for a name that the result does not have: a mistyped one would hide nothing."""
    for k in display.names:
        result.checked_k(k)
    display.check_annotations(result.annotation_names)
    if display.survival or display.adjust_for:
        check_choices(result.displayed(display, hidden=[]).cohort)
