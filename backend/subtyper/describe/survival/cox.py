"""Whether the groups predict an outcome beyond what other annotations do."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from subtyper.describe.associations import as_variable, is_batch, is_category, variables
from subtyper.describe.grouping import Cohort, Grouping
from subtyper.describe.memo import remembered
from subtyper.describe.survival.comparison import FollowUp, follow_up
from subtyper.describe.survival.endpoints import Endpoint
from subtyper.describe.survival.hazards import fit_hazards
from subtyper.describe.survival.selection import check_annotations
from subtyper.describe.words import holds_numbers, numbers_of, words_of
from subtyper.errors import InputError
from subtyper.numerics.arrays import Bools, Floats

# In the order in which they are let in, while there are events enough.
_LIKELY = [
    re.compile(pattern)
    for pattern in (
        r"^(?!.*\b(death|last|follow|followup|relapse|recurrence|progression|event|end)\b).*\bage\b",
        r"^(?!.*\b[tnm]\b).*\bstage\b",
        r"\bgrade\b",
        r"^((tumou?r|t) )?size( [cm]m)?$",
        r"^(sex|gender)$",
    )
]
EVENTS_A_TERM = 5
"""With fewer, estimates are unreliable (Vittinghoff and McCulloch 2007)."""
LEAST_KNOWN = 0.8
"""A covariate is not offered if it would cost the model more than a fifth of its subjects."""
MOST_TERMS = 100
Z_95 = float(special.ndtri(0.975))
NO_EVENTS, NO_SUBJECTS = "No events, so there is no hazard ratio.", "Nobody with follow-up."
NO_ESTIMATE = "No estimate: other terms determine it, or its events all come before or after the others'."


@dataclass(frozen=True)
class CoxModel:
    terms: pd.DataFrame
    """The groups but the reference, and then the covariates."""
    reference: int
    """Group 1, unless that has no events."""
    n_subjects: int
    n_events: int
    groups_p_value: float
    """The likelihood-ratio test of what the groups add to the covariates."""


@dataclass(frozen=True)
class _Term:
    name: str
    group: int | None
    values: Floats
    is_level: bool


def likely_covariates(cohort: Cohort, endpoint: Endpoint) -> list[str]:
    """Age, stage, grade, size and sex, as far as the cohort has them and its events can bear."""
    chosen: list[str] = []
    columns, n_terms, known = variables(cohort), 0, endpoint.usable
    n_events = len(np.unique(cohort.units[endpoint.usable][endpoint.event]))
    spoken = {name: " ".join(words_of(name)) for name in columns}
    for pattern in _LIKELY:
        # A number before its categories, and then the plainest name.
        for name in sorted(
            filter(lambda name: pattern.search(spoken[name]), columns),
            key=lambda name: (is_category(columns[name]), len(name)),
        ):
            more = columns[name].nunique() - 1 if is_category(columns[name]) else 1
            still_known = known & columns[name].notna().to_numpy()
            if (n_terms + more + 1) * EVENTS_A_TERM <= n_events and still_known.sum() >= LEAST_KNOWN * len(
                endpoint.time
            ):
                chosen, n_terms, known = list(dict.fromkeys([*chosen, name])), n_terms + more, still_known
                break
    return chosen


def covariates(cohort: Cohort, endpoint: Endpoint) -> tuple[str, ...]:
    """Those that the user chose and has not hidden, or else the likely ones."""
    if cohort.choices.adjust_for is None:
        return tuple(likely_covariates(cohort, endpoint))
    return tuple(name for name in dict.fromkeys(cohort.choices.adjust_for) if name in cohort.annotations)


def covariate(cohort: Cohort, endpoint: Endpoint, name: str) -> pd.Series:
    """Numbers enter as they are, and text and batches as categories."""
    check_annotations(cohort.annotations, [name])
    if name in (*endpoint.time_columns, endpoint.event_column):
        raise InputError(f"'{name}' is part of the outcome, so the model cannot adjust for it.", "bad_covariate")
    column = cohort.annotations[name]
    if (variable := as_variable(name, column)) is None:
        raise InputError(
            f"The model cannot adjust for '{name}', which has one value for all samples, or too many values.",
            "bad_covariate",
        )
    return pd.Series(numbers_of(column)) if holds_numbers(column) and not is_batch(name) else variable


@remembered
def cox_model(grouping: Grouping, endpoint: Endpoint, adjust_for: tuple[str, ...]) -> CoxModel:
    """Over the subjects for which every covariate is known."""
    seen = follow_up(grouping, endpoint)
    columns = {name: covariate(grouping.cohort, endpoint, name).iloc[seen.samples] for name in adjust_for}
    complete = np.ones(len(seen.time), bool)
    for column in columns.values():
        complete &= column.notna().to_numpy()
    seen = FollowUp(*(values[complete] for values in vars(seen).values()))
    reference = int(seen.groups[seen.event].min()) if seen.event.any() else 1
    others = [group for group in range(1, grouping.labels.max() + 2) if group != reference]
    groups = [_Term(f"Group {group}", group, 1.0 * (seen.groups == group), True) for group in others]
    rest = [term for name, column in columns.items() for term in _terms(name, column[complete], seen.event)]
    if len(rest) > MOST_TERMS:
        raise InputError(f"The covariates make {len(rest)} terms, and the most is {MOST_TERMS}.", "bad_covariate")
    table, log_likelihood, degrees = _fit(seen, groups + rest, True)
    _, without_groups, fewer = _fit(seen, rest, False)
    gain = max(2 * (log_likelihood - without_groups), 0)
    p_value = float(special.chdtrc(degrees - fewer, gain)) if degrees > fewer else np.nan
    return CoxModel(table, reference, len(seen.time), int(seen.event.sum()), p_value)


def cox(grouping: Grouping, endpoint: Endpoint, adjust_for: tuple[str, ...]) -> pd.DataFrame:
    """A row for each term. What holds for the whole model is repeated on each."""
    model = cox_model(grouping, endpoint, adjust_for)
    return model.terms.assign(endpoint=endpoint.name, reference=model.reference, groups_p_value=model.groups_p_value)


def _terms(name: str, column: pd.Series, event: Bools) -> list[_Term]:
    """Levels are compared with the first that has events."""
    if not is_category(column):
        return [_Term(name, None, column.to_numpy(), False)]
    codes, levels = column.cat.codes.to_numpy(), column.cat.categories
    first = codes[event].min() if event.any() else 0
    return [
        _Term(f"{name}: {levels[code]} against {levels[first]}", None, 1.0 * (codes == code), True)
        for code in np.unique(codes)
        if code != first
    ]


def _fit(seen: FollowUp, terms: list[_Term], test_proportional: bool) -> tuple[pd.DataFrame, float, int]:
    """The table of terms, the log-likelihood and the degrees of freedom."""
    x = np.array([term.values for term in terms]).reshape(len(terms), len(seen.time)).T
    members = np.where(np.array([term.is_level for term in terms], bool), x == 1, True)
    sizes, events = members.sum(axis=0), members[seen.event].sum(axis=0)
    # The likelihood is greatest where a level without events has no hazard, which is to leave its subjects out.
    kept = ~members[:, events == 0].any(axis=1)
    coefficients, errors, proportional = np.full((3, len(terms)), np.nan)
    log_likelihood, degrees = np.nan, 0
    if seen.event.any():
        fit = fit_hazards(seen.time[kept], seen.event[kept], x[kept], test_proportional)
        coefficients, errors, proportional = fit.coefficients, fit.errors, fit.proportional_p_values
        log_likelihood, degrees = fit.log_likelihood, fit.degrees + int(np.sum((events == 0) & (sizes > 0)))
    with np.errstate(over="ignore"):  # for a covariate in very small units
        ratios = np.exp([coefficients, coefficients - Z_95 * errors, coefficients + Z_95 * errors])
    table = {
        "term": [term.name for term in terms],
        "cluster": pd.array([term.group for term in terms], dtype="Int64"),
        "n": sizes,
        "events": events,
        **dict(zip(["hazard_ratio", "low", "high"], ratios, strict=True)),
        "p_value": 2 * special.ndtr(-np.abs(coefficients / errors)),
        "proportional_p_value": proportional,
        "note": np.select([sizes == 0, events == 0, np.isnan(errors)], [NO_SUBJECTS, NO_EVENTS, NO_ESTIMATE], ""),
    }
    return pd.DataFrame(table), log_likelihood, degrees
