"""Effort and representatives, and what admission expects of them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import subtyper
from subtyper.analysis.admission import admit
from subtyper.cluster.consensus.representatives import represented
from subtyper.cluster.metric import Metric
from subtyper.cluster.points import Points
from subtyper.options.effort import effort, points_clustered
from subtyper.options.spec import Spec
from tests.tables import blobs


def default_pairs_clustered(n_samples):
    chosen = effort(Spec(), n_samples)
    return chosen["resamples"] * points_clustered(n_samples, chosen["exact_limit"], "hierarchical") ** 2


@given(st.integers(1000, 200_000))
def test_a_few_more_samples_never_make_much_more_or_less_work(n_samples):
    assert default_pairs_clustered(int(1.02 * n_samples)) == pytest.approx(default_pairs_clustered(n_samples), rel=0.35)
    assert default_pairs_clustered(n_samples) < 1.5 * default_pairs_clustered(2000)


def test_options_that_are_set_are_kept():
    assert effort(Spec(resamples=1000, exact_limit=20_000), 15_000) == {"resamples": 1000, "exact_limit": 20_000}
    assert points_clustered(15_000, 20_000, "hierarchical") == 15_000


@pytest.mark.parametrize("distance", ["euclidean", "manhattan"])
def test_representatives_keep_a_rare_group_apart_across_many_cells(distance):
    frame, groups = blobs([2500, 1500, 4])
    points = represented(Points.distinct(frame.to_numpy()), 100, Metric(distance), 0)
    assert (len(points.x), points.counts.sum()) == (100, len(frame))
    assert len(set(zip(points.of_sample, groups, strict=True))) == 100


def test_the_estimate_follows_the_options():
    wide = subtyper.read(blobs([100], features=20_000)[0])
    assert admit(wide, Spec()).seconds < 5
    assert admit(wide, Spec(nulls=999, top_features=0, distance="manhattan")).seconds > 45
    assert admit(wide, Spec(algorithm="nmf")).seconds > 10 * admit(wide, Spec()).seconds


def test_a_sparse_table_is_not_counted_as_dense():
    rng, shape = np.random.default_rng(0), (20_000, 20_000)
    counts = sparse.random_array(shape, density=1e-3, rng=rng, data_sampler=lambda size: rng.integers(1, 9, size))
    assert admit(subtyper.read(counts), Spec()).memory_bytes < 8 * 20_000**2
