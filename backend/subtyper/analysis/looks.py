"""One look at the data: prepared, sampled and tested. Where a batch or a gradient is in the way, there is another."""

from dataclasses import replace

import numpy as np

from subtyper.analysis.admission import check_memory, k_range
from subtyper.cluster.distances import Space
from subtyper.cluster.metric import Metric
from subtyper.cluster.points import Points
from subtyper.errors import InputError
from subtyper.evidence.continuum.gradients import crossed_gradient, describe_gradient, feature_axes
from subtyper.evidence.layered import layered_models
from subtyper.evidence.look import Look
from subtyper.evidence.null_models import null_models
from subtyper.evidence.sampling import one_of_each, select_samples
from subtyper.evidence.technical.batches import Confounding
from subtyper.evidence.technical.depth import outlasts_thinning
from subtyper.evidence.technical.scale import on_another_scale
from subtyper.evidence.test import testable_ks, weigh_evidence
from subtyper.formats import Dataset
from subtyper.layers.inputs import Data
from subtyper.layers.joint import Joint, prepare_any
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.work import Work
from subtyper.options.spec import Spec
from subtyper.prepare.gradient import without_gradient
from subtyper.prepare.prepared import Arranged, Prepared
from subtyper.steps import Step

_FEATURES_INSPECTED = 400
_TESTED = 0.4
"""The progress when the first test is over."""


def best_look(dataset: Data, spec: Spec, work: Work) -> Look:
    """The look that the result rests on."""
    look = _look(dataset, *prepare_any(dataset, spec), work)
    if look.evidence is None:
        return look
    # A named method is run as published, and values that are to be used as given stay so.
    may_adjust = spec.method == "auto" and spec.transform != "none" and look.prepared.preparation.kind != "binary"
    again = replace(work, progress=lambda *_: work.progress(_TESTED, "Looking for groups underneath"))
    if confounding := look.technical():
        may_centre = may_adjust and spec.batch is None and not confounding.variable.is_order
        look = _within_batches(dataset, spec, look, confounding, again) if may_centre else look.beside(confounding)
    is_linear = look.metric.distance == "euclidean" and look.metric.factors is None and not look.fusion
    if may_adjust and not look.is_confounded and is_linear:
        look = _across_gradient(dataset, look, again)
    return look


def _look(dataset: Data, prepared: Prepared, arranged: Arranged, work: Work) -> Look:
    recipe, kind = prepared.recipe, prepared.preparation.kind
    x = prepared.fusion.coordinates if isinstance(prepared, Joint) else arranged.x
    metric, units = Metric.fit(x, recipe, arranged.weights), prepared.units[arranged.rows]
    points = Points.distinct(x, metric.visible(x), units=units)
    ks = k_range(recipe, len(x), len(points.counts))
    check_memory(len(points.counts), x.shape[1], recipe)
    look = Look(prepared, arranged, x, metric, points, ks)
    if not recipe.nulls:
        return look
    if kind in ("continuous", "intensities") and not look.fusion:
        some = prepared.data.matrix.iloc[:, prepared.preparation.columns[_evenly(len(prepared.preparation.columns))]]
        look = replace(look, off_scale=on_another_scale(some.to_numpy(dtype=float)[arranged.rows]))
    candidates = one_of_each(units)
    rows, outliers = select_samples(
        Space.of(x, metric), candidates[~np.isin(candidates, look.off_scale)], kind != "binary"
    )
    look = _tested(dataset, replace(look, rows=rows, outliers=np.union1d(outliers, look.off_scale)), work)
    if look.evidence and len(strays := rows[look.evidence.strays()]):
        aside = np.flatnonzero(np.isin(units, units[strays]))
        without = replace(look, rows=np.setdiff1d(rows, strays), outliers=np.union1d(look.outliers, aside))
        retried = _tested(dataset, without, replace(work, progress=lambda *_: None))
        return retried if retried.has_groups else look
    return look


def _evenly(count: int) -> slice:
    return slice(None, None, -(-count // _FEATURES_INSPECTED))


def _tested(dataset: Data, look: Look, work: Work) -> Look:
    recipe = look.prepared.recipe
    if not (ks := testable_ks(look.ks, len(look.rows), recipe)):
        return replace(look, evidence=None)
    if look.fusion:
        makers = layered_models(look.fusion, look.rows)
    else:
        makers = null_models(look.prepared, look.arranged, look.rows, look.metric, _misleading_depth(dataset, look))
    return replace(look, evidence=weigh_evidence(makers, recipe, ks, work))


def _misleading_depth(dataset: Data, look: Look) -> Floats | None:
    """The depths of the tested samples, if what follows them is the depth's own doing."""
    prepared, columns = look.prepared, look.arranged.columns
    if prepared.preparation.kind != "counts" or not isinstance(dataset, Dataset):
        return None
    samples: Ints = look.arranged.rows[look.rows]
    names, features = prepared.data.matrix.axes
    counts = dataset.matrix.reindex(index=names[samples], columns=features[columns[_evenly(len(columns))]])
    depth, is_logged = prepared.depth[samples], prepared.recipe.transform in ("log", "clr", "asinh")
    is_normalised = prepared.recipe.normalize != "none" or prepared.recipe.transform in (
        "clr",
        "hellinger",
        "proportions",
    )
    return None if is_normalised and outlasts_thinning(counts.to_numpy(dtype=float), depth, is_logged) else depth


def _within_batches(dataset: Data, spec: Spec, look: Look, confounding: Confounding, work: Work) -> Look:
    name = confounding.variable.name
    try:
        within = _look(dataset, *prepare_any(dataset, spec.model_copy(update={"batch": name})), work)
    except InputError:  # such as a distance that centred values do not allow
        return look.beside(confounding)
    left = within.technical()
    if not within.has_groups or (left and left.decides):
        return look.beside(replace(confounding, groups_within=None if within.has_groups else 1))
    if confounding.inseparable or (look.has_groups and not confounding.decides):
        return look.beside(replace(confounding, groups_within=within.n_clusters))
    reason = Step("reason", f"The samples differed mostly by '{name}', which is technical.")
    within = replace(within, prepared=replace(within.prepared, steps=[reason, *within.prepared.steps]))
    return replace(within, corrected=confounding)


def _across_gradient(dataset: Data, look: Look, work: Work) -> Look:
    evidence, x = look.evidence, look.arranged.x
    if not evidence:
        return look
    direction = crossed_gradient(evidence.components, evidence.labels, not evidence.beats_noise)
    if direction is None:
        return look
    axis = feature_axes(x[look.rows], evidence.components) @ direction
    across = _look(dataset, *without_gradient(look.prepared, look.arranged, axis / np.linalg.norm(axis)), work)
    if not across.has_groups:
        return look
    gradient = describe_gradient(x @ axis, look.arranged, look.prepared.data.matrix.columns)
    return replace(across, removed=gradient, corrected=look.corrected).beside(across.technical())
