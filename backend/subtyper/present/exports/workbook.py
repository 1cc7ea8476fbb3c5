"""Tables as an Excel workbook. No cell is ever a formula or a link."""

import io

import pandas as pd
import xlsxturbo

LONGEST_TEXT = 32_767
"""Excel's limit for a cell."""
NUMBER_WIDTH, WIDEST = 10, 90


def _widths(frame: pd.DataFrame) -> dict[int | str, int | float]:
    """From the first rows only: the library's own fitting measures every cell."""

    def width(title: object, column: pd.Series) -> int:
        widest = NUMBER_WIDTH if column.dtype.kind in "iuf" else max(map(len, map(str, column)), default=0)
        return min(max(widest, len(str(title)) + 2), WIDEST) + 2

    return {place: width(*each) for place, each in enumerate(frame.head(100).items())}


def _within_limits(frame: pd.DataFrame) -> pd.DataFrame:
    texts = frame.select_dtypes(["object", "string"])
    return frame.assign(**{str(name): column.astype("string").str[:LONGEST_TEXT] for name, column in texts.items()})


def to_workbook(sheets: dict[str, pd.DataFrame]) -> bytes:
    """Each sheet has a bold first row that stays in view, and filters."""
    file = io.BytesIO()
    xlsxturbo.dfs_to_xlsx(
        [(_within_limits(frame), name, {"column_widths": _widths(frame)}) for name, frame in sheets.items()],
        file,
        header_format={"bold": True},
        freeze_panes=True,
        autofilter=True,
    )
    return file.getvalue()
