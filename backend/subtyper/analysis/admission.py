"""What can be refused before any clustering: a k that the data cannot hold, or a job that memory cannot."""

from dataclasses import dataclass

import psutil

from subtyper.cluster.consensus.draws import draw_size
from subtyper.errors import InputError
from subtyper.formats import Dataset
from subtyper.layers.inputs import Data
from subtyper.layers.joint import plan_layers
from subtyper.numerics.threads import thread_count
from subtyper.options.algorithms import find_algorithm
from subtyper.options.effort import effort
from subtyper.options.spec import Spec, named
from subtyper.prepare.checks import check_options
from subtyper.prepare.selection import selection

_DEFAULT_MOST_K = 10
_BY_MATRIX_PRODUCT = ("auto", "euclidean", "pearson")


@dataclass(frozen=True)
class Estimate:
    memory_bytes: int
    seconds: float
    """On one thread, roughly."""


def admit(dataset: Data, spec: Spec, memory_limit: int | None = None) -> Estimate:
    """The cost of an analysis, or an InputError. It looks at no value, so it is quick whatever the options."""
    plans = [(dataset, spec)] if isinstance(dataset, Dataset) else list(plan_layers(dataset, spec)[0].values())
    n_features = sum(check_options(*plan)[1] for plan in plans)
    n_samples = len({name for layer, own in plans for name in layer.matrix.index[selection(layer, own).samples]})
    k_range(spec, n_samples, n_samples)
    return check_memory(n_samples, n_features, spec, memory_limit, sum(layer.matrix.size for layer, _ in plans))


def k_range(spec: Spec, n: int, distinct: int) -> range:
    if spec.fits_once:
        limit, reason = n - 1, f"there are {n:,} samples"
    else:
        limit = draw_size(n, spec.sample_fraction)
        reason = f"a draw takes {limit:,} of the {n:,} samples"
    if distinct < limit:
        limit, reason = distinct, f"only {distinct:,} of the {n:,} samples differ from each other"
    default = (2, max(2, min(_DEFAULT_MOST_K, n // 2, limit)))
    first, last = default if spec.k is None else (spec.k, spec.k) if isinstance(spec.k, int) else spec.k
    if last > limit:
        advice = f"Choose k up to {limit}." if limit > 1 else "Clustering needs more samples."
        raise InputError(f"k is {last}, but it can be at most {limit}, because {reason}. {advice}", "k_too_large")
    return range(first, last + 1)


def check_memory(n: int, d: int, spec: Spec, limit: int | None = None, cells: int = 0) -> Estimate:
    limit = limit or psutil.virtual_memory().total
    estimate = _estimate(n, d, spec, max(cells, n * d))
    if estimate.memory_bytes > limit:
        fewer = spec.model_copy(update={"exact_limit": None})
        fits = _estimate(n, d, fewer, n * d).memory_bytes <= limit
        represent = f"Leave {named('exact_limit')} unset, so that representatives are clustered"
        raise InputError(
            f"Analysing {n:,} samples x {d:,} features needs about {estimate.memory_bytes / 1e9:,.1f} GB of memory, "
            f"and the limit is {limit / 1e9:,.1f} GB. {represent if fits else 'Keep fewer features'}.",
            "too_large",
        )
    return estimate


def _estimate(n: int, d: int, spec: Spec, cells: int) -> Estimate:
    spec = spec.model_copy(update=effort(spec, n))
    last = _DEFAULT_MOST_K if spec.k is None else spec.k if isinstance(spec.k, int) else spec.k[1]
    memory, seconds = 4e8 + 8 * 5 * cells, 3e-8 * cells + spec.nulls * 2e-7 * min(n, 400) ** 2
    seconds += 2e-5 * n * d * (spec.reduction in ("laplacian", "lle"))
    if spec.distance not in _BY_MATRIX_PRODUCT:  # these nulls are drawn, and measured, in every feature
        seconds += spec.nulls * min(n, 400) * min(d, spec.top_features or d) * (2e-8 + 1e-10 * min(n, 400))
    fuzzy_fit = 2e-8 * n * d * last**2
    if spec.fits_once:
        return Estimate(int(memory + 8 * n * last**2), seconds + spec.restarts * fuzzy_fit)
    algorithm = find_algorithm("hierarchical" if spec.algorithm == "auto" else spec.algorithm)
    points = n if n <= spec.exact_limit else min(spec.exact_limit, algorithm.exact_limit)
    pairs = points**2
    distances = pairs * d * (2e-11 if spec.distance in _BY_MATRIX_PRODUCT else 1e-10)
    draw = algorithm.draw_seconds(points, d, last) + distances * (spec.feature_fraction < 1)
    each_thread = 4 * pairs * (1 if spec.feature_fraction < 1 else 0.45)
    memory += max(4 * pairs + thread_count() * each_thread, 12 * pairs) + points * last * spec.resamples
    seconds += distances + 6e-11 * n * points * d * (points < n) + spec.resamples * draw + 1e-8 * pairs * last
    return Estimate(int(memory), seconds * (2 if spec.method == "pwsc" else 1))
