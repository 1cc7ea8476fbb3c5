"""One look at the data: prepared, sampled and tested. Where a batch or a gradient is in the way, there is another."""

from dataclasses import replace

import numpy as np

from subtyper.analysis.admission import check_memory, k_range
from subtyper.cluster.distances import Space
from subtyper.cluster.metric import Metric
from subtyper.cluster.points import Points
from subtyper.errors import InputError
from subtyper.evidence.choice import CLEAR
from subtyper.evidence.continuum.gradients import crossed_gradients, describe_gradient, feature_axes
from subtyper.evidence.layered import layered_models
from subtyper.evidence.look import Look
from subtyper.evidence.null_models import null_models
from subtyper.evidence.sampling import one_of_each, select_samples
from subtyper.evidence.technical.batches import Confounding, directions_between
from subtyper.evidence.technical.depth import outlasts_thinning
from subtyper.evidence.technical.scale import on_another_scale
from subtyper.evidence.test import testable_ks, weigh_evidence
from subtyper.formats import Dataset
from subtyper.layers.inputs import Data
from subtyper.layers.joint import fusion_of, prepare_any
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.blocks import doubles
from subtyper.numerics.work import Work
from subtyper.options.spec import Spec
from subtyper.prepare.prepared import Arranged, Prepared
from subtyper.prepare.projection import without_directions
from subtyper.steps import Step

_FEATURES_INSPECTED = 400
_MOST_CORRECTED = 3
# No correction is perfect, and what one leaves behind can pass for faint groups. Real ones are crisper than this.
_LEAST_CRISPNESS = 0.5
_TESTED = 0.4
"""The progress when the first test is over."""


def best_look(dataset: Data, spec: Spec, work: Work) -> Look:
    """The look that the result rests on."""
    look = _look(dataset, *prepare_any(dataset, spec), work)
    # A named method is run as published, and values that are to be used as given stay so.
    if spec.method != "auto" or spec.transform == "none" or look.prepared.preparation.kind == "binary":
        return look.beside(look.technical())
    again = replace(work, progress=lambda *_: work.progress(_TESTED, "Looking for groups underneath"))
    return _underneath(dataset, spec, look, again)


def _look(dataset: Data, prepared: Prepared, arranged: Arranged, work: Work) -> Look:
    recipe, kind = prepared.recipe, prepared.preparation.kind
    x = fusion.coordinates if (fusion := fusion_of(prepared)) else arranged.x
    metric, units = Metric.fit(x, recipe, arranged.weights), prepared.units[arranged.rows]
    points = Points.distinct(x, metric.visible(x), units=units)
    ks = k_range(recipe, len(x), len(points.counts))
    check_memory(len(points.counts), x.shape[1], recipe)
    look = Look(prepared, arranged, x, metric, points, ks)
    if not recipe.nulls:
        return look
    if kind in ("continuous", "intensities") and not look.fusion:
        some = doubles(prepared.data.values[:, _evenly(prepared.preparation.columns)])
        look = replace(look, off_scale=on_another_scale(some[arranged.rows]))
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


def _evenly(columns: Ints) -> Ints:
    return columns[:: -(-len(columns) // _FEATURES_INSPECTED)]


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
    prepared, recipe, samples = look.prepared, look.prepared.recipe, look.arranged.rows[look.rows]
    if prepared.preparation.kind != "counts" or not isinstance(dataset, Dataset):
        return None
    depth, (names, features) = prepared.depth[samples], prepared.data.matrix.axes
    rows = dataset.matrix.index.get_indexer(names[samples])  # -1 for merged replicates
    if rows.min() < 0 or (recipe.normalize == "none" and recipe.transform not in ("clr", "hellinger", "proportions")):
        return depth
    columns = dataset.matrix.columns.get_indexer(features[_evenly(look.arranged.columns)])
    counts = doubles(dataset.values[:, columns][rows])
    return None if outlasts_thinning(counts, depth, recipe.transform in ("log", "clr", "asinh")) else depth


def _underneath(dataset: Data, spec: Spec, look: Look, work: Work) -> Look:
    """The look itself, or one without what hid its groups or cut through them."""
    found = look.technical()
    within = found and _without_technical(dataset, spec, look, found, work)
    if found and within:
        within = _underneath(dataset, spec, within, work)
        left = within.confounding
        if within.has_firm_groups(_LEAST_CRISPNESS) and not within.is_confounded:
            # Where a site merely sees more of one subtype, the groups still follow it, and nothing needed correcting.
            is_better = found.decides or not look.has_groups or not left
            if is_better and not found.inseparable:
                return within
            others = tuple(each.variable.name for each in within.corrected[len(look.corrected) + 1 :])
            found = replace(found, groups_within=within.n_clusters, others=others)
        elif left and left.groups_within == 1:
            found = replace(found, groups_within=1, others=(left.variable.name, *left.others))
        elif not within.has_groups:
            found = replace(found, groups_within=1)
    look = look.beside(found)
    return look if look.is_confounded else _across_gradients(dataset, look, work)


def _without_technical(dataset: Data, spec: Spec, look: Look, found: Confounding, work: Work) -> Look | None:
    """The first batch is centred. An order, or a further batch, is projected out."""
    variable, batch = found.variable, look.prepared.recipe.batch
    corrected = [batch, *(each.variable.name for each in look.corrected)]
    if spec.batch == "none" or variable.name in corrected or len(look.corrected) == _MOST_CORRECTED:
        return None
    if not any(corrected) and not variable.is_order:
        try:
            prepared, arranged = prepare_any(dataset, spec.model_copy(update={"batch": variable.name}))
        except InputError:  # such as a distance that centred values do not allow
            return None
    elif look.is_linear:
        directions = directions_between(look.x[look.rows], variable.codes)
        what = f"in which the samples differ by '{variable.name}'"
        prepared, arranged = without_directions(look.prepared, look.arranged, directions, what)
    else:
        return None
    reason = Step("reason", f"The samples differed by '{variable.name}', which is technical.")
    within = _look(dataset, replace(prepared, steps=[reason, *prepared.steps]), arranged, work)
    return replace(within, corrected=(*look.corrected, found)) if within.evidence else None


def _across_gradients(dataset: Data, look: Look, work: Work) -> Look:
    evidence = look.evidence
    if not evidence or not look.is_linear:
        return look
    if (crossed := crossed_gradients(evidence.components, evidence.labels)) is None:
        return look
    directions = crossed @ feature_axes(look.x[look.rows], evidence.components).T
    what = "of most variation within the groups, a gradient across them"
    across = _look(dataset, *without_directions(look.prepared, look.arranged, directions, what), work)
    gradient = describe_gradient(look.x @ directions[0], look.arranged, look.prepared.data.matrix.columns)
    across = replace(across, removed=gradient, corrected=look.corrected).beside(across.technical())
    return across if across.has_firm_groups(CLEAR) and not across.is_confounded else look
