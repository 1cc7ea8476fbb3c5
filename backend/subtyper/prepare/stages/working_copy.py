"""The one copy of a table that the stages change, as small as the recipe allows."""

import numpy as np

from subtyper.numerics.arrays import Bools
from subtyper.numerics.blocks import Matrix, dense
from subtyper.options.census import Census
from subtyper.options.kinds import Kind
from subtyper.options.recipe import Recipe
from subtyper.options.spec import Spec
from subtyper.prepare.stages.transforms import keeps_zeros

# From this many cells, single precision halves the time and the memory. Distances are in single precision anyway.
_SINGLE_FROM = 2_000_000
# The widest range that leaves room in single precision for ratios of the values.
_SINGLE_RANGE = (1e-15, 1e15)
# A smaller table is always copied, so that a result outlives changes to its input.
SHARED_FROM = 50_000_000


def is_shared(census: Census, spec: Spec, kind: Kind) -> bool:
    """Whether a dense table is so large, and needs so little, that it is used where it lies. Betas keep their gaps."""
    if not isinstance(census.values, np.ndarray) or census.values.size < SHARED_FROM:
        return False
    if kind != "betas" and (census.has_gaps or spec.transform != "none" or spec.normalize != "none"):
        return False
    changes = {spec.transform, spec.normalize, spec.scale, spec.replicates, spec.batch, spec.run_order}
    return changes <= {"auto", "none", None} and spec.impute in ("auto", "by-pattern", "median")


def working_copy(census: Census, recipe: Recipe, kind: Kind, may_overwrite: bool) -> Matrix:
    """It is read-only if it is the table itself."""
    values = census.values
    if is_shared(census, recipe, kind):
        return np.lib.stride_tricks.as_strided(values, writeable=False)
    if not isinstance(values, np.ndarray):
        stays_sparse = recipe.normalize != "median-quotient" and recipe.run_order is None
        if stays_sparse and recipe.replicates == "none" and keeps_zeros(recipe, kind):
            return _same_cells(values, values.data.copy())
        values, may_overwrite = dense(values), True
    dtype = np.float32 if _fits_single(census, recipe) else np.float64
    return values.astype(dtype, copy=not (may_overwrite and values.flags.writeable))


def masks(census: Census) -> tuple[Matrix, Bools | None]:
    """The cells that are neither zero nor missing, and those that are missing if any are."""
    values = census.values
    if not isinstance(values, np.ndarray):
        return _same_cells(values, values.data != 0), None
    if not census.has_gaps:
        return values != 0 if census.zero_share else np.broadcast_to(True, values.shape), None
    detected, missing = values != 0, np.isnan(values)
    detected ^= missing
    return detected, missing


def _same_cells(sparse: Matrix, data: Matrix) -> Matrix:
    return type(sparse)((data, sparse.indices, sparse.indptr), shape=sparse.shape)


def _fits_single(census: Census, recipe: Recipe) -> bool:
    """A logarithm needs only seven digits of a value. Values as given may differ in none but their last."""
    tally, (smallest, largest) = census.tally, _SINGLE_RANGE
    in_range = smallest < tally.least_positive.min() and max(tally.highest.max(), -tally.lowest.min()) < largest
    is_harmless = census.values.dtype == np.float32 or recipe.transform != "none"
    return bool(np.prod(census.shape) >= _SINGLE_FROM and in_range and is_harmless)
