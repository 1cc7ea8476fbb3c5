"""Each kernel against a library or a slow, obvious version."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cut_tree, is_valid_linkage, linkage
from scipy.spatial.distance import cdist

from subtyper.cluster.consensus.draws import drawn
from subtyper.cluster.consensus.layout import Layout
from subtyper.cluster.consensus.resampling import Resampler
from subtyper.cluster.consensus.summaries import pac, summarise
from subtyper.cluster.consensus.votes import Votes
from subtyper.cluster.distances import Space
from subtyper.cluster.hierarchical.trees import sample_tree, tree
from subtyper.cluster.metric import Metric
from subtyper.cluster.points import Points
from subtyper.numerics.padding import padded
from subtyper.numerics.threads import slices
from subtyper.options.recipe import Recipe
from tests.tables import same_partition

seeds = st.integers(0, 2**32 - 1)


def cluster(x, weights, ks, **how):
    resampler = Resampler(Points.distinct(x), Metric(), Recipe(**how), ks)
    return resampler.labeller(x, Metric(), weights.astype(np.int32), 0)[:, : len(x)]


@given(seeds, st.sampled_from(["ward", "average", "complete"]), st.integers(20, 150), st.sampled_from([2, 4]))
def test_cuts_of_weighted_points_are_scipys_cuts_of_repeated_rows(seed, method, n, heaviest):
    rng = np.random.default_rng(seed)
    x, weights = rng.normal(size=(n, 6)), np.append(np.ones(8, int), rng.integers(heaviest, size=n - 8))
    rows, ks = np.repeat(np.arange(n), weights), range(2, 8)
    expected = cut_tree(linkage(x[rows], method), ks).T
    for ours, theirs in zip(cluster(x, weights, ks, linkage=method), expected, strict=True):
        assert same_partition(ours[rows], theirs)


@given(seeds, st.sampled_from(["ward", "average", "complete"]))
def test_tied_distances_still_give_k_clusters_and_a_valid_tree(seed, method):
    x = np.unique(np.random.default_rng(seed).integers(2, size=(80, 6)), axis=0).astype(float)
    merges, heights, (labels,) = tree(
        Space.of(x, Metric()).padded(False), np.ones(len(x), np.int32), method, range(7, 8)
    )
    assert len(set(labels)) == 7
    assert is_valid_linkage(sample_tree(merges, heights, np.tile(np.arange(len(x)), 2)))


@given(seeds, st.sampled_from(["ward", "average", "complete"]), st.integers(2, 90))
def test_on_tied_distances_every_merge_is_of_two_clusters_nearest_to_each_other(seed, method, n):
    rng = np.random.default_rng(seed)
    x, counts = rng.integers(2, size=(n, 7)).astype(float), rng.choice([1, 1, 1, 2, 5], n)
    merges, heights, _ = tree(Space.of(x, Metric()).padded(method == "ward"), counts, method, range(2, 3))
    clusters = {point: np.full(count, point) for point, count in enumerate(counts)}

    def apart(a, b):
        a, b = x[clusters[a]], x[clusters[b]]
        if method == "ward":
            return 2 * np.square(a.mean(axis=0) - b.mean(axis=0)).sum() / (1 / len(a) + 1 / len(b))
        return cdist(a, b).mean() if method == "average" else cdist(a, b).max()

    for step, (a, b) in enumerate(merges):
        assert heights[step] == pytest.approx(apart(a, b), rel=1e-4, abs=1e-6)
        others = [apart(one, other) for one in (a, b) for other in clusters if other != one]
        assert min(others) >= heights[step] * (1 - 1e-4) - 1e-6
        clusters[n + step] = np.append(clusters.pop(a), clusters.pop(b))
    assert len(clusters) == 1


@given(seeds, st.integers(1, 40))
def test_a_layout_only_reorders_and_keeps_each_island_together(seed, size):
    rng = np.random.default_rng(seed)
    islands = rng.permutation(np.arange(3 * size) % 3)
    space = Space.of(rng.normal(size=(3 * size, 12)) + 100 * islands[:, None], Metric())
    layout = Layout.of(space.padded(False))
    assert sorted(layout.order) == list(range(3 * size))
    assert (layout.distances[:, : 3 * size] == space.pairwise()[np.ix_(layout.order, layout.order)]).all()
    assert size < 9 or np.count_nonzero(np.diff(islands[layout.order])) == 2


def within(x, weights, labels):
    groups = [labels == label for label in set(labels[weights > 0])]
    return sum(weights[g] @ np.square(x[g] - np.average(x[g], 0, weights[g])).sum(axis=1) for g in groups)


@given(seeds)
def test_kmeans_improves_on_ward_until_no_single_move_helps(seed):
    rng = np.random.default_rng(seed)
    x, weights, ks = rng.normal(size=(30, 4)), np.append(np.ones(6, int), rng.integers(3, size=24)), range(3, 5)
    for k, ward, labels in zip(ks, cluster(x, weights, ks), cluster(x, weights, ks, algorithm="kmeans"), strict=True):
        best = within(x, weights, labels)
        assert len(set(labels[weights > 0])) == k
        assert best <= within(x, weights, ward) + 1e-9
        for i in np.flatnonzero(weights):
            moves = (np.where(np.arange(30) == i, other, labels) for other in range(k))
            assert min(within(x, weights, moved) for moved in moves) >= best * (1 - 1e-4)


def plain_pam(distances, k):
    def cost(medoids):
        return distances[medoids].min(axis=0).sum()

    everyone, medoids = range(len(distances)), []
    while len(medoids) < k:
        medoids = min(([*medoids, new] for new in everyone), key=cost)
    while True:
        best = min(([*medoids[:c], new, *medoids[c + 1 :]] for c in range(k) for new in everyone), key=cost)
        if cost(best) >= cost(medoids) - 1e-9:
            return distances[medoids].argmin(axis=0)
        medoids = best


@pytest.mark.parametrize("seed", range(8))
def test_pam_is_build_then_best_swaps(seed):
    rng = np.random.default_rng(seed)
    x, weights, ks = rng.normal(size=(60, 3)), rng.integers(3, size=60), range(3, 6)
    rows = np.repeat(np.arange(60), weights)
    for k, labels in zip(ks, cluster(x, weights, ks, algorithm="pam"), strict=True):
        assert same_partition(labels[rows], plain_pam(cdist(x[rows], x[rows]), k))


@pytest.mark.parametrize("algorithm", ["hierarchical", "kmeans", "pam"])
def test_a_draw_with_too_few_distinct_samples_gives_fewer_clusters(algorithm):
    x = np.array([[0.0], [0], [5], [5], [9]])
    assert same_partition(cluster(x, np.array([1, 1, 1, 2, 0]), range(4, 5), algorithm=algorithm)[0, :4], [0, 0, 1, 1])


def test_draws_have_the_right_size_cover_evenly_and_depend_on_their_index_alone():
    taken = drawn(23, 18, 7, range(4000))
    assert (taken.sum(axis=1) == 18).all()
    np.testing.assert_allclose(taken.mean(axis=0), 18 / 23, atol=0.025)
    assert (drawn(23, 18, 7, range(100, 110)) == taken[100:110]).all()
    assert (drawn(23, 18, 8, range(10)) != taken[:10]).any()


@given(seeds, st.integers(1, 150), st.sampled_from([2, 3, 5, 9, 17, 33]))
def test_packed_votes_count_as_plain_loops_do(seed, draws, k):
    rng, n = np.random.default_rng(seed), 37
    weights, counts = (rng.random((draws, n)) < 0.8).astype(np.int32), rng.integers(1, 4, n).astype(np.int32)
    labels = np.where(rng.random((draws, 1, n)) < 0.8, np.arange(n) % k, rng.integers(k, size=(draws, 1, n)))
    votes, order, both = (
        Votes.blank(range(k, k + 1), draws, n),
        rng.permutation(n),
        weights[:, :, None] * weights[:, None],
    )
    shuffled = np.pad(labels.take(order, axis=2), [(0, 0), (0, 0), (0, padded(n) - n)]).astype(np.uint8)
    for part in slices(draws, 24):
        votes.record(part.start, order, weights[part].take(order, axis=1), shuffled[part])
    plain = (both * (labels == labels.transpose(0, 2, 1))).sum(axis=0) / np.maximum(both.sum(axis=0), 1)
    np.fill_diagonal(plain, 1)
    np.testing.assert_array_equal(votes.consensus(k, np.arange(n), np.arange(n)), plain)

    samples, summary = np.repeat(np.arange(n), counts), summarise(votes, votes.pairs_drawn(), counts, k)
    pairs = plain[np.ix_(samples, samples)][np.triu_indices(len(samples), 1)]
    assert summary["area"] == pytest.approx(1 - pairs.mean())
    assert pac(summary["cdf"]) == pytest.approx(np.mean((pairs > 0.1) & (pairs <= 0.9)))
    assert (np.diff(np.bincount(summary["labels"], counts, k)) <= 0).all()
