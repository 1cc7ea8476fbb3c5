"""Survival columns as cohorts name them, and the call-outs for batch and depth."""

import numpy as np
import pandas as pd
import pytest

import subtyper
from subtyper.describe.associations import annotation_names
from subtyper.present.figures import figure
from subtyper.present.tables import table
from tests.describe.cohorts import analyse, mutations, planted
from tests.real_data import real_path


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
