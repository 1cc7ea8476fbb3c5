"""Looks the values over, and leaves out the features and samples that are too empty to use."""

from dataclasses import dataclass, field

import numpy as np

from subtyper.errors import InputError, Notice, listed
from subtyper.formats import Dataset
from subtyper.numerics.arrays import Bools, Floats
from subtyper.numerics.blocks import column_blocks
from subtyper.options.census import Census
from subtyper.options.kinds import Kind, kind_of
from subtyper.options.spec import Spec, named
from subtyper.prepare.gaps import Gaps, no_pattern, read_gaps, zeros_are_gaps
from subtyper.prepare.stages.working_copy import is_shared
from subtyper.steps import Step

FEWEST_SAMPLES = 3
_USUAL_MAX_MISSING = Spec.model_fields["max_missing"].default
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Screened:
    dataset: Dataset
    census: Census
    kind: Kind
    gaps: Gaps
    zeros_are_gaps: bool
    too_empty: Bools
    """Features that are not to be clustered, but stay in a table that is too large to copy."""
    steps: list[Step] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)


def screen(dataset: Dataset, spec: Spec) -> Screened:
    (census, kind), words, notices = _surveyed(dataset), list[str](), list[Notice]()
    if has_coded_gaps := spec.reads_gap_patterns and not dataset.is_sparse and zeros_are_gaps(census, kind):
        words.append(f"Took the {census.tally.n_zeros.sum():,.0f} zeros, far below the other values, to be missing.")
        dataset = _with_values(dataset, np.where(dataset.values == 0, np.nan, dataset.values))
        census, kind = _surveyed(dataset)
    gaps, are_panels = no_pattern(census.shape[1]), dataset.reading.gaps_are_untested
    if census.has_gaps and (spec.reads_gap_patterns or (spec.impute == "auto" and (are_panels or kind == "binary"))):
        gaps = read_gaps(census, kind, are_panels)
    features = _features(census, gaps, spec, words)
    samples = _samples(census, features, notices)
    too_empty = ~features
    if not (samples.all() and (features.all() or is_shared(census, spec, kind))):
        dataset, gaps, too_empty = dataset.take(samples, features), gaps.take(features), too_empty[features]
        census, kind = _surveyed(dataset)
    steps = [Step("screen", each) for each in words]
    return Screened(dataset, census, kind, gaps, has_coded_gaps, too_empty, steps, notices)


def _with_values(dataset: Dataset, values: Floats) -> Dataset:
    kept = {name: getattr(dataset, name) for name in ("feature_names", "controls", "blanks", "reading")}
    return Dataset.of(values, dataset.annotations, dataset.features, **kept)


def _surveyed(dataset: Dataset) -> tuple[Census, Kind]:
    census = Census.of(dataset.values, *dataset.matrix.axes)
    return census, "distances" if dataset.reading.is_distances else kind_of(census)


def _features(census: Census, gaps: Gaps, spec: Spec, words: list[str]) -> Bools:
    n_samples, n_features = census.shape
    n_empty = np.count_nonzero(_gaps_by_sample(census, np.ones(n_features, np.bool_)) == n_features)
    n_gaps, n_usable = census.tally.n_gaps - n_empty, n_samples - n_empty
    is_spared = gaps.undetected & (spec.max_missing >= _USUAL_MAX_MISSING)
    features = ((n_gaps <= spec.max_missing * n_usable) | is_spared) & (n_gaps < n_usable)
    if not features.all():
        words.append(f"Dropped {(~features).sum():,} features missing in over {spec.max_missing:.0%} of samples.")
    if spec.min_prevalence:
        rare = features & (census.prevalence * n_samples < spec.min_prevalence * n_usable - _ROUNDING)
        features &= ~rare
        words.append(f"Dropped {rare.sum():,} features found in under {spec.min_prevalence * 100:g}% of samples.")
    if not features.any():
        remedy = f"Raise {named('max_missing')} or lower {named('min_prevalence')}."
        raise InputError(f"No feature is left. {' '.join(words)} {remedy}", "no_features")
    return np.asarray(features)


def _samples(census: Census, features: Bools, notices: list[Notice]) -> Bools:
    gap_shares = _gaps_by_sample(census, features) / features.sum()
    if not (samples := gap_shares < 1).all():
        message = f"Left out samples without a single value: {listed(census.samples[~samples])}."
        notices.append(Notice("empty_samples", message))
    if (gappy := samples & (gap_shares > 0.5)).any():
        message = f"Most values were missing, and so filled in, for {listed(census.samples[gappy])}."
        notices.append(Notice("mostly_missing", message))
    if samples.sum() < FEWEST_SAMPLES:
        raise InputError(
            f"Clustering needs at least {FEWEST_SAMPLES} samples, and there are {samples.sum()}. If the table was read "
            "the wrong way round, change “Samples are in” (samples_in).",
            "too_few_samples",
        )
    return np.asarray(samples)


def _gaps_by_sample(census: Census, features: Bools) -> Floats:
    counts = np.zeros(census.shape[0])
    for columns in column_blocks(census.values) if census.has_gaps else ():
        counts += (np.isnan(census.values[:, columns]) & features[columns]).sum(axis=1, dtype=np.int32)
    return counts
