"""The statistics on generated input, beside SciPy and scikit-learn, and where they are undefined."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from scipy.spatial.distance import cdist

from subtyper.cluster.ordination import principal_components, principal_coordinates
from subtyper.describe.statistics import markers
from subtyper.describe.statistics.associations import category_test, cross_table, number_test
from subtyper.describe.survival.curves import kaplan_meier, log_rank
from subtyper.predict.assignment import fit_assigner

seeds = st.integers(0, 2**32 - 1)


def some_labels(random, n, k):
    return random.permutation(np.r_[np.arange(k), random.integers(k, size=n - k)])


@given(seeds, st.integers(3, 300), st.sampled_from([2, 5, 10**9]), st.sampled_from([0, 0.3, 0.9]))
def test_rank_sum_is_scipys(seed, n, distinct, gaps):
    random = np.random.default_rng(seed)
    x, labels = random.integers(distinct, size=(n, 4)).astype(float), some_labels(random, n, 3)
    x[:2] = [[-1], [-2]]
    unmeasured = random.random(x.shape) < gaps
    effect, p_value = markers.rank_sum_test(x, labels, unmeasured if gaps else None)
    for group, feature in np.ndindex(effect.shape):
        values, member = x[~unmeasured[:, feature], feature], labels[~unmeasured[:, feature]] == group
        inside, outside = values[member], values[~member]
        if not len(inside) or not len(outside) or len(set(values)) == 1:
            assert (effect[group, feature], p_value[group, feature]) == (0, 1)
            continue
        exact = max(len(inside), len(outside)) < 50 and len(set(values)) == len(values)
        theirs = stats.mannwhitneyu(inside, outside, method="exact" if exact else "asymptotic")
        assert p_value[group, feature] == pytest.approx(theirs.pvalue)
        assert effect[group, feature] == pytest.approx(2 * theirs.statistic / len(inside) / len(outside) - 1)
    assert_allclose(markers.benjamini_hochberg(p_value).ravel(), stats.false_discovery_control(p_value.ravel()))


def test_a_constant_feature_marks_nothing():
    effect, p_value = markers.rank_sum_test(np.ones((7, 1)), np.arange(7) % 2)
    assert (effect == 0).all()
    assert (p_value == 1).all()


@given(seeds, st.integers(2, 120))
def test_fisher_is_scipys(seed, n):
    random = np.random.default_rng(seed)
    present = random.random((n, 12)) < np.linspace(0, 1, 12)
    size = n // 2 if seed % 2 else random.integers(1, n)  # equal halves make tables that are equally likely
    hits, totals = present[:size].sum(axis=0), present.sum(axis=0)
    tables = [
        [[hit, size - hit], [total - hit, n - size - total + hit]] for hit, total in zip(hits, totals, strict=True)
    ]
    assert_allclose(markers.fisher_test(hits, totals, size, n), [stats.fisher_exact(t).pvalue for t in tables])
    assert np.isfinite(markers.odds_ratio(hits, totals, size, n)).all()


@given(seeds)
def test_fisher_on_tables_of_different_sizes(seed):
    tables = np.random.default_rng(seed).integers(8, size=(20, 2, 2))
    ours = markers.fisher_test(tables[:, 0, 0], tables[:, :, 0].sum(1), tables[:, 0].sum(1), tables.sum((1, 2)))
    assert_allclose(ours, [stats.fisher_exact(table).pvalue for table in tables])


@given(seeds, st.integers(2, 4), st.integers(2, 3))
def test_annotation_tests_are_scipys(seed, k, n_levels):
    random = np.random.default_rng(seed)
    labels, levels = np.arange(240) % k, random.permutation(240) % n_levels
    counts = cross_table(labels, levels)
    theirs = stats.fisher_exact(counts) if k == n_levels == 2 else stats.chi2_contingency(counts)
    found = category_test(labels, levels)
    assert (found.p_value, found.effect) == pytest.approx((theirs.pvalue, stats.contingency.association(counts)))
    values = random.integers(9, size=240).astype(float)
    statistic, p_value = stats.kruskal(*(values[labels == group] for group in range(k)))
    found = number_test(labels, values)
    assert (found.effect, found.p_value) == pytest.approx((statistic / 239, p_value), abs=1e-6)


def test_blocks_change_nothing(monkeypatch):
    random = np.random.default_rng(0)
    x, labels = random.poisson(np.linspace(0, 4, 50), size=(60, 50)).astype(float), some_labels(random, 60, 3)

    def p_values():
        fisher = markers.fisher_test((x[:20] > 0).sum(axis=0), (x > 0).sum(axis=0), 20, 60)
        return np.vstack([markers.rank_sum_test(x, labels)[1], fisher])

    whole = p_values()
    monkeypatch.setattr(markers, "BLOCK_CELLS", 200)
    assert (p_values() == whole).all()


def test_a_large_sparse_table_keeps_its_significance():
    levels = np.r_[np.repeat(np.arange(8), 300), 8]
    found = category_test(levels.clip(max=7), levels)
    assert (found.test, found.p_value, found.effect) == ("Fisher, simulated", 1e-4, pytest.approx(1))


@given(seeds, st.integers(2, 8))
def test_survival_is_defined_or_marked_on_any_small_cohort(seed, n):
    random = np.random.default_rng(seed)
    for _ in range(30):
        time, event, labels = (
            random.integers(3, size=n).astype(float),
            random.random(n) < 0.6,
            random.integers(3, size=n),
        )
        test, curve = log_rank(time, event, labels), kaplan_meier(time, event)
        assert np.isnan(test.p_value) if test.degrees == 0 else 0 <= test.p_value <= 1
        theirs = stats.ecdf(stats.CensoredData.right_censored(time, ~event)).sf
        assert_allclose(curve.at(time), theirs.evaluate(time), atol=1e-12)


@pytest.mark.parametrize("shape", [(2, 3), (20, 1), (30, 200), (400, 1), (400, 10)])
def test_both_maps_are_the_singular_vectors(shape):
    x = np.random.default_rng(0).normal(size=shape) * np.linspace(3, 1, shape[1])
    left, singular, _ = np.linalg.svd(x - x.mean(axis=0), full_matrices=False)
    axes = min(2, shape[1])
    for found in principal_components(x), principal_coordinates(cdist(x, x)):
        assert_allclose(np.abs(found.coordinates[:, :axes]), np.abs(left * singular)[:, :axes], atol=1e-3)
        assert_allclose(found.explained[:axes], singular[:axes] ** 2 / (singular**2).sum(), atol=1e-6)


def test_assignment_is_sure_inside_a_group_and_unsure_between_two():
    random = np.random.default_rng(0)
    labels = np.repeat([0, 1], 40)
    known = random.normal(size=(80, 5)) + 6 * labels[:, None]
    new = np.array([known[:40].mean(axis=0), known.mean(axis=0), [30, 0, 0, 0, 0]])
    assigner, distances = fit_assigner(cdist(known, known), labels), cdist(new, known)
    assert_allclose(assigner.probabilities(distances)[:2, 0], [1, 0.5], atol=0.05)
    assert assigner.unlike_any(distances.min(axis=1))[[0, 2]].tolist() == [False, True]


def test_assignment_follows_groups_that_are_not_round():
    angles, labels = np.random.default_rng(0).uniform(0, 2 * np.pi, 400), np.arange(400) % 2
    rings = np.c_[np.cos(angles), np.sin(angles)] * (1 + 2 * labels[:, None])
    assigner = fit_assigner(cdist(rings[:300], rings[:300]), labels[:300])
    assert (assigner.probabilities(cdist(rings[300:], rings[:300])).argmax(axis=1) == labels[300:]).all()
