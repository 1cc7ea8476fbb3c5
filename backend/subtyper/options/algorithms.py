"""The table of algorithms. Each one's code is in its own module, which is imported when it is first used."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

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
    needs_features: bool = False
    """Whether those values must be measured features, and not coordinates made from distances or from layers."""
    distances: tuple[str, ...] = ()
    """The only ones that it can use, if it cannot use them all."""
    weights_terms: bool = False
    """Whether a weight multiplies its feature's term in the distance, and not the feature's values."""
    solution: str | None = None
    """A subclass of `Consensus`, as "module:name", if the algorithm has more to show, or its own choice of k."""
    resamples: int = 1000
    exact_limit: int = 5000
    """The defaults of those options. Large cohorts take fewer draws: see `effort`."""
    test_draws: int = 16
    """For each data set of the test for groups, which has a hundred of them."""
    stand_in: str | None = None
    """A quicker algorithm for that test, where this one would take too long."""


class Clusterer(str):
    """A user's scikit-learn clusterer. As a text it only describes the object, and that is all that is saved."""

    PREFIX = "scikit-learn: "
    estimator: Any

    @classmethod
    def of(cls, estimator: Any) -> Self:
        name = cls(cls.PREFIX + " ".join(repr(estimator).split()))
        name.estimator = estimator
        return name


ALGORITHMS = {
    "hierarchical": Algorithm(
        "hierarchical clustering", "subtyper.cluster.hierarchical.trees", lambda n, d, k: 1.2e-9 * n**2, test_draws=32
    ),
    "kmeans": Algorithm("k-means", "subtyper.cluster.kmeans", lambda n, d, k: 3e-9 * n**2),
    "pam": Algorithm("partitioning around medoids", "subtyper.cluster.medoids", lambda n, d, k: 1e-9 * k * n**2),
    "spectral": Algorithm(
        "spectral clustering",
        "subtyper.cluster.spectral.fit",
        lambda n, d, k: 1e-6 * n * k + 1.5e-9 * n**2,
        cites=("spectral",),
        solution="subtyper.cluster.spectral.solution:SpectralConsensus",
    ),
    "nmf": Algorithm(
        "non-negative matrix factorisation",
        "subtyper.cluster.nmf.fit",
        lambda n, d, k: 1.5e-8 * n * (d + 50) * k**2,
        cites=("nmf",),
        needs_values=True,
        needs_features=True,
        distances=("euclidean",),
        solution="subtyper.cluster.nmf.solution:Factorisation",
        resamples=50,
        exact_limit=1000,
        stand_in="kmeans",
    ),
    "gmm": Algorithm(
        "Gaussian mixtures",
        "subtyper.cluster.mixture",
        lambda n, d, k: 2e-3 * k + 3e-6 * n * k**2,
        cites=("scikit-learn",),
        resamples=100,
        exact_limit=2000,
        test_draws=4,
        stand_in="kmeans",
    ),
    "fcm": Algorithm(
        "fuzzy c-means",
        "subtyper.cluster.fuzzy.runs",
        lambda n, d, k: 1.2e-9 * n**2 + 4e-9 * n * d * k**2,
        cites=("fcm",),
        needs_values=True,
        distances=("euclidean", "manhattan", "minkowski", "canberra", "mahalanobis"),
        weights_terms=True,
        test_draws=0,
        stand_in="hierarchical",
    ),
}


def find_algorithm(name: str) -> Algorithm:
    if name.startswith(Clusterer.PREFIX):
        return Algorithm(
            name.removeprefix(Clusterer.PREFIX),
            "subtyper.cluster.clusterer",
            lambda n, d, k: k * (2e-3 + 2e-8 * n * min(n, d)),
            cites=("scikit-learn",),
            needs_values=True,
            resamples=100,
            exact_limit=2000,
            test_draws=4,
        )
    if name not in ALGORITHMS:
        raise InputError(f"There is no algorithm '{name}'. There are {listed(ALGORITHMS, 20)}.", "bad_option")
    return ALGORITHMS[name]


def runnable_algorithm(name: str) -> Algorithm:
    """The same, but for the mere description of a clusterer: no code is ever looked up by a name that a user gives."""
    if name.startswith(Clusterer.PREFIX) and not isinstance(name, Clusterer):
        raise InputError(
            f"Option algorithm is '{name}', which only describes a clusterer. In Python, pass the object itself. "
            f"Elsewhere, choose from {listed(ALGORITHMS, 20)}.",
            "bad_option",
        )
    return find_algorithm(name)


def checked_algorithm(given: object) -> str:
    """What the option `algorithm` holds, for a name or a scikit-learn clusterer."""
    if isinstance(given, str):
        if given != "auto":
            find_algorithm(given)
        return given
    if isinstance(given, type) or not all(hasattr(given, method) for method in ("fit_predict", "get_params")):
        raise InputError(
            f"Option algorithm is {given!r}. It must be one of {listed(ALGORITHMS, 20)} or, in Python, a scikit-learn "
            "clusterer with fit_predict, such as KMeans().",
            "bad_option",
        )
    return Clusterer.of(given)
