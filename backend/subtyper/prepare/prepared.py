"""The stages before clustering: select, screen, transform, reduce replicates, scale, and weight features."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from subtyper.errors import InputError, Notice, listed
from subtyper.formats import Dataset
from subtyper.numerics.arrays import Bools, Floats, Ints
from subtyper.numerics.rows import arranged, canonical_order, detected_and_depth
from subtyper.options.kinds import value_kind
from subtyper.options.recipe import Recipe, choose_recipe
from subtyper.options.spec import Spec, named
from subtyper.prepare.checks import check_annotations
from subtyper.prepare.preparation import BEFORE_MERGING, SCALE, Context, Preparation, fit_stages
from subtyper.prepare.replicates.merging import Replicates, mask_dropouts, reduce_replicates
from subtyper.prepare.replicates.specimens import find_specimens, unmerged_notices
from subtyper.prepare.screening import screen
from subtyper.prepare.selection import select
from subtyper.prepare.units.independence import Subjects, find_units
from subtyper.prepare.weights.choice import choose_features, variances, weigh_features
from subtyper.steps import Step

# Distances are float32, and their squares must neither overflow nor vanish.
_SMALLEST, _LARGEST = 1e-12, 1e14


@dataclass(frozen=True, eq=False)
class Prepared:
    """A layer of data, prepared. Its samples, or specimens, and its features are in the order of the file."""

    data: Dataset
    detected: Bools
    """Where the input was neither zero nor missing."""
    missing: Bools | None
    """Where the input had no value; None if it had them all."""
    depth: Floats
    weights: "pd.Series[float]"
    """For the features that are clustered."""
    preparation: Preparation
    replicates: Replicates | None
    subjects: Subjects = None  # type: ignore[assignment]
    steps: list[Step] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)

    @property
    def recipe(self) -> Recipe:
        return self.preparation.recipe

    @property
    def units(self) -> Ints:
        """For each sample, a number that it shares with those that are not independent of it."""
        return self.subjects.units if self.subjects else np.arange(len(self.depth))

    @property
    def unmeasured(self) -> Bools | None:
        """The gaps that say nothing. One filled with zero or half the minimum stands for too little to detect."""
        return self.missing if self.recipe.impute == "median" else None


@dataclass(frozen=True, eq=False)
class Arranged:
    """What is clustered, in an order that comes from the values, so that the order in the file breaks no tie."""

    x: Floats
    rows: Ints
    columns: Ints
    """The positions in the file of the rows and the columns of x."""
    weights: Floats | None

    def cells(self, mask: Bools) -> Bools:
        """A mask over the file's cells, arranged as x is."""
        return mask[self.rows][:, self.columns]


def prepare(dataset: Dataset, spec: Spec) -> tuple[Prepared, Arranged]:
    check_annotations(dataset.annotations, spec)
    if spec.batch not in dataset.annotations:
        spec = spec.model_copy(update={"batch": None})
    steps, notices = list[Step](), list(dataset.reading.notices)
    for stage in (select, screen):
        dataset, done, noticed = stage(dataset, spec)
        steps += [Step(stage.__name__, words) for words in done]
        notices += noticed
    values: Floats = np.ascontiguousarray(dataset.matrix.to_numpy(), dtype=np.float64)
    detected, depth = detected_and_depth(values)
    rows, columns = canonical_order(values, *(names.to_numpy(dtype=str) for names in dataset.matrix.axes))
    x, features, annotations = arranged(values, rows, columns), dataset.matrix.columns, dataset.annotations
    kind, specimens = value_kind(x), find_specimens(dataset, spec)
    recipe, reasons = choose_recipe(spec, x, kind, specimens.option if specimens else "none")
    if specimens and spec.transform != "none":
        values = mask_dropouts(values, specimens)
        x = arranged(values, rows, columns)
    context, missing = Context(recipe, kind, annotations.iloc[rows]), np.isnan(values)
    learnt, done_before = fit_stages(BEFORE_MERGING, x, context)
    steps += [*reasons, *done_before]

    replicates = None
    if specimens:
        frame = pd.DataFrame(arranged(x, np.argsort(rows), np.argsort(columns)), annotations.index, features)
        reduced = reduce_replicates(frame, missing, annotations, specimens, spec)
        names, owners = reduced.profiles.index, specimens.by_sample.to_numpy()
        rows, annotations, replicates = names.argsort(), reduced.annotations, Replicates(reduced.distances)
        x = arranged(np.ascontiguousarray(reduced.profiles.to_numpy()), rows, columns)
        detected = pd.DataFrame(detected).groupby(owners).mean().loc[names].to_numpy() >= 0.5
        missing = pd.DataFrame(missing).groupby(owners).mean().loc[names].to_numpy() > 0.5
        depth = pd.Series(depth).groupby(owners).median().loc[names].to_numpy()
        steps, notices = steps + reduced.steps, notices + reduced.notices

    chosen = choose_features(x, recipe, steps)
    scaling, done_after = fit_stages([SCALE], x, context)
    steps += done_after
    matrix = pd.DataFrame(arranged(x, np.argsort(rows), np.argsort(columns)), annotations.index, features, copy=False)
    x, clustered, weights = arranged(x, np.arange(len(x)), chosen), columns[chosen], None
    if recipe.weights != "none":
        weights = weigh_features(x, detected.mean(axis=0)[clustered], features[clustered], recipe, steps, notices)
    _check_clusterable(x, annotations.index[rows], recipe)
    subjects, counted, noticed = find_units(x, annotations, rows, spec.subject)
    steps, notices = steps + counted, notices + noticed
    if not specimens and not counted:
        notices += unmerged_notices(dataset, spec)
    by_feature = pd.Series(1.0 if weights is None else weights, features[clustered], name="weight")
    prepared = Prepared(
        data=replace(dataset, matrix=matrix, annotations=annotations, controls=[]),
        detected=detected,
        missing=missing if missing.any() else None,
        depth=depth,
        weights=by_feature.iloc[np.argsort(clustered)],
        preparation=Preparation(recipe, kind, columns, learnt | scaling),
        replicates=replicates,
        subjects=subjects,
        steps=steps,
        notices=notices,
    )
    return prepared, Arranged(x, rows, clustered, weights)


def _check_clusterable(x: Floats, samples: pd.Index, recipe: Recipe) -> None:
    largest_sd = np.sqrt(variances(x).max())
    if largest_sd == 0:
        raise InputError(
            "After preparation all the samples are identical, so there is nothing to cluster.", "no_variation"
        )
    if not _SMALLEST < largest_sd < _LARGEST:
        raise InputError(
            f"The values spread by about {largest_sd:.1g}, outside the range that distances can hold ({_SMALLEST:g} to "
            f"{_LARGEST:g}). Change their unit, or use transform log or scale z-score.",
            "out_of_range",
        )
    if recipe.distance in ("pearson", "spearman") and (flat := np.ptp(x, axis=1) == 0).any():
        raise InputError(
            f"The {recipe.distance} distance is undefined for a sample whose values are all the same, as are those of "
            f"{listed(sorted(samples[flat]))}. List them under {named('drop_samples')}, or choose another distance.",
            "constant_sample",
        )
