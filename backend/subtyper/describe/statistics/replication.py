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
    """The p-value of how well the members show the pattern, which is their expected mean less the rest's.

    z is (n_samples, n_features), standardised.
    """
    random = np.random.default_rng(0)
    observed, nulls = (_renamed if len(pattern) >= FEWEST_TO_RENAME else _shuffled)(z, members, pattern, random)
    return float((1 + np.count_nonzero(nulls >= observed - 1e-6 * abs(observed))) / (1 + PERMUTATIONS))


def _renamed(z: Floats, members: Bools, pattern: Floats, random: np.random.Generator) -> tuple[float, Floats]:
    """The agreement of the members' effects with the pattern, and the same with its features in other orders."""
    single, n_members = z.astype(np.float32), np.count_nonzero(members)
    patterns = random.permuted(np.tile(pattern.astype(np.float32), (PERMUTATIONS, 1)), axis=1)
    scores, picked = patterns @ single.T, np.zeros((PERMUTATIONS, len(z)), np.float32)
    np.put_along_axis(picked, scores.argpartition(-n_members, axis=1)[:, -n_members:], 1, axis=1)
    lengths = np.linalg.norm(picked @ single, axis=1) * np.linalg.norm(pattern)
    return effect_agreement(pattern, z[members].sum(axis=0)), (picked * scores).sum(axis=1) / lengths.clip(1e-12)


def _shuffled(z: Floats, members: Bools, pattern: Floats, random: np.random.Generator) -> tuple[float, Floats]:
    """How near the members lie to their expected mean, and the same with each feature's values in other orders."""
    nearness, n_members = -((z - pattern * (1 - members.mean())) ** 2), np.count_nonzero(members)
    scores = np.sum([random.permuted(np.tile(column, (PERMUTATIONS, 1)), axis=1) for column in nearness.T], axis=0)
    return nearness[members].sum(), np.partition(scores, -n_members, axis=1)[:, -n_members:].sum(axis=1)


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
