"""Joins annotation tables to the samples or the features, by id."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from subtyper.errors import InputError, listed
from subtyper.formats import vocabulary
from subtyper.formats.matching import matches, short_names
from subtyper.formats.numbers import is_missing, is_numeral
from subtyper.formats.parts import Column, Context, Parts, SideTable

_MOST_DESCRIBING_ROWS = 50


@dataclass
class Described:
    """The ids of the samples, or of the features, with their annotations as typed."""

    noun: str
    ids: list[str]
    columns: list[Column]


@dataclass(frozen=True)
class _Link:
    """The way from each sample, or each feature, to a row of a table."""

    target: Described
    texts: pd.DataFrame
    key: int
    ids: list[str]
    rows: dict[str, str]
    """From our id to the table's."""


def join(parts: Parts, context: Context) -> None:
    """Joins each side table. One that shares no id with the matrix may share one with a table already joined."""
    if not context.side_tables:
        return
    samples = Described("sample", parts.samples, parts.of_samples)
    features = Described("feature", parts.features, parts.of_features)
    waiting = [table for table in context.side_tables if not _is_copy(table, parts, context)]
    while waiting:
        for table in waiting:
            link = _direct_link(table, samples, features) or _chained_link(table, samples)
            if link := link or _link_by_alias(table, samples, parts.aliases):
                _attach(table, link, context)
                context.found.setdefault("joined", []).append(table.name)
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


def _is_copy(table: SideTable, parts: Parts, context: Context) -> bool:
    """Whether a table has the matrix's own ids across its top, and is not a sheet of samples turned on its side."""
    top = set(table.texts.columns[1:])
    down = set(table.texts.iloc[:1000, :3].to_numpy().ravel())

    def covers(names: set[str], ids: list[str]) -> bool:
        return len(names.intersection(ids)) * 2 > min(len(names), len(ids)) + (2 if table.is_given else 0)

    is_copy = covers(top, parts.features) and (covers(down, parts.samples) or not table.is_given)
    if is_copy := is_copy or (covers(top, parts.samples) and (covers(down, parts.features) or _is_matrix(table))):
        context.note("table_unused", f"{table.name} is another version of the matrix, and was not joined to it.")
    return is_copy


def _is_matrix(table: SideTable) -> bool:
    """Whether a table that only lay beside the matrix is all numbers, as genes are beside proteins."""
    if table.is_given or len(table.texts) <= _MOST_DESCRIBING_ROWS:
        return False
    return all(is_numeral(cell) or is_missing(cell) for cell in table.texts.iloc[:1000, -1])


def _link_by_alias(table: SideTable, samples: Described, aliases: list[str]) -> _Link | None:
    """A table may name a sample without its path or its file ending, or with them."""
    for names in filter(None, (aliases, short_names(samples.ids))):
        for key, (_, column) in enumerate(table.texts.iloc[:, :20].items()):
            theirs = column.tolist()
            if len(set(theirs)) < len(theirs) or len(theirs) < 2 or all(map(str.isdecimal, theirs)):
                continue
            longer = dict(zip(short_names(theirs), theirs, strict=True))
            rows = matches(names, theirs) or {ours: longer[short] for ours, short in matches(names, longer).items()}
            if len(rows) * 2 >= min(len(names), len(theirs)):
                return _Link(samples, table.texts, key, names, rows)
    return None


def _direct_link(table: SideTable, samples: Described, features: Described) -> _Link | None:
    # The usual case, which spares comparing every column loosely.
    first = table.texts.iloc[:, 0].tolist() if table.texts.size else []
    if first == features.ids != samples.ids and not all(map(str.isdecimal, first)):
        return _Link(features, table.texts, 0, features.ids, {name: name for name in first if name})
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
                if rows := matches(target.ids, theirs):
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
            if title and (is_same or are_subjects) and (rows := matches(ids, column.tolist())):
                return _Link(samples, table.texts, key, ids, rows)
    return None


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
