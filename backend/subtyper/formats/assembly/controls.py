"""Samples that are quality controls or blanks. A "control" is a subject like any other, and QC is also Quebec."""

import re
from typing import Any

import numpy as np
import pandas as pd

from subtyper.formats.parts import Mask

_CONTROL = "[-_. ]?(control|ctrl|ctl|con)s?"
_POOLS = rf"(pool(ed)?[-_ ]?)?qcs?([-_ ]?pool)?|quality[-_ ]control|calibrator|plate{_CONTROL}|mock[-_ ]community"
_BLANKS = (
    r"((solvent|extraction|process|pcr|kit)[-_ ]?)?blanks?|ntc|empty[-_ ]?wells?"
    rf"|(neg(ative)?|no[-_ ]?template|extraction|pcr|kit){_CONTROL}"
)
_IN_ID = r"(^|[-_. /])({})[a-h]?\d*($|[-_. ])"
_AS_LEVEL = r"({})([-_ ]?(sample|\d+))?"
# These also name real samples, such as ER-negative tumours or lake water, so the sample must be nearly empty too.
_DOUBTFUL = "neg|negative|nc|water|h2o|empty|buffer|pbs|blk"
_NEARLY_EMPTY = 0.1
_PLACES = re.compile("province|state|region|site|location|origin")


def find_controls(annotations: pd.DataFrame, values: Any) -> tuple[list[str], list[str]]:
    """All controls, and those of them that hold no specimen."""
    ids = annotations.index
    is_blank = _by_id(ids, _BLANKS) | _nearly_empty(values, _by_id(ids, _DOUBTFUL))
    is_pool = _by_id(ids, f"{_POOLS}|control_sample_[a-z]+|ipc")
    for name, column in annotations.items():
        if column.dtype == object and not _PLACES.search(str(name).lower()):
            is_blank |= _by_level(column, f"{_BLANKS}|buffer|empty")
            is_pool |= _by_level(column, f"{_POOLS}|sample_control")
    return ids[is_blank | is_pool].tolist(), ids[is_blank].tolist()


def _by_id(ids: pd.Index, words: str) -> Mask:
    pattern = re.compile(_IN_ID.format(words))
    found = np.array([bool(pattern.search(name.lower())) for name in ids], dtype=bool)
    return np.asarray(found & (found.mean() <= 0.5))


def _by_level(column: pd.Series, words: str) -> Mask:
    pattern = re.compile(_AS_LEVEL.format(words))
    found = column.isin([level for level in column.dropna().unique() if pattern.fullmatch(level.lower())]).to_numpy()
    return np.asarray(found & ~found.all())


def _nearly_empty(values: Any, suspects: Mask) -> Mask:
    if not suspects.any() or suspects.mean() > 0.25 or not isinstance(values, np.ndarray) or (values < 0).any():
        return np.zeros(len(suspects), dtype=bool)
    totals = np.nansum(values, axis=1)
    return np.asarray(suspects & (totals < _NEARLY_EMPTY * np.median(totals[~suspects])))
