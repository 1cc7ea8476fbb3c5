"""Survival columns as cohorts name them, and the call-outs for batch and depth."""

import numpy as np
import pandas as pd
import pytest

import subtyper
from subtyper.describe.associations import annotation_names
from subtyper.describe.survival.endpoints import find_endpoints
from subtyper.present.figures import figure
from subtyper.present.tables import table
from tests.describe.cohorts import analyse, mutations, planted
from tests.real_data import real_path

TIMES = [5.0, 9.0, 14.0]


@pytest.mark.parametrize(
    ("time", "event", "values", "name"),
    [
        ("OS_MONTHS", "OS_STATUS", ["1:DECEASED", "0:LIVING", "1:DECEASED"], "Overall survival"),
        ("PFS_MONTHS", "PFS_STATUS", ["1:Progressed", "0:Not Progressed", "1:Progressed"], "Progression-free survival"),
        ("DFS_MONTHS", "DFS_STATUS", ["Recurred/Progressed", "DiseaseFree", "Recurred"], "Disease-free survival"),
        ("PFI.time", "PFI", [1, 0, 1], "Progression-free interval"),
        ("OS.time", "OS", [1, 0, 1], "Overall survival"),
        ("OS", "OS_event", [1, 0, 1], "Overall survival"),
        ("PFS", "PFS_status", [1, 0, 1], "Progression-free survival"),
        ("days_to_last_followup", "Overall_Survival_Status", [1, 0, 1], "Overall survival"),
        (
            "Overall Survival (Months)",
            "Overall Survival Status",
            ["DECEASED", "LIVING", "DECEASED"],
            "Overall survival",
        ),
        ("Disease Free (Months)", "Disease Free Status", [1, 0, 1], "Disease-free survival"),
        ("survivalTime", "vital_status", ["Dead", "Alive", "Dead"], "Overall survival"),
        ("futime", "fustat", [True, False, True], "Survival"),
        ("time", "status", [2, 1, 2], "Survival"),
        ("time_to_relapse", "relapse", ["yes", "no", "yes"], "Recurrence-free survival"),
    ],
)
def test_endpoints_are_recognised(time, event, values, name):
    found = find_endpoints(pd.DataFrame({"age_years": TIMES, time: TIMES, event: values, "er_status": [1, 0, 0]}))
    assert list(found) == [name]
    assert found[name].event.tolist() == [True, False, True]
    assert found[name].time_columns == [time]


@pytest.mark.parametrize(
    "columns",
    [
        {"time": TIMES, "status": ["case", "control", "case"]},
        {"time": TIMES, "status": [0, 1, 2]},
        {"smoking_years": TIMES, "smoking_status": ["yes", "no", "yes"]},
        {"treatment_days": TIMES, "treatment": [1, 0, 1]},
        {"disease_duration": TIMES, "disease_status": [1, 0, 1]},
        {"days_to_death": [5, np.nan, 14], "vital_status": ["Dead", "Alive", "Dead"]},
        {"os_days": TIMES, "pfs_event": [1, 0, 1]},
        {"os_days": TIMES, "os_censored": [1, 0, 1]},
    ],
)
def test_other_columns_are_not_taken_for_survival(columns):
    assert not find_endpoints(pd.DataFrame(columns))


def test_the_gdc_gives_time_in_two_columns():
    columns = {
        "days_to_last_follow_up": ["100", "300", "'--", "[Not Available]"],
        "days_to_death": [150, np.nan, 70, np.nan],
        "vital_status": ["Dead", "Alive", "Dead", "Not Reported"],
    }
    assert find_endpoints(pd.DataFrame(columns))["Overall survival"].time.tolist() == [150, 300, 70]


def survival_of(time, event):
    frame, truth = planted((6, 4))
    frame = frame.loc[truth.sort_values().index]
    return analyse(frame, k=2, annotations=pd.DataFrame({"os_days": time, "os_event": event}, frame.index))


def test_one_group_all_events_and_another_all_censored():
    result = survival_of([1, 2, 3, 4, 5, 6, 7, 8, 9, 10], [1] * 6 + [0] * 4)
    dying, _, at_risk, living, *_ = figure(result, "survival")["data"]
    assert (dying["y"][-1], set(living["y"]), living["x"][-1]) == (0, {1}, 10)
    assert at_risk["text"] == [str(sum(time >= tick for time in range(1, 7))) for tick in at_risk["x"]]
    assert table(result, "survival")["median"].tolist() == pytest.approx([3.5, np.nan], nan_ok=True)


def test_without_events_the_test_is_marked_undefined():
    result = survival_of(range(10), [0] * 10)
    assert table(result, "survival")["p_value"].isna().all()
    assert "undefined" in figure(result, "survival")["layout"]["title"]["text"]


def test_a_negative_or_infinite_time_is_left_out_of_survival_only():
    result = survival_of([-1, np.inf, 3, 4, 5, 6, -np.inf, 8, 9, 10], [1, 0] * 5)
    assert table(result, "survival")[["n", "left_out"]].to_numpy().tolist() == [[4, 2], [3, 1]]
    assert table(result, "groups")["size"].tolist() == [6, 4]
    assert ": 3." in figure(result, "survival")["layout"]["title"]["text"]


def test_real_cohorts():
    lung = analyse(real_path("files", "cbioportal_nsclc_pd1_msk_2018"), k=2)
    assert table(lung, "survival")[["n", "events"]].sum().tolist() == [240, 198]
    laml = subtyper.read(real_path("files", "tcga_laml.maf.gz"), real_path("files", "tcga_laml_annot.tsv"))
    usable = np.isfinite(laml.annotations["days_to_last_followup"]).sum()
    assert table(analyse(laml, k=2), "survival")["n"].sum() == usable < len(laml.matrix)


def test_three_gene_panels_are_called_a_batch():
    frame, panel = (mutations(90, 60, 1) + mutations(90, 60, 2).to_numpy()[:, ::-1]).clip(upper=1), np.arange(90) % 3
    frame = frame.where(np.arange(60) // 20 == panel[:, None], 0)
    result = analyse(frame, k=3, annotations=pd.DataFrame({"GENE_PANEL": panel + 341}, frame.index))
    notice = result.nuisances()[0]
    assert result.warnings[0] == notice
    assert (notice.code, "'GENE_PANEL'" in notice.message) == ("batch_effect", True)


def test_a_diagnosis_or_a_balanced_batch_is_no_warning():
    frame, truth = planted()
    columns = {"diagnosis": "type " + truth.astype(str), "batch": truth.groupby(truth).cumcount() % 3}
    columns |= {"barcode": frame.index + "-01", "study": "one"}
    result = analyse(frame, k=3, annotations=pd.DataFrame(columns))
    assert result.nuisances() == []
    assert annotation_names(result.cohort) == ["diagnosis", "batch"]
    assert table(result, "associations").loc[0, ["annotation", "effect"]].tolist() == ["diagnosis", pytest.approx(1)]
    assert table(result, "agreement").loc[0, ["errors", "adjusted_rand"]].tolist() == [0, pytest.approx(1)]


def test_groups_made_by_depth_are_called_out():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.poisson(np.outer(np.repeat([1, 10], 15), random.lognormal(2, 1, 40)))).add_prefix("G")
    assert [notice.code for notice in analyse(frame, k=2).nuisances()] == ["depth_effect"]
