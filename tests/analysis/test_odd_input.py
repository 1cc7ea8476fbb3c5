"""Small, degenerate tables under any mix of options give a result or an InputError, and nothing else."""

import json
from contextlib import suppress
from typing import get_args

import numpy as np
import pytest

import subtyper
from subtyper.options.spec import Distance, Method, Transform, Weighting
from tests.tables import named

CHOICES = {
    "method": get_args(Method),
    "transform": get_args(Transform),
    "distance": get_args(Distance),
    "weights": get_args(Weighting),
    "algorithm": ["hierarchical", "kmeans", "pam", "fcm"],
    "linkage": ["average", "complete"],
    "normalize": ["total", "median-quotient"],
    "scale": ["centre", "z-score"],
    "k": [2, 3, (2, 5), (3, 4)],
    "sample_fraction": [0.3, 1],
    "feature_fraction": [0.3],
    "top_features": [1, 3],
    "resamples": [1],
}


def odd_table(rng):
    shape = rng.choice([3, 4, 6, 11, 30]), rng.choice([1, 2, 3, 12, 50])
    kinds = (
        rng.normal(size=shape),
        rng.random(shape) < 0.15,
        rng.negative_binomial(0.3, 0.02, shape),
        rng.lognormal(5, 2, shape),
    )
    x = kinds[rng.integers(4)].astype(float)
    for where, value in (np.s_[0], 0), (np.s_[:, 0], 1), (np.s_[2:], x[1]), (rng.random(shape) < 0.2, np.nan):
        if rng.random() < 0.2:
            x[where] = value
    if rng.random() < 0.2:
        x[-1] += 1000
    return named(x)


@pytest.mark.parametrize("seed", range(150))
def test_a_result_or_an_input_error(seed):
    rng = np.random.default_rng(seed)
    frame = odd_table(rng)
    options = {name: values[rng.integers(len(values))] for name, values in CHOICES.items() if rng.random() < 0.2}
    result = None
    with suppress(subtyper.InputError):
        result = subtyper.run(frame, **{"resamples": 8, "nulls": 19} | options)
    if result:
        json.dumps(result.summary(), allow_nan=False)
        assert result.k in (1, result.best_k)
        for k in result.ks:
            assert result.labels(k).between(1, k).all()
            assert result.confidence(k).between(0, 1).all()
            assert np.allclose(result.memberships(k).sum(axis=1), 1)
