"""Gives annotations their types, and joins annotation tables to samples or features by id."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa

from subtyper.errors import InputError, listed
from subtyper.formats import vocabulary
from subtyper.formats.ids import told_apart
from subtyper.formats.parts import Context, SideTable
from subtyper.formats.text.numbers import ABSENT, Decimal, decimal_mark, parse

_TCGA = re.compile(r"tcga\.\w\w\.\w{4}\.\d\d")


@dataclass
class Described:
    """The ids of the samples, or of the features, with their annotations as typed."""

    noun: str
    ids: list[str]
    columns: list[tuple[str, list[str]]] = field(default_factory=list)

    def frame(self, index: pd.Index, decimal: Decimal | None) -> pd.DataFrame:
        names = told_apart((name for name, _ in self.columns), "annotation", [])
        typed = {name: _typed(texts, index, decimal) for name, (_, texts) in zip(names, self.columns, strict=True)}
        return pd.DataFrame(typed, index=index)


def _typed(texts: list[str], index: pd.Index, decimal: Decimal | None) -> pd.Series:
    """Numbers where every value is one, or else text. 007 is a code, and 1,234 is text unless `decimal` settles it."""
    try:
        decimal = decimal_mark(texts[:1000])
    except InputError:
        if decimal is None:
            return pd.Series([text or None for text in texts], index=index, dtype=object)
    values, wordy = parse(pa.array(texts[:50], pa.string()), decimal)
    if not wordy.any():
        values, wordy = parse(pa.array(texts, pa.string()), decimal)
    if wordy.any() or np.isnan(values).all() or any(re.fullmatch(r"0\d+|\d{16,}", text) for text in texts):
        return pd.Series([None if text.lower() in ABSENT else text for text in texts], index=index, dtype=object)
    is_whole = np.all((np.abs(values) < 2**53) & (values == np.rint(values)))
    return pd.Series(values.astype(np.int64) if is_whole else values, index=index)


@dataclass(frozen=True)
class _Link:
    """The way from each sample, or each feature, to a row of a table."""

    target: Described
    texts: pd.DataFrame
    key: int
    ids: list[str]
    rows: dict[str, str]
    """From our id to the table's."""


def join(samples: Described, features: Described, context: Context) -> None:
    """Joins each side table. One that shares no id with the matrix may share one with a table already joined."""
    waiting = list(context.side_tables)
    while waiting:
        for table in waiting:
            if link := _direct_link(table, samples, features) or _chained_link(table, samples):
                _attach(table, link, context)
                waiting = [other for other in waiting if other is not table]
                break
        else:
            break
    for table in waiting:
        starts = listed(table.texts.iloc[:, 0], 3) if table.texts.size else "nothing"
        message = (
            f"No id in {table.name} matches the matrix. Its first column has {starts}; the samples are "
            f"{listed(samples.ids, 3)}."
        )
        if table.is_given:
            raise InputError(f"{message} Use the same ids in both.", "annotations_unmatched")
        context.note("table_unused", f"{message} It was not used.")


def _direct_link(table: SideTable, samples: Described, features: Described) -> _Link | None:
    best: tuple[tuple[bool, float, bool, bool], _Link] | None = None
    for target, names_others in (samples, vocabulary.names_features), (features, vocabulary.names_subjects):
        for texts in _either_way_round(table.texts, target.ids):
            for key, (name, column) in enumerate(texts.items()):
                title, theirs = str(name), column.tolist()
                is_named = vocabulary.names_ids(title)
                are_numbers = all(text.replace(".", "", 1).isdecimal() or not text for text in theirs[:1000])
                # An age or a count matches ids that are numbers, by chance.
                if key and not is_named and (are_numbers or len(set(theirs)) < max(0.9 * len(theirs), 4)):
                    continue
                if are_numbers and names_others(title):
                    continue
                if rows := _matches(target.ids, theirs):
                    share = len(rows) / min(len(set(target.ids)), len(set(theirs)))
                    is_chance = are_numbers and vocabulary.is_counter(title)
                    merit = (share >= 0.5 and not is_chance, min(share, 1), target is samples, is_named)
                    if (target is samples or share >= 0.25) and (best is None or merit > best[0]):
                        best = merit, _Link(target, texts, key, target.ids, rows)
    return best[1] if best else None


def _either_way_round(texts: pd.DataFrame, ids: list[str]) -> Iterable[pd.DataFrame]:
    yield texts
    if len(set(ids).intersection(texts.columns[1:])) * 2 >= max(texts.shape[1], 4):
        turned = np.vstack([texts.columns.to_numpy(dtype=object), texts.to_numpy(dtype=object)]).T
        yield pd.DataFrame(turned[1:], columns=turned[0], dtype=object)


def _chained_link(table: SideTable, samples: Described) -> _Link | None:
    for key, (name, column) in enumerate(table.texts.items()):
        title = str(name)
        if key and not vocabulary.names_subjects(title):
            continue
        for ours, ids in samples.columns:
            is_same = vocabulary.key(ours) == vocabulary.key(title)
            are_subjects = vocabulary.names_subjects(ours) and vocabulary.names_ids(title)
            if title and (is_same or are_subjects) and (rows := _matches(ids, column.tolist())):
                return _Link(samples, table.texts, key, ids, rows)
    return None


def _loosely(name: str) -> str:
    """An id without what R's make.names, a change of case or a defused formula does to it."""
    return re.sub(r"^x(?=\d)", "", re.sub(r"[\W_]", ".", normalize("NFC", name).removeprefix("'").lower()))


def _matches(ours: Sequence[str], theirs: Sequence[str]) -> dict[str, str]:
    """Ids as typed; then those left over that differ only in case or punctuation; then TCGA barcodes by their start."""
    our_ids, their_ids = set(ours) - {""}, set(theirs) - {""}
    found = {name: name for name in our_ids & their_ids}
    if len(found) in (len(our_ids), len(their_ids)):
        return found
    loose_ours, loose_theirs = _unambiguous(our_ids - found.keys()), _unambiguous(their_ids - found.keys())
    for loose, name in loose_ours.items():
        starts = [loose, *(loose[:end] for end in (16, 15, 12) if _TCGA.match(loose))]
        if match := next((loose_theirs[start] for start in starts if start in loose_theirs), None):
            found[name] = match
    return found


def _unambiguous(names: set[str]) -> dict[str, str]:
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(_loosely(name), []).append(name)
    return {loose: group[0] for loose, group in groups.items() if len(group) == 1}


def _attach(table: SideTable, link: _Link, context: Context) -> None:
    target, texts = link.target, link.texts.set_axis(range(link.texts.shape[1]), axis=1)
    keys = texts[link.key]
    used = texts[keys.isin(set(link.rows.values()))].drop_duplicates()
    if (repeats := used[link.key].duplicated(keep=False)).any():
        agrees = used.groupby(link.key).transform("nunique") == 1
        used = used.where(agrees.reindex(columns=used.columns, fill_value=True), "")
        names = listed(used[link.key][repeats].unique())
        context.note("annotations_conflict", f"{table.name} has rows that disagree for {names}. Those cells are blank.")
    theirs = [link.rows.get(name, "") for name in link.ids]
    aligned = used.drop_duplicates(link.key).set_index(link.key).reindex(theirs, fill_value="")
    titles = link.texts.columns.delete(link.key)
    for name, (_, column) in zip(titles, aligned.items(), strict=True):
        values = column.tolist()
        is_counter = not name and all(map(str.isdecimal, filter(None, values)))
        if not is_counter and (name, values) not in target.columns:
            target.columns.append((name, values))

    if loose := [f"{ours} with {theirs}" for ours, theirs in sorted(link.rows.items()) if ours != theirs]:
        context.note("annotations_loose", f"Ids in {table.name} were matched though they differ: {listed(loose, 3)}.")
    lacking = [name for name, key in zip(target.ids, link.ids, strict=True) if key not in link.rows]
    spare = keys[~keys.isin({"", *link.rows.values()})].unique() if target.noun == "sample" else []
    sentences = [f"{table.name} has no row for the {target.noun}s {listed(lacking)}."] if lacking else []
    if len(spare):
        sentences.append(f"{table.name} has rows for {listed(spare)}, which are not in the matrix.")
    if sentences:
        context.note("annotations_unmatched", " ".join(sentences))
