"""A matrix of distances between samples, as points that lie at those distances."""

import numpy as np
import pandas as pd

from subtyper.errors import InputError, listed
from subtyper.formats import Dataset
from subtyper.numerics.blocks import doubles
from subtyper.options.algorithms import find_algorithm
from subtyper.options.presets import PRESETS
from subtyper.options.spec import Spec, named
from subtyper.steps import Step

_NEED_FEATURES = (
    "keep_features", "drop_features", "features_where", "min_prevalence", "normalize", "transform", "scale",
    "log_offset", "top_features", "run_order", "max_qc_variation", "weights", "distance", "feature_fraction",
)  # fmt: skip
_CHANGE_NOTHING = ("none", "euclidean", 0)
# An axis with less than this share of the first one's variance is the rounding of the file.
_NO_VARIANCE = 1e-9
# So small a share of the variance in impossible directions is not worth a word.
_NEGLIGIBLE = 0.005


def check_distance_options(spec: Spec) -> None:
    given = spec.model_dump(include=set(_NEED_FEATURES), exclude_defaults=True)
    refused = [named(name) for name, value in given.items() if value not in _CHANGE_NOTHING]
    refused += [f"method {spec.method}"] * ("weights" in PRESETS[spec.method].choices)
    refused += [f"algorithm {spec.algorithm}"] * (
        spec.algorithm != "auto" and find_algorithm(spec.algorithm).needs_features
    )
    if refused:
        raise InputError(
            f"The table holds distances between samples, and {listed(refused)} would need their features. Leave that "
            "out, or give the table that the distances were made from.",
            "bad_option",
        )


def as_coordinates(dataset: Dataset) -> tuple[Dataset, list[Step]]:
    """Gower's (1966) principal coordinates, on every axis that has any variance."""
    order = dataset.matrix.index.argsort()
    distances = doubles(dataset.values)[np.ix_(order, order)]
    if not (unit := distances.max()):
        raise InputError("All the distances are zero, so there is nothing to cluster.", "no_variation")
    products = np.square(distances / unit) / -2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    variances, axes = np.linalg.eigh(products)
    kept = np.flatnonzero(variances > _NO_VARIANCE * variances[-1])[::-1]
    signs = np.where(np.sum(axes[:, kept] ** 3, axis=0) < 0, -1, 1)
    points = (axes[:, kept] * signs * np.sqrt(variances[kept]) * unit)[np.argsort(order)]

    words = f"Placed the samples at the given distances from each other, on {len(kept):,} principal coordinates."
    steps = [Step("distances", words)]
    if (lost := -variances[variances < 0].sum() / np.abs(variances).sum()) > _NEGLIGIBLE:
        words = f"No points can lie at exactly these distances: {lost:.0%} of their variation could not be placed."
        steps.append(Step("reason", words))
    names = pd.Index([f"axis {number + 1}" for number in range(len(kept))], dtype=object, name="feature")
    fields = {"feature_names": names.to_series(), "controls": [], "reading": dataset.reading}
    return Dataset.of(points, dataset.annotations, pd.DataFrame(index=names), **fields), steps
