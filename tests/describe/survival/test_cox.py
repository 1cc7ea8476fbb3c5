import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import subtyper
from subtyper.describe.survival.hazards import fit_hazards
from tests.describe.cohorts import analyse, planted
from tests.real_data import real_table

FRAME, GROUPS = planted((60, 45, 35))


def follow_up(seed=0):
    """Whole months, so with ties. Group 2 is older, and only age and stage shorten life."""
    random, n = np.random.default_rng(seed), len(FRAME)
    age, stage = random.normal(60, 8, n) + 12 * (GROUPS == 2), random.choice(["I", "II", "III"], n)
    life = random.exponential(30 * np.exp(-0.08 * (age - 60) - 0.6 * (stage == "III")))
    seen = random.uniform(5, 90, n)
    columns = {
        "age": age.round(),
        "stage": stage,
        "os_months": np.ceil(np.minimum(life, seen)),
        "os_event": life < seen,
    }
    return pd.DataFrame(columns, FRAME.index).astype({"os_event": int})


def fitted(table):
    return analyse(FRAME, k=3, annotations=table)


def test_a_model_with_ties_and_gaps_agrees_with_coxph_and_cox_zph(r):
    table = follow_up()
    table.loc[table.index[:7], "age"] = np.nan
    result = fitted(table)
    ours, pairs = result.cox(adjust_for=["age", "stage"]), result.tabulate("survival_pairs")
    code = """library(survival); a[is.nan(a)] <- NA; y <- Surv(t, e); fit <- coxph(y ~ factor(g) + a + factor(s))
        pairs <- combn(3, 2, function(two) survdiff(y ~ g, subset = g %in% two)$chisq)
        c(summary(fit)$conf.int[, c(1, 3, 4)], coef(summary(fit))[, 5], cox.zph(fit, terms = FALSE)$table[1:5, 3],
          anova(coxph(y ~ a + factor(s)), fit)[2, 4], p.adjust(pchisq(pairs, 1, lower.tail = FALSE), 'holm'))"""
    theirs = r(code, t=table["os_months"], e=table["os_event"], g=GROUPS, a=table["age"], s=table["stage"].str.len())
    columns = ["hazard_ratio", "low", "high", "p_value", "proportional_p_value"]
    assert ours["term"].tolist()[:3] == ["Group 2", "Group 3", "age"]
    assert_allclose(
        np.r_[ours[columns].T.to_numpy().ravel(), ours["groups_p_value"][0], pairs["p_adjusted"]], theirs, rtol=1e-4
    )


def test_age_explains_a_group_away_and_is_offered_unasked():
    models = fitted(follow_up()).tabulate("cox").set_index(["model", "term"])
    assert models.loc[("groups alone", "Group 2"), "low"] > 1
    assert models.loc[("adjusted", "Group 2"), "low"] < 1
    assert {"age", "stage: III against I"} <= set(models.loc["adjusted"].index)


@pytest.mark.parametrize(("spared", "reference"), [(3, 1), (1, 2)])
def test_a_group_without_events_gets_words_and_no_number(spared, reference):
    table = follow_up()
    table.loc[spared == GROUPS, "os_event"] = 0
    model = fitted(table).cox().set_index("cluster")
    assert model["hazard_ratio"].isna().to_dict() == {group: group == spared for group in {1, 2, 3} - {reference}}
    assert model["note"][spared].startswith("No events")


def test_random_groups_are_significant_one_time_in_twenty():
    table, random = follow_up(), np.random.default_rng(0)
    time, event = table["os_months"].to_numpy()[:60], table["os_event"].to_numpy()[:60] == 1
    fits = [fit_hazards(time, event, 1.0 * (random.random((60, 4)) < 0.5)) for _ in range(60)]
    assert 0.015 <= np.mean([np.abs(fit.coefficients / fit.errors) > 1.96 for fit in fits]) <= 0.1
    assert 0.015 <= np.mean([fit.proportional_p_values < 0.05 for fit in fits]) <= 0.1


@pytest.mark.parametrize("name", ["nothing", "os_months"])
def test_a_covariate_that_cannot_be_one_is_refused(name):
    with pytest.raises(subtyper.InputError, match=name):
        fitted(follow_up()).cox(adjust_for=name)


def test_age_grade_and_size_take_much_of_the_hazard_ratio_in_nki():
    matrix, samples = real_table("nki_breast")
    models = subtyper.run(matrix, annotations=samples, k=2, nulls=0).tabulate("cox").set_index(["model", "term"])
    assert list(models.loc["adjusted"].index) == ["Group 2", "age", "grade", "size"]
    assert models["hazard_ratio"]["groups alone", "Group 2"] > 1.3 * models["hazard_ratio"]["adjusted", "Group 2"]
