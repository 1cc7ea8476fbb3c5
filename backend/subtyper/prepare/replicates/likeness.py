"""Whether samples that might be replicates resemble each other as replicates do."""

from dataclasses import dataclass

import numpy as np

from subtyper.numerics.arrays import Array, Floats, Ints
from subtyper.numerics.blocks import Matrix, dense
from subtyper.options.census import evenly

MOST_SAMPLES = 1000
MOST_FEATURES = 2000
# Sets are beyond chance if the nearest sample is of the same set this many times more often, within these bounds.
_TIMES_CHANCE, _BEYOND_CHANCE = 3, (0.25, 0.75)
# Technical replicates are nearly always each other's nearest, and much nearer than the next sample.
_TIGHT_NEAREST, _TIGHT_RATIO = 0.9, 0.6
# Among fewer zeros than this, a zero is a dropout and would swamp the distance. Among more, it is a measurement.
_FEW_ZEROS = 0.2


@dataclass(frozen=True)
class Likeness:
    """Over the samples that have a supposed replicate."""

    nearest: float  # the share whose nearest sample is one
    chance: float  # that share if the sets meant nothing
    ratio: float  # the median of: distance to the nearest replicate / distance to the nearest other sample

    @property
    def beyond_chance(self) -> bool:
        return bool(self.nearest >= np.clip(_TIMES_CHANCE * self.chance, *_BEYOND_CHANCE))

    @property
    def tight(self) -> bool:
        return self.nearest >= _TIGHT_NEAREST and self.ratio <= _TIGHT_RATIO


def likeness(
    x: Matrix, rows: Ints, columns: Ints, sets: Array, tags: Array | None = None, is_prepared: bool = False
) -> Likeness:
    """For values x, read in the order of `rows` and `columns`; `sets` and `tags` follow `rows`.

    Samples of other sets with the same tag are not rivals: a shared batch would make them look close. A large matrix
    is thinned evenly, to whole sets.
    """
    _, codes, sizes = np.unique(sets, return_inverse=True, return_counts=True)
    kept = codes % -(-len(rows) // MOST_SAMPLES) == 0
    codes = codes[kept]
    distances = _distances(dense(x[np.ix_(rows[kept], evenly(columns, MOST_FEATURES))]), is_prepared)
    same = codes[:, None] == codes
    rivals = ~same
    if tags is not None:
        batches = np.unique(tags[kept], return_inverse=True)[1]
        rivals &= (batches[:, None] != batches) | (tags[kept] == "")
    np.fill_diagonal(same, False)
    within, between = (np.where(pairs, distances, np.inf).min(axis=1) for pairs in (same, rivals))
    judged = np.isfinite(within) & np.isfinite(between) & (between > 0)
    if not judged.any():
        return Likeness(0.0, 0.0, 1.0)
    siblings = sizes[codes][judged] - 1
    return Likeness(
        nearest=float(np.mean(within[judged] < between[judged])),
        chance=float(np.mean(siblings / (siblings + rivals.sum(axis=1)[judged]))),
        ratio=float(np.median(within[judged] / between[judged])),
    )


def _distances(x: Floats, is_prepared: bool) -> Floats:
    """Root mean squared differences over the features that two samples both have; of logs, for raw amounts."""
    x = x.astype(np.float64)
    values = x[~np.isnan(x)]
    if not is_prepared and len(values) and values.min() >= 0:
        x = np.log(np.where(x > 0, x, np.nan)) if np.mean(values == 0) < _FEW_ZEROS else np.sqrt(x)
    seen = (~np.isnan(x)).astype(np.float64)
    x = np.nan_to_num(x)
    x = (x - x.sum(axis=0) / np.maximum(seen.sum(axis=0), 1)) * seen
    squares, shared = np.square(x) @ seen.T, seen @ seen.T
    sums = np.maximum(squares + squares.T - 2 * x @ x.T, 0)
    return np.asarray(np.sqrt(np.divide(sums, shared, out=np.full_like(sums, np.inf), where=shared > 0)))
