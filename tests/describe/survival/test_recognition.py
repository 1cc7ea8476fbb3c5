"""Survival columns as cohorts name them. The event is never guessed, and no death is lost."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from subtyper.describe.survival.recognition import recognise

TIMES = [5.0, 9.0, 14.0]
OS, PFS = "Overall survival", "Progression-free survival"
DFS, RFS = "Disease-free survival", "Recurrence-free survival"


def found_in(**columns):
    return recognise(pd.DataFrame(columns))


@pytest.mark.parametrize(
    ("time", "event", "happened", "did_not", "name"),
    [
        ("OS_MONTHS", "OS_STATUS", "1:DECEASED", "0:LIVING", OS),
        ("OS_MONTHS", "OS_STATUS", "0:DECEASED", "1:LIVING", OS),
        ("PFS_MONTHS", "PFS_STATUS", "1:Progressed", "0:Not Progressed", PFS),
        ("Progress Free Survival (Months)", "Progression Free Status", "1:PROGRESSION", "0:CENSORED", PFS),
        ("DFS_MONTHS", "DFS_STATUS", "Recurred/Progressed", "DiseaseFree", DFS),
        ("DSS_MONTHS", "DSS_STATUS", "1:DEAD WITH TUMOR", "0:ALIVE OR DEAD TUMOR FREE", "Disease-specific survival"),
        ("dss_days", "dss_status", "Died of Disease", "Died of Other Causes", "Disease-specific survival"),
        ("PFI.time", "PFI", 1, 0, "Progression-free interval"),
        ("OS", "OS_event", 1, 0, OS),
        ("t.os", "e.os", 1, 0, OS),
        ("t.dmfs", "e.dmfs", 1, 0, "Distant-metastasis-free survival"),
        ("osmonths", "osstatus", 1, 0, OS),
        ("os time:ch1", "os event:ch1", 1, 0, OS),
        ("OS_years", "Outcome", "Dead", "Alive", OS),
        ("followup_months", "state", "Deceased", "Lost to follow-up", None),
        ("Survival..months.", "Vital.status..1.dead.", 1, 0, OS),
        ("survival_months", "status (1=alive, 2=dead)", 2, 1, OS),
        ("survival_months", "status (dead=1, alive=2)", 1, 2, OS),
        ("survival_months", "Status (1 = alive)", 0, 1, OS),
        ("survival_days", "status (1=censored)", 0, 1, "Survival"),
        ("days_to_last_followup", "Overall_Survival_Status", 1, 0, OS),
        ("Overall Survival (Months)", "Overall Survival Status", "DECEASED", "LIVING", OS),
        ("survivalTime", "vital_status", "Dead", "Alive", OS),
        ("followup_days", "alive", "No", "Yes", OS),
        ("followup_days", "is_alive", False, True, OS),
        ("followup_days", "survived", 0, 1, OS),
        ("followup_days", "died", "Y", "N", OS),
        ("futime", "fustat", True, False, "Survival"),
        ("time", "status", 2, 1, "Survival"),
        ("time", "status", 1, 0, "Survival"),
        ("time_to_relapse", "relapse", "yes", "no", RFS),
        ("relapse_free_months", "relapse_free", "No", "Yes", RFS),
        ("progression_free_days", "progression_free", False, True, PFS),
        ("dfs_months", "disease_free", "no", "yes", DFS),
        ("efs_days", "event_free", "No", "Yes", "Event-free survival"),
        ("efs_days", "event_free_survival_event", 1, 0, "Event-free survival"),
        ("bcr_time", "bcr_event", 1, 0, "Survival (bcr)"),
    ],
)
def test_what_names_and_values_settle(time, event, happened, did_not, name):
    values = [happened, did_not, happened if name else "Alive"]
    found = found_in(age_years=TIMES, er_status=[1, 0, 0], **{time: TIMES, event: values})
    (endpoint,) = found.endpoints
    assert (endpoint.name, endpoint.time_columns, found.questions) == (name or OS, [time], [])
    assert endpoint.event.tolist() == [True, False, bool(name)]


@pytest.mark.parametrize(
    ("time", "event", "values"),
    [
        ("followup_days", "survival", ["Yes", "No", "Yes"]),
        ("overall_survival_months", "overall_survival", [1, 0, 1]),
        ("os_days", "OS", ["Yes", "No", "Yes"]),
        ("os_days", "os_status", [1, 2, 1]),
        ("os_days", "os_censored", [1, 0, 1]),
        ("os_days", "vital_status", [1, 0, 1]),
        ("os_days", "vital_status", ["A", "D", "A"]),
        ("os_days", "no_event", [1, 0, 1]),
        ("os_days", "death_within_5_years", [1, 0, 1]),
        ("os_days", "death_from_cancer", [1, 0, 1]),
        ("os_days", "vital_status", ["Dead", "Alive", "Transplanted"]),
        ("dfs_months", "disease_free", [1, 0, 1]),
        ("Disease Free (Months)", "Disease Free Status", [1, 0, 1]),
        ("pfs_days", "progression_free_survival", ["Yes", "No", "Yes"]),
        ("pfs_days", "pfs_status", ["Dead", "Alive", "Dead"]),
        ("followup_days", "relapse", [1, 0, 1]),
        ("time", "status", [0, 1, 2]),
        ("day", "vital_status", ["Dead", "Alive", "Dead"]),
    ],
)
def test_the_rest_is_asked(time, event, values):
    found = found_in(**{time: TIMES, event: values})
    assert not found.endpoints
    assert [(question.time, question.event) for question in found.questions] == [([time], event)]
    assert (time in found.times) == (time != "day")


@pytest.mark.parametrize(
    "columns",
    [
        {"time": TIMES, "status": ["case", "control", "case"]},
        {"smoking_years": TIMES, "smoking_status": ["yes", "no", "yes"]},
        {"treatment_days": TIMES, "treatment": [1, 0, 1]},
        {"disease_duration": TIMES, "disease_status": [1, 0, 1]},
        {"os_days": TIMES, "pfs_event": [1, 0, 1]},
        {"age_at_death": TIMES, "year_of_death": TIMES, "vital_status": ["Dead", "Alive", "Dead"]},
    ],
)
def test_other_columns_are_not_taken_for_survival(columns):
    found = found_in(**columns)
    assert (found.endpoints, found.questions) == ([], [])


@pytest.mark.parametrize("status", [["Dead", "Alive", "Dead"], [1, 0, 1], [1, 2, 1], [0, 1, 0], None])
@pytest.mark.parametrize(("follow_up", "days"), [("follow_up_days", 1), ("last_contact_months", 30.4375)])
def test_times_of_the_dead_and_of_the_living_are_joined_in_one_unit(status, follow_up, days):
    columns = {"day": TIMES, follow_up: [np.nan, 300 / days, 20 / days], "days_to_death": ["150", "'--", "70"]}
    (endpoint,) = found_in(**columns, **({"vital_status": status} if status else {})).endpoints
    assert_allclose(endpoint.time, [150, 300, 70])
    assert (endpoint.event.tolist(), endpoint.unit) == ([True, False, True], "days")


@pytest.mark.parametrize(
    "times",
    [
        {"days_to_death": [5, np.nan, 14]},
        {"follow_up_days": [np.nan, 9, np.nan]},
        {"days_to_death": [5, np.nan, 14], "follow_up": [np.nan, 9, np.nan]},
    ],
)
def test_curves_are_not_drawn_without_the_dead_or_the_living_or_a_common_unit(times):
    found = found_in(**times, vital_status=["Dead", "Alive", "Dead"])
    assert (found.endpoints, len(found.questions)) == ([], 1)


@given(st.permutations(["day", "time", "os_days", "os_event", "status", "pfs_months", "pfs_event", "days_to_relapse"]))
def test_the_order_of_the_columns_changes_nothing(order):
    columns = {name: np.add(TIMES, len(name)) for name in order}
    columns |= {"os_event": [1, 0, 1], "status": [0, 1, 1], "pfs_event": [1, 1, 0]}
    found = [(each.name, each.time_columns, each.event_column) for each in found_in(**columns).endpoints]
    assert found == [(OS, ["os_days"], "os_event"), (PFS, ["pfs_months"], "pfs_event")]


def test_times_that_differ_by_rounding_are_tied():
    (endpoint,) = found_in(os_years=[0.1 + 0.2, 0.3, 0.31], os_event=[1, 0, 1]).endpoints
    assert endpoint.time.tolist() == [0.3, 0.3, 0.31]
