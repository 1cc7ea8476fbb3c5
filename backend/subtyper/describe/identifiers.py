"""Annotations that say who a sample came from, known by their names or by their values."""

import re

import numpy as np
import pandas as pd

from subtyper.describe.words import levels_of, words_of

_NUMBERED = "(id|ids|identifier|no|nr|num|number|code|name|barcode|key)"
_PERSON = "(patient|pat|pt|subject|subj|participant|donor|individual|person|case|proband|mother|father|family)"
_PERSONAL = {
    "a record number": re.compile(
        r"\b(mrn|ssn|nhs|nhi|chi|bsn|cpr|ahv|eid|uuid|guid|usubjid|passport|personnummer)\b"
        r"|medical ?record|social security"
        rf"|(record|hospital|chart|insurance|medicare|account|national|admission|encounter|pathology) ?{_NUMBERED}\b"
    ),
    "a person's name": re.compile(
        r"\b((first|last|given|family|full|maiden|middle|sur|fore|[fl]) ?name|initials|physician|surgeon|doctor)\b"
    ),
    "a date of birth": re.compile(
        r"\b(dob|yob|d o b|birth ?(date|day|year|dt)|(date|year) ?(of)? ?birth|brthdtc?)\b|^(birth|born)$"
    ),
    "contact details": re.compile(r"\b(e ?mail|(tele)?phone|fax|address|street|zip( ?code)?|post(al)? ?code)\b"),
}
_OF_A_PERSON = re.compile(rf"^{_PERSON}s?$|\b{_PERSON} ?{_NUMBERED}\b|\b(id|name) (of )?{_PERSON}\b|^(pid|name)$")
_AN_ID = re.compile(r"\b(id|ids|identifier|barcode|accession|serial|(sample|specimen|study|lab) ?(no|nr|number))\b")
# Batches have ids and dates too, and depths are long whole numbers.
_TECHNICAL = re.compile(
    r"\b(batch|plate|run|lane|flow ?cell|chip|slide|sentrix|array|kit|lot|site|cent(er|re)|scan|extraction|processing"
    r"|sequencing|hybridi[sz]ation|acquisition|injection|order|panel|platform|instrument)"
)
_MEASURED = re.compile(
    r"\b(n|reads?|counts?|depth|size|total|sum|mapped|aligned|umis?|bases|length|load|copies|cells|platelets?|income"
    r"|cost|area|intensity|days?|time|age|libsize|ncount|volume|yield)\b"
)
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?|\d\d?[- ]?{_MONTH}[- ]?\d{{2,4}}"
    rf"|{_MONTH} \d\d?,? \d{{4}})([ T].*)?",
    re.IGNORECASE,
)
_CONTACT = re.compile(r"\S+@\S+\.\w+|\+?[\d(][\d() -]{8,}\d")
_FULL_NAME = re.compile(r"[^\W\d_a-z][\w'’-]+,? ([A-Z]\.? )?[^\W\d_a-z][^\W\d_]+")
_LONG_CODE = re.compile(r"\D*\d{4,}\D*")

FEW_VALUES = 10
"""With fewer, a column is taken for a classification, unless its name says otherwise."""
MOST = 0.8
VALUES_SAMPLED = 50
LEAST_DIGITS = 5


def find_identifiers(annotations: pd.DataFrame) -> dict[str, str]:
    """For each column that looks like an identifier, what it seems to be.

    >>> find_identifiers(pd.DataFrame({"mrn": [104233, 287410], "age": [61, 47]}))
    {'mrn': 'a record number'}
    """
    return {str(name): reason for name, column in annotations.items() if (reason := _reason(str(name), column))}


def _reason(name: str, column: pd.Series) -> str | None:
    spoken = " ".join(words_of(name))
    codes, values = levels_of(column)
    for reason, pattern in _PERSONAL.items():
        if pattern.search(spoken):
            return reason
    if len(values) > 2 and _OF_A_PERSON.search(spoken):  # with two values, "patient" or "case" is a diagnosis
        return "the id of a subject"
    if len(values) < 3 or _TECHNICAL.search(spoken):
        return None
    distinct = len(values) / np.count_nonzero(codes >= 0)
    if _AN_ID.search(spoken) and (distinct > 0.5 or len(values) >= FEW_VALUES):
        return "an id"
    sampled = values[:: 1 + len(values) // VALUES_SAMPLED]
    if _mostly(_DATE, sampled) or "date" in spoken.split():
        return "a date"
    if len(values) < FEW_VALUES and distinct < 1:
        return None
    if pd.api.types.is_numeric_dtype(column):
        return None if _MEASURED.search(spoken) else _numeric_reason(values)
    return _text_reason(sampled, distinct, bool(_MEASURED.search(spoken)))


def _numeric_reason(values: list[str]) -> str | None:
    """Measurements rarely are whole numbers that all have the same many digits, or that count up one by one."""
    if not all(value.isdecimal() for value in values):
        return None
    lengths = np.bincount([len(value) for value in values])
    if lengths.argmax() >= LEAST_DIGITS and lengths.max() >= MOST * len(values):
        return "a record number"
    counts_up = int(values[-1]) - int(values[0]) + 1 == len(values) >= FEW_VALUES
    return "a running number" if counts_up and int(values[0]) >= 1000 and not 1900 < int(values[0]) < 2100 else None


def _text_reason(values: list[str], distinct: float, is_measured: bool) -> str | None:
    if _mostly(_CONTACT, values):
        return "contact details"
    if distinct > 0.15 and _mostly(_FULL_NAME, values):  # even with six samples of each person
        return "a person's name"
    if not is_measured and _mostly(_LONG_CODE, values):
        return "an id"
    is_text = not _mostly(re.compile(r"[<>]?[-+]?\d*\.?\d+"), values)
    return "different for nearly every sample" if is_text and distinct > MOST and len(values) >= FEW_VALUES else None


def _mostly(pattern: re.Pattern[str], values: list[str]) -> bool:
    return sum(bool(pattern.fullmatch(value.strip())) for value in values) >= MOST * len(values)
