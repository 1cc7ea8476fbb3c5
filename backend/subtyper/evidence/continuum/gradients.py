"""The main gradient: each sample's place on it, the features that lead it, and whether groups lie across it."""

import numpy as np
import pandas as pd

from subtyper.evidence.continuum.components import Components, explained_share, group_means, kmeans_labels
from subtyper.evidence.continuum.separation import EVEN, gaps
from subtyper.evidence.judgement import Gradient
from subtyper.evidence.structure import FEWEST_UNITS
from subtyper.numerics.arrays import Floats, Ints
from subtyper.prepare.prepared import Arranged

_LEADING_FEATURES = 20
_ROUNDS = 3
_MOST_GROUPS, _MOST_GRADIENTS = 10, 3
# Shares of the variance of the leading components: of a gradient that is the main thing, and of one that can mislead.
_DOMINANT, _STRONG = 0.5, 0.2
# Among so many samples, noise does not give one component this many times the variance of the next.
_FEWEST_SAMPLES, _AHEAD = 20, 2
# A gradient is shared: this many features have at least this correlation with it.
_FEWEST_FOLLOWING, _FOLLOWS = 3, 0.4
# Groups are across a gradient if a place on it says no more than this about a sample's group.
_MOST_DEPENDENCE = 0.15
# A ring seen from the side has a separation of 1.2 times an even gradient's. Groups must pass this, by so many errors.
_APART, _CLEARLY = 1.3 * EVEN, 3.5


def has_gradient(components: Components, is_like_a_continuum: bool) -> bool:
    """Whether there are samples enough to show one, and the test found it or one direction stands far out."""
    squares = components.squares
    if len(components.scores) < _FEWEST_SAMPLES or not components.n_signal:
        return False
    is_ahead = len(squares) > 1 and squares[0] > _AHEAD * squares[1]
    return bool(is_like_a_continuum or is_ahead or (components.noise and squares[0] > _DOMINANT * squares.sum()))


def is_shared(scores: Floats, x: Floats) -> bool:
    """Whether several features follow a score for each sample, and not only one or two that outweigh the others."""
    closest = np.sort(np.abs(_correlations(scores, x)))[::-1]
    return bool(closest[:_FEWEST_FOLLOWING][-1] >= _FOLLOWS)


def _correlations(scores: Floats, x: Floats) -> Floats:
    centred, sd = scores - scores.mean(), x.std(axis=0)
    return np.asarray(centred @ x / (len(x) * (centred.std() or 1) * np.where(sd > 0, sd, np.inf)))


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
    return components.curve.places(scores[:, : components.n_signal]) if components.curve else scores[:, 0]


def describe_gradient(places: Floats, arranged: Arranged, features: pd.Index) -> Gradient:
    """Turned so that the feature that follows it most closely rises along it."""
    centred, correlations = places - places.mean(), _correlations(places, arranged.x)
    leading = np.argsort(-np.abs(correlations), kind="stable")[:_LEADING_FEATURES]
    sign = -1 if correlations[leading[0]] < 0 else 1
    turned = (sign * centred)[np.argsort(arranged.rows)]
    return Gradient(
        places=((turned - turned.min()) / (np.ptp(turned) or 1)).tolist(),
        features=dict(zip(features[arranged.columns[leading]], (sign * correlations[leading]).tolist(), strict=True)),
    )


def crossed_gradients(components: Components, labels: Ints | None) -> Floats | None:
    """The directions, as rows over the components, of gradients that run through separate groups and hide or cut them.

    `labels` are the groups that were found, if any.
    """
    signal = components.signal
    for count in range(1, min(_MOST_GRADIENTS + 1, components.n_signal) if components.noise else 0):
        directions = _directions_within_groups(signal, count)
        places = signal @ directions.T
        if np.square(places).sum() < _STRONG * components.squares.sum():
            continue
        beneath = _separate_groups(signal - places @ directions, _APART)
        if beneath is None or _dependence(beneath, places) > _MOST_DEPENDENCE:
            continue
        within = places - group_means(places, beneath)[beneath]
        has_misled = labels is None or explained_share(within, labels) >= _STRONG
        if has_misled and _separate_groups(within, EVEN) is None:
            return np.pad(directions, [(0, 0), (0, len(components.squares) - components.n_signal)])
    return None


def _directions_within_groups(scores: Floats, count: int) -> Floats:
    """At equal variance, k-means cuts between groups before it cuts a gradient, however strong that was."""
    n_clusters, clustered = scores.shape[1] - count + 1, scores / np.linalg.norm(scores, axis=0)
    for _ in range(_ROUNDS):
        labels = kmeans_labels(clustered, range(n_clusters, n_clusters + 1))[0]
        directions = np.linalg.svd(scores - group_means(scores, labels)[labels], full_matrices=False)[2][:count]
        clustered = scores - scores @ directions.T @ directions
    return np.asarray(directions)


def _separate_groups(scores: Floats, least: float) -> Ints | None:
    """The coarsest split that has a clear gap between every two of its groups."""
    for labels in kmeans_labels(scores, range(2, min(_MOST_GROUPS, len(scores) // FEWEST_UNITS) + 1)):
        if np.bincount(labels).min() >= FEWEST_UNITS and min(gaps(scores, labels, least), default=0) > _CLEARLY:
            return np.asarray(labels)
    return None


def _dependence(labels: Ints, places: Floats) -> float:
    """The share of the variance of the memberships that cubics in the places explain, beyond chance."""
    standard = places / places.std(axis=0)
    powers = np.linalg.qr(np.hstack([np.ones((len(places), 1)), standard, standard**2, standard**3]))[0]
    members = np.eye(int(labels.max()) + 1)[labels]
    members -= members.mean(axis=0)
    return float(np.square(powers.T @ members).sum() / np.square(members).sum() - 3 * places.shape[1] / len(places))
