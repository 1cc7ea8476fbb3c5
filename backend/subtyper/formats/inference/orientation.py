"""Tells whether the samples are in the rows or in the columns."""

from collections.abc import Iterator
from dataclasses import dataclass

from subtyper.errors import InputError, listed
from subtyper.formats import vocabulary
from subtyper.formats.inference import looks
from subtyper.formats.options import Axis
from subtyper.formats.parts import Context

_LONG_SIDE = 1000
_LOPSIDED = 10


@dataclass(frozen=True)
class Outline:
    """What a table shows of its orientation."""

    corner: str
    rows: list[str]
    columns: list[str]
    label_rows: list[str]
    """Names of the rows that hold a few repeated labels."""
    label_columns: list[str]
    word_columns: list[str]
    """Names of all columns that hold words."""
    is_frame: bool


def orient(outline: Outline, context: Context) -> tuple[Axis, str]:
    """The orientation, and the first cue that tells it."""
    for axis, cue in _cues(outline, context):
        if axis:
            return axis, cue
    for axis, cue in _hints(outline):
        if axis:
            message = f"The samples were taken to be in {axis}, only from {cue}. If they are not, set samples_in."
            context.note("orientation_guessed", message)
            return axis, cue
    raise InputError(
        f"Nothing shows whether the samples are the {len(outline.rows):,} rows ({listed(outline.rows, 3)}) or the "
        f"{len(outline.columns):,} columns ({listed(outline.columns, 3)}). Set samples_in to rows or columns.",
        "orientation_unknown",
    )


def _axis(vote: float) -> Axis | None:
    return "rows" if vote > 0 else "columns" if vote < 0 else None


def _cues(outline: Outline, context: Context) -> Iterator[tuple[Axis | None, str]]:
    """Each vote is above 0 for samples in rows, and below 0 for samples in columns."""
    yield _axis(_shared_ids(outline, context)), "ids shared with the annotations"
    look = looks.sample_vote(outline.rows) - looks.sample_vote(outline.columns)
    shape = _shape(outline)

    def unless_contradicted(vote: int) -> Axis | None:
        # UCSC Xena, for one, writes "sample" above its column of genes.
        return None if vote * look == -2 or (vote * look < 0 and vote * shape < 0) else _axis(vote)

    if outline.is_frame:
        yield unless_contradicted(1), "a data frame has its samples in rows"
    label_rows, label_columns = (
        [name for name in names if not vocabulary.describes_features(name) and "unit" not in name.lower()]
        for names in (filter(None, outline.label_rows), outline.label_columns)
    )
    # MetaboAnalyst writes "Sample" in the corner either way round, and puts its label next to the sample ids.
    if label_rows and not label_columns and vocabulary.names_samples(outline.corner) and look <= 0:
        yield "columns", f"the label row '{label_rows[0]}'"
    corner = vocabulary.names_subjects(outline.corner) - vocabulary.names_features(outline.corner)
    yield unless_contradicted(corner), f"the corner cell '{outline.corner}'"

    votes = {f"the row '{name}'": -_describes(name) for name in outline.label_rows}
    votes |= {f"the column '{name}'": _describes(name) for name in outline.label_columns + outline.word_columns}
    known = sum(votes.values())
    if known and known * look >= 0 and (known * shape >= 0 or look):
        yield _axis(known), next(cue for cue, vote in votes.items() if vote * known > 0)
    label = bool(label_columns) - bool(label_rows)
    if label and label * look >= 0 and label * shape >= 0:
        yield (
            _axis(label),
            f"the label column '{label_columns[0]}'" if label > 0 else f"the label row '{label_rows[0]}'",
        )
    yield _axis(look), "the look of the ids"


def _describes(name: str) -> int:
    return vocabulary.describes_samples(name) - vocabulary.describes_features(name)


def _hints(outline: Outline) -> Iterator[tuple[Axis | None, str]]:
    """Weaker cues, which count only if nothing speaks against them."""
    rows, columns = outline.rows, outline.columns
    in_rows = looks.are_serial(rows) and looks.are_words(columns)
    # Bare numbers across the top are as likely to be times or doses.
    in_columns = looks.are_serial(columns) and looks.are_words(rows) and not columns[0].isdecimal()
    serial, shape = in_rows - in_columns, _shape(outline)
    is_doubtful = shape < 0 and (bool(outline.label_columns) or not all(columns) or len(columns) < 3)
    if serial * shape >= 0 and not is_doubtful:
        yield _axis(shape), "the lopsided shape"
        yield _axis(serial), "the look of the ids"


def _shape(outline: Outline) -> int:
    """An omics table that is very lopsided has more features than samples."""
    n_rows, n_columns = len(outline.rows), len(outline.columns)
    if max(n_rows, n_columns) < max(_LONG_SIDE, _LOPSIDED * min(n_rows, n_columns)):
        return 0
    return 1 if n_columns > n_rows else -1


def _shared_ids(outline: Outline, context: Context) -> int:
    votes = set()
    for table in context.side_tables:
        if table.texts.empty:
            continue
        sides = [set(outline.rows), set(outline.columns)]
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
