"""Simulated tables with and without groups. Each is a function of a random generator; sizes vary with the seed."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from subtyper.numerics.arrays import Floats, Ints


def _shape(rng: Generator, fewest: int = 10, most: int = 1000) -> tuple[int, int]:
    return int(rng.integers(60, 201)), int(np.exp(rng.uniform(np.log(fewest), np.log(most))))


def _tenfold(rng: Generator, n: int) -> Floats:
    return 10 ** rng.uniform(-0.5, 0.5, (n, 1))


def gaussian(rng: Generator) -> Floats:
    return rng.normal(size=_shape(rng))


def correlated(rng: Generator) -> Floats:
    """One to five latent factors, of which the first can dominate."""
    (n, d), factors = _shape(rng), rng.integers(1, 6)
    loadings = rng.normal(size=(factors, d)) * rng.uniform(0.3, 1.5, (factors, 1))
    return rng.normal(size=(n, factors)) @ loadings + rng.normal(size=(n, d))


def log_normal(rng: Generator) -> Floats:
    n, d = _shape(rng)
    return np.exp(rng.normal(8, rng.uniform(0, 2), d) + rng.uniform(0.3, 1.2) * rng.normal(size=(n, d)))


def diluted(rng: Generator) -> Floats:
    values = log_normal(rng)
    return values * _tenfold(rng, len(values))


def student(rng: Generator) -> Floats:
    return rng.standard_t(5, _shape(rng))


def student_by_sample(rng: Generator) -> Floats:
    """Multivariate t: each sample has its own scale."""
    values = correlated(rng) if rng.random() < 0.5 else gaussian(rng)
    return values / np.sqrt(rng.chisquare(5, (len(values), 1)) / 5)


def outliers(rng: Generator) -> Floats:
    """One or two samples moved by 2 to 10 standard deviations in each feature, together or apart."""
    values, count = gaussian(rng), rng.integers(1, 3)
    values[:count] += rng.uniform(2, 10) * rng.choice([-1, 1], (rng.choice([1, count]), values.shape[1]))
    return values


def _gene_rates(rng: Generator, d: int) -> Floats:
    return np.clip(rng.uniform(0.2, 0.5) / np.arange(1, d + 1) ** rng.uniform(0.4, 0.8), 0.01, None)


def mutations(rng: Generator) -> Floats:
    n, d = _shape(rng, 20, 300)
    return (rng.random((n, d)) < _gene_rates(rng, d)).astype(float)


def burdened(rng: Generator) -> Floats:
    n, d = _shape(rng, 20, 300)
    return (rng.random((n, d)) < _gene_rates(rng, d) * _tenfold(rng, n)).astype(float)


def sequenced(rng: Generator, abundance: Floats, sizes: tuple[float, float]) -> Floats:
    """Negative binomial counts at depths that vary tenfold."""
    depth, size = 10 ** rng.uniform(3, 5) * _tenfold(rng, len(abundance)), np.exp(rng.uniform(*np.log(sizes)))
    means = depth * abundance / abundance.sum(axis=1).mean()
    return rng.poisson(rng.gamma(size, means / size)).astype(float)


def counts(rng: Generator) -> Floats:
    n, d = _shape(rng, 30, 1000)
    return sequenced(rng, np.tile(rng.lognormal(0, rng.uniform(1, 2), d), (n, 1)), (0.2, 10))


def sparse_counts(rng: Generator) -> Floats:
    """As in a microbiome: mostly zeros, and often one dominant feature."""
    n, d = _shape(rng, 50, 1000)
    abundance = np.tile(rng.lognormal(0, rng.uniform(1, 2.5), d), (n, 1))
    return sequenced(rng, abundance, (0.02, 0.2))


def correlated_counts(rng: Generator) -> Floats:
    n, d = _shape(rng, 30, 1000)
    factors = rng.normal(size=(n, 3)) @ rng.normal(0, 0.3, (3, d))
    return sequenced(rng, rng.lognormal(0, 1.5, d) * np.exp(factors), (1, 10))


NOISE: dict[str, tuple[Callable[[Generator], Floats], dict[str, Any]]] = {
    "Independent Gaussian": (gaussian, {}),
    "Correlated Gaussian": (correlated, {}),
    "Log-normal intensities": (log_normal, {}),
    "Log-normal, tenfold dilution": (diluted, {}),
    "t, 5 degrees of freedom": (student, {}),
    "Multivariate t, 5 degrees of freedom": (student_by_sample, {}),
    "Gaussian with one or two outliers": (outliers, {}),
    "Sparse binary": (mutations, {}),
    "Sparse binary, PWSC": (mutations, {"method": "pwsc"}),
    "Sparse binary, tenfold burden": (burdened, {}),
    "Sparse binary, tenfold burden, PWSC": (burdened, {"method": "pwsc"}),
    "Overdispersed counts, tenfold depth": (counts, {}),
    "Mostly-zero counts, tenfold depth": (sparse_counts, {}),
    "Correlated counts, tenfold depth": (correlated_counts, {}),
}


def _groups(rng: Generator, n: int, balanced: bool) -> Ints:
    k = int(rng.integers(2, 7))
    shares = np.full(k, 1 / k) if balanced else np.array([0.7, 0.2, 0.1])
    return np.searchsorted(np.cumsum(shares), (np.arange(n) + 0.5) / n)


def _marks(rng: Generator, groups: Ints, d: int, each: int) -> Floats:
    """1 where a feature is one of the `each` that mark the sample's group."""
    return (groups[:, None] == rng.permutation(d) // each).astype(float)


def expression_groups(rng: Generator, balanced: bool, strength: float) -> tuple[Floats, Ints]:
    """A twelfth of the genes shift by 2 standard deviations in each group, over a weak shared factor."""
    n, d = _shape(rng, 200, 2000)
    groups = _groups(rng, n, balanced)
    noise = rng.normal(size=(n, d)) + rng.normal(size=(n, 1)) * rng.normal(0, 0.2, d)
    return rng.normal(8, 1.5, d) + noise + 2 * strength * _marks(rng, groups, d, d // 12), groups


def mutation_groups(rng: Generator, balanced: bool, strength: float) -> tuple[Floats, Ints]:
    """Each group has 8 to 12 genes altered in 70% of its samples, over a background of 3%."""
    n, d = _shape(rng, 80, 300)
    groups = _groups(rng, n, balanced)
    rates = 0.03 + 0.67 * strength * _marks(rng, groups, d, rng.integers(8, 13))
    return (rng.random((n, d)) < rates).astype(float), groups


def count_groups(rng: Generator, balanced: bool, strength: float) -> tuple[Floats, Ints]:
    """A tenth of the features are eight times as abundant in each group."""
    n, d = _shape(rng, 150, 1000)
    groups = _groups(rng, n, balanced)
    return sequenced(rng, rng.lognormal(0, 1.5, d) * 8 ** (strength * _marks(rng, groups, d, d // 10)), (1, 10)), groups


def planted(strength: float) -> dict[str, Callable[[Generator], tuple[Floats, Ints]]]:
    """The families with groups. A strength of 1 is as their docstrings say; less scales the effects down."""
    kinds = {"Expression": expression_groups, "Sparse binary": mutation_groups, "Counts": count_groups}
    return {
        f"{kind}, {'2 to 6 equal groups' if balanced else '70/20/10'}": partial(
            make, balanced=balanced, strength=strength
        )
        for kind, make in kinds.items()
        for balanced in (True, False)
    }
