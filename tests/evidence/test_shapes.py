import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from subtyper.cluster.metric import Metric
from subtyper.evidence.choice import Ranking
from subtyper.evidence.continuum.components import Components
from subtyper.evidence.continuum.separation import EVEN, gaps, separations, shading_sets
from subtyper.evidence.nulls import in_parts, one_cloud, trends

seeds = st.integers(0, 2**32 - 1)


@given(seeds)
def test_separations_follow_their_definition_in_any_position(seed):
    rng, labels = np.random.default_rng(seed), np.arange(30) % 3
    scores = rng.normal(size=(30, 4)) + 2 * rng.normal(size=(3, 4))[labels]
    first, second = scores[labels == 0], scores[labels == 2]
    line = second.mean(axis=0) - first.mean(axis=0)
    expected = line @ line / np.sqrt(((first @ line).var(ddof=1) + (second @ line).var(ddof=1)) / 2)
    moved = 5 * scores @ np.linalg.qr(rng.normal(size=(4, 4)))[0] + 7
    assert separations(moved, labels)[[0, 2], [2, 0]] == pytest.approx(expected)


def test_the_parts_of_an_even_gradient_have_no_gap_and_a_far_group_has():
    places, labels = np.r_[np.linspace(0, 3, 300), np.linspace(6, 7, 100)][:, None], np.arange(400) // 100
    assert separations(places, labels)[0, 1] == pytest.approx(EVEN, rel=0.01)
    assert (gaps(places, labels, EVEN) > 1).tolist() == [False, False, True, False, True, True]
    assert shading_sets(places, labels) == [[0, 1, 2]]


def test_a_curve_is_unrolled_and_a_cloud_has_none():
    rng = np.random.default_rng(0)
    angle, loadings, noise = rng.uniform(-4.7, 4.7, 150), rng.normal(size=(2, 100)), rng.normal(size=(150, 100))
    like_an_s = np.column_stack([np.sin(angle), np.sign(angle) * (np.cos(angle) - 1)])
    components = Components.of(like_an_s @ loadings + noise, Metric(), trends(150))
    assert abs(np.corrcoef(angle, components.curve.places(components.signal))[0, 1]) > 0.99
    assert Components.of(rng.normal(size=(150, 2)) @ loadings + noise, Metric(), trends(150)).curve is None


@given(seeds)
def test_each_part_of_a_null_keeps_its_own_covariance(seed):
    rng = np.random.default_rng(seed)
    parts = rng.permutation(30) % 2
    x = rng.normal(size=(30, 3)) * (1 + 9 * parts[:, None])
    null = in_parts(parts, lambda rows: one_cloud(x[rows], trends(len(rows))))(rng)
    for part in 0, 1:
        np.testing.assert_allclose(np.cov(null[parts == part].T), np.cov(x[parts == part].T), atol=1e-2)


@pytest.mark.parametrize(("strengths", "tied"), [([0.5, 0.505, 0.2], [1]), ([0.5, 0.3, 0.2], [])])
def test_ks_with_the_same_support_are_tied(strengths, tied):
    real, nulls = np.array([[strengths, [0.9] * 3]]), np.tile([[0.1] * 3, [0.4] * 3], (19, 1, 1))
    ranking, allowed = Ranking(real, nulls), np.ones(3, bool)
    assert (ranking.best(allowed), ranking.tied(0, allowed)) == (0, tied)
