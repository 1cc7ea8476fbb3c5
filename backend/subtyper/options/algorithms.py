"""The table of algorithms. Each one's code is in its own module, which is imported when it is first used."""

from collections.abc import Callable
from dataclasses import dataclass

from subtyper.errors import InputError, listed


@dataclass(frozen=True)
class Algorithm:
    words: str
    module: str
    """Labels the draws of a consensus, by the functions that `cluster.consensus.resampling` describes."""
    draw_seconds: Callable[[int, int, int], float]
    """Roughly, from the numbers of samples and features and the largest k."""
    cites: tuple[str, ...] = ()
    needs_values: bool = False
    """Whether it works on the values themselves, and not on the distances between samples alone."""
    distances: tuple[str, ...] = ()
    """The only ones that it can use, if it cannot use them all."""
    weights_terms: bool = False
    """Whether a weight multiplies its feature's term in the distance, and not the feature's values."""
    stand_in: str | None = None
    """A quicker algorithm for the test for groups, which clusters thousands of draws."""


ALGORITHMS = {
    "hierarchical": Algorithm(
        "hierarchical clustering", "subtyper.cluster.hierarchical.trees", lambda n, d, k: 1.2e-9 * n**2
    ),
    "kmeans": Algorithm("k-means", "subtyper.cluster.kmeans", lambda n, d, k: 3e-9 * n**2),
    "pam": Algorithm("partitioning around medoids", "subtyper.cluster.medoids", lambda n, d, k: 1e-9 * k * n**2),
    "fcm": Algorithm(
        "fuzzy c-means",
        "subtyper.cluster.fuzzy.runs",
        lambda n, d, k: 1.2e-9 * n**2 + 4e-9 * n * d * k**2,
        cites=("fcm",),
        needs_values=True,
        distances=("euclidean", "manhattan", "minkowski", "canberra", "mahalanobis"),
        weights_terms=True,
        stand_in="hierarchical",
    ),
}


def find_algorithm(name: str) -> Algorithm:
    if name not in ALGORITHMS:
        raise InputError(f"There is no algorithm '{name}'. There are {listed(ALGORITHMS, 20)}.", "bad_option")
    return ALGORITHMS[name]
