"""Files that are text, and would split into rows of numbers, but are no samples x features table."""

from subtyper.errors import InputError
from subtyper.formats import vocabulary
from subtyper.formats.parts import Context
from subtyper.formats.text.delimited import Delimited

_STARTS = {
    "%%MatrixMarket": "a Matrix Market file, which has no ids. Save it as AnnData (.h5ad)",
    "##fileformat=VCF": "a VCF file. Convert it to MAF",
    "^": "a GEO SOFT file. Give the series matrix instead",
    "{": "JSON. If it is a BIOM table, use `biom convert --to-tsv`",
    "<!DOCTYPE": "a web page. Download the table itself",
    "%PDF": "a PDF. Give the table as text or as a workbook",
}


def read(text: Delimited, context: Context) -> None:
    what = next((what for start, what in _STARTS.items() if text.head[0].cells[0].startswith(start)), None)
    if not what and {"segmean", "segmentmean"}.intersection(map(vocabulary.key, text.header.names[:8])):
        what = "a list of copy-number segments. Give copy number by gene"
    if what:
        raise InputError(f"{text.name} is {what}.", "bad_layout")
