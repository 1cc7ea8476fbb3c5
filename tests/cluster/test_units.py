"""A consensus counts subjects, not their samples."""

import numpy as np

import subtyper
from subtyper.cluster.consensus.draws import draw_points
from subtyper.cluster.consensus.resampling import resampler_of
from subtyper.cluster.metric import Metric
from subtyper.cluster.points import Points
from subtyper.cluster.solving import solve
from subtyper.numerics.work import Work, in_turn, quietly
from subtyper.options.recipe import Recipe
from tests.tables import blobs, same_partition


def labels_at_2(x, units, fewest_units):
    ks = range(2, 4)
    resampler = resampler_of(Points.distinct(x, units=units), Metric(), ks, Recipe(resamples=200))
    return solve(x, resampler, ks, Work(quietly, in_turn), (0, 1), fewest_units).labels(2)


def test_a_draw_takes_whole_subjects_and_clusters_no_more_of_one_than_is_usual():
    units = np.repeat(np.arange(10), [9] + [2] * 9)
    points = Points.distinct(np.arange(len(units), dtype=float)[:, None], units=units)
    clustered, labelled = (weights[:, points.of_sample] for weights in draw_points(points, 0.8, 0, range(50)))
    members = units[:, None] == np.arange(10)
    taken = labelled @ members > 0
    assert (taken.sum(axis=1) == 8).all()
    assert (labelled == taken[:, units]).all()
    assert (clustered @ members == 2 * taken).all()


def test_one_subject_with_many_visits_does_not_use_up_a_cluster():
    frame, groups = blobs([20, 20])
    rng, x = np.random.default_rng(0), frame.to_numpy()
    away = rng.normal(size=x.shape[1])
    visits = x[0] + away * np.linalg.norm(x[0] - x[-1]) / np.linalg.norm(away) * 1.5 + rng.normal(size=(40, x.shape[1]))
    x, units = np.vstack([x, visits]), np.append(np.arange(40), [40] * 40)
    assert not same_partition(labels_at_2(x, None, 1)[:40], groups)
    assert same_partition(labels_at_2(x, units, 3)[:40], groups)


def test_a_stray_joins_a_group_and_the_steps_say_so_only_then():
    frame, groups = blobs([20, 15])
    clean = subtyper.run(frame, k=2, nulls=0, resamples=100)
    frame.iloc[0] += 40
    strayed = subtyper.run(frame, k=2, nulls=0, resamples=100, sample_fraction=0.4)
    assert same_partition(strayed.labels()[1:], groups[1:])
    assert ["Cut further down" in " ".join(result.steps) for result in (clean, strayed)] == [False, True]
