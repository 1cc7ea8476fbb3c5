"""Simulated cohorts of several layers."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from subtyper.numerics.arrays import Floats, Ints

Layers = dict[str, pd.DataFrame]


def framed(tables: Sequence[Floats]) -> Layers:
    samples = [f"S{number:04}" for number in range(len(tables[0]))]
    return {f"layer{number}": pd.DataFrame(x, samples).add_prefix("f") for number, x in enumerate(tables, 1)}


def lacking_layers(layers: Layers, rng: Generator, share: float) -> Layers:
    """That share of the samples each lose one layer, most often the last."""
    n_samples, odds = len(layers["layer1"]), np.arange(len(layers)) ** 2 + 0.2
    lost = np.where(rng.random(n_samples) < share, rng.choice(len(layers), n_samples, p=odds / odds.sum()), -1)
    return {name: table[lost != place] for place, (name, table) in enumerate(layers.items())}


def with_factors(factors: Floats, rng: Generator, n_features: int, strength: float = 0.5) -> Floats:
    loadings = strength * rng.normal(size=(factors.shape[1], n_features))
    return factors @ loadings + rng.normal(size=(len(factors), n_features))


def _shared_factors(rng: Generator, share: float, n_factors: int, strength: float) -> Layers:
    factors = rng.normal(size=(120, n_factors))
    return lacking_layers(framed([with_factors(factors, rng, size, strength) for size in (400, 150, 40)]), rng, share)


def _even_factor(rng: Generator, share: float) -> Layers:
    factor = rng.uniform(-2, 2, (120, 1))
    return lacking_layers(framed([with_factors(factor, rng, size) for size in (400, 150, 40)]), rng, share)


def _mixed_kinds(rng: Generator, share: float) -> Layers:
    factors, depth = rng.normal(size=(120, 2)), rng.lognormal(0, 0.4, (120, 1))
    counts = rng.poisson(depth * np.exp(rng.normal(3, 1, 400) + 0.5 * with_factors(factors, rng, 400)))
    mutations = rng.random((120, 80)) < rng.beta(1, 12, 80) * rng.lognormal(0, 0.5, (120, 1))
    return lacking_layers(framed([counts, np.exp(8 + with_factors(factors, rng, 100)), mutations * 1.0]), rng, share)


def _uneven_samples(rng: Generator, share: float) -> Layers:
    factors = rng.normal(size=(80, 3))
    tables = [with_factors(factors, rng, size, 0.3) * rng.lognormal(0, 0.4, (80, 1)) for size in (200, 200, 30)]
    return lacking_layers(framed([*tables, 1.0 * (rng.random((80, 90)) < rng.beta(0.2, 15, (80, 1)))]), rng, share)


NOISE: dict[str, Callable[[Generator, float], Layers]] = {
    "Independent noise": partial(_shared_factors, n_factors=1, strength=0),
    "Three shared factors": partial(_shared_factors, n_factors=3, strength=0.5),
    "Eight weak shared factors": partial(_shared_factors, n_factors=8, strength=0.2),
    "One evenly spread factor": _even_factor,
    "Counts, intensities and mutations": _mixed_kinds,
    "Samples of uneven spread, and rare mutations": _uneven_samples,
}


def joint_only(rng: Generator, kind: str, n_samples: int = 120) -> tuple[Layers, Ints]:
    """Crossed: each layer halves four groups its own way. Nested: each sets a different one of three apart."""
    truth = np.arange(n_samples) % (4 if kind == "crossed" else 3)
    sides = (truth % 2, truth // 2) if kind == "crossed" else (truth == 0, truth == 1)
    tables = [rng.normal(size=(n_samples, size)) for size in (300, 100)]
    for x, side in zip(tables, sides, strict=True):
        x[:, :25] += 1.5 * side[:, None]
    return framed(tables), truth


def in_noise_layer(layers: Mapping[str, Any], samples: pd.Index, n_features: int = 20_000) -> dict[str, Any]:
    noise = np.random.default_rng(0).normal(size=(len(samples), n_features))
    return {**layers, "noise": pd.DataFrame(noise, samples).add_prefix("f")}


def sized(n_samples: int, sizes: Sequence[int]) -> Layers:
    """Four groups in every layer, of which the first holds counts."""
    rng = np.random.default_rng(0)
    tables = [with_factors(np.eye(4)[np.arange(n_samples) % 4], rng, size, 0.3) for size in sizes]
    return framed([rng.poisson(np.exp(3 + 0.5 * tables[0])), *tables[1:]])
