"""From new samples as they were read to values that can stand beside those that were clustered."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from subtyper.cluster.metric import Metric
from subtyper.errors import InputError, Notice, listed
from subtyper.formats import Dataset
from subtyper.numerics.arrays import Bools, Floats, Ints
from subtyper.numerics.threads import slices
from subtyper.options.kinds import value_kind
from subtyper.options.spec import Spec
from subtyper.predict import platform
from subtyper.predict.matching import ABSENT, Match, match_features
from subtyper.prepare.fitting import prepare
from subtyper.prepare.prepared import Prepared

CELLS_AT_ONCE = 50_000_000
FURTHEST = 1000
"""In widths of all the known values. A cell beyond is as strange there, and no distance overflows."""
USUALLY_DETECTED = 0.8
"""A feature that is often zero has no level by which to tell a platform."""
SURE_ENOUGH = 0.8


@dataclass(frozen=True, eq=False)
class Reference:
    """One table of an analysis, and some or all of its samples."""

    prepared: Prepared
    metric: Metric
    matrix: pd.DataFrame
    """Those samples x the features that were clustered."""
    labels: Ints
    """Their groups, counting from 0."""


@dataclass(frozen=True, eq=False)
class Placed:
    values: Floats
    """New samples x the features that were clustered. What was not measured has been filled in."""
    shared: Bools
    """The features that count, because the new samples have them."""
    missing: Bools
    """The cells that had no value."""
    sureness: Floats | None
    """If they were aligned: for each sample, the chance that another alignment would leave it in its group."""
    notices: list[Notice]


def place(reference: Reference, new: Dataset, own_batches: bool = False) -> Placed:
    """With `own_batches`, a batch of the new samples is none of the analysis's, whatever it is called."""
    prepared, known = reference.prepared, reference.matrix.to_numpy(dtype=float)
    if prepared.preparation.kind == "distances":
        raise InputError("This analysis is of distances, so it has no features to match.", "features_unmatched")
    match = match_features(prepared, new)
    clustered = prepared.data.matrix.columns.get_indexer(reference.matrix.columns)
    shared = ~match.unknown[clustered]
    _check_enough(reference, match, shared)
    missing, sureness = np.isnan(match.values(features=clustered)), None
    values = _as_the_analysis(prepared, match, clustered, own_batches)
    notices = [*(each for each in new.reading.notices if each.code != "numeric_annotations"), *match.notices]
    levelled = shared & (prepared.detected[:, clustered].mean(axis=0) >= USUALLY_DETECTED)
    levelled &= not (prepared.preparation.kind == "binary" or prepared.recipe.transform == "presence")
    if platform.is_another_platform(
        known[:, levelled], reference.labels, np.where(missing, np.nan, values)[:, levelled]
    ):
        _check_alignable(len(values))
        if value_kind(match.values(slice(200), np.flatnonzero(match.sources != ABSENT))) != prepared.preparation.kind:
            values = _on_their_own_terms(match, clustered)
        gappy = np.where(missing, np.nan, values)[:, shared]
        values[:, shared], sureness = platform.align(known[:, shared], reference.labels, gappy)
        notices += _alignment_notices(sureness)
    reach = FURTHEST * np.ptp(known)
    values = np.where(shared, values.clip(known.min() - reach, known.max() + reach), known.mean(axis=0))
    return Placed(values, shared, missing, sureness, notices)


def _as_the_analysis(prepared: Prepared, match: Match, clustered: Ints, own_batches: bool) -> Floats:
    annotations, parts = match.new.annotations, []
    if prepared.recipe.batch not in annotations and len(annotations) >= platform.FEWEST_SAMPLES:
        own_batches = True
    for rows in slices(len(annotations), max(1, CELLS_AT_ONCE // len(match.sources))):
        with np.errstate(over="ignore", invalid="ignore"):
            x = prepared.preparation.apply(match.values(rows), None if own_batches else annotations.iloc[rows])
        parts.append(x[:, clustered])
    return np.nan_to_num(np.vstack(parts), nan=1e100).clip(-1e100, 1e100)


def _on_their_own_terms(match: Match, clustered: Ints) -> Floats:
    """Counts need a logarithm, and log-ratios none, whichever the analysis took."""
    bare = replace(match.new, annotations=match.new.annotations[[]], controls=[])
    own = prepare(bare, Spec(replicates="none", subject="none"))[0].data.matrix
    columns = match.new.matrix.columns[match.sources[clustered].clip(0)]
    return own.reindex(index=bare.matrix.index, columns=columns).to_numpy(dtype=float, copy=True)


def _check_enough(reference: Reference, match: Match, shared: Bools) -> None:
    """Two platforms may share under half of their features. Many features still say where a sample belongs."""
    wanted, absent = reference.prepared.data.matrix.columns, match.sources == ABSENT
    kept = reference.metric.variance_shares(reference.matrix.to_numpy())[shared].sum()
    if absent.all() or kept < (0.5 if shared.sum() < platform.FEWEST_FEATURES else 0.02):
        raise InputError(
            f"The new samples lack {absent.sum():,} of the {len(wanted):,} features of the analysis, and with them "
            f"most of what it clustered on: {listed(wanted[absent])}. Their features are "
            f"{listed(match.new.matrix.columns)}. Use the same names or, for human genes, any usual ids.",
            "features_unmatched",
        )


def _check_alignable(n_samples: int) -> None:
    if n_samples < platform.FEWEST_SAMPLES:
        raise InputError(
            "Most features of the new samples lie far outside the values that were analysed, as on another platform or "
            f"in another unit. Aligning them takes at least {platform.FEWEST_SAMPLES} samples, and there "
            f"{'is one' if n_samples == 1 else f'are {n_samples}'}. Give their whole cohort, or values like the "
            "analysis's.",
            "other_platform",
        )


def _alignment_notices(sureness: Floats) -> list[Notice]:
    aligned = (
        "The new samples are on another scale than the analysed ones, as from another platform or batch. Each feature "
        "was aligned, allowing for the groups that they hold, so a sample's group depends on its cohort."
    )
    unsure = (
        "The cohort does not show which of the groups it holds, so it could be aligned in several ways. It may hold "
        "one group, or none. Do not rely on its assignments."
    )
    return [
        Notice("other_platform", aligned),
        *[Notice("alignment_unsure", unsure)] * bool(sureness.mean() < SURE_ENOUGH),
    ]
