"""Text that would split into rows, but is no table of samples and features."""

from subtyper.errors import InputError
from subtyper.formats import vocabulary
from subtyper.formats.parts import Context
from subtyper.formats.text.delimited import Delimited

ONE_SAMPLE = "the file of one sample. Give the files of all samples together, or their folder"
_PROSE_WORDS = {"the", "and", "of", "to", "in", "is", "that", "with", "for", "was", "were", "a", "we", "are", "this"}
# In English they are about a quarter of all words.
_PROSE_SHARE = 0.1


def read(text: Delimited, context: Context) -> None:
    keys = list(map(vocabulary.key, text.names[:8]))
    if {"segmean", "segmentmean"}.intersection(keys):
        what = "a list of copy-number segments. Give copy number by gene"
    elif text.head[0].cells[0] in ("N_unmapped", "<Header>") or {"cladename", "relativeabundance"} <= set(keys):
        what = ONE_SAMPLE
    elif _is_prose(text):
        what = "prose, not a table. Give the table as text or as a workbook"
    else:
        return
    raise InputError(f"{text.name} is {what}.", "bad_layout")


def _is_prose(text: Delimited) -> bool:
    rows = [row for row in text.head[-30:] if not row.is_comment]
    words = " ".join(cell for row in rows for cell in row.cells[:100]).lower().split()
    common = [word for word in words if word in _PROSE_WORDS]
    is_wordy = len(common) > _PROSE_SHARE * len(words) and len(set(common)) > 2  # a row of classes repeats "a"
    return is_wordy and (text.separator == "space" or sum(row.has_numbers for row in rows) * 4 < len(rows))
