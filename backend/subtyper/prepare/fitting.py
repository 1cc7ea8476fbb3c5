"""The steps before clustering: select, screen, transform, merge replicates, and choose, scale and weight features."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from subtyper.errors import Notice
from subtyper.formats import Dataset
from subtyper.numerics.arrays import Array, Bools, Floats, Ints
from subtyper.numerics.blocks import Matrix, columns_of, dense, doubles
from subtyper.options.census import Census
from subtyper.options.recipe import Recipe, choose_recipe
from subtyper.options.spec import Spec
from subtyper.prepare.checks import check_clusterable, check_dataset
from subtyper.prepare.controls import drift_notices, drop_unsteady, quality_controls, with_features_of
from subtyper.prepare.distances import as_coordinates
from subtyper.prepare.preparation import FEATURE_STAGES, SAMPLE_STAGES, Preparation
from subtyper.prepare.prepared import Arranged, Prepared
from subtyper.prepare.replicates.merging import Replicates, mask_dropouts, reduce_replicates
from subtyper.prepare.replicates.specimens import Specimens, find_specimens, unmerged_notices
from subtyper.prepare.screening import Screened, screen
from subtyper.prepare.selection import select
from subtyper.prepare.stages.batches import BATCH, batch_codes, erasure_notices
from subtyper.prepare.stages.scaling import SCALE
from subtyper.prepare.stages.stage import Training, fit_stages
from subtyper.prepare.stages.working_copy import masks, working_copy
from subtyper.prepare.units.independence import find_units
from subtyper.prepare.weights.choice import choose_features, weigh_features
from subtyper.prepare.weights.usable import usable_features
from subtyper.steps import Step


@dataclass
class _Draft:
    """A table on its way through the stages, in the order of the file."""

    x: Matrix
    annotations: pd.DataFrame
    rows: Ints
    """The order in which the samples will be clustered."""
    detected: Matrix
    missing: Bools | None
    depth: Floats
    steps: list[Step]
    notices: list[Notice]
    learnt: dict[str, Array] = field(default_factory=dict)
    replicates: Replicates | None = None

    @property
    def keeps_gaps(self) -> bool:
        """A very large table is not copied, so only what is clustered of it is filled in."""
        return self.missing is not None and not self.x.flags.writeable


def prepare(dataset: Dataset, spec: Spec) -> tuple[Prepared, Arranged]:
    """The dataset is left as it is."""
    check_dataset(dataset, spec)
    if spec.batch not in dataset.annotations:
        spec = spec.model_copy(update={"batch": None})
    controls = quality_controls(dataset, spec)
    screened = _screened(dataset, controls, spec)
    specimens = find_specimens(screened.dataset, spec)
    unmerged = [] if specimens else unmerged_notices(screened.dataset, spec)
    recipe, reasons = choose_recipe(spec, screened.census, screened.kind, specimens.option if specimens else "none")
    is_ours = not dataset.is_sparse and not np.may_share_memory(dataset.values, screened.dataset.values)
    draft = _draft(screened, recipe, is_ours)
    draft.steps += reasons

    census = screened.census
    if specimens and spec.transform != "none":
        draft.x = mask_dropouts(draft.x, specimens)
        census = Census.of(draft.x, census.samples, census.features)
        draft.missing = np.isnan(draft.x) if census.has_gaps else None
    known = recipe, screened.kind, draft.annotations, draft.missing
    controls = controls and with_features_of(controls, screened.dataset)
    training = Training(*known, census=census, undetected=screened.gaps.undetected, controls=controls)
    draft.steps += fit_stages(SAMPLE_STAGES, draft.x, training, draft.learnt)
    if isinstance(draft.x, np.ndarray):
        draft.steps += fit_stages([BATCH], draft.x, training, draft.learnt)
    draft.notices += erasure_notices(draft.annotations, recipe)
    if specimens:
        _merge(draft, census.features, specimens, spec)
    arranged = _arranged(draft, screened, training, spec)
    subjects, counted, noticed = find_units(arranged.x, draft.annotations, draft.rows, spec.subject)
    draft.steps += counted
    draft.notices += noticed + ([] if counted else unmerged)
    return replace(_finished(draft, screened, recipe, arranged), subjects=subjects), arranged


def _screened(dataset: Dataset, controls: Dataset | None, spec: Spec) -> Screened:
    selected, words, notices = select(dataset, spec)
    selected, filtered = drop_unsteady(selected, controls, spec)
    selected, placed = as_coordinates(selected) if dataset.reading.is_distances else (selected, [])
    screened = screen(selected, spec)
    return replace(
        screened,
        steps=[*(Step("select", each) for each in words), *filtered, *placed, *screened.steps],
        notices=[*dataset.reading.notices, *notices, *drift_notices(dataset, spec), *screened.notices],
    )


def _draft(screened: Screened, recipe: Recipe, may_overwrite: bool) -> _Draft:
    census, annotations = screened.census, screened.dataset.annotations
    rows, depth, (detected, missing) = census.rows, census.tally.totals, masks(census)
    x = working_copy(census, recipe, screened.kind, may_overwrite)
    learnt = {"zeros_are_gaps": np.array(True)} if screened.zeros_are_gaps else {}
    return _Draft(x, annotations, rows, detected, missing, depth, screened.steps, screened.notices, learnt)


def _merge(draft: _Draft, features: pd.Index, specimens: Specimens, spec: Spec) -> None:
    missing = np.zeros(draft.x.shape, np.bool_) if draft.missing is None else draft.missing
    profiles = pd.DataFrame(draft.x, draft.annotations.index, features, copy=False)
    reduced = reduce_replicates(profiles, missing, draft.annotations, specimens, spec)
    names, owners = reduced.profiles.index, specimens.by_sample.to_numpy()
    draft.x, draft.rows, draft.annotations = doubles(reduced.profiles.to_numpy()), names.argsort(), reduced.annotations
    draft.detected = pd.DataFrame(dense(draft.detected)).groupby(owners).mean().loc[names].to_numpy() >= 0.5
    missing = pd.DataFrame(missing).groupby(owners).mean().loc[names].to_numpy() > 0.5
    draft.missing, draft.replicates = missing if missing.any() else None, Replicates(reduced.distances)
    draft.depth = pd.Series(draft.depth).groupby(owners).median().loc[names].to_numpy()
    draft.steps += reduced.steps
    draft.notices += reduced.notices


def _arranged(draft: _Draft, screened: Screened, training: Training, spec: Spec) -> Arranged:
    """Chooses, scales and weights the features."""
    recipe, order, is_sparse = training.recipe, screened.census.columns, not isinstance(draft.x, np.ndarray)
    usable = usable_features(screened, spec, draft.steps, draft.notices)
    uncorrected = batch_codes(draft.annotations, recipe.batch)[1] if is_sparse and recipe.batch else None
    columns = choose_features(draft.x, order[usable[order]], uncorrected, recipe, draft.steps)
    if not is_sparse:
        draft.steps += fit_stages([SCALE], draft.x, training, draft.learnt)
    x = doubles(columns_of(draft.x, columns), copy=False)
    if draft.keeps_gaps:
        np.copyto(x, draft.learnt["fill"][columns], where=np.isnan(x))
    if is_sparse and (shifts := fit_stages(FEATURE_STAGES, x, training, draft.learnt)):
        draft.learnt["shifted"] = columns
        draft.steps += [*shifts, Step("reason", "To keep the table sparse, only the clustered features were shifted.")]
    arranged = Arranged(x[draft.rows], draft.rows, columns, None)
    if recipe.weights != "none":
        shares, names = arranged.cells(draft.detected).mean(axis=0), screened.census.features[columns]
        weights = weigh_features(arranged.x, shares, names, recipe, draft.steps, draft.notices)
        arranged = replace(arranged, weights=weights)
    check_clusterable(arranged.x, draft.annotations.index[draft.rows], recipe)
    return arranged


def _finished(draft: _Draft, screened: Screened, recipe: Recipe, arranged: Arranged) -> Prepared:
    preparation, source = Preparation(recipe, screened.kind, screened.census.columns, draft.learnt), screened.dataset
    if has_low_gaps := preparation.gaps_are_low and draft.missing is not None:
        np.copyto(draft.x, draft.x.min(axis=0), where=draft.missing)
        draft.steps.append(Step("reason", "Markers and figures count a missing intensity as its feature's lowest."))
    fields = {"feature_names": source.feature_names, "controls": [], "reading": source.reading}
    weights = 1.0 if arranged.weights is None else arranged.weights
    by_feature = pd.Series(weights, source.matrix.columns[arranged.columns], name="weight")
    return Prepared(
        data=Dataset.of(draft.x, draft.annotations, source.features, **fields),
        detected=draft.detected,
        missing=draft.missing,
        depth=draft.depth,
        weights=by_feature.iloc[np.argsort(arranged.columns)],
        preparation=preparation,
        replicates=draft.replicates,
        adjusted=arranged.in_file_order() if has_low_gaps or draft.keeps_gaps or "shifted" in draft.learnt else None,
        steps=draft.steps,
        notices=draft.notices,
    )
