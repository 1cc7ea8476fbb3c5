"""Refuses a text with too many samples from its first rows, before its cells are parsed."""

from functools import partial

from subtyper.formats import limits, vocabulary
from subtyper.formats.inference import looks
from subtyper.formats.numbers import is_numeral
from subtyper.formats.text.delimited import Delimited

_BLOCK_BYTES = 2**22


def refuse_too_many_samples(text: Delimited) -> None:
    """Only where the orientation is beyond doubt. Any other table is refused once it has been read."""
    n_bytes, names = text.path.stat().st_size, text.names
    if n_bytes < 2 * limits.MAX_SAMPLES or n_bytes < len(names) * limits.MAX_SAMPLES > len(names) ** 2:
        return
    body = [row for row in text.head if row.line > text.header.line and not row.is_comment]
    look = looks.sample_vote([row.cells[0] for row in body]) - looks.sample_vote(names[1:])
    corner = vocabulary.names_subjects(names[0]) - vocabulary.names_features(names[0])
    told = {"rows": 1, "columns": -1, None: 0}[text.options.samples_in]
    side = told or (look + corner) * (look * corner >= 0 and look != 0)
    if side < 0 and len(names) > limits.MAX_SAMPLES and body:
        limits.check_samples(sum(map(is_numeral, body[-1].cells[1:])), "columns")
    elif side > 0:
        with text.path.open("rb") as file:
            n_lines = sum(block.count(b"\n") for block in iter(partial(file.read, _BLOCK_BYTES), b""))
        n_above = text.head[-1].line - sum(row.has_numbers for row in body)
        limits.check_samples(n_lines - n_above, "rows")
