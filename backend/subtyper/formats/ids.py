"""Names of samples, features and annotations."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from subtyper.errors import Notice, listed


def told_apart(labels: Iterable[object], noun: str, notices: list[Notice]) -> pd.Index:
    """Unique names, as typed: a second TP53 becomes 'TP53 (2)', and a nameless third feature 'feature 3'."""
    names = [str(label).strip() or f"{noun} {place}" for place, label in enumerate(labels, 1)]
    taken = set(names)
    if len(taken) < len(names):
        seen: Counter[str] = Counter()
        repeated: dict[str, None] = {}
        for place, name in enumerate(names):
            seen[name] += 1
            if seen[name] > 1:
                repeated[name] = None
                while (new := f"{name} ({seen[name]})") in taken:
                    seen[name] += 1
                names[place] = new
                taken.add(new)
        some = listed(name[:60] for name in repeated)
        message = f"Some {noun} names are repeated: {some}. All were kept, and the repeats numbered."
        notices.append(Notice(f"repeated_{noun}s", message))
    return pd.Index(names, dtype=object, name=noun)


def form(name: str) -> str:
    """What S1 and S20 have in common."""
    return re.sub(r"\d+", "9", name)


def as_texts(values: Any) -> list[str]:
    """Labels or cells of a data frame as a file would hold them."""
    if isinstance(values, pd.RangeIndex):
        return list(map(str, values))
    return [value.strip() if isinstance(value, str) else _as_text(value) for value in np.asarray(values, dtype=object)]


def _as_text(value: Any) -> str:
    if isinstance(value, tuple):
        return "_".join(map(str, value))
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    return "" if value is None or value is pd.NA or value is pd.NaT else str(value)


def as_columns(frame: pd.DataFrame) -> list[tuple[str, list[str]]]:
    return [(str(name), as_texts(column)) for name, column in frame.items()]


def as_typed(frame: pd.DataFrame) -> pd.DataFrame:
    """A data frame as a file would hold it, with its index as the first column."""
    columns = [as_texts(frame.index), *(as_texts(column) for _, column in frame.items())]
    texts = pd.DataFrame(dict(enumerate(columns)), dtype=object)
    return texts.set_axis(as_texts([frame.index.name, *frame.columns]), axis=1)
