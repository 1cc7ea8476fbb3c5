"""The statistics on real data, beside R's."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from subtyper.describe.statistics.associations import category_test, number_test
from subtyper.describe.statistics.cooccurrence import cooccurrence
from subtyper.describe.statistics.markers import benjamini_hochberg, fisher_test, rank_sum_test
from subtyper.describe.survival.curves import kaplan_meier, log_rank
from tests.real_data import real_table


def labelled(name):
    matrix, samples = real_table(name)
    known = samples["label"].notna().to_numpy()
    return matrix.to_numpy(dtype=float)[known], pd.factorize(samples["label"][known])[0], samples[known]


@pytest.mark.parametrize("name", ["monti_leukemia", "tcga_gbm100", "ravel_vaginal"])
def test_rank_sum_and_its_false_discovery_rate(r, name):
    x, labels, _ = labelled(name)
    x = x[:, :120]
    effect, p_value = rank_sum_test(x, labels)
    tests = "unlist(lapply(0:max(g), function(k) apply(x, 2, function(v) wilcox.test(v[g == k], v[g != k])${})))"
    code = f"p <- {tests.format('p.value')}; c(p, p.adjust(p, 'BH'), {tests.format('statistic')})"
    theirs = r(code, x=x, g=labels).reshape(3, *p_value.shape)
    sizes = np.bincount(labels)[:, None]
    assert_allclose(p_value, theirs[0], rtol=1e-9)
    assert_allclose(benjamini_hochberg(p_value), theirs[1], rtol=1e-9)
    assert_allclose(effect, 2 * theirs[2] / (sizes * (len(labels) - sizes)) - 1, atol=1e-12)


def test_fisher_for_markers_and_pairs(r):
    x, labels, _ = labelled("tcga_stad_mut")
    x = x[:, np.argsort(-x.sum(axis=0))[::40][:60]].astype(int)
    ours = [fisher_test(x[labels == g].sum(axis=0), x.sum(axis=0), (labels == g).sum(), len(x)) for g in range(5)]
    code = "sapply(0:4, function(k) apply(x, 2, function(v) fisher.test(v, g == k)$p.value))"
    assert_allclose(np.ravel(ours), r(code, x=x, g=labels), rtol=1e-9)
    code = "combn(10, 2, function(j) fisher.test(x[, j[1]], x[, j[2]])$p.value)"
    assert_allclose(cooccurrence(x[:, :10] > 0, x[:, :10] >= 0).p_value, r(code, x=x), rtol=1e-9)


def test_annotations(r):
    _, labels, samples = labelled("tcga_stad_mut")
    known = samples[["sex", "age"]].notna().all(axis=1).to_numpy()
    labels, sex, age = labels[known], pd.factorize(samples["sex"][known])[0], samples["age"].to_numpy()[known]
    two, three, few = labels.clip(max=1), labels.clip(max=2), slice(0, 45)
    small = np.unique(labels[few], return_inverse=True)[1]
    ours = [
        category_test(two, sex),
        category_test(three, sex),
        number_test(labels, age),
        category_test(small, sex[few]),
    ]
    assert [found.test for found in ours] == ["Fisher", "chi-square", "Kruskal-Wallis", "Fisher, simulated"]
    code = """c(fisher.test(pmin(g, 1), s)$p.value, chisq.test(pmin(g, 2), s)$p.value, kruskal.test(a, g)$p.value,
        fisher.test(g[1:45], s[1:45])$p.value, sqrt(chisq.test(pmin(g, 2), s)$statistic / length(g)))"""
    theirs = r(code, g=labels, s=sex, a=age)
    assert_allclose([found.p_value for found in ours[:3]], theirs[:3], rtol=1e-9)
    assert ours[3].p_value == pytest.approx(theirs[3], abs=0.02)
    assert ours[1].effect == pytest.approx(theirs[4])


@pytest.mark.parametrize("name", ["tcga_gbm100", "tcga_stad_mut", "tcga_pancan9_mut"])
def test_survival(r, name):
    _, labels, samples = labelled(name)
    known = (samples["os_days"].ge(0) & samples["os_event"].notna()).to_numpy()
    time, event, labels = (
        samples["os_days"].to_numpy(float)[known],
        samples["os_event"].to_numpy()[known] == 1,
        labels[known],
    )
    curves = [kaplan_meier(time[labels == g], event[labels == g]) for g in range(labels.max() + 1)]
    test = log_rank(time, event, labels)
    code = """library(survival); chi <- survdiff(Surv(t, e) ~ g)$chisq; fit <- survfit(Surv(t, e) ~ g)
        c(chi, pchisq(chi, max(g), lower.tail = FALSE), summary(fit)$table[, 'median'],
          summary(fit, times = c(0, 200, 700), extend = TRUE)$surv)"""
    at = np.array([0, 200, 700.0])
    ours = np.r_[test.chi_square, test.p_value, [c.median for c in curves], np.ravel([c.at(at) for c in curves])]
    assert_allclose(ours, r(code, t=time, e=event, g=labels), rtol=1e-8)


def test_survival_with_a_group_that_ends_before_the_first_event(r):
    time, event = np.array([1, 1, 3, 4, 5, 6, 7, 8, 9, 10.0]), np.array([0, 0, 1, 1, 0, 0, 1, 0, 1, 0]) == 1
    labels = np.array([0, 0, 1, 1, 1, 1, 2, 2, 2, 2])
    code = "library(survival); c(survdiff(Surv(t, e) ~ g)$chisq, summary(survfit(Surv(t, e) ~ g))$table[, 'median'])"
    medians = [kaplan_meier(time[labels == g], event[labels == g]).median for g in range(3)]
    assert_allclose([log_rank(time, event, labels).chi_square, *medians], r(code, t=time, e=event, g=labels))
