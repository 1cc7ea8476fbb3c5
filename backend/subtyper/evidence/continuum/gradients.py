"""The main gradient: each sample's place on it, the features that lead it, and whether groups lie across it."""

import numpy as np
import pandas as pd

from subtyper.evidence.continuum.components import Components, explained_share, group_means, kmeans_labels
from subtyper.evidence.continuum.gaps import CLEAR_GAP, gaps
from subtyper.evidence.judgement import Gradient
from subtyper.evidence.structure import FEWEST_UNITS
from subtyper.numerics.arrays import Floats, Ints
from subtyper.prepare.prepared import Arranged

_LEADING_FEATURES = 20
_ROUNDS = 3
_MOST_GROUPS = 10
# Shares of the variance of the leading components: of a gradient that is the main thing, and of one that can mislead.
_DOMINANT, _STRONG = 0.5, 0.2
# Groups are across a gradient if a place on it says no more than this about a sample's group.
_MOST_DEPENDENCE = 0.15
# Where nothing else stands out, a narrower gap will do: no bend of a curve can have made it.
_GAP_IN_NOISE = 3.7


def has_gradient(components: Components) -> bool:
    """Whether one direction stands far out from the noise."""
    return bool(
        components.noise and components.n_signal and components.squares[0] > _DOMINANT * components.squares.sum()
    )


def feature_axes(x: Floats, components: Components) -> Floats:
    """(n_features, n_components): what turns centred values into scores. x holds the samples of the components."""
    centred = x - x.mean(axis=0)
    axes = centred.T @ components.scores
    # Exact for the Euclidean distance; for another, the scale that fits best.
    fitted = centred @ axes
    return np.asarray(
        axes * (fitted * components.scores).sum(axis=0) / np.maximum(np.square(fitted).sum(axis=0), 1e-300)
    )


def places_on_gradient(embedded: Floats, rows: Ints, components: Components) -> Floats:
    """For all the samples, of which `rows` gave the components."""
    axes = feature_axes(embedded[rows], components)
    scores = embedded @ axes - embedded[rows].mean(axis=0) @ axes
    return components.curve.places(scores) if components.curve else scores[:, 0]


def describe_gradient(places: Floats, arranged: Arranged, features: pd.Index) -> Gradient:
    """Turned so that the feature that follows it most closely rises along it."""
    centred, sd = places - places.mean(), arranged.x.std(axis=0)
    correlations = centred @ arranged.x / (len(places) * (centred.std() or 1) * np.where(sd > 0, sd, np.inf))
    leading = np.argsort(-np.abs(correlations), kind="stable")[:_LEADING_FEATURES]
    sign = -1 if correlations[leading[0]] < 0 else 1
    turned = (sign * centred)[np.argsort(arranged.rows)]
    return Gradient(
        places=((turned - turned.min()) / (np.ptp(turned) or 1)).tolist(),
        features=dict(zip(features[arranged.columns[leading]], (sign * correlations[leading]).tolist(), strict=True)),
    )


def crossed_gradient(components: Components, labels: Ints | None, is_gaussian: bool) -> Floats | None:
    """The direction, in the components, of a gradient that runs through separate groups and hides or cuts them.

    `labels` are the groups that were found, if any. `is_gaussian` says that the samples passed for one Gaussian cloud.
    """
    scores = components.scores
    if components.n_signal < 2:
        return None
    direction = np.zeros(scores.shape[1])
    direction[: components.n_signal] = _direction_within_groups(scores[:, : components.n_signal])
    places = (scores @ direction)[:, None]
    if np.square(places).sum() < _STRONG * components.squares.sum():
        return None
    beneath = _separate_groups(scores - places * direction, _GAP_IN_NOISE if is_gaussian else CLEAR_GAP)
    if beneath is None or _dependence(beneath, places) > _MOST_DEPENDENCE:
        return None
    within = places - group_means(places, beneath)[beneath]
    if labels is not None and explained_share(within, labels) < _STRONG:  # it did not mislead
        return None
    return direction if _separate_groups(within, CLEAR_GAP) is None else None


def _direction_within_groups(scores: Floats) -> Floats:
    """At equal variance, k-means cuts between groups before it cuts a gradient, however strong that was."""
    n_clusters, clustered = scores.shape[1], scores / np.linalg.norm(scores, axis=0)
    for _ in range(_ROUNDS):
        labels = kmeans_labels(clustered, range(n_clusters, n_clusters + 1))[0]
        direction = np.linalg.svd(scores - group_means(scores, labels)[labels], full_matrices=False)[2][0]
        clustered = scores - np.outer(scores @ direction, direction)
    return np.asarray(direction)


def _separate_groups(scores: Floats, least_gap: float) -> Ints | None:
    """The coarsest split that has such a gap between every two of its groups."""
    for labels in kmeans_labels(scores, range(2, min(_MOST_GROUPS, len(scores) // FEWEST_UNITS) + 1)):
        if np.bincount(labels).min() >= FEWEST_UNITS and min(gaps(scores, labels).values(), default=0) > least_gap:
            return np.asarray(labels)
    return None


def _dependence(labels: Ints, places: Floats) -> float:
    """The share of the variance of the memberships that a cubic in the places explains."""
    powers = np.linalg.qr(np.vander(places[:, 0] / places.std(), 4))[0]
    members = np.eye(int(labels.max()) + 1)[labels]
    members -= members.mean(axis=0)
    return float(np.square(powers.T @ members).sum() / np.square(members).sum())
