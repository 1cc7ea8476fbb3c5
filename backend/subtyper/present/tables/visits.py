"""Each subject's samples in order, and the moves between groups from one to the next."""

import numpy as np
import pandas as pd

from subtyper.findings import Findings
from subtyper.prepare.annotation_names import is_time
from subtyper.present.catalogue import TableEntry, View

# In a text such as "week 12", digits are padded to this width, so that it sorts after "week 2".
_DIGITS = 12


def has_visits(result: Findings) -> bool:
    """Whether some subject has several samples that are not mere duplicates."""
    subjects = result.prepared.subjects
    if subjects is None:
        return False
    return len(subjects.units) - len(np.unique(subjects.units)) > sum(len(each) - 1 for each in subjects.twins)


def time_annotation(result: Findings) -> str | None:
    """The annotation with a name such as "visit" or "day" that tells most of a subject's samples apart."""
    annotations = result.cohort.annotations
    times = annotations[[name for name in annotations if is_time(name)]]
    distinct = times.groupby(result.prepared.units).nunique().sub(1).clip(lower=0).sum()
    return str(distinct.idxmax()) if distinct.any() else None


def visits(result: Findings, k: int) -> pd.DataFrame:
    """A row for each sample of a subject that has several. `unit` tells subjects apart, whatever they are called."""
    subjects, time = result.prepared.subjects, time_annotation(result)
    assert subjects is not None
    may_be_named = subjects.annotation is None or subjects.annotation in result.cohort.annotations
    rows = pd.DataFrame(
        {
            "unit": subjects.units,
            "subject": subjects.names if may_be_named else [f"Subject {unit + 1}" for unit in subjects.units],
            "sample": result.profiles.index,
            "cluster": result.labels(k).to_numpy(),
            "order": _ranks(result.cohort.annotations[time]) if time else 0,
        }
    )
    rows = rows[rows["unit"].duplicated(keep=False)].sort_values(["unit", "order"], kind="stable", ignore_index=True)
    by_subject = rows.groupby("unit")["cluster"]
    return rows.assign(visit=by_subject.cumcount() + 1, previous_cluster=by_subject.shift().astype("Int64"))


def _ranks(times: pd.Series) -> list[float]:
    """Numbers and dates by their values. Other texts by the numbers in them, after words such as "baseline"."""
    if pd.api.types.is_numeric_dtype(times) or pd.api.types.is_datetime64_any_dtype(times):
        return times.rank(na_option="bottom").tolist()
    texts = times.astype("string").str.casefold()
    if texts.dropna().str.fullmatch(r"\d+([-/.])\w+\1\d+.*").all():
        return pd.to_datetime(texts, errors="coerce", format="mixed", utc=True).rank(na_option="bottom").tolist()
    padded = texts.str.replace(r"\d+", lambda digits: digits[0].zfill(_DIGITS), regex=True)
    is_start = texts.str.contains("^(?:base|pre|before|screen|diagnos)", na=False)
    return padded.mask(is_start, "").rank(na_option="bottom").tolist()


def _table(result: Findings, k: int, view: View) -> pd.DataFrame:
    return visits(result, k)[["subject", "visit", "sample", "cluster", "previous_cluster"]]


TABLES = [
    TableEntry(
        "visits",
        "Visits",
        "Each subject's samples in order, with the group of each and of the one before.",
        "subjects",
        _table,
        has_visits,
        excerpt=None,
    )
]
