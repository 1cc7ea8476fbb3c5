"""What can be refused before any clustering: a k that the data cannot hold, or a job that memory cannot."""

from dataclasses import dataclass
from operator import itemgetter

import numpy as np
import psutil

from subtyper.cluster.consensus.draws import draw_size
from subtyper.errors import InputError
from subtyper.evidence.sampling import MOST_SAMPLES
from subtyper.formats import Dataset
from subtyper.layers.inputs import Data
from subtyper.layers.joint import plan_layers
from subtyper.numerics.threads import thread_count
from subtyper.options.algorithms import find_algorithm
from subtyper.options.effort import effort, tested_with
from subtyper.options.presets import PRESETS
from subtyper.options.recipe import n_selected
from subtyper.options.spec import Spec, named
from subtyper.prepare.checks import check_options
from subtyper.prepare.selection import selection
from subtyper.prepare.weights.frequency import BY_FREQUENCY

_DEFAULT_MOST_K = 10
_BY_MATRIX_PRODUCT = ("auto", "euclidean", "mahalanobis", "pearson", "spearman", "jaccard")
# A process with its libraries loaded.
_IDLE_BYTES = 4e8
# The data as read, as prepared, and the masks and work between them; and likewise for what is clustered.
_COPIES_OF_THE_DATA, _COPIES_OF_THE_CLUSTERED = 3, 5
# So many rows and columns are enough to tell whether a table is mostly zeros.
_GLANCE = 50


@dataclass(frozen=True)
class Estimate:
    memory_bytes: int
    seconds: float
    """On one thread, roughly."""


def admit(dataset: Data, spec: Spec, memory_limit: int | None = None) -> Estimate:
    """The cost of an analysis, or an InputError. It only glances at the values, so it is always quick."""
    plans = [(dataset, spec)] if isinstance(dataset, Dataset) else list(plan_layers(dataset, spec)[0].values())
    n_features = sum(_n_clustered(*plan) for plan in plans)
    n_samples = len({name for layer, own in plans for name in layer.matrix.index[selection(layer, own).samples]})
    k_range(spec, n_samples, n_samples)
    stored = [layer.values for layer, _ in plans]
    # A sparse cell also has an index.
    data_bytes = sum(each.size * each.dtype.itemsize * (1 if isinstance(each, np.ndarray) else 2) for each in stored)
    return check_memory(n_samples, n_features, spec, memory_limit, data_bytes)


def _n_clustered(dataset: Dataset, spec: Spec) -> int:
    n_samples, n_features = check_options(dataset, spec)
    wanted = spec.top_features
    if wanted is None and spec.method == spec.transform == "auto":
        steps = tuple(slice(None, None, -(-length // _GLANCE)) for length in dataset.matrix.shape)
        wanted = n_selected(n_samples, n_features, dataset.is_sparse or np.mean(dataset.values[steps] == 0) > 0.5)
    return min(wanted or n_features, n_features)


def k_range(spec: Spec, n_samples: int, n_distinct: int) -> range:
    if spec.fits_once:
        limit, reason = n_samples - 1, f"there are {n_samples:,} samples"
    else:
        limit = draw_size(n_samples, spec.sample_fraction)
        reason = f"a draw takes {limit:,} of the {n_samples:,} samples"
    if n_distinct < limit:
        limit, reason = n_distinct, f"only {n_distinct:,} of the {n_samples:,} samples differ from each other"
    default = (2, max(2, min(_DEFAULT_MOST_K, n_samples // 2, limit)))
    first, last = default if spec.k is None else (spec.k, spec.k) if isinstance(spec.k, int) else spec.k
    if last > limit:
        advice = f"Choose k up to {limit}." if limit > 1 else "Clustering needs more samples."
        raise InputError(f"k is {last}, but it can be at most {limit}, because {reason}. {advice}", "k_too_large")
    return range(first, last + 1)


def check_memory(
    n_samples: int, n_features: int, spec: Spec, limit: int | None = None, data_bytes: int = 0
) -> Estimate:
    """`n_features` counts those that are clustered, and `data_bytes` all that were read."""
    limit = limit or psutil.virtual_memory().total
    estimate = _estimate(n_samples, n_features, spec, data_bytes)
    if estimate.memory_bytes > limit:
        represented = _estimate(n_samples, n_features, spec.model_copy(update={"exact_limit": None}), data_bytes)
        advice = "Keep fewer features"
        if represented.memory_bytes <= limit:
            advice = f"Leave {named('exact_limit')} unset, so that representatives are clustered"
        raise InputError(
            f"Analysing {n_samples:,} samples needs about {estimate.memory_bytes / 1e9:,.1f} GB of memory, and the "
            f"limit is {limit / 1e9:,.1f} GB. {advice}.",
            "too_large",
        )
    return estimate


def _estimate(n_samples: int, n_features: int, spec: Spec, data_bytes: int) -> Estimate:
    """The factors are measured costs, in bytes or seconds, of one cell, pair or term."""
    preset = {name: value for name, value in PRESETS[spec.method].choices.items() if getattr(spec, name) == "auto"}
    spec = spec.model_copy(update=preset)
    name = "hierarchical" if spec.algorithm == "auto" else spec.algorithm
    algorithm, cells = find_algorithm(name), n_samples * n_features
    last_k = _DEFAULT_MOST_K if spec.k is None else spec.k if isinstance(spec.k, int) else spec.k[1]
    term = 2e-11 if spec.distance in _BY_MATRIX_PRODUCT else 5e-10 if spec.distance == "minkowski" else 1e-10

    memory = _IDLE_BYTES + _COPIES_OF_THE_DATA * data_bytes + _COPIES_OF_THE_CLUSTERED * 8 * cells
    seconds = data_bytes * (2e-6 if spec.reduction in ("laplacian", "lle") else 5e-9) + 3e-8 * cells
    n_tested = min(n_samples, MOST_SAMPLES)
    stand_in, n_draws = tested_with(name, n_tested, n_features, last_k)
    one_null = n_draws * find_algorithm(stand_in).draw_seconds(n_tested, n_features, last_k) + 1e-3
    seconds += spec.nulls * (one_null + n_tested * n_features * (3e-8 + term * n_tested))
    if spec.fits_once:
        fits = (1 if spec.start == "paper" else spec.restarts) * cells * last_k**2
        return Estimate(int(memory + 8 * n_samples * last_k**2), seconds + fits * (2e-8 if term < 1e-10 else 1e-7))

    resamples, limit = itemgetter("resamples", "exact_limit")(effort(spec, n_samples))
    n_points = n_samples if n_samples <= limit else min(limit, algorithm.exact_limit)
    pairs = n_points**2
    distances = pairs * n_features * term
    merging = n_samples * (2e-5 + 2000 * n_features * term) if n_points < n_samples else 0
    draw = algorithm.draw_seconds(n_points, n_features, last_k) + distances * (spec.feature_fraction < 1)
    each_thread = 4 * pairs * (1 if spec.feature_fraction < 1 else 0.45)
    memory += max(4 * pairs + thread_count() * each_thread, 12 * pairs) + n_points * last_k * resamples
    consensus = distances + merging + resamples * draw + 1e-8 * pairs * last_k
    return Estimate(int(memory), seconds + consensus * (2 if spec.weights in BY_FREQUENCY else 1))
