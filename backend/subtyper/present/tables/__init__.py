"""Every table of a result, for the page, the report, the workbook and CSV.

A module in this package lists its tables in TABLES.
"""

import pandas as pd

from subtyper.findings import Findings
from subtyper.present import registry
from subtyper.present.catalogue import TableEntry
from subtyper.present.info import TableInfo
from subtyper.present.view import View

__all__ = ["TableInfo", "catalogue", "table", "unasked"]


def catalogue(result: Findings) -> list[TableInfo]:
    """The tables that apply to a result, in reading order."""
    return [registry.described(row, result, TableInfo) for row in registry.applying(registry.all_tables(), result)]


def unasked(result: Findings) -> list[TableEntry]:
    """Those of them that go into a folder, an archive and the workbook."""
    return [row for row in registry.applying(registry.all_tables(), result) if row.use == "always"]


def table(result: Findings, name: str, view: View | int | None = None) -> pd.DataFrame:
    """A table with plain columns and no index. Where the groups have names, `group_name` follows `cluster`."""
    entry, view = registry.named(registry.all_tables(), result, name, "table"), View.of(view)
    registry.check_choices(view)
    k = result.checked_k(view.k)
    frame = entry.make(result, k, view)
    if "cluster" in frame and result.display.names.get(k):
        titles = dict(enumerate(result.display.group_titles(k), 1))
        frame = frame.copy(deep=False)
        frame.insert(list(frame).index("cluster") + 1, "group_name", frame["cluster"].map(titles))
    return frame
