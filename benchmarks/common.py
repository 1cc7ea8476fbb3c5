"""Simulated tables, clocks and printing, for every benchmark."""

import time
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from subtyper.numerics.arrays import Floats

BARE: dict[str, Any] = {"method": "consensus", "transform": "none", "k": (2, 15), "nulls": 0}
"""The work that the peers do: a consensus and its scores, with no preparation and no test."""


def table(n: int, d: int, kind: str = "dense", apart: float = 0.5) -> Floats:
    """Four overlapping groups. Sparse tables are 0/1 with about 8% ones; positive ones have a third zeros."""
    rng = np.random.default_rng([n, d])
    x = rng.normal(size=(n, d)) + apart * rng.normal(size=(4, d))[rng.integers(4, size=n)]
    return {"dense": x, "sparse": (x > 1.6).astype(float), "positive": np.maximum(x + 0.5, 0)}[kind]


def once(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def seconds(call: Callable[[], object], most: int = 5, patience: float = 3) -> float:
    """The best of up to `most` runs, stopping after `patience` seconds."""
    times: list[float] = []
    while len(times) < most and sum(times) < patience:
        times.append(once(call))
    return min(times)


def extended(time_of: Callable[[int], float], fewest: int, patience: float, resamples: int = 1000) -> float:
    """The time for all the resamples. Once more of them add `patience` seconds, it is extended along a line."""
    fixed, tried = time_of(fewest), fewest
    while True:
        tried = min(4 * tried, resamples)
        elapsed = time_of(tried)
        if tried == resamples or elapsed > fixed + patience:
            return fixed + (elapsed - fixed) * (resamples - fewest) / (tried - fewest)


def print_row(cells: Iterable[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_table(header: list[str], rows: Iterable[Iterable[object]]) -> None:
    print_row(header)
    print("|---" * len(header) + "|")
    for row in rows:
        print_row(row)
    print()


def rounded(value: float) -> str:
    """Two significant digits, or a whole number."""
    return f"{value:,.0f}" if value >= 9.95 else np.format_float_positional(float(f"{value:.2g}"), trim="-")
