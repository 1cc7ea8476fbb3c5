"""Leaves out the features and samples that are too empty to use."""

import numpy as np

from subtyper.errors import InputError, Notice, listed
from subtyper.formats import Dataset
from subtyper.options.spec import Spec, named

FEWEST_SAMPLES = 3


def screen(dataset: Dataset, spec: Spec) -> tuple[Dataset, list[str], list[Notice]]:
    values, steps, notices = dataset.matrix.to_numpy(), [], []
    samples, features = np.ones(len(values), np.bool_), np.ones(values.shape[1], np.bool_)
    missing = np.isnan(values)
    if missing.any():
        samples = ~missing.all(axis=1)
        gaps = missing[samples].sum(axis=0)
        features = (gaps <= spec.max_missing * samples.sum()) & (gaps < samples.sum())
        if not features.all():
            steps.append(f"Dropped {(~features).sum():,} features missing in over {spec.max_missing:.0%} of samples.")
    if spec.min_prevalence:
        rare = features & (((values != 0) & ~missing).sum(axis=0) < spec.min_prevalence * samples.sum() - 1e-9)
        features &= ~rare
        steps.append(f"Dropped {rare.sum():,} features found in under {spec.min_prevalence * 100:g}% of samples.")
    if not features.any():
        remedy = f"Raise {named('max_missing')} or lower {named('min_prevalence')}."
        raise InputError(f"No feature is left. {' '.join(steps)} {remedy}", "no_features")
    if missing.any():
        samples = ~missing[:, features].all(axis=1)
        if not samples.all():
            message = f"Left out samples without a single value: {listed(dataset.matrix.index[~samples])}."
            notices.append(Notice("empty_samples", message))
        gappy = samples & (missing[:, features].mean(axis=1) > 0.5)
        if gappy.any():
            message = f"Most values were missing, and so filled in, for {listed(dataset.matrix.index[gappy])}."
            notices.append(Notice("mostly_missing", message))
    if samples.sum() < FEWEST_SAMPLES:
        raise InputError(
            f"Clustering needs at least {FEWEST_SAMPLES} samples, and there are {samples.sum()}. If the table was read "
            "the wrong way round, change “Samples are in” (samples_in).",
            "too_few_samples",
        )
    return dataset if samples.all() and features.all() else dataset.take(samples, features), steps, notices
