"""The modified Weiszfeld algorithm for the geometric median (Vardi and Zhang, PNAS 97:1423, 2000)."""

import numpy as np

from subtyper.numerics.arrays import Floats
from subtyper.numerics.jit import inline, kernel

_MOST_ITERATIONS = 10_000


@inline
def _distance(a: Floats, b: Floats) -> float:
    total = 0.0
    for f in range(len(a)):
        total += (a[f] - b[f]) ** 2
    return float(np.sqrt(total))


@inline
def _forces(x: Floats, eta: Floats, y: Floats, touching: float, pull: Floats) -> tuple[float, float, float]:
    """Fill in the pull of the rows apart from y. Returns its length, their Σ η/distance, and the others' weight."""
    stiffness = hold = strength = 0.0
    for f in range(len(y)):
        pull[f] = 0
    for row in range(len(x)):
        length = _distance(x[row], y)
        if length <= touching:
            hold += eta[row]
            continue
        attraction = eta[row] / length
        stiffness += attraction
        for f in range(len(y)):
            pull[f] += attraction * (x[row, f] - y[f])
    for f in range(len(y)):
        strength += pull[f] ** 2
    return float(np.sqrt(strength)), stiffness, hold


@kernel
def descend(x: Floats, eta: Floats, y: Floats, spread: float) -> None:
    """Move y to the geometric median of the rows of x, which weigh η. Tolerances are relative to `spread`."""
    # The iteration nears a minimum that lies on a row only slowly, so the one row that could be it is tried first.
    pull, central, least = np.empty(len(y)), 0, np.inf
    for row in range(len(x)):
        total = 0.0
        for other in range(len(x)):
            total += eta[other] * _distance(x[other], x[row])
        if total < least:
            central, least = row, total
    strength, _, hold = _forces(x, eta, x[central], 0.0, pull)
    if strength < (1 - 1e-12) * hold:
        for f in range(len(y)):
            y[f] = x[central, f]
        return

    for _ in range(_MOST_ITERATIONS):
        strength, stiffness, hold = _forces(x, eta, y, 1e-12 * spread, pull)
        if strength <= hold:
            break
        for f in range(len(y)):
            y[f] += (1 - hold / strength) / stiffness * pull[f]
        if (strength - hold) / stiffness <= 1e-10 * spread:
            break
