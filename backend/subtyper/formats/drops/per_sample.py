"""One file for each sample, as HTSeq, STAR, Salmon, RSEM, Bracken, NanoString or the GDC write them."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath

import numpy as np
import pyarrow as pa

from subtyper.errors import InputError, listed
from subtyper.formats import measures, vocabulary
from subtyper.formats.drops.stacking import stack
from subtyper.formats.ids import form
from subtyper.formats.matching import short_names
from subtyper.formats.numbers import is_missing, is_numeral, parse
from subtyper.formats.options import named, question
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.delimited import Delimited
from subtyper.formats.text.records import read_columns
from subtyper.formats.text.rows import Header

_WIDEST, _MOST_QUANTITIES, _FEWEST_ALIKE = 25, 8, 4
# Files of one kind share at least this much of their first ids, even profiles that list only the taxa found.
_LEAST_SHARED = 0.05
_STAR = ["gene", "unstranded", "stranded first", "stranded second"]
_KRAKEN = ["percent", "reads", "reads of this taxon alone", "rank", "taxid", "taxon"]
_LAST_COLUMN = "value"


def sets_of_samples(texts: list[Delimited]) -> list[list[Delimited]]:
    """Groups of files that have one layout and share their ids, and each hold one sample."""
    repeated = Counter(PurePosixPath(text.name).name for text in texts)
    headers = Counter(tuple(text.names) for text in texts if not text.is_sheet)
    groups: dict[tuple[object, ...], list[Delimited]] = {}
    for text in texts:
        if len(text.names) <= _WIDEST and text.first_rows and _holds_one_sample(text, headers[tuple(text.names)]):
            path = PurePosixPath(text.name.removesuffix(".gz"))
            ending = path.name if repeated[PurePosixPath(text.name).name] > 1 else path.suffix * (not text.is_sheet)
            groups.setdefault((ending, *_kind(text), *_names(text)[1:-1], len(text.names)), []).append(text)
    found = []
    for group in groups.values():
        ids = [{row[_id_column(text)] for row in text.first_rows} for text in group]
        shared = {name for name, count in Counter(name for own in ids for name in own).items() if count > 1}
        if len(group) > 1 and np.mean([len(own & shared) / len(own) for own in ids]) >= _LEAST_SHARED:
            found.append(group)
    return found


def _kind(text: Delimited) -> tuple[str, bool]:
    """HUMAnN writes three tables of two columns for a sample. Only `# Gene Family` or `S1_Coverage` tells which."""
    is_titled = text.head[0].is_comment and text.head[0].line == text.header.line
    return text.names[0].partition(" ")[0] * is_titled, text.names[-1].endswith("_Coverage")


def _is_headless(text: Delimited) -> bool:
    numeric = _numeric(text)
    return text.header.is_absent or all(is_numeral(text.names[at]) for at in numeric)


def _numeric(text: Delimited) -> list[int]:
    columns = [[cell for cell in cells if not is_missing(cell)] for cells in zip(*text.first_rows[-30:], strict=True)]
    return [at for at, cells in enumerate(columns) if cells and all(map(is_numeral, cells))]


def _names(text: Delimited) -> list[str]:
    if not _is_headless(text):
        return text.names
    if text.head[0].cells[0] == "N_unmapped" and len(text.names) == len(_STAR):
        return _STAR
    if len(text.names) == len(_KRAKEN) and all(re.fullmatch(r"[A-Z-]\d*", row[3]) for row in text.first_rows):
        return _KRAKEN
    return [f"column {number}" for number in range(1, len(text.names) + 1)]


def _id_column(text: Delimited) -> int:
    names, numeric = _names(text), _numeric(text)
    if names is _KRAKEN:
        return len(names) - 1
    firsts = range(min(len(names), 3))
    is_unique = [len({row[at] for row in text.first_rows}) > 0.9 * len(text.first_rows) for at in firsts]
    return next((at for at in firsts if is_unique[at] and (at not in numeric or vocabulary.names_ids(names[at]))), 0)


def _quantities(text: Delimited) -> dict[str, int]:
    """The columns that may hold the values, the likeliest first. A lone one may be named after its sample."""
    names = _names(text)
    places = [at for at in _numeric(text) if at != _id_column(text) and not vocabulary.describes_features(names[at])]
    if len(places) == 1 and not measures.is_only_quantity(names[places[0]]):
        return {_LAST_COLUMN: places[0]}
    by_name = {names[at]: at for at in places}
    return {name: by_name[name] for name in measures.best_first(list(by_name))} | by_name


def _holds_one_sample(text: Delimited, n_alike: int) -> bool:
    """`n_alike` files have its header. If many do, its few columns are quantities, whatever they are called."""
    quantities = list(_quantities(text))
    if not quantities or any(map(vocabulary.names_subjects, text.names)):
        return False
    measured = measures.best_first(quantities) or (quantities if n_alike >= _FEWEST_ALIKE else [])
    are_samples = len(set(map(form, measured))) < len(measured) or measures.name_groups(measured)
    return len(quantities) == 1 or (0 < len(measured) <= _MOST_QUANTITIES and not are_samples)


def read(texts: list[Delimited], context: Context) -> Parts:
    choices = list(_quantities(texts[0]))
    if len(choices) > 1 and not context.options.quantity and not measures.best_first(choices):
        raise question(
            f"Each of {len(texts):,} files is a sample. Set {named('quantity')} to the column that holds its values: "
            f"{listed(choices, _MOST_QUANTITIES)}.",
            "columns_unknown",
            {name: {"quantity": name} for name in choices},
        )
    quantity = context.choose_quantity(choices)
    names = short_names([text.name for text in texts])
    parts = stack(_pieces(texts, names, quantity, context), "one file for each sample")
    parts.of_samples.append(("file", [text.name for text in texts]))
    # The GDC names a file's folder, and a sample sheet may use the file's own name.
    parts.aliases = [PurePosixPath(text.name).name for text in texts]
    others = f", from their '{quantity}'. {named('quantity')} chooses another" if len(choices) > 1 else ""
    context.note("files_joined", f"{len(texts):,} files were read as one sample each{others}.")
    return parts


def _pieces(texts: list[Delimited], samples: list[str], quantity: str, context: Context) -> Iterator[tuple[str, Parts]]:
    first = texts[0]
    names, id_at, value_at = _names(first), _id_column(first), _quantities(first)[quantity]
    described = [at for at in range(len(names)) if at != id_at and at not in _numeric(first)]
    for text, sample in zip(texts, samples, strict=True):
        if _is_headless(text) and not text.header.is_absent:
            text.header = Header(text.names, text.header.line - 1, is_absent=True)
        columns = read_columns(text, [id_at, value_at, *described])
        cells, ids = columns[value_at], columns[id_at].texts
        numbers, wordy = parse(pa.array(cells.levels, pa.string()), text.decimal(cells.levels), context.options.missing)
        if wordy.any():
            at = wordy[cells.codes].argmax()
            raise InputError(f"{ids[at]} in {text.name} is '{cells.texts[at][:60]}', not a number.", "not_a_number")
        piece = Parts("", numbers[cells.codes][None], [sample], ids.tolist())
        piece.of_features = [(names[at], columns[at].texts.tolist()) for at in described]
        if names is _KRAKEN:
            rank = (context.options.rank or "species")[0].upper()
            piece = piece.with_features(np.flatnonzero(columns[3].texts == rank))
        yield text.name, piece
    if names is _KRAKEN:
        context.used["rank"] = context.options.rank or "species"
        context.options = context.options.model_copy(update={"rank": None})
