"""Errands on a finished analysis. Each takes the folder of its result."""

import gc
import json
import threading
import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, Field

import subtyper
from subtyper.errors import InputError, Notice, listed
from subtyper.jobs.intake import Upload
from subtyper.options.spec import MAX_K

if TYPE_CHECKING:
    import pandas as pd

    from subtyper.present.figures import View


_RESULTS_KEPT = 2
_loaded: "dict[Path, subtyper.Result]" = {}
_loading = threading.Lock()


def warm_up() -> None:
    from subtyper import examples
    from subtyper.analysis import (
        admission,
        storage,  # noqa: F401
    )
    from subtyper.prepare import preview  # noqa: F401
    from subtyper.present import (
        exports,  # noqa: F401
        tables,  # noqa: F401
    )

    admission.admit(examples.load("iris"), subtyper.Spec())
    threading.Thread(target=_let_go_of_deleted_results, daemon=True).start()


def _result(folder: Path) -> "subtyper.Result":
    """Markers and maps are remembered on the object, so the same one should answer the next request."""
    with _loading:
        result = _loaded[folder] = _loaded.pop(folder) if folder in _loaded else subtyper.load(folder)
        if len(_loaded) > _RESULTS_KEPT:
            del _loaded[next(iter(_loaded))]
    return result


def _let_go_of_deleted_results() -> None:
    """A loaded result maps its files, and would keep them on the disk."""
    while True:
        time.sleep(1)
        with _loading:
            for folder in [folder for folder in _loaded if not (folder / "result.json").exists()]:
                del _loaded[folder]
                gc.collect()


def contents(folder: Path) -> dict[str, Any]:
    from subtyper.describe import associations
    from subtyper.describe.survival import comparison as survival
    from subtyper.present import exports, figures, tables

    result = _result(folder)
    return {
        "figures": figures.catalogue(result),
        "tables": tables.catalogue(result),
        "files": exports.file_names(result),
        "annotations": associations.annotation_names(result.cohort),
        "endpoints": survival.endpoint_names(result.cohort),
    }


def findings(folder: Path, k: int | None) -> list[Notice]:

    result = _result(folder)
    return result.nuisances(k or result.best_k)


def figure(folder: Path, name: str, view: "View") -> bytes:
    from subtyper.present import figures

    return json.dumps(figures.figure(_result(folder), name, view), separators=(",", ":")).encode()


def file(folder: Path, name: str, k: int | None) -> bytes:
    from subtyper.present import exports

    return exports.build(_result(folder), name, k)


def archive(folder: Path) -> bytes:
    from subtyper.present import exports

    return exports.archive(_result(folder))


class TableQuery(BaseModel):
    k: int | None = Field(None, ge=1, le=MAX_K, description="By default, best_k.")
    cluster: int | None = Field(None, ge=1, le=MAX_K, description="Keep this group's rows, if rows have a `cluster`.")
    per_cluster: int | None = Field(None, ge=1, le=5000, description="Keep only each group's first rows.")
    search: str = Field("", description="Keep the rows with this in a text column, in any letter case.")
    sort: str | None = Field(None, description="A column.")
    descending: bool = False
    offset: int = Field(0, ge=0, le=10**9)
    limit: int = Field(100, ge=1, le=5000)


def table(folder: Path, name: str, query: TableQuery) -> dict[str, Any]:
    """One page of a table."""
    from subtyper.present import tables

    result = _result(folder)
    frame = tables.table(result, name, query.k or result.best_k)
    if query.cluster and "cluster" in frame:
        frame = frame[frame["cluster"] == query.cluster]
    if query.per_cluster and "cluster" in frame:
        frame = frame.groupby("cluster").head(query.per_cluster)
    if query.search:
        found = frame.index.isin([])
        for _, column in frame.select_dtypes(exclude=["number", "bool"]).items():
            found |= _folded(column).str.contains(query.search.lower(), regex=False, na=False).to_numpy(bool)
        frame = frame[found]
    if query.sort is not None:
        if query.sort not in frame:
            raise InputError(f"There is no column {query.sort!r} to sort by. There are {listed(frame.columns, 20)}.")
        frame = frame.sort_values(query.sort, ascending=not query.descending, kind="stable", key=_folded)
    return _as_json(frame.iloc[query.offset : query.offset + query.limit]) | {"total": len(frame)}


def _folded(column: "pd.Series[Any]") -> "pd.Series[Any]":
    return column.astype("string").str.lower() if column.dtype.kind == "O" else column


def predict(folder: Path, draft: Path, options: dict[str, Any], k: int | None) -> dict[str, Any]:
    """The groups of the samples in a draft's upload."""
    from subtyper.predict import prediction
    from subtyper.present import exports

    result = _result(folder)
    assigned = prediction.predict(result, Upload(draft).read(partial(prediction.read_new, result), options), k)
    frame = assigned.rename_axis("sample").reset_index()
    extras = {"total": len(frame), "warnings": assigned.attrs["warnings"], "csv": exports.to_csv(frame)}
    return _as_json(frame) | extras


def members(folder: Path, k: int, cluster: int) -> list[str]:
    """The samples of one group, as the dataset names them."""
    result = _result(folder)
    labels = result.labels(k)
    if result.replicates is not None:
        labels = result.replicates.distances["specimen"].map(labels)
    if not (labels == cluster).any():
        raise InputError(f"There is no group {cluster} at k = {k}.")
    return [str(sample) for sample in labels.index[labels == cluster]]


def _as_json(frame: "pd.DataFrame") -> dict[str, Any]:
    # Not DataFrame.to_json, which rounds small p-values. NaN and infinity become null in the response.
    return {"columns": list(map(str, frame.columns)), "rows": frame.rename(columns=str).to_dict("records")}
