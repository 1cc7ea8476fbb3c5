"""What the figures and tables of survival share."""

import numpy as np

from subtyper.describe.survival.endpoints import Endpoint
from subtyper.describe.survival.selection import endpoint_names, endpoints
from subtyper.findings import Findings
from subtyper.present.catalogue import Control, View
from subtyper.present.drawing.window import find

ENDPOINT = Control("survival", "Endpoint", "choice", lambda result: endpoint_names(result.cohort), each_in_report=True)


def has_survival(result: Findings) -> bool:
    return bool(endpoints(result.cohort))


def all_endpoints(result: Findings) -> list[Endpoint]:
    return list(endpoints(result.cohort).values())


def chosen_endpoint(result: Findings, view: View) -> Endpoint:
    wanted, names = view.one(ENDPOINT.name), np.array(endpoint_names(result.cohort), dtype=object)
    return all_endpoints(result)[find(wanted, "survival endpoint", names) if wanted else 0]
