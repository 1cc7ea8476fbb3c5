"""Puts new samples in existing groups, from distances alone.

A group is scored by the distance to its centre, or to its nearest members. The rule used is the one that best returns
the known samples to their own groups, each left out in turn. The same trial turns scores into probabilities.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from subtyper.numerics.arrays import Bools, Floats, Ints

NEIGHBOURS = 3
MOST_ALLOWANCE = 1.5


@dataclass(frozen=True)
class Assigner:
    labels: Ints
    spreads: Floats
    """Each group's mean squared distance to its centre."""
    by_centre: bool
    temperature: float
    reach: float
    """A sample further than this from every known sample is unlike any."""
    usual_gap: float

    def probabilities(self, distances: Floats) -> Floats:
        """(n_new, n_groups), from (n_new, n_known) distances."""
        squared = np.square(distances, dtype=float)
        scores = _means(squared, self.labels) - self.spreads if self.by_centre else _nearest(squared, self.labels)
        return _chances(scores, self.temperature, len(self.labels))

    def unlike_any(self, gaps: Floats, aligned: bool = False) -> Bools:
        """From each sample's distance to the nearest known one. Another platform sets every sample a little further."""
        allowance = np.clip(np.median(gaps) / (self.usual_gap or np.inf), 1, MOST_ALLOWANCE) if aligned else 1
        unlike: Bools = gaps > self.reach * allowance
        return unlike


def fit_assigner(distances: Floats, labels: Ints) -> Assigner:
    """From (n_known, n_known) distances, and labels that count from 0."""
    squared = np.square(distances, dtype=float)
    sizes, own = np.bincount(labels), (np.arange(len(labels)), labels)
    to_centres = _means(squared, labels)
    spreads = np.bincount(labels, to_centres[own]) / sizes / 2
    to_centres -= spreads
    to_centres[own] *= (sizes / np.maximum(sizes - 1, 1))[labels] ** 2  # the centre moves away when a member leaves
    scale = squared.mean() or 1.0
    np.fill_diagonal(squared, np.nan)
    tried = sizes[labels] > 1  # a singleton that is left out has no group to return to
    trials = [_trial(scores[tried], labels[tried], scale) for scores in (to_centres, _nearest(squared, labels))]
    # Centres generalise better, so the neighbours must win by more than luck.
    by_centre = trials[0][0] - trials[1][0] <= np.sqrt(trials[0][0] + trials[1][0])
    gaps = np.sqrt(np.nanmin(squared, axis=1))
    low, usual, high, nearly_all = np.quantile(gaps, [0.25, 0.5, 0.75, 0.975])
    # The last term is for sparse data, where most samples have an identical twin.
    reach = max(high + 1.5 * (high - low), nearly_all, np.sqrt(scale) / 4)
    return Assigner(labels, spreads, bool(by_centre), trials[0 if by_centre else 1][1], float(reach), float(usual))


def _means(squared: Floats, labels: Ints) -> Floats:
    sizes = np.bincount(labels)
    means: Floats = squared @ (np.eye(len(sizes))[labels] / sizes)
    return means


def _nearest(squared: Floats, labels: Ints) -> Floats:
    """The mean over each group's nearest members. NaN marks a sample's distance to itself, which does not count."""
    closest = [np.sort(squared[:, labels == group], axis=1)[:, :NEIGHBOURS] for group in range(labels.max() + 1)]
    return np.column_stack([np.nansum(few, axis=1) / np.isfinite(few).sum(axis=1).clip(1) for few in closest])


def _chances(scores: Floats, temperature: float, n_known: int) -> Floats:
    """With Laplace's rule of succession, since n samples cannot show that an error is rarer than one in n."""
    return np.asarray((n_known * softmax(-scores / temperature, axis=1) + 1) / (n_known + scores.shape[1]))


def _trial(scores: Floats, labels: Ints, scale: float) -> tuple[int, float]:
    """The number of errors, and the most cautious temperature in the 95% interval of the likelihood."""
    n = len(labels)
    temperatures = scale * np.logspace(0, -15, 121)  # squared weights can span as many orders
    losses = np.array([-np.log(_chances(scores, each, n)[np.arange(n), labels]).sum() for each in temperatures])
    return int((scores.argmin(axis=1) != labels).sum()), float(temperatures[np.argmax(losses <= losses.min() + 1.92)])
