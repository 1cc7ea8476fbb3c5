"""New samples and second cohorts. Each is at its own k, and a table has the rows of them all."""

from collections.abc import Callable, Mapping

import pandas as pd

from subtyper.describe.associations import variables
from subtyper.describe.statistics.replication import PERMUTATIONS
from subtyper.describe.survival.selection import endpoints
from subtyper.describe.validation import Validation
from subtyper.findings import Findings
from subtyper.present.catalogue import TableEntry, View
from subtyper.present.figures.clinical.validation import names_in
from subtyper.present.tables.clinical import cox_models
from subtyper.steps import Step


def _stacked(result: Findings, frames: Mapping[str, tuple[int, pd.DataFrame]]) -> pd.DataFrame:
    """From each cohort's k and rows. Groups are given by their names at that k."""
    parts = []
    for name, (k, frame) in frames.items():
        part = pd.DataFrame({"cohort": name, "k": k, **dict(frame.items())}).rename(columns={"cluster": "group"})
        if "group" in part:
            part["group"] = part["group"].map(dict(enumerate(result.display.group_titles(k), 1)))
        parts.append(part)
    return pd.concat([part for part in parts if len(part)] or parts, ignore_index=True)


def _of_each(
    rows: Callable[[Findings, Validation], pd.DataFrame], needs: Callable[[Validation], object] = bool
) -> Callable[[Findings, int, View], pd.DataFrame]:
    def make(result: Findings, k: int, view: View) -> pd.DataFrame:
        checks = result.shown_validations.items()
        return _stacked(result, {name: (check.k, rows(result, check)) for name, check in checks if needs(check)})

    return make


def _predictions(result: Findings, k: int, view: View) -> pd.DataFrame:
    return _stacked(result, {name: (rows.attrs["k"], rows.reset_index()) for name, rows in result.predictions.items()})


def _notes(result: Findings, k: int, view: View) -> pd.DataFrame:
    tables = [(name, check.assignments) for name, check in result.shown_validations.items()]
    rows = [
        (name, each.message)
        for name, table in (*tables, *result.predictions.items())
        for each in table.attrs["warnings"]
    ]
    return pd.DataFrame(rows, columns=["cohort", "note"])


def _method(result: Findings) -> Step:
    cohorts = [
        f"the {len(check.assignments):,} samples of '{name}' to the {check.k} groups on {check.n_features:,} shared "
        f"features{', each aligned in mean and SD allowing for the groups in that cohort' * check.aligned} "
        f"({check.groups['replicates'].sum()} of the groups replicated)"
        for name, check in result.validations.items()
    ]
    words = (
        f"Assigned {', and '.join(cohorts)}. A group replicated if its samples showed its pattern of effects better "
        f"than in {PERMUTATIONS} permutations (p < 0.05 after Holm's correction), the effects correlated by at least "
        "0.5 between the cohorts, its markers kept at least a third of their effect, and its in-group proportion "
        "exceeded its share of the cohort."
    )
    return Step("validation", words, ("in-group-proportion",))


def _has_validations(result: Findings) -> bool:
    return bool(result.validations)


TABLES = [
    TableEntry(
        "validation",
        "Which groups replicate",
        "Marker agreement is the correlation of the features' effects in the two cohorts, and strength is the share of "
        "its markers' effect that a group keeps. The in-group proportion is the share of its samples whose nearest "
        "neighbour is in it too.",
        "validation",
        _of_each(lambda result, check: check.groups.reset_index()),
        _has_validations,
        order=10,
        by_k=False,
        place="lead",
        method=_method,
    ),
    TableEntry(
        "validation_notes",
        "Notes on the new samples",
        "How their features were matched and aligned, and what deserves a second look.",
        "validation",
        _notes,
        lambda result: bool(result.validations or result.predictions) and not _notes(result, 0, View()).empty,
        order=15,
        by_k=False,
    ),
    TableEntry(
        "validation_associations",
        "Annotations in the second cohort",
        "Each of its annotations against the groups that its samples were assigned to.",
        "validation",
        _of_each(lambda result, check: check.associations()),
        lambda result: bool(names_in(result, variables)),
        order=20,
        by_k=False,
    ),
    TableEntry(
        "validation_survival",
        "Survival in the second cohort",
        "The log-rank test is of all the groups together.",
        "validation",
        _of_each(lambda result, check: check.survival(), lambda check: endpoints(check.cohort)),
        lambda result: bool(names_in(result, endpoints)),
        order=30,
        by_k=False,
    ),
    TableEntry(
        "validation_cox",
        "Cox models in the second cohort",
        "The groups alone, and with that cohort's likely covariates.",
        "validation",
        _of_each(
            lambda result, check: cox_models(check.grouping, result.display.group_titles(check.k)),
            lambda check: endpoints(check.cohort),
        ),
        lambda result: bool(names_in(result, endpoints)),
        order=40,
        by_k=False,
        excerpt=lambda result, rows: rows.drop(columns=["reference", "groups_p_value"]),
    ),
    TableEntry(
        "validation_assignments",
        "The second cohort's samples",
        "The group of each. One that is unlike any sample of the analysis has a confidence of 0.",
        "validation",
        _of_each(lambda result, check: check.assignments.reset_index()),
        _has_validations,
        by_k=False,
        place="detail",
        excerpt=None,
    ),
    TableEntry(
        "predictions",
        "New samples",
        "The group of each. One that is unlike any sample of the analysis has a confidence of 0.",
        "validation",
        _predictions,
        lambda result: bool(result.predictions),
        order=60,
        by_k=False,
    ),
]
