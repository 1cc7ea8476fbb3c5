"""A power function that vectorises. The C library's does not, and would take most of the time wherever it is used."""

import math

import numpy as np

from subtyper.numerics.arrays import Scalar
from subtyper.numerics.jit import inline
from subtyper.numerics.lanes import broadcast, floor, greater, if_less, lesser, view

_LN2 = math.log(2)
_ONE_BITS, _ROOT_HALF_BITS, _WHOLE_BITS = (int(np.float64(value).view(np.int64)) for value in (1, 0.5**0.5, 2**52))
_ATANH = tuple(2 / _LN2 / odd for odd in range(17, 0, -2))
_EXP = tuple(_LN2**order / math.factorial(order) for order in range(11, -1, -1))
_LEAST_EXPONENT = -900.0  # results below this power of 2 are 0, which keeps slow subnormal numbers out of later sums


@inline
def raise_to(base: Scalar, exponent: float) -> Scalar:
    """A vector of float64 to a power, to about 12 digits, for base ≥ 0, exponent > 0 and a result that is finite."""
    bits = view(base, np.int64)
    octave = (bits + (_ONE_BITS - _ROOT_HALF_BITS)) >> 52
    mantissa = view(bits + _ONE_BITS - (octave << 52), np.float64)
    s, series = (mantissa - 1) / (mantissa + 1), broadcast(0.0)
    for coefficient in _ATANH:
        series = series * (s * s) + coefficient
    # Adding 2^52 moves a whole number between a float's value and its lowest bits. `floor` keeps the sums in order.
    log2 = exponent * (floor(view(octave + _WHOLE_BITS, np.float64) - (2.0**52 + 1023)) + s * series)

    whole, power = floor(greater(log2, _LEAST_EXPONENT) + 0.5), broadcast(0.0)
    for coefficient in _EXP:
        power = power * (log2 - whole) + coefficient
    scale = view(view(whole + (2.0**52 + 1023), np.int64) << 52, np.float64)
    return if_less(broadcast(0.0), lesser(base, log2 - _LEAST_EXPONENT), power * scale, broadcast(0.0))


@inline
def minkowski_term(gap: Scalar, power: float) -> Scalar:
    """For a vector of gaps ≥ 0. The usual powers need no logarithm."""
    if power == 1:
        return gap
    if power == 3:
        return gap * gap * gap
    return (gap * gap) * (gap * gap) if power == 4 else raise_to(gap, power)
