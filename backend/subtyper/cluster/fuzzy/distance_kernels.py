"""Distances from samples to the centres of fuzzy c-means.

The samples lie in tiles (tile, feature, sample) that fit in cache, so every inner loop runs along samples and
vectorises. Features come in fours. Both axes are padded with zeros.
"""

from subtyper.numerics.arrays import Floats, Scalar
from subtyper.numerics.jit import inline, kernel
from subtyper.numerics.lanes import LANES, keep_rolled, load, magnitude, store
from subtyper.numerics.power import minkowski_term, raise_to

# Other metrics are named by their Minkowski power, 1 or more.
SQUARED_EUCLIDEAN = 0.0
CANBERRA = -1.0
SIGNED_CANBERRA = -2.0

# Makes Canberra's 0/0 a zero, on features scaled to at most 1. A product of two stays a normal float.
TINY = 1e-150


@kernel
def _add_canberra(x: Floats, spans: Floats, signed: bool, centres: Floats, out: Floats) -> None:
    """A term is |x - v| / ((|x| + |v|) · span), with span = 1 / weight. Division is slow, so two terms share one."""
    width = x.shape[1]
    for pair in range(len(x) // 2):
        j = 2 * pair
        span0, span1 = spans[j], spans[j + 1]
        for k in range(len(centres)):
            v0, v1 = centres[k, j], centres[k, j + 1]
            s0, s1 = max(abs(v0) * span0, TINY), max(abs(v1) * span1, TINY)
            if signed:
                for i in range(width):
                    a, b = abs(x[j, i]) * span0 + s0, abs(x[j + 1, i]) * span1 + s1
                    out[k, i] += (abs(x[j, i] - v0) * b + abs(x[j + 1, i] - v1) * a) / (a * b)
            else:
                for i in range(width):
                    a, b = x[j, i] * span0 + s0, x[j + 1, i] * span1 + s1
                    out[k, i] += (abs(x[j, i] - v0) * b + abs(x[j + 1, i] - v1) * a) / (a * b)


@inline
def _gaps(x: Floats, j: int, i: int, v: tuple[float, float, float, float]) -> tuple[Scalar, Scalar, Scalar, Scalar]:
    return load(x, (j, i)) - v[0], load(x, (j + 1, i)) - v[1], load(x, (j + 2, i)) - v[2], load(x, (j + 3, i)) - v[3]


@inline
def _add_plain(x: Floats, squared: bool, centres: Floats, out: Floats) -> None:
    """Squared Euclidean or Manhattan terms. Each has a loop of its own: a test inside would overflow the registers."""
    keep_rolled()
    for quad in range(len(x) // 4):
        j = 4 * quad
        for k in range(len(centres)):
            v = centres[k, j], centres[k, j + 1], centres[k, j + 2], centres[k, j + 3]
            if squared:
                for i in range(0, x.shape[1], LANES):
                    a, b, c, d = _gaps(x, j, i, v)
                    store(out, (k, i), load(out, (k, i)) + a * a + b * b + c * c + d * d)
            else:
                for i in range(0, x.shape[1], LANES):
                    a, b, c, d = _gaps(x, j, i, v)
                    store(out, (k, i), load(out, (k, i)) + magnitude(a) + magnitude(b) + magnitude(c) + magnitude(d))


@inline
def _minkowski(x: Floats, power: float, centres: Floats, out: Floats) -> None:
    keep_rolled()
    for j in range(len(x)):
        for k in range(len(centres)):
            for i in range(0, x.shape[1], LANES):
                term = minkowski_term(magnitude(load(x, (j, i)) - centres[k, j]), power)
                store(out, (k, i), load(out, (k, i)) + term)
    for k in range(len(centres)):
        for i in range(0, x.shape[1], LANES):
            store(out, (k, i), raise_to(load(out, (k, i)), 1 / power))


@kernel
def tile_distances(x: Floats, spans: Floats, metric: float, centres: Floats, out: Floats) -> None:
    """From the samples of one tile (d, width) to the centres (c, d), into out (c, width).

    Only Canberra reads the spans: under the other metrics, weights are part of the coordinates.
    """
    cells = out.reshape(-1)
    for cell in range(len(cells)):
        cells[cell] = 0.0
    if metric <= CANBERRA:
        _add_canberra(x, spans, metric == SIGNED_CANBERRA, centres, out)
    elif metric > 1:
        _minkowski(x, metric, centres, out)
    else:
        _add_plain(x, metric == SQUARED_EUCLIDEAN, centres, out)


@kernel
def distances(tiles: Floats, spans: Floats, metric: float, centres: Floats, out: Floats) -> None:
    """Into out (tile, c, width)."""
    for tile in range(len(tiles)):
        tile_distances(tiles[tile], spans, metric, centres, out[tile])
