"""What is shown of a finished analysis. Imports are inside the functions, so that only children pay for them."""

import json
from functools import partial
from pathlib import Path
from typing import Any

from subtyper.errors import InputError, Notice
from subtyper.jobs.requests.intake import Upload
from subtyper.jobs.requests.loading import StoredAnalysis
from subtyper.jobs.requests.paging import TableQuery, as_json, page_of
from subtyper.present.view import View


def summary(analysis: StoredAnalysis) -> bytes:
    return json.dumps(analysis.open().summary()).encode()


def contents(analysis: StoredAnalysis) -> dict[str, Any]:
    from subtyper.describe import associations
    from subtyper.describe.survival import comparison as survival
    from subtyper.present import exports, figures, registry, tables

    result = analysis.open()
    return {
        "sections": registry.sections(result),
        "figures": figures.catalogue(result),
        "tables": tables.catalogue(result),
        "files": exports.file_names(result),
        "annotations": associations.annotation_names(result.cohort),
        "endpoints": survival.endpoint_names(result.cohort),
        "carried": list(result.cohort.annotations),
        "hidden": analysis.display.hidden,
        "identifiers": {},
    }


def check_display(analysis: StoredAnalysis) -> None:
    from subtyper.present import withholding

    withholding.check_display(analysis.open_whole(), analysis.display)


def findings(analysis: StoredAnalysis, k: int | None) -> list[Notice]:
    result = analysis.open()
    return result.nuisances(k or result.best_k)


def figure(analysis: StoredAnalysis, name: str, view: View) -> bytes:
    from subtyper.present import figures

    return json.dumps(figures.figure(analysis.open(), name, view), separators=(",", ":")).encode()


def table(analysis: StoredAnalysis, name: str, query: TableQuery) -> dict[str, Any]:
    from subtyper.present import tables

    return page_of(tables.table(analysis.open(), name, query), query)


def file(analysis: StoredAnalysis, name: str, view: View) -> tuple[str, bytes]:
    """The name to save it under, and its content."""
    from subtyper.present import exports

    result = analysis.open()
    content = exports.build(result, name, view)
    return exports.file_name(result, name, view), content


def archive(analysis: StoredAnalysis, view: View) -> tuple[str, bytes]:
    from subtyper.present import exports

    result = analysis.open()
    return exports.file_name(result, "subtyper.zip", view), exports.archive(result, view)


def checked_k(analysis: StoredAnalysis, k: int | None) -> int:
    return analysis.open().checked_k(k)


def predict(
    analysis: StoredAnalysis, draft: Path, options: dict[str, Any], k: int | None, is_owner: bool
) -> dict[str, Any]:
    """The groups of the samples in a draft's upload."""
    from subtyper.predict import prediction
    from subtyper.present import exports

    result = analysis.open_whole() if is_owner else analysis.open()
    assigned = prediction.predict(result, Upload(draft).read(partial(prediction.read_new, result), options), k)
    frame = assigned.rename_axis("sample").reset_index()
    extras = {"total": len(frame), "warnings": assigned.attrs["warnings"], "csv": exports.to_csv(frame)}
    return as_json(frame) | extras


def members(analysis: StoredAnalysis, k: int, cluster: int) -> list[str]:
    """The samples of one group, as the dataset names them."""
    result = analysis.open()
    labels = result.labels(k)
    if result.replicates is not None:
        labels = result.replicates.distances["specimen"].map(labels)
    if not (labels == cluster).any():
        raise InputError(f"There is no group {cluster} at k = {k}.")
    return [str(sample) for sample in labels.index[labels == cluster]]
