"""One page of a table, after a search and a sort."""

from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field

from subtyper.errors import InputError, listed
from subtyper.options.spec import MAX_K
from subtyper.present.view import View

_NO_MATCH = 3


class TableQuery(View):
    cluster: int | None = Field(None, ge=1, le=MAX_K, description="Keep this group's rows, if rows have a `cluster`.")
    per_cluster: int | None = Field(None, ge=1, le=5000, description="Keep only each group's first rows.")
    search: str = Field("", description="Keep the rows with this in a text column, in any case. Exact matches lead.")
    sort: str | None = Field(None, description="A column.")
    descending: bool = False
    offset: int = Field(0, ge=0, le=10**9)
    limit: int = Field(100, ge=1, le=5000)


def page_of(frame: pd.DataFrame, query: TableQuery) -> dict[str, Any]:
    if query.cluster and "cluster" in frame:
        frame = frame[frame["cluster"] == query.cluster]
    if query.per_cluster and "cluster" in frame:
        frame = frame.groupby("cluster").head(query.per_cluster)
    if query.sort is not None:
        if query.sort not in frame:
            raise InputError(f"There is no column {query.sort!r} to sort by. There are {listed(frame.columns, 20)}.")
        frame = frame.sort_values(query.sort, ascending=not query.descending, kind="stable", key=_folded)
    if query.search:
        frame = _matching(frame, query.search.lower(), best_first=query.sort is None)
    return as_json(frame.iloc[query.offset : query.offset + query.limit]) | {"total": len(frame)}


def as_json(frame: pd.DataFrame) -> dict[str, Any]:
    from subtyper.present.report.markup import heading

    # Not DataFrame.to_json, which rounds small p-values. NaN and infinity become null in the response.
    columns, rows = list(map(str, frame.columns)), frame.rename(columns=str).to_dict("records")
    return {"columns": columns, "headings": {column: heading(column) for column in columns}, "rows": rows}


def _matching(frame: pd.DataFrame, text: str, best_first: bool) -> pd.DataFrame:
    """Exact matches, then cells that start with the text, then the rest. Under a sort, only exact matches move up."""
    rank = np.full(len(frame), _NO_MATCH)
    for _, column in frame.select_dtypes(exclude=["number", "bool"]).items():
        cells = column.astype("string").str.lower()
        matches = cells == text, cells.str.startswith(text), cells.str.contains(text, regex=False)
        masks = [match.to_numpy(bool, na_value=False) for match in matches]
        rank = np.minimum(rank, np.select(masks, range(_NO_MATCH), _NO_MATCH))
    found = np.flatnonzero(rank < _NO_MATCH)
    return frame.iloc[found[np.argsort(rank[found] if best_first else rank[found] > 0, kind="stable")]]


def _folded(column: "pd.Series[Any]") -> "pd.Series[Any]":
    return column.astype("string").str.lower() if column.dtype.kind == "O" else column
