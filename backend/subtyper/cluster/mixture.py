"""scikit-learn's Gaussian mixture on the principal components of each draw, started from Ward's clusters."""

import numpy as np

from subtyper.cluster.hierarchical.trees import tree_labels
from subtyper.cluster.metric import Metric
from subtyper.cluster.ordination import principal_coordinates
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.rows import centres
from subtyper.options.recipe import Recipe
from subtyper.steps import Step

# Enough to part ten groups. A search for more groups takes one component for each.
_COMPONENTS = 10
# A cluster gets a covariance of its own if the average cluster has this many samples for each component.
_SAMPLES_PER_COMPONENT = 5
# Added to each variance, as a share of its component's, so that no cluster can shrink to a point.
_RIDGE = 0.01


def label_draws(distances: Floats, weights: Ints, ks: range, recipe: Recipe, labels: Ints) -> None:
    tree_labels(distances, weights, "ward", ks, labels)
    for weight, by_k in zip(weights, labels, strict=True):
        points = np.flatnonzero(weight)
        ordination = principal_coordinates(np.sqrt(distances[np.ix_(points, points)]), max(_COMPONENTS, ks[-1]))
        scores = ordination.coordinates[:, ordination.explained > 0]
        for found in by_k:
            if found[points].any():
                found[points] = _refined(scores / scores.std(axis=0), found[points])


def details(x: Floats, metric: Metric, recipe: Recipe) -> list[Step]:
    axes = "components" if metric.is_euclidean else "coordinates"
    words = (
        f"Fitted each mixture to the draw's leading principal {axes}, from Ward's clusters. Clusters shared one "
        f"covariance unless they averaged {_SAMPLES_PER_COMPONENT} samples for each axis."
    )
    return [Step("cluster", words)]


def _refined(scores: Floats, start: Ints) -> Ints:
    from sklearn import config_context
    from sklearn.mixture import GaussianMixture

    (n_samples, n_components), sizes, means = scores.shape, np.bincount(start), centres(scores, start)
    residuals = scores - means[start]
    precision = np.linalg.inv(residuals.T @ residuals / n_samples + _RIDGE * np.eye(n_components))
    own_shapes = n_samples >= _SAMPLES_PER_COMPONENT * n_components * len(sizes)
    mixture = GaussianMixture(
        len(sizes),
        covariance_type="full" if own_shapes else "tied",
        reg_covar=_RIDGE,
        max_iter=1000,
        weights_init=sizes / n_samples,
        means_init=means,
        precisions_init=np.array([precision] * len(sizes)) if own_shapes else precision,
        random_state=0,
    )
    with config_context(assume_finite=True, skip_parameter_validation=True):
        return np.asarray(mixture.fit_predict(scores))
