"""The smooth curve that runs through the middle of the samples (Hastie and Stuetzle 1989)."""

from dataclasses import dataclass

import numpy as np

from subtyper.numerics.arrays import Floats, Ints

_KNOTS, _STEPS, _ROUNDS = 25, 400, 5
# Lets the curve bend about five times among a hundred samples, and keeps it straight where there are none.
_STIFFNESS = 0.7
# The curve goes on straight for this share of its length at each end, so that no sample piles up there.
_OVERHANG = 0.1
_RIDGE = 1e-9


@dataclass(frozen=True)
class Curve:
    points: Floats
    """Close points along the curve: steps x n_components."""
    lengths: Floats
    """How far along the curve each of them is."""

    def places(self, scores: Floats) -> Floats:
        """How far along the curve is the point nearest to each sample."""
        return self.lengths[self._nearest(scores)]

    def residuals(self, scores: Floats) -> Floats:
        return np.asarray(scores - self.points[self._nearest(scores)])

    def _nearest(self, scores: Floats) -> Ints:
        return np.asarray((np.square(self.points).sum(axis=1) - 2 * scores @ self.points.T).argmin(axis=1))


def places_on_tour(stops: Floats) -> Floats:
    """How far along each stop is, on the shortest of the tours that always go on to the nearest new one."""
    distances, everyone = np.linalg.norm(stops[:, None] - stops, axis=2), np.arange(len(stops))
    places, here = np.where(np.eye(len(stops)), 0, np.nan), everyone  # a tour from each stop
    for _ in everyone[1:]:
        there = np.where(np.isnan(places), distances[here], np.inf).argmin(axis=1)
        places[everyone, there], here = places[everyone, here] + distances[here, there], there
    return np.asarray(places[places.max(axis=1).argmin()])


def principal_curve(scores: Floats, guess: Floats) -> Curve:
    """The better fit from two starts: the first component, and a guess at each sample's place."""
    curves = [_curve_from(scores, places) for places in (scores[:, 0], guess)]
    return min(curves, key=lambda curve: float(np.square(curve.residuals(scores)).sum()))


def _curve_from(scores: Floats, places: Floats) -> Curve:
    """Smooth the samples along their places, and move each to the nearest point of the result, in turn."""
    bends = np.diff(np.eye(_KNOTS), 2, axis=0)
    penalty, steps = _STIFFNESS * bends.T @ bends + _RIDGE * np.eye(_KNOTS), _hats(np.linspace(0, 1, _STEPS))
    for _ in range(_ROUNDS):
        hats = _hats(_OVERHANG + (1 - 2 * _OVERHANG) * (places - places.min()) / (np.ptp(places) or 1))
        points = steps @ np.linalg.solve(hats.T @ hats + penalty, hats.T @ scores)
        curve = Curve(points, np.append(0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))))
        places = curve.places(scores)
    return curve


def _hats(places: Floats) -> Floats:
    """The weights that interpolate between evenly spaced knots, for places from 0 to 1."""
    return np.asarray(np.maximum(1 - np.abs(places[:, None] * (_KNOTS - 1) - np.arange(_KNOTS)), 0))
