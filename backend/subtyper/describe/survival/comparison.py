"""The groups' survival, for each endpoint among the annotations."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from subtyper.describe.markers import groups
from subtyper.describe.memo import remembered
from subtyper.describe.survival.curves import Curve, LogRank, kaplan_meier, log_rank
from subtyper.describe.survival.endpoints import Endpoint, find_endpoints

if TYPE_CHECKING:
    from subtyper.analysis.result import Result


@dataclass(frozen=True)
class Outcome:
    curves: dict[int, Curve]
    """By group number, for the groups that have any follow-up."""
    test: LogRank


@remembered
def endpoints(result: "Result") -> dict[str, Endpoint]:
    return find_endpoints(result.annotations)


def endpoint_names(result: "Result") -> list[str]:
    return list(endpoints(result))


@remembered
def outcome(result: "Result", k: int, name: str) -> Outcome:
    endpoint = endpoints(result)[name]
    labels = groups(result, k)[endpoint.usable] + 1
    curves = {
        int(group): kaplan_meier(endpoint.time[labels == group], endpoint.event[labels == group])
        for group in np.unique(labels)
    }
    return Outcome(curves, log_rank(endpoint.time, endpoint.event, labels))


def survival(result: "Result", k: int) -> pd.DataFrame:
    """A row for each endpoint and group. The log-rank test, of all the groups, is repeated on each."""
    labels, rows = groups(result, k) + 1, []
    for name, endpoint in endpoints(result).items():
        compared = outcome(result, k, name)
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
