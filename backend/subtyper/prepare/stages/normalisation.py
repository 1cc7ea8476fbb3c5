"""Removes differences in depth or dilution between samples."""

import numpy as np

from subtyper.numerics.arrays import Floats
from subtyper.numerics.blocks import Matrix, by_columns, columns_of
from subtyper.prepare.stages.stage import Context, Fitted, Learnt, Stage, Training
from subtyper.prepare.stages.transforms import divide_rows, row_totals

# A median of this many ratios is good to about 2%. A larger table takes them from the features that every sample has.
_ENOUGH_RATIOS, _ALL_RATIOS_UP_TO = 2000, 2_000_000


def medians(x: Floats) -> Floats:
    """Each column's median, leaving out NaN; 0 for a column of nothing else."""

    def of_block(block: Floats) -> Floats:
        known = len(block) - np.count_nonzero(np.isnan(block), axis=0)
        block.sort(axis=0)
        middle = np.take_along_axis(block, np.stack([np.maximum(known - 1, 0) // 2, known // 2]), axis=0)
        return np.asarray(np.nan_to_num(middle.mean(axis=0)))

    return by_columns(x, of_block) if x.size else np.zeros(x.shape[1])


def quotients(x: Floats, reference: Floats) -> Floats:
    """Each sample's median ratio to the reference profile, over the features that both have (Dieterle et al. 2006)."""
    used = np.flatnonzero(reference > 0)
    ratios = columns_of(x, used) / reference[used]
    ratios[ratios <= 0] = np.nan
    return medians(ratios.T)


def _fit(x: Matrix, training: Training) -> Fitted:
    if training.recipe.normalize == "total":
        totals = row_totals(x, training.gaps is not None)
        total = np.median(totals[totals > 0]) if totals.any() else 1.0
        return {"total": np.array(total)}, f"Scaled each sample to the median total, {total:,.6g}."
    if training.recipe.normalize == "none":
        return {}, None
    words = "Divided each sample by its median ratio to the median profile"
    if x.size <= _ALL_RATIOS_UP_TO or x.shape[1] <= _ENOUGH_RATIOS:
        return {"reference": medians(x)}, f"{words}."
    order = training.census.columns
    fullest = np.sort(order[np.argsort(training.census.prevalence[order], kind="stable")[-_ENOUGH_RATIOS:]])
    reference = np.zeros(x.shape[1])
    reference[fullest] = medians(columns_of(x, fullest))
    return {"reference": reference}, f"{words}, over the {_ENOUGH_RATIOS:,} best-detected features."


def _apply(x: Matrix, context: Context, learnt: Learnt) -> None:
    if "total" in learnt:
        divide_rows(x, row_totals(x, context.gaps is not None) / learnt["total"])
    elif "reference" in learnt:
        divide_rows(x, quotients(x, learnt["reference"]))


NORMALISE = Stage("normalise", _fit, _apply)
