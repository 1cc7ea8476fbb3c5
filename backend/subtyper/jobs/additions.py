"""The jobs that add to a finished analysis. They run in children, and import what is slow to import only there."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from subtyper.jobs.inputs import Inputs
from subtyper.numerics.work import Work

if TYPE_CHECKING:
    from subtyper.analysis.result import Result

_ASSIGNMENTS = "assignments"

# On one thread, and roughly: a wrong estimate only costs the job its slot.
_AGREEMENT_SECONDS_A_SAMPLE, _MOST_AGREEMENT_SECONDS = 0.03, 20
_PREDICTION_SECONDS_A_CELL, _VALIDATION_SECONDS_A_CELL = 2e-7, 1e-6


@dataclass(frozen=True)
class Additions:
    """The folders of the finished ones. New cohorts go by their names."""

    agreement: Path | None = None
    predictions: dict[str, Path] = field(default_factory=dict)
    validations: dict[str, Path] = field(default_factory=dict)

    def added_to(self, result: "Result") -> "Result":
        from subtyper.cluster.agreement import MethodAgreement
        from subtyper.describe.validation import Validation

        if self.agreement:
            result = replace(result, agreement=MethodAgreement.load(self.agreement))
        result = result.with_predictions({name: load_assignments(path) for name, path in self.predictions.items()})
        return result.with_validations({name: Validation.load(path) for name, path in self.validations.items()})


def estimate_agreement(inputs: Inputs, memory_limit: int) -> float:
    return min(_AGREEMENT_SECONDS_A_SAMPLE * len(inputs.load_analysis().profiles), _MOST_AGREEMENT_SECONDS)


def run_agreement(inputs: Inputs, work: Work, out: Path) -> None:
    from subtyper.analysis.agreement import other_methods

    other_methods(inputs.load_analysis(), work).store(out)


def estimate_prediction(inputs: Inputs, memory_limit: int) -> float:
    return _PREDICTION_SECONDS_A_CELL * _checked_cells(inputs)


def run_prediction(inputs: Inputs, work: Work, out: Path) -> dict[str, Any]:
    work.progress(0, "Assigning the samples")
    return _keep_assignments(inputs.load_analysis().predict(_cohort(inputs), inputs.options["k"]), out)


def estimate_validation(inputs: Inputs, memory_limit: int) -> float:
    return _VALIDATION_SECONDS_A_CELL * _checked_cells(inputs)


def run_validation(inputs: Inputs, work: Work, out: Path) -> dict[str, Any]:
    work.progress(0, "Testing the groups in the new cohort")
    check = inputs.load_analysis().validate(_cohort(inputs), k=inputs.options["k"])
    check.store(out)
    return _keep_assignments(check.assignments, out)


def _cohort(inputs: Inputs) -> Any:
    datasets = inputs.load_all()
    return datasets if inputs.options["by_layer"] else next(iter(datasets.values()))


def _checked_cells(inputs: Inputs) -> int:
    inputs.load_analysis().checked_k(inputs.options["k"])
    return sum(dataset.matrix.size for dataset in inputs.load_all().values())


def load_assignments(folder: Path) -> pd.DataFrame:
    """Those of a prediction or a validation, as `predict` returned them."""
    from subtyper.describe.validation import load_kept

    assigned: pd.DataFrame = load_kept(folder)["predictions"][_ASSIGNMENTS]
    return assigned


def _keep_assignments(assigned: pd.DataFrame, out: Path) -> dict[str, Any]:
    from subtyper.describe.validation import store_kept

    store_kept({}, {_ASSIGNMENTS: assigned}, out)
    return {"k": assigned.attrs["k"]}
