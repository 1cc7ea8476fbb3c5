"""Tables as an Excel workbook (ECMA-376), a column at a time.

The libraries for this take a Python call for each cell, which for the markers is longer than the analysis.
No cell is ever a formula or a link.
"""

import io
import zipfile

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from subtyper.present.exports.cells import Texts, as_bytes, as_texts, is_number, joined
from subtyper.present.report.markup import render

LONGEST_TEXT = 32_767
"""Excel's limit for a cell."""
NUMBER_WIDTH, WIDEST = 10, 90
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
_NOT_IN_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]"
_PARTS = {
    "[Content_Types].xml": "types",
    "_rels/.rels": "package",
    "xl/workbook.xml": "book",
    "xl/_rels/workbook.xml.rels": "relationships",
    "xl/styles.xml": "styles",
}


def _letters(position: int) -> str:
    """A, B, ..., Z, AA, ..."""
    return (_letters(position // 26 - 1) if position >= 26 else "") + chr(ord("A") + position % 26)


def _escaped(texts: Texts) -> Texts:
    texts = pc.replace_substring_regex(pc.utf8_slice_codeunits(texts, 0, LONGEST_TEXT), _NOT_IN_XML, "\ufffd")
    for character, escape in _ESCAPES.items():
        texts = pc.replace_substring(texts, character, escape)
    return texts


def _cells(column: pd.Series, letters: str, rows: Texts) -> Texts:
    start = f'<c r="{letters}', rows
    if is_number(column):
        cells = joined(*start, '"><v>', as_texts(column.where(np.isfinite(column.fillna(0)))), "</v></c>")
    elif column.dtype.kind == "b":
        cells = joined(*start, '" t="b"><v>', as_texts(column.astype("Int8")), "</v></c>")
    else:
        text = _escaped(as_texts(column))
        cells = joined(*start, '" t="inlineStr"><is><t xml:space="preserve">', text, "</t></is></c>")
    return cells.fill_null("")


def _width(title: object, column: pd.Series) -> int:
    widest = NUMBER_WIDTH if is_number(column) else max(map(len, map(str, column.head(100))), default=0)
    return min(max(widest, len(str(title)) + 2), WIDEST) + 2


def _sheet(frame: pd.DataFrame) -> bytes:
    letters = [_letters(position) for position in range(frame.shape[1])]
    rows = as_texts(pd.Series(np.arange(len(frame)) + 2))
    columns = [_cells(column, each, rows) for each, (_, column) in zip(letters, frame.items(), strict=True)]
    around = render(
        "workbook.xml",
        part="sheet",
        titles=zip(letters, _escaped(as_texts(pd.Series(map(str, frame.columns)))).to_pylist(), strict=True),
        widths=[_width(*each) for each in frame.items()],
        last=f"{letters[-1]}{len(frame) + 1}",
    )
    before, end, after = around.encode().partition(b"</sheetData>")
    return before + as_bytes(joined('<row r="', rows, '">', *columns, "</row>")) + end + after


def to_workbook(sheets: dict[str, pd.DataFrame]) -> bytes:
    """Each sheet has a bold first row that stays in view, and filters."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for path, part in _PARTS.items():
            book.writestr(path, render("workbook.xml", part=part, names=list(sheets)))
        for number, frame in enumerate(sheets.values(), 1):
            book.writestr(f"xl/worksheets/sheet{number}.xml", _sheet(frame))
    return file.getvalue()
