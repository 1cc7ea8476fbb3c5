"""Whether a trend with sequencing depth is made by the depth, or by groups that were sequenced to different depths."""

import numpy as np

from subtyper.evidence.nulls import trends
from subtyper.numerics.arrays import Floats

# A trend with less of the variance than this, beyond chance, hides nothing.
_NOTABLE = 0.04
_SHALLOW = 0.1


def outlasts_thinning(counts: Floats, depth: Floats, is_logged: bool) -> bool:
    """Whether most of the trend is still there when reads are dropped at random to make all samples equally shallow.

    `counts` (n_samples, n_features) are some of the features as read, and `depth` is the total over all of them.
    """
    if not np.isfinite(counts).all() or depth.min() <= 0:
        return False
    basis = trends(len(depth), np.log1p(depth))[:, 1:]

    def trend_share(values: Floats, totals: Floats) -> float:
        if is_logged:
            values = np.log1p(values * (np.median(totals) / totals)[:, None])
            values -= values.mean(axis=1, keepdims=True)
        else:
            values = np.sqrt(values / totals[:, None])
        values -= values.mean(axis=0)
        return float(np.square(basis.T @ values).sum() / (np.square(values).sum() or 1) - basis.shape[1] / len(basis))

    if (before := trend_share(counts, depth)) < _NOTABLE:
        return False
    kept = np.minimum(np.quantile(depth, _SHALLOW) / depth, 1)
    thinned = np.random.default_rng(0).binomial(np.rint(counts).astype(np.int64), kept[:, None])
    return trend_share(thinned.astype(float), depth * kept) > max(before / 2, _NOTABLE)
