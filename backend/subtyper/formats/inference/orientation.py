"""Tells whether the samples are in the rows or in the columns, by weighing every cue."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from subtyper.errors import listed
from subtyper.formats import measures, vocabulary
from subtyper.formats.ids import form
from subtyper.formats.inference import likeness, looks
from subtyper.formats.inference.roles import SEEN, Lines, spread
from subtyper.formats.options import Axis, named, question
from subtyper.formats.parts import Context, Places, picked
from subtyper.formats.text.stack import BAND

_LONG_SIDE = 1000
_LOPSIDED = 10
# The weights of the cues. An annotation that is known to describe samples outweighs the corner, and that any other.
_OF_SAMPLES, _CORNER, _LOOK, _VALUES, _OF_FEATURES, _SHAPE, _LABEL, _SERIAL = 24, 16, 12, 9, 8, 7, 6, 3
# Xena and MetaboAnalyst write "sample" above their features, and a Probe is a sample in German.
_WEAK_CORNERS = {"sample": 8, "samples": 8, "probe": 4}
# These sort features as often as samples.
_EITHER_WAY = {"class", "classes", "type", "category", "cluster", "target", "label", "status", "order", "species"}
_SPLIT = 0.8
"""The share of the stronger side's weight at which the weaker makes it a question."""
_ALIKE, _UNLIKE = 0.7, 0.55
_BY_VALUES = "the values, since samples resemble each other"


def orient(corner: str, rows: Lines, columns: Lines, context: Context, is_frame: bool) -> tuple[Axis, str]:
    """The orientation, and the strongest cue that tells it. A vote is above 0 for samples in rows."""
    down, along = rows.named(rows.is_data), columns.named(columns.is_data)
    if shared := _shared_ids(down, along, context):
        return _axis(shared), "ids shared with the annotations"
    look, shape = looks.sample_vote(down) - looks.sample_vote(along), _shape(len(down), len(along))
    if is_frame and look > -2 and not (look < 0 and shape < 0):
        return "rows", "a data frame has its samples in rows"
    votes = {cue: vote for cue, vote in _cues(corner, rows, columns, look) if vote}
    votes |= {"the look of the ids": _LOOK * look} if look else {}
    is_guess = set(votes) <= {_BY_VALUES}
    if is_guess:
        votes |= _hints(down, along, shape, is_supported=bool(votes))
    elif shape:
        votes["the lopsided shape"] = _SHAPE * shape
    weaker, stronger = sorted(abs(sum(vote for vote in votes.values() if vote * side > 0)) for side in (1, -1))
    if weaker >= _SPLIT * stronger:
        raise question(
            f"{'It is not clear' if votes else 'Nothing shows'} whether the samples are the {len(down):,} rows "
            f"({listed(down, 3)}) or the {len(along):,} columns ({listed(along, 3)}). Set {named('samples_in')} to "
            "rows or columns.",
            "orientation_unknown",
            {f"The samples are the {axis}": {"samples_in": axis} for axis in ("rows", "columns")},
        )
    total = sum(votes.values())
    axis, cue = _axis(total), max(votes, key=lambda cue: votes[cue] * total)
    if is_guess:
        message = f"The samples were taken to be in {axis}, only from {cue}."
        context.note("orientation_guessed", f"{message} If they are not, set {named('samples_in')}.")
    return axis, cue


def _axis(vote: float) -> Axis:
    return "rows" if vote > 0 else "columns"


def _cues(corner: str, rows: Lines, columns: Lines, look: int) -> Iterator[tuple[str, int]]:
    stacked = [(label, set(picked(texts, columns.data))) for label, texts in rows.table.stacked if label != BAND]
    label_rows = rows.labels(columns.data) + [label for label, cells in stacked if len(cells) * 2 <= len(columns.data)]
    label_columns = columns.labels(rows.data[:SEEN])
    word_rows = rows.named(~rows.is_data)[:SEEN] + [label for label, _ in stacked]
    word_rows += filter(measures.is_surely_statistic, rows.names[:5] + rows.names[-5:])
    known = {f"the row '{name}'": -_describes(name) for name in label_rows + word_rows}
    known |= {f"the column '{name}'": _describes(name) for name in label_columns + columns.named(~columns.is_data)}
    label_rows, label_columns = (
        [name for name in names if _describes(name) >= 0 and "unit" not in name.lower()]
        for names in (label_rows, label_columns)
    )
    label = bool(label_columns) - bool(label_rows)
    total, of_rows = (
        sum((vote > 0) - (vote < 0) for cue, vote in known.items() if cue.startswith(start))
        for start in ("", "the row")
    )
    side = vocabulary.names_subjects(corner) - vocabulary.names_features(corner)
    # Where rows below the corner describe what it names, as in MetaboAnalyst and Olink, it labels its own row.
    is_of_row = side * of_rows < 0 or (side > 0 > label and any(label_rows) and vocabulary.names_samples(corner))
    if not is_of_row or max(side * look, side * total) > 0:
        yield f"the corner cell '{corner}'", side * _WEAK_CORNERS.get(vocabulary.key(corner), _CORNER)
    if total:
        cue = max(known, key=lambda cue: known[cue] * total)
        yield cue, abs(known[cue]) * (1 if total > 0 else -1)
    elif label:
        name = (label_columns if label > 0 else label_rows)[0]
        yield f"the label {'column' if label > 0 else 'row'} '{name}'", _LABEL * label
    series = _series(columns)
    names = columns.named(columns.is_data)[:SEEN]
    if series is not None and looks.sample_vote(names) >= 0 and sum(map(_tells_of_features, names)) >= 2:
        yield "the statistics and quantities beside a series of columns", -_LOOK
    yield _BY_VALUES, _VALUES * _by_values(rows, columns.data if series is None else series)


def _series(columns: Lines) -> Places | None:
    """The columns whose names differ from others only in their digits, if they are many."""
    some = spread(np.flatnonzero(columns.is_data), SEEN)
    forms = [form(columns.names[at]) for at in some]
    counts = Counter(forms)
    alike = some[["9" in each and counts[each] >= 3 for each in forms]]
    return columns.places[alike] if len(alike) >= max(likeness.FEWEST_VALUES, len(some) / 3) else None


def _tells_of_features(name: str) -> bool:
    return vocabulary.describes_features(name) or measures.is_surely_statistic(name) or measures.is_surely_measure(name)


def _describes(name: str) -> int:
    if measures.is_surely_statistic(name) or vocabulary.key(name) in ("unit", "units"):
        return -_OF_FEATURES
    if vocabulary.key(name) in _EITHER_WAY or vocabulary.describes_samples(name) == vocabulary.describes_features(name):
        return 0
    return _OF_SAMPLES if vocabulary.describes_samples(name) else -_OF_FEATURES


def _by_values(rows: Lines, columns: Places) -> int:
    """Samples share a profile of high and low features. Features seldom share one of high and low samples."""
    values = rows.table.numbers[spread(rows.data, 60)[:, None], spread(columns, 60)].astype(float)
    if min(values.shape) < likeness.FEWEST_VALUES:
        return 0
    of_rows, of_columns = map(likeness.neighbourly_correlation, (values.T, values))
    return int(of_rows[0] > _ALIKE and of_columns[1] < _UNLIKE) - int(of_columns[0] > _ALIKE and of_rows[1] < _UNLIKE)


def _hints(rows: list[str], columns: list[str], shape: int, is_supported: bool) -> dict[str, int]:
    """Weak cues. Without the values' support they count only if nothing speaks against them."""
    in_rows = looks.are_serial(rows) and looks.are_words(columns)
    # Bare numbers across the top are as likely to be times or doses.
    in_columns = looks.are_serial(columns) and looks.are_words(rows) and not columns[0].isdecimal()
    serial = in_rows - in_columns
    if not is_supported and (serial * shape < 0 or (shape < 0 and (not all(columns) or len(columns) < 3))):
        return {}
    hints = {"the lopsided shape": _SHAPE * shape, "the look of the ids": _SERIAL * serial}
    return {cue: vote for cue, vote in hints.items() if vote}


def _shape(n_rows: int, n_columns: int) -> int:
    """An omics table that is very lopsided has more features than samples."""
    if max(n_rows, n_columns) < max(_LONG_SIDE, _LOPSIDED * min(n_rows, n_columns)):
        return 0
    return 1 if n_columns > n_rows else -1


def _shared_ids(rows: list[str], columns: list[str], context: Context) -> int:
    votes = set()
    for table in context.side_tables:
        if table.texts.empty:
            continue
        sides = [set(rows), set(columns)]
        best = (0.0, 0)
        for place, (name, column) in enumerate(table.texts.items()):
            ids, title = set(column), str(name)
            side = -1 if vocabulary.names_features(title) else 1
            is_key = vocabulary.names_subjects(title) or (table.is_given and (not place or vocabulary.names_ids(title)))
            # Row numbers are shared by any two tables.
            if not is_key or (vocabulary.is_counter(title) and all(map(str.isdecimal, ids))):
                continue
            in_rows, in_columns = (len(ids & names) / min(len(ids), len(names)) for names in sides)
            if abs(in_rows - in_columns) >= 0.5 and (
                vocabulary.names_subjects(title) or looks.sample_vote(list(ids)) >= 0
            ):
                best = max(best, (abs(in_rows - in_columns), side if in_rows > in_columns else -side))
        votes.add(best[1])
    return sum(votes)
