"""Four simulated tables of unlike shapes and kinds, each with unequal groups and clinical annotations."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from subtyper.genes.mapping import symbols
from subtyper.numerics.arrays import Floats

SEED = 27


@dataclass(frozen=True)
class Input:
    title: str
    frame: pd.DataFrame
    clinical: pd.DataFrame
    replicated: pd.DataFrame
    """As many rows, but three noisy replicates of each specimen."""
    again: pd.DataFrame
    """The same samples measured anew: a second cohort, or a second layer."""


def _simulate(title: str, n: int, d: int, kind: str) -> Input:
    rng = np.random.default_rng([SEED, n, d])
    groups = rng.choice(5, n, p=[0.35, 0.25, 0.2, 0.12, 0.08])
    marked = rng.normal(size=(5, d)) * (rng.random((5, d)) < 0.3)
    levels = marked[groups] + rng.normal(size=(n, 3)) @ rng.normal(0, 0.15, (3, d)) + rng.normal(0, 0.6, (n, d))
    typical = rng.normal(3, 1, d)

    def measured(logs: Floats) -> Floats:
        if kind == "counts":
            return rng.poisson(np.exp(logs + typical)).astype(float)
        if kind == "intensities":
            noisy = logs + typical + rng.normal(0, 0.2, logs.shape)
            return np.exp(noisy / 2).round(4) * (noisy > 1.5)  # the faintest are not detected
        mutated = rng.random(logs.shape) < 0.25 * np.exp(logs) / np.arange(1, d + 1) ** 0.6
        mutated[np.arange(len(logs)), rng.integers(d, size=len(logs))] = True
        return mutated.astype(float)

    features = symbols(np.arange(d))  # so that there are gene sets to test
    samples = pd.Index([f"patient{number}" for number in range(n)], name="sample")
    replicates = pd.Index([f"M{number // 3}_r{number % 3 + 1}" for number in range(n)], name="sample")
    clinical = {
        "subtype": np.array(list("ABCDE"))[groups],
        "age": rng.normal(60, 10, n).round(),
        "os_months": rng.exponential(20 + 5 * groups).round(1),
        "os_event": rng.integers(2, size=n),
    }
    return Input(
        f"{title}: {n:,} x {d:,} {kind}",
        pd.DataFrame(measured(levels), samples, features),
        pd.DataFrame(clinical, samples),
        pd.DataFrame(measured(levels[np.arange(n) // 3]), replicates, features),
        pd.DataFrame(measured(levels + rng.normal(0, 0.3, levels.shape)), samples, features),
    )


INPUTS = [
    _simulate("Small", 331, 69, "intensities"),
    _simulate("Wide", 96, 6000, "counts"),
    _simulate("Tall", 1800, 28, "intensities"),
    _simulate("Sparse", 540, 320, "mutations"),
]
