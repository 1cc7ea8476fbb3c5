"""Drift along a run, measured in quality controls: injections of one pooled sample among the others.

As in QC-RLSC (Dunn et al., Nature Protocols 6:1060, 2011), a local line is fitted through each feature's controls, as
smooth as predicts them best, and taken out of every sample. Each batch has its own, so steps between batches go too.
"""

import numpy as np
import pandas as pd

from subtyper.errors import InputError, listed
from subtyper.formats import Dataset
from subtyper.numerics.arrays import Array, Floats
from subtyper.numerics.blocks import doubles
from subtyper.options.spec import Spec, named
from subtyper.prepare.annotation_names import words_of
from subtyper.prepare.selection import level_names
from subtyper.prepare.stages.normalisation import medians
from subtyper.prepare.stages.stage import Context, Fitted, Learnt, Stage, Training

# Of the Gaussian weights, as shares of a batch's length. The last gives a straight line.
_BANDWIDTHS = (0.08, 0.16, 0.32, 100)
_FEWEST_FOR_A_LINE = 4
# A control that is this many median deviations off is a failed injection, and counts as no further.
_MOST_DEVIATIONS = 6
_RIDGE = 1e-9


def fit_drift(controls: Dataset, spec: Spec, is_multiplicative: bool) -> dict[str, Array]:
    """Each feature's departure from its usual level, at each control."""
    annotations = controls.annotations[controls.annotations[str(spec.run_order)].notna()].sort_index()
    values = doubles(controls.values)[controls.annotations.index.get_indexer(annotations.index)]
    if is_multiplicative:
        values = np.log(np.where(values > 0, values, np.nan))
    column = batch_column(annotations, spec)
    order, batches = annotations[str(spec.run_order)].to_numpy(dtype=float), _batches(annotations, column)
    values -= medians(values)
    for batch in np.unique(batches):
        values[batches == batch] = _smoothed(order[batches == batch], values[batches == batch])
    return {
        "drift": values,
        "drift_order": order,
        "drift_batches": batches,
        "drift_column": np.array(column),
        "drift_is_multiplicative": np.array(is_multiplicative),
    }


def remove_drift(x: Floats, annotations: pd.DataFrame, run_order: str, learnt: Learnt) -> None:
    """A sample without a place in one of the fitted runs is left as it is."""
    column = str(learnt["drift_column"])
    annotations = annotations.reindex(columns=list({run_order, column}))
    order, batches = pd.to_numeric(annotations[run_order], errors="coerce").to_numpy(), _batches(annotations, column)
    for batch in np.unique(learnt["drift_batches"]):
        rows, own = (batches == batch) & np.isfinite(order), np.flatnonzero(learnt["drift_batches"] == batch)
        own = own[np.argsort(learnt["drift_order"][own], kind="stable")]
        shares = np.column_stack([np.interp(order[rows], learnt["drift_order"][own], at) for at in np.eye(len(own))])
        drift = shares @ learnt["drift"][own]
        x[rows] = x[rows] / np.exp(drift) if learnt["drift_is_multiplicative"] else x[rows] - drift


def batch_column(annotations: pd.DataFrame, spec: Spec) -> str:
    """The annotation that divides the run, or the empty text."""
    by_name = (name for name in sorted(annotations.columns) if words_of(name)[-1:] in (["batch"], ["plate"]))
    return spec.batch or next((name for name in by_name if annotations[name].notna().all()), "")


def _batches(annotations: pd.DataFrame, column: str) -> Array:
    return level_names(annotations[column]).to_numpy(dtype=str) if column else np.full(len(annotations), "")


def _smoothed(order: Floats, values: Floats) -> Floats:
    level = medians(values)
    values = np.nan_to_num(values - level)
    limit = _MOST_DEVIATIONS * medians(np.where(values == 0, np.nan, np.abs(values)))
    values = values.clip(-limit, limit)
    if len(np.unique(order)) < _FEWEST_FOR_A_LINE:
        return np.broadcast_to(level + values.mean(axis=0), values.shape)
    places = (order - order.min()) / np.ptp(order)
    smoothers = [np.full((len(order),) * 2, 1 / len(order)), *(_local_line(places, width) for width in _BANDWIDTHS)]
    curves = np.array([smoother @ values for smoother in smoothers])
    spare = np.array([1 - smoother.diagonal() for smoother in smoothers]).clip(_RIDGE)
    left_out_errors = np.square((values - curves) / spare[:, :, None]).sum(axis=1)
    return np.asarray(level + np.take_along_axis(curves, left_out_errors.argmin(axis=0)[None, None], axis=0)[0])


def _local_line(places: Floats, bandwidth: float) -> Floats:
    """The matrix that takes values at `places` to their local linear fit."""
    offsets = places - places[:, None]
    weights = np.exp(-0.5 * (offsets / bandwidth) ** 2)
    first, second = ((weights * offsets**power).sum(axis=1, keepdims=True) for power in (1, 2))
    weights *= second + _RIDGE - first * offsets
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _fit(x: Floats, training: Training) -> Fitted:
    recipe, controls = training.recipe, training.controls
    if recipe.run_order is None or controls is None:
        return {}, None
    learnt = fit_drift(controls, recipe, training.kind != "continuous" and not training.census.is_signed)
    column = str(learnt["drift_column"])
    if bare := sorted(set(_batches(training.annotations, column)) - set(learnt["drift_batches"])):
        raise InputError(
            f"Drift is measured in quality controls, and where '{column}' is {listed(bare)} none has a place in the "
            f"run. Leave those samples out, or leave {named('run_order')} unset.",
            "no_controls",
        )
    within = f" within each '{column}'" if column else ""
    n_controls = len(learnt["drift"])
    return learnt, f"Corrected each feature's drift along '{recipe.run_order}'{within}, from {n_controls:,} controls."


def _apply(x: Floats, context: Context, learnt: Learnt) -> None:
    if "drift" in learnt:
        remove_drift(x, context.annotations, str(context.recipe.run_order), learnt)


DRIFT = Stage("drift", _fit, _apply)
