"""Tables as an Excel workbook. No cell is ever a formula or a link."""

import io
from typing import Any

import pandas as pd
import xlsxturbo

LONGEST_TEXT = 32_767
"""Excel's limit for a cell."""
NUMBER_WIDTH, WIDEST = 10, 90


def _sheet(name: str, frame: pd.DataFrame) -> tuple[pd.DataFrame, str, Any]:
    """The library's own fitting of the columns would format every number to measure it."""
    widths = {}
    for place, (title, column) in enumerate(frame.items()):
        longest = NUMBER_WIDTH if column.dtype.kind in "iuf" else max(map(len, map(str, column.tolist())), default=0)
        if longest > LONGEST_TEXT:
            frame = frame.assign(**{str(title): column.str[:LONGEST_TEXT]})
        widths[place] = min(max(longest, len(str(title)) + 2), WIDEST) + 2
    return frame, name, {"column_widths": widths}


def to_workbook(sheets: dict[str, pd.DataFrame]) -> bytes:
    """Each sheet has a bold first row that stays in view, and filters."""
    file = io.BytesIO()
    parts = [_sheet(name, frame) for name, frame in sheets.items()]
    xlsxturbo.dfs_to_xlsx(parts, file, header_format={"bold": True}, freeze_panes=True, autofilter=True)
    return file.getvalue()
