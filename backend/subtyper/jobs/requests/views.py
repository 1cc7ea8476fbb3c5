"""What is shown of a finished analysis. Imports are inside the functions, so that only children pay for them."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from subtyper.errors import InputError, Notice
from subtyper.jobs.additions import load_assignments
from subtyper.jobs.requests.intake import Like, Upload
from subtyper.jobs.requests.loading import StoredAnalysis
from subtyper.jobs.requests.paging import TableQuery, as_json, page_of
from subtyper.options.display import Display
from subtyper.present.view import View


def summary(analysis: StoredAnalysis) -> bytes:
    return json.dumps(analysis.open().summary()).encode()


def contents(analysis: StoredAnalysis) -> dict[str, Any]:
    from subtyper.describe import associations
    from subtyper.describe.identifiers import find_identifiers
    from subtyper.describe.offers import offers
    from subtyper.describe.survival.selection import endpoint_names
    from subtyper.present import exports, figures, registry, tables

    result = analysis.open()
    cohorts = [result.cohort, *(check.cohort for check in result.shown_validations.values())]
    return {
        "sections": registry.sections(result),
        "figures": figures.catalogue(result),
        "tables": tables.catalogue(result),
        "files": exports.file_names(result),
        "annotations": associations.annotation_names(result.cohort),
        "endpoints": endpoint_names(result.cohort),
        "offers": offers(result.cohort),
        "carried": list(dict.fromkeys(name for cohort in cohorts for name in cohort.annotations)),
        "hidden": analysis.display.hidden,
        "identifiers": find_identifiers(analysis.open_whole().annotations),
    }


def check_change(analysis: StoredAnalysis, change: Display) -> None:
    """What was accepted before is not checked again: a rerun may have inherited it from other data."""
    from subtyper.present.withholding import check_display

    result, before = analysis.open_whole(), analysis.display
    after = before.changed(**{name: getattr(change, name) for name in change.model_fields_set})
    new = {
        "hidden": [name for name in after.hidden if name not in before.hidden],
        "identifiers": [
            name for name in after.identifiers if name in result.annotations or name not in before.identifiers
        ],
        "survival": after.survival if after.survival != before.survival else result.display.survival,
        "adjust_for": after.adjust_for if after.adjust_for != before.adjust_for else None,
    }
    check_display(result, after.changed(**new))


def count_gene_sets(analysis: StoredAnalysis, path: Path) -> int:
    """The sets in a GMT file, or an InputError if the analysis cannot use it."""
    from subtyper.describe.offers import check_choices
    from subtyper.genes.gene_sets import read_gmt

    sets = read_gmt(path)
    check_choices(analysis.open_whole().displayed(Display(gene_sets={"": sets})).cohort)
    return len(sets)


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
    analysis: StoredAnalysis, uploads: dict[str | None, Upload], options: dict[str, Any], k: int | None, is_owner: bool
) -> dict[str, Any]:
    """The groups of the samples in one upload, or in one for each layer."""
    result = analysis.open_whole() if is_owner else analysis.open()
    data: Any = {layer: upload.read(Like(analysis, layer).read, options) for layer, upload in uploads.items()}
    return _assigned(result.predict(data.get(None, data), k), analysis.display, is_owner)


def assignments(folder: Path, display: Display, is_owner: bool) -> dict[str, Any]:
    """Those that a prediction or a validation has kept."""
    return _assigned(load_assignments(folder), display, is_owner)


def _assigned(assigned: pd.DataFrame, display: Display, is_owner: bool) -> dict[str, Any]:
    from subtyper.present import exports

    frame, k, hidden = assigned.reset_index(), assigned.attrs["k"], [] if is_owner else display.hidden
    if display.names.get(k):
        frame["group_name"] = frame["cluster"].map(dict(enumerate(display.group_titles(k), 1)))
    warnings = [each for each in assigned.attrs["warnings"] if not any(name in each.message for name in hidden)]
    return as_json(frame) | {"total": len(frame), "warnings": warnings, "csv": exports.to_csv(frame)}


def members(analysis: StoredAnalysis, k: int, cluster: int) -> list[str]:
    """The samples of one group, as the dataset names them."""
    result = analysis.open()
    labels = result.labels(k)
    if result.replicates is not None:
        labels = result.replicates.distances["specimen"].map(labels)
    if not (labels == cluster).any():
        raise InputError(f"There is no group {cluster} at k = {k}.")
    return [str(sample) for sample in labels.index[labels == cluster]]
