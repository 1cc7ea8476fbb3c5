"""A new algorithm is one file, here this one, and one row."""

import numpy as np
import pytest

import subtyper
from subtyper.options.algorithms import ALGORITHMS, Algorithm
from tests.tables import blobs, same_partition


def wants_squares(recipe):
    return False


def label_draws(distances, weights, ks, recipe, labels):
    """Each point joins the nearest of k drawn points that are far from each other."""
    for taken, by_k in zip(weights, labels, strict=True):
        drawn = np.flatnonzero(taken)
        seeds = [drawn[0]]
        while len(seeds) < ks[-1]:
            seeds.append(drawn[distances[seeds][:, drawn].min(axis=0).argmax()])
        by_k[:] = [distances[seeds[:k]].argmin(axis=0) for k in ks]


def test_it_runs_through_the_test_saving_loading_and_the_report(monkeypatch, tmp_path):
    monkeypatch.setitem(ALGORITHMS, "toy", Algorithm("farthest-first traversal", __name__, lambda n, d, k: 1e-6 * n))
    frame, groups = blobs((20, 15, 10))
    subtyper.run(frame, algorithm="toy", k=(2, 5), resamples=64, nulls=19).save(tmp_path)
    result = subtyper.load(tmp_path)
    assert (result.k, result.p_value) == (3, 0.05)
    assert same_partition(result.labels(), groups)
    assert "farthest-first traversal" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_an_unknown_name_is_an_error():
    with pytest.raises(subtyper.InputError, match="There is no algorithm 'toy'"):
        subtyper.run(blobs((5, 5))[0], algorithm="toy")
