"""Small, degenerate tables under any mix of options give a whole result, or are refused for a known reason."""

import json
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
    "algorithm": ["hierarchical", "kmeans", "pam", "fcm", "spectral", "nmf", "gmm"],
    "linkage": ["average", "complete"],
    "normalize": ["total", "median-quotient"],
    "scale": ["centre", "z-score"],
    "k": [2, 3, (2, 5), (3, 4)],
    "sample_fraction": [0.3, 1],
    "feature_fraction": [0.3],
    "top_features": [1, 3],
    "resamples": [1],
}
# The seeds that are refused, by the reason in the message. Every other seed must run.
REFUSED = {
    "has no linkage": {2, 25, 33, 79, 108, 118, 125},
    "cannot use the (spearman|canberra) distance": {54, 129},
    "Some values are negative": {15, 17, 22, 40, 42, 66, 97, 98, 101, 107, 117, 134, 140, 141},
    "all the samples are identical": {3, 11, 20, 34, 35, 44, 65, 72, 111, 127, 136},
    "Every feature has the same value": {16, 53},
    "has a weight of zero": {83},
    "undefined for a sample whose values are all the same": {87},
    "needs at least 3 samples": {48},
    "because a draw takes": {6, 14, 46, 49, 61, 74, 114},
    "samples differ from each other": {7, 43, 58, 95, 122, 145},
    "merges the replicates of each specimen": {71, 88, 142, 147},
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


def analyse(seed):
    rng = np.random.default_rng(seed)
    frame = odd_table(rng)
    options = {name: values[rng.integers(len(values))] for name, values in CHOICES.items() if rng.random() < 0.2}
    return subtyper.run(frame, **{"resamples": 8, "nulls": 19} | options)


@pytest.mark.parametrize(("seed", "reason"), [(seed, why) for why, seeds in REFUSED.items() for seed in sorted(seeds)])
def test_what_is_refused_is_told_why(seed, reason):
    with pytest.raises(subtyper.InputError, match=reason):
        analyse(seed)


@pytest.mark.parametrize("seed", sorted(set(range(150)).difference(*REFUSED.values())))
def test_the_rest_give_a_whole_result(seed):
    result = analyse(seed)
    json.dumps(result.summary(), allow_nan=False)
    assert result.k in (1, result.best_k)
    for k in result.ks:
        assert result.labels(k).between(1, k).all()
        assert result.confidence(k).between(0, 1).all()
        assert np.allclose(result.memberships(k).sum(axis=1), 1)
