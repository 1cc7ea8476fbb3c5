import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from subtyper.cluster.consensus.resampling import Resampler
from subtyper.cluster.metric import Metric
from subtyper.cluster.points import Points
from subtyper.evidence import nulls, structure
from subtyper.options.recipe import Recipe

seeds = st.integers(0, 2**32 - 1)


@given(seeds, st.sampled_from([3, 40]))
def test_a_cloud_keeps_the_trend_and_the_covariance(seed, d):
    rng = np.random.default_rng(seed)
    x, basis = rng.lognormal(size=(30, d)), nulls.trends(30, rng.random(30))
    cloud = nulls.one_cloud(x, basis)(rng)
    np.testing.assert_allclose(cloud.T @ cloud, x.T @ x, rtol=1e-3)
    np.testing.assert_allclose(basis.T @ cloud, basis.T @ x, atol=1e-3)
    assert np.abs(cloud - x).mean() > 0.1
    np.testing.assert_allclose(pdist(nulls.principal_scores(x)), pdist(x))


@given(seeds)
def test_curveball_keeps_both_margins_and_moves_the_ones(seed):
    rng = np.random.default_rng(seed)
    x = rng.random((40, 30)) < rng.random((40, 1)) * rng.random(30)
    table = nulls.same_totals(x)(rng)
    assert (table.sum(axis=0) == x.sum(axis=0)).all()
    assert (table.sum(axis=1) == x.sum(axis=1)).all()
    assert (table * x).sum() < 0.8 * x.sum()


def test_shuffling_stays_among_samples_of_like_depth():
    rng = np.random.default_rng(0)
    depth = rng.permutation(30).astype(float)
    x = np.tile(depth[:, None], 4)
    table = nulls.independent_features(x, depth)(rng)
    assert (table // 10 == x // 10).all()
    assert (np.sort(table, axis=0) == np.sort(x, axis=0)).all()
    assert (table[:, 0] != table[:, 1]).any()


def test_scores_follow_their_definitions_with_repeated_samples():
    x = np.random.default_rng(0).normal(size=(25, 4))[np.arange(40) % 25]
    resampler, basis = Resampler(Points.distinct(x), Metric(), Recipe(), range(3, 4)), nulls.trends(40, x[:, 0])
    everyone = resampler.points.of_sample
    votes = resampler.votes(range(32))
    m = votes.consensus(3, everyone, everyone)
    residuals, others = x - basis @ (basis.T @ x), ~np.eye(40, dtype=bool)
    products = residuals @ residuals.T
    strength = ((m * products * others).sum(axis=1) / m.sum(axis=1)).sum() / products.trace()
    crispness = m[others].var() / (m[others].mean() * (1 - m[others].mean()))
    assert structure.scores(resampler, votes, basis)[:, 0] == pytest.approx([strength, crispness], rel=1e-4)


def test_ties_count_against_the_real_data():
    assert structure.p_values(np.ones((20, 3))).min() == 1
    assert structure.p_values(np.arange(20.0)[::-1, None]).min() == 0.05
