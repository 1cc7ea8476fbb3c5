"""Samples that seem to be on another scale: logged among unlogged ones, centred among uncentred, or in other units."""

import numpy as np

from subtyper.numerics.arrays import Floats, Ints

_FEWEST_FEATURES, _FEWEST_SAMPLES = 50, 10
# Samples of one assay agree on which features are high and which low, whatever their group.
_COMMON_PROFILE = 0.7
_SLOPES = (0.45, 2.2)
_MOST_SHARE = 0.25
# A real group differs in its means. One on another scale differs in its scatter too, by this factor, and no sample
# lies between it and the rest.
_FACTOR = 1.4


def on_another_scale(values: Floats) -> Ints:
    """Positions of a minority of samples whose values do not follow the others' profile one for one."""
    nobody = np.array([], np.int64)
    if len(values) < _FEWEST_SAMPLES or values.shape[1] < _FEWEST_FEATURES:
        return nobody
    centred = values - values.mean(axis=1, keepdims=True)
    profile = np.median(centred[:: max(len(values) // 200, 1)], axis=0)
    products, length = centred @ profile, np.linalg.norm(profile)
    if np.median(products / np.maximum(np.linalg.norm(centred, axis=1) * length, 1e-300)) < _COMMON_PROFILE:
        return nobody
    slopes = products / np.median(products)
    odd = (slopes < _SLOPES[0]) | (slopes > _SLOPES[1])
    usual = slopes[~odd]
    is_apart = (slopes[odd] < usual.min() / _FACTOR) | (slopes[odd] > usual.max() * _FACTOR)
    if odd.sum() > _MOST_SHARE * len(values) or not is_apart.all():
        return nobody
    if odd.sum() > 1:
        scatters = [np.median(centred[each].std(axis=0, ddof=1)) for each in (odd, ~odd)]
        odd &= max(scatters) > _FACTOR * min(scatters)
    return np.flatnonzero(odd)
