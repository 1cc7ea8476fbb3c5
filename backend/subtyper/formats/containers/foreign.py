"""Files that are no table, named for what they are."""

import re

from subtyper.errors import InputError

_COPY_THE_TABLE = "Give the table as text or as a workbook"
_STARTS = {
    rb"%PDF": f"a PDF. {_COPY_THE_TABLE}",
    rb"\{\\rtf": f"a Word document. {_COPY_THE_TABLE}",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*": f"an image, not a table. {_COPY_THE_TABLE}",
    rb"(?i)\s*<(!doctype html|html)": "a web page. Download the table itself",
    rb"\s*<\?xml": f"XML. {_COPY_THE_TABLE}",
    rb"\s*(\{\s*\"|\[\s*[{\[])": f"JSON. {_COPY_THE_TABLE}",
    rb">[^\n]*\n[A-Za-z*-]{8,}\r?(\n|$)": "a FASTA file of sequences. Give the table of counts that was made from them",
    rb"@[^\n]*\n[ACGTN]+\r?\n\+": "a FASTQ file of reads. Give the table of counts that was made from them",
    rb"BAM\x01|CRAM[\x01-\x04]|@(HD|SQ)\t": "a file of aligned reads. Give the table of counts that was made from them",
    rb"##fileformat=VCF": "a VCF file. Convert it to MAF",
    rb"\^(DATABASE|SERIES|PLATFORM|SAMPLE|DATASET)\b": "a GEO SOFT file. Give the series matrix instead",
    rb"version https://git-lfs": "a Git LFS pointer. Download the file that it stands for",
}
_DOCUMENTS = {
    "word/document.xml": f"a Word document. {_COPY_THE_TABLE}",
    "ppt/presentation.xml": f"a PowerPoint presentation. {_COPY_THE_TABLE}",
    **dict.fromkeys(("zarr.json", ".zgroup"), "a Zarr store. Save it as .h5ad"),
}


def refuse_by_start(name: str, start: bytes) -> None:
    for pattern, what in _STARTS.items():
        if re.match(pattern, start.removeprefix(b"\xef\xbb\xbf")):
            raise InputError(f"{name} is {what}.", "bad_layout")


def refuse_document(name: str, members: list[str]) -> None:
    """`members` are the files inside a zip."""
    for member, what in _DOCUMENTS.items():
        if member in members:
            raise InputError(f"{name} is {what}.", "bad_layout")
