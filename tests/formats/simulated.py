"""Simulated measurements, and columns of the kinds that programs write beside them."""

import numpy as np
import pandas as pd

N_SAMPLES, N_FEATURES = 8, 60
SAMPLES = [f"{group}_{number}" for group in ("ctrl", "dose") for number in range(1, 5)]


def intensities(rng, n_features=N_FEATURES, n_samples=N_SAMPLES):
    """Features x samples, which share a profile."""
    return np.exp(rng.normal(12, 2, (n_features, 1)) + rng.normal(0, 0.4, (n_features, n_samples))).round(2)


def column(kind, rng, values):
    n = len(values)
    return {
        "id": lambda: [f"Z{at * 7 + 10_000}" for at in range(n)],
        "text": lambda: [f"made-up {rng.choice(list('abcdefgh'))} {at}" for at in range(n)],
        "few": lambda: rng.choice(["High", "Low", "Peak found"], n),
        "flag": lambda: rng.choice(["TRUE", "FALSE"], n),
        "blank": lambda: [""] * n,
        "row": lambda: np.arange(1, n + 1),
        "int": lambda: np.ceil(np.log(values[:, 0]) * rng.uniform(0.3, 2, n)).astype(int),
        "big": lambda: rng.integers(200, 90_000, n),
        "real": lambda: rng.uniform(1, 900, n).round(3),
        "p": lambda: rng.uniform(0, 1, n).round(4),
        "signed": lambda: rng.normal(0, 1.5, n).round(3),
        "ratio": lambda: (values[:, 0] / values[:, -1]).round(4),
        "mean": lambda: values.mean(axis=1).round(2),
        "part": lambda: values[:, : values.shape[1] // 2].mean(axis=1).round(2),
        "sum": lambda: values.sum(axis=1).round(2),
        "max": lambda: values.max(axis=1),
        "sd": lambda: values.std(axis=1, ddof=1).round(2),
    }[kind]()


def report(header, samples=SAMPLES, seed=0):
    """A table from `name=kind|...`, and its data. `{}` in a name stands for each sample; `data` is the measurement."""
    rng = np.random.default_rng(seed)
    values = intensities(rng, n_samples=len(samples))
    kinds = {"data": values, "like": (values * rng.uniform(0.5, 2, values.shape)).round(2)}
    names, columns = [], []
    for name, kind in (part.rsplit("=", 1) for part in header.split("|")):
        for at, sample in enumerate(samples if "{}" in name else samples[:1]):
            names.append(name.replace("{}", sample))
            columns.append(kinds[kind][:, at] if kind in kinds else column(kind, rng, values))
    return pd.DataFrame(dict(enumerate(columns))).set_axis(names, axis=1), values.T
