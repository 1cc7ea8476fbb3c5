"""Whether a group that was found in one cohort stands out in another.

Samples that are assigned by a pattern resemble it even in noise. So the pattern is tested against others that have the
same values on other features, each allowed to pick the same number of samples that suit it best.
"""

import numpy as np

from subtyper.numerics.arrays import Bools, Floats, Ints

PERMUTATIONS = 999
FEWEST_TO_RENAME = 20
"""Fewer features have too few orders. Each feature's values are then shuffled among the samples instead."""
RAISED_SHARE = 0.2
"""A group is known by the features that it raises, unless they are less than this share of its pattern."""


def pattern_test(z: Floats, members: Bools, pattern: Floats) -> float:
    """The p-value of how far the members lie along the pattern. z is (n_samples, n_features), standardised."""
    random, n_members = np.random.default_rng(0), int(members.sum())
    if len(pattern) >= FEWEST_TO_RENAME:
        scores = random.permuted(np.tile(pattern, (PERMUTATIONS, 1)), axis=1) @ z.T
    else:
        scores = sum(random.permuted(np.tile(column, (PERMUTATIONS, 1)), axis=1) for column in (z * pattern).T)
    best = np.partition(scores, -n_members, axis=1)[:, -n_members:].sum(axis=1)
    observed = (z[members] @ pattern).sum()
    return (1 + np.count_nonzero(best >= observed - 1e-9 * abs(observed))) / (1 + PERMUTATIONS)


def effect_agreement(expected: Floats, found: Floats) -> float:
    """The correlation about zero of two sets of effects."""
    lengths = np.linalg.norm(expected) * np.linalg.norm(found)
    return float(expected @ found / lengths) if lengths else 0.0


def effect_strength(expected: Floats, found: Floats) -> float:
    """The found effects as a share of the expected, over the raised features. Any other group lacks the lowered too."""
    raised = expected.clip(0)
    own = raised if raised @ raised >= RAISED_SHARE * (expected @ expected) else expected
    return float(own @ found / (own @ own)) if own.any() else 0.0


def in_group_proportions(distances: Floats, labels: Ints, n_groups: int) -> Floats:
    """For each group, the share of its samples whose nearest neighbour is in it too (Kapp and Tibshirani 2007)."""
    nearest = np.where(np.eye(len(labels), dtype=bool), np.inf, distances).argmin(axis=1)
    sizes = np.bincount(labels, minlength=n_groups)
    return np.where(sizes > 0, np.bincount(labels, labels[nearest] == labels, n_groups) / sizes.clip(1), np.nan)
