"""The jobs that add to a finished analysis. They run in children, and import what is slow to import only there."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from subtyper.jobs.inputs import Inputs
from subtyper.numerics.work import Work

if TYPE_CHECKING:
    import pandas as pd

ASSIGNMENTS = "assignments.json"

_OTHER_METHODS = 5
# For each cell of the new cohort, on one thread. A wrong estimate only costs the job its slot.
_PREDICTION_SECONDS, _VALIDATION_SECONDS = 2e-7, 1e-6


def estimate_agreement(inputs: Inputs, memory_limit: int) -> float:
    from subtyper.analysis.admission import check_memory

    result = inputs.load_analysis()
    untested = result.spec.model_copy(update={"nulls": 0})
    return (
        _OTHER_METHODS * check_memory(len(result.profiles), len(result.feature_weights), untested, memory_limit).seconds
    )


def run_agreement(inputs: Inputs, work: Work, out: Path) -> None:
    inputs.load_analysis().with_agreement(progress=work.progress, share=work.share).agreement.store(out)


def estimate_prediction(inputs: Inputs, memory_limit: int) -> float:
    return _PREDICTION_SECONDS * _checked_cells(inputs)


def run_prediction(inputs: Inputs, work: Work, out: Path) -> dict[str, Any]:
    work.progress(0, "Assigning the samples")
    result = inputs.load_analysis()
    k = result.checked_k(inputs.options["k"])
    return _keep_assignments(result.predict(_cohort(inputs), k), k, out)


def estimate_validation(inputs: Inputs, memory_limit: int) -> float:
    return _VALIDATION_SECONDS * _checked_cells(inputs)


def run_validation(inputs: Inputs, work: Work, out: Path) -> dict[str, Any]:
    work.progress(0, "Testing the groups in the new cohort")
    result = inputs.load_analysis()
    k = result.checked_k(inputs.options["k"])
    check = result.validate(_cohort(inputs), k=k)
    check.store(out)
    return _keep_assignments(check.assignments, k, out)


def _cohort(inputs: Inputs) -> Any:
    datasets = inputs.load_all()
    return datasets if inputs.options["by_layer"] else next(iter(datasets.values()))


def _checked_cells(inputs: Inputs) -> int:
    inputs.load_analysis().checked_k(inputs.options["k"])
    return sum(dataset.matrix.size for dataset in inputs.load_all().values())


def as_record(assigned: "pd.DataFrame", k: int) -> dict[str, Any]:
    """What `predict` returned, as plain values."""
    columns = assigned.rename_axis("sample").reset_index().to_dict("list")
    return {"k": k, "columns": columns, "warnings": list(map(asdict, assigned.attrs.get("warnings", [])))}


def _keep_assignments(assigned: "pd.DataFrame", k: int, out: Path) -> dict[str, Any]:
    (out / ASSIGNMENTS).write_text(json.dumps(as_record(assigned, k)), encoding="utf-8")
    return {"k": k}
