"""The groups' survival, for each endpoint among the annotations."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from subtyper.describe.grouping import Cohort, Grouping
from subtyper.describe.memo import remembered
from subtyper.describe.survival.curves import Curve, LogRank, kaplan_meier, log_rank
from subtyper.describe.survival.endpoints import Endpoint, find_endpoints


@dataclass(frozen=True)
class Outcome:
    curves: dict[int, Curve]
    """By group number, for the groups that have any follow-up."""
    test: LogRank


@remembered
def endpoints(cohort: Cohort) -> dict[str, Endpoint]:
    return find_endpoints(cohort.annotations)


def endpoint_names(cohort: Cohort) -> list[str]:
    return list(endpoints(cohort))


@remembered
def outcome(grouping: Grouping, name: str) -> Outcome:
    endpoint = endpoints(grouping.cohort)[name]
    labels = grouping.labels[endpoint.usable] + 1
    curves = {
        int(group): kaplan_meier(endpoint.time[labels == group], endpoint.event[labels == group])
        for group in np.unique(labels)
    }
    return Outcome(curves, log_rank(endpoint.time, endpoint.event, labels))


def survival(grouping: Grouping) -> pd.DataFrame:
    """A row for each endpoint and group. The log-rank test, of all the groups, is repeated on each."""
    labels, rows = grouping.labels + 1, []
    for name, endpoint in endpoints(grouping.cohort).items():
        compared = outcome(grouping, name)
        for group in range(1, labels.max() + 1):
            member, curve = labels == group, compared.curves.get(group)
            rows.append(
                {
                    "endpoint": name,
                    "cluster": group,
                    "n": (member & endpoint.usable).sum(),
                    "left_out": (member & ~endpoint.usable).sum(),
                    "events": endpoint.event[member[endpoint.usable]].sum(),
                    "median": curve.median if curve else np.nan,
                    "unit": endpoint.unit,
                    "chi_square": compared.test.chi_square,
                    "df": compared.test.degrees,
                    "p_value": compared.test.p_value,
                }
            )
    return pd.DataFrame(rows)
