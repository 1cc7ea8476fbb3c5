"""The groups' survival, for an endpoint."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from subtyper.describe.grouping import Grouping
from subtyper.describe.memo import remembered
from subtyper.describe.statistics.markers import holm
from subtyper.describe.survival.curves import Curve, LogRank, kaplan_meier, log_rank
from subtyper.describe.survival.endpoints import Endpoint
from subtyper.describe.survival.selection import endpoint_names, endpoints  # noqa: F401
from subtyper.numerics.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class FollowUp:
    """An entry for each subject with a usable time and outcome."""

    samples: Ints
    """The position of the sample that stands for it."""
    groups: Ints
    """Counting from 1."""
    time: Floats
    event: Bools


@dataclass(frozen=True)
class Outcome:
    curves: dict[int, Curve]
    """By group number, for the groups that have any follow-up."""
    test: LogRank


def follow_up(grouping: Grouping, endpoint: Endpoint) -> FollowUp:
    """A subject counts once: by its earliest sample, which has the longest time, or else in its commonest group."""
    samples = np.flatnonzero(endpoint.usable)
    units, groups = grouping.cohort.units[samples], grouping.labels[samples] + 1
    _, cell, n_alike = np.unique([units, groups], axis=1, return_inverse=True, return_counts=True)
    order = np.lexsort((-n_alike[cell], -endpoint.time))
    kept = np.sort(order[np.unique(units[order], return_index=True)[1]])
    return FollowUp(samples[kept], groups[kept], endpoint.time[kept], endpoint.event[kept])


@remembered
def outcome(grouping: Grouping, endpoint: Endpoint) -> Outcome:
    seen = follow_up(grouping, endpoint)
    curves = {
        int(group): kaplan_meier(seen.time[seen.groups == group], seen.event[seen.groups == group])
        for group in np.unique(seen.groups)
    }
    return Outcome(curves, log_rank(seen.time, seen.event, seen.groups))


def survival(grouping: Grouping, chosen: list[Endpoint]) -> pd.DataFrame:
    """A row for each endpoint and group. The log-rank test, of all the groups, is repeated on each."""
    rows = []
    for endpoint in chosen:
        seen, compared = follow_up(grouping, endpoint), outcome(grouping, endpoint)
        for group in range(1, grouping.labels.max() + 2):
            curve = compared.curves.get(group)
            rows.append(
                {
                    "endpoint": endpoint.name,
                    "cluster": group,
                    "n": np.sum(seen.groups == group),
                    "left_out": np.sum((grouping.labels + 1 == group) & ~endpoint.usable),
                    "events": seen.event[seen.groups == group].sum(),
                    "median": curve.median if curve else np.nan,
                    "unit": endpoint.unit,
                    "chi_square": compared.test.chi_square,
                    "df": compared.test.degrees,
                    "p_value": compared.test.p_value,
                }
            )
    return pd.DataFrame(rows)


def survival_pairs(grouping: Grouping, chosen: list[Endpoint]) -> pd.DataFrame:
    """The log-rank test of each pair of groups, with Holm's correction within each endpoint."""
    rows = []
    for endpoint in chosen:
        seen, pairs = follow_up(grouping, endpoint), list(combinations(range(1, grouping.labels.max() + 2), 2))
        members = [np.isin(seen.groups, pair) for pair in pairs]
        tests = [log_rank(seen.time[member], seen.event[member], seen.groups[member]) for member in members]
        adjusted = holm(np.array([test.p_value for test in tests]))
        rows += [
            (endpoint.name, *pair, test.chi_square, test.p_value, corrected)
            for pair, test, corrected in zip(pairs, tests, adjusted, strict=True)
        ]
    return pd.DataFrame(rows, columns=["endpoint", "first", "second", "chi_square", "p_value", "p_adjusted"])
