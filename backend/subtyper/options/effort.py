"""How much work a consensus does where the user has not said, so that its time grows smoothly with the samples."""

from subtyper.options.algorithms import find_algorithm, runnable_algorithm
from subtyper.options.spec import Spec

# A draw costs the square of the samples. Up to this many, every default draw is made, in a few seconds.
_ALL_DRAWS_UP_TO = 2000
# With this many draws, a pair's consensus has a standard error of 0.05 at most, and a cluster averages many pairs.
_FEWEST_DRAWS = 192
# Votes are stored 64 draws to a word, so part of a word saves no counting.
_DRAWS_IN_A_WORD = 64
# A tree of merged points takes three times as long as one of as many samples.
_LEAST_SHARE_OF_THE_LIMIT = 0.6
# What one data set of the test for groups may take, on one thread. There are a hundred of them or more.
_SECONDS_IN_A_TEST_RUN = 0.3
# With fewer draws than this, many pairs of samples are never drawn together.
_FEWEST_TEST_DRAWS = 4


def effort(spec: Spec, n_samples: int, algorithm: str = "auto") -> dict[str, int]:
    """`resamples` and `exact_limit`. What the spec sets is kept, and `algorithm` serves if it names none."""
    name = next((name for name in (spec.algorithm, algorithm) if name != "auto"), "hierarchical")
    row = runnable_algorithm(name)
    affordable = int(1000 * (_ALL_DRAWS_UP_TO / max(n_samples, 1)) ** 2)
    resamples = min(row.resamples, max(affordable + -affordable % _DRAWS_IN_A_WORD, _FEWEST_DRAWS))
    return {"resamples": spec.resamples or resamples, "exact_limit": spec.exact_limit or row.exact_limit}


def points_clustered(n_distinct: int, exact_limit: int, algorithm: str) -> int:
    """How many points are clustered. Past the limit they get fewer as more are merged, so that time holds steady."""
    if n_distinct <= exact_limit:
        return n_distinct
    most = min(exact_limit, find_algorithm(algorithm).exact_limit)
    return max(most * exact_limit // n_distinct, int(_LEAST_SHARE_OF_THE_LIMIT * most))


def tested_with(algorithm: str, n_samples: int, n_features: int, n_clusters: int) -> tuple[str, int]:
    """The algorithm for each data set of the test for groups, and its draws. A stand-in serves for one too slow."""
    row = runnable_algorithm(algorithm)
    if row.stand_in is None:
        return algorithm, row.test_draws
    affordable = int(_SECONDS_IN_A_TEST_RUN / row.draw_seconds(n_samples, n_features, n_clusters))
    if min(affordable, row.test_draws) < _FEWEST_TEST_DRAWS:
        return tested_with(row.stand_in, n_samples, n_features, n_clusters)
    return algorithm, min(affordable, row.test_draws)
