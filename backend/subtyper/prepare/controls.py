"""Pooled quality controls: which samples they are, and which features they show to be measured badly."""

import numpy as np

from subtyper.errors import InputError, Notice
from subtyper.formats import Dataset
from subtyper.numerics.blocks import doubles
from subtyper.options.spec import Spec, named
from subtyper.prepare.annotation_names import words_of
from subtyper.prepare.stages.drift import fit_drift, remove_drift
from subtyper.steps import Step

# With fewer, neither a standard deviation nor a trend can be had.
_FEWEST_CONTROLS = 3


def quality_controls(dataset: Dataset, spec: Spec) -> Dataset | None:
    """Those of the dataset as read, if an option needs them."""
    if not (options := [name for name in ("run_order", "max_qc_variation") if getattr(spec, name) is not None]):
        return None
    if len(pooled := _pooled(dataset, spec)) < _FEWEST_CONTROLS:
        raise InputError(
            f"{named(options[0])} needs at least {_FEWEST_CONTROLS} quality controls, and there are {len(pooled)}. "
            "They are the samples with QC in their id or in an annotation such as the sample type.",
            "no_controls",
        )
    return dataset.take(dataset.matrix.index.isin(pooled), np.ones(dataset.matrix.shape[1], np.bool_))


def with_features_of(controls: Dataset, dataset: Dataset) -> Dataset:
    return controls.take(np.ones(len(controls.matrix), np.bool_), controls.matrix.columns.isin(dataset.matrix.columns))


def drop_unsteady(dataset: Dataset, controls: Dataset | None, spec: Spec) -> tuple[Dataset, list[Step]]:
    """Without the features that vary too much in the controls, once any drift is taken out."""
    if controls is None or (limit := spec.max_qc_variation) is None:
        return dataset, []
    controls = with_features_of(controls, dataset)
    if ((values := doubles(controls.values)) < 0).any():
        message = f"{named('max_qc_variation')} is a share of the mean, so it needs amounts. Some values are negative."
        raise InputError(message, "negative_values")
    if spec.run_order:
        remove_drift(values, controls.annotations, spec.run_order, fit_drift(controls, spec, True))
    detected = np.ma.masked_array(values, ~(values > 0))
    # A feature that the pool lacks may mark a few samples, and the controls say nothing against it.
    variation = np.ma.filled(detected.std(axis=0, ddof=1) / detected.mean(axis=0), 0)
    if (unsteady := variation > limit).all():
        raise InputError(
            f"Every feature varies by over {limit:.0%} in the controls; the steadiest by {variation.min():.0%}. "
            f"Raise {named('max_qc_variation')}.",
            "no_features",
        )
    which = f"Dropped {unsteady.sum():,} features whose" if unsteady.any() else "Found no feature whose"
    words = f"{which} SD in the quality controls was over {limit:.0%} of the mean."
    return dataset.take(np.ones(len(dataset.matrix), np.bool_), ~unsteady), [Step("controls", words)]


def drift_notices(dataset: Dataset, spec: Spec) -> list[Notice]:
    """Offers the correction where the data allow it."""
    if spec.run_order or len(_pooled(dataset, spec)) < _FEWEST_CONTROLS:
        return []
    numbers = dataset.annotations.select_dtypes("number")
    if (order := next((name for name in sorted(numbers.columns) if "order" in words_of(name)), None)) is None:
        return []
    message = f"The quality controls can correct a drift along '{order}': set {named('run_order')} to it."
    return [Notice("drift_correctable", message)]


def _pooled(dataset: Dataset, spec: Spec) -> set[str]:
    return set(dataset.controls) - set(dataset.blanks) - set(spec.drop_samples)
