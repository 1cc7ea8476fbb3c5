"""Which cells are numbers, which are missing, and which are words."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, Literal, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from subtyper.formats.options import named, question

Decimal: TypeAlias = Literal["point", "comma"]

DAY_ZERO = datetime(1899, 12, 30)
SERIAL_DATES = range(25569, 51136)
"""A spreadsheet's numbers for the days of 1970 to 2039."""

# Missing anywhere, even among texts. "None" and "ND" (a normal diet) can name a group.
ABSENT = frozenset({
    "", "na", "n/a", "n.a.", "nan", "<na>", "null", "#n/a", "[not available]", "[not applicable]", "[not evaluated]",
    "[unknown]", "[discrepancy]", "'--", "[completed]", "[pending]", "[not reported]", "not available",
    "not applicable",
})  # fmt: skip
# Missing where a number is expected.
_MISSING = ABSENT | {
    "none", "nd", "n.d.", "n.d", "n/d", "n.a", "nf", "n/f", "nq", "n.q.", "-", "--", "–", "—", ".", "?", "missing",
    "unknown", "not detected", "not reported", "filtered", "undetermined", "bdl", "bql", "blq", "lod",
    "loq", "#div/0!", "#num!", "#value!", "#na", "-nan", "\\n", "ndef", "tag", "no data",
}  # fmt: skip
_BELOW_LIMIT = re.compile(r"(<|≤|below) ?(l?lo[dq]|[mr]?dl|min|[\d.,]+)")
_PLAIN = r"^[-+]?([0-9]+{0}?[0-9]*|{0}[0-9]+)([eE][-+]?[0-9]+)?$"
_GROUPED = {
    "point": re.compile(r"[-+]?[1-9][0-9]{0,2}([,' \xa0\u202f’][0-9]{3})+(\.[0-9]*)?"),
    "comma": re.compile(r"[-+]?[1-9][0-9]{0,2}([.' \xa0\u202f’][0-9]{3})+(,[0-9]*)?"),
}
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－", "0123456789.,-")
_MARKS: dict[Decimal, str] = {"point": ".", "comma": ","}
_NUMBER = {decimal: re.compile(_PLAIN.format(f"[{mark}]")) for decimal, mark in _MARKS.items()}
_EITHER = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_NUMERAL = re.compile(r"[-+−]?([1-9][0-9]{0,2}([' \xa0\u202f’][0-9]{3})+|[.,]?[0-9])[0-9.,]*([eE][-+]?[0-9]+)? ?%?")


def is_numeral(cell: str) -> bool:
    """Whether a cell is written like a number, under either decimal mark."""
    return _NUMERAL.fullmatch(cell.strip()) is not None


def is_missing(cell: str) -> bool:
    text = cell.strip().lower()
    return text in _MISSING or _BELOW_LIMIT.fullmatch(text) is not None


def parse(cells: Any, decimal: Decimal, missing: Sequence[str] = ()) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """The values of an Arrow array of texts, NaN where there is none, and which cells are words."""
    cells = pc.utf8_trim_whitespace(cells)
    plain = pc.match_substring_regex(cells, _NUMBER[decimal].pattern)
    digits = cells.filter(plain)
    if decimal == "comma":
        digits = pc.replace_substring(digits, ",", ".")
    others = cells.filter(pc.invert(plain)).dictionary_encode()
    absent = {text.strip().lower() for text in missing}
    known = [_value(text.lower(), decimal, absent) for text in others.dictionary.to_pylist()]
    is_plain, which = plain.to_numpy(zero_copy_only=False), others.indices.to_numpy()
    values, wordy = np.empty(len(cells)), np.zeros(len(cells), dtype=bool)
    values[is_plain] = pc.cast(digits, pa.float64()).to_numpy()
    values[~is_plain] = np.array(known, dtype=float)[which]
    wordy[~is_plain] = np.array([value is None for value in known], dtype=bool)[which]
    return values, wordy


def _value(text: str, decimal: Decimal, absent: set[str]) -> float | None:
    if text in absent or is_missing(text):
        return np.nan
    text = text.translate(_FULL_WIDTH).replace("−", "-")
    if text in ("inf", "+inf", "-inf", "infinity", "+infinity", "-infinity"):
        return float(text)
    digits = text.removesuffix("%").rstrip()
    if _GROUPED[decimal].fullmatch(digits):
        digits = re.sub(f"[^-0-9{_MARKS[decimal]}]", "", digits)
    if not _NUMBER[decimal].fullmatch(digits):
        return None
    return float(digits.replace(",", ".")) / (100 if text.endswith("%") else 1)


def readings(cell: str) -> dict[Decimal, float]:
    """The number that a cell stands for, under each decimal mark that allows it."""
    values: dict[Decimal, float | None] = {mark: _value(cell.strip().lower(), mark, set()) for mark in _NUMBER}
    return {mark: value for mark, value in values.items() if value is not None and value == value}


def decimal_mark(cells: Iterable[str], grouping_is_likely: bool = False) -> Decimal:
    """The decimal mark that the cells show. 1,234 shows neither, and is refused if nothing else does.

    1.234 is taken as it stands, unless `grouping_is_likely` and it stands among whole numbers below 1,000.
    """
    votes: Counter[Decimal] = Counter()
    doubtful: dict[str, str] = {}
    whole = 0.0
    for text in dict.fromkeys(cells):
        cell = text.strip().replace("−", "-").removesuffix("%").rstrip()
        if _EITHER.fullmatch(cell):
            doubtful.setdefault(cell[-4], cell)
        elif cell.isdecimal():
            whole = max(whole, float(cell))
        else:
            point, comma = (bool(_NUMBER[mark].fullmatch(cell) or _GROUPED[mark].fullmatch(cell)) for mark in _MARKS)
            if point != comma:
                votes["point" if point else "comma"] += 1
                if votes.total() == 500:
                    break
    if votes:
        return "comma" if votes["comma"] > votes["point"] else "point"
    if example := doubtful.get(",") or (grouping_is_likely and 0 < whole < 1000 and doubtful.get(".")):
        raise question(
            f"'{example}' could be a fraction or a number in the thousands, and no other cell tells which. "
            f"Set {named('decimal')} to point or comma.",
            "decimal_unknown",
            {"One and a half is 1.5": {"decimal": "point"}, "One and a half is 1,5": {"decimal": "comma"}},
        )
    return "point"
