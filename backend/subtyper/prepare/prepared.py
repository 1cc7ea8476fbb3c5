"""The stages before clustering: select, screen, transform, reduce replicates, scale, and weight features."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from subtyper.cluster.distances import CORRELATIONS
from subtyper.cluster.points import Points
from subtyper.errors import InputError, Notice, listed
from subtyper.formats import Dataset
from subtyper.numerics.arrays import Bools, Floats, Ints
from subtyper.numerics.rows import arranged, canonical_order, detected_and_depth
from subtyper.options.kinds import value_kind
from subtyper.options.recipe import choose_recipe
from subtyper.options.spec import Spec, named
from subtyper.prepare.preparation import Preparation
from subtyper.prepare.replicates.merging import Replicates, mask_dropouts, reduce_replicates
from subtyper.prepare.replicates.specimens import find_specimens, unmerged_notices
from subtyper.prepare.screening import screen
from subtyper.prepare.selection import select
from subtyper.prepare.weights.choice import choose_features, weigh_features

# Distances are float32, and their squares must neither overflow nor vanish.
_SMALLEST, _LARGEST = 1e-12, 1e14


@dataclass(frozen=True, eq=False)
class Profiles:
    """The prepared data, in the order of the file."""

    data: Dataset
    detected: Bools
    depth: Floats
    weights: "pd.Series[float]"
    """For the features that are clustered."""
    preparation: Preparation
    columns: Ints
    """The order of the features in `preparation`."""
    replicates: Replicates | None
    missing: Bools | None = None
    """Where the input had no value; None if it had them all."""


@dataclass(frozen=True, eq=False)
class Transformed:
    """Samples, or specimens, in canonical order, which is what the methods see."""

    values: Floats
    rows: Ints
    """For each row of `values`, its position in the file. What follows is in the order of the file."""
    annotations: pd.DataFrame
    detected: Bools
    depth: Floats
    missing: Bools
    replicates: Replicates | None = None


@dataclass(frozen=True, eq=False)
class Prepared:
    source: Dataset
    transformed: Transformed
    columns: Ints
    """For each column of the transformed values, its position in the file."""
    preparation: Preparation
    x: Floats
    """The columns that are clustered, before weighting."""
    clustered: Ints
    """Their positions in the file."""
    weights: Floats | None
    variances: Floats
    steps: list[str]
    notices: list[Notice]

    @property
    def recipe(self) -> Spec:
        return self.preparation.recipe

    @cached_property
    def points(self) -> Points:
        """The samples that the distance can tell apart."""
        seen = self.x if self.weights is None else self.x[:, self.weights > 0]
        return Points.distinct(self.x, (seen != 0).astype(float) if self.recipe.distance == "jaccard" else seen)

    def present(self, rows: Ints | slice = slice(None)) -> Bools:
        """Where these rows of x were neither zero nor missing in the input."""
        return self.transformed.detected[self.transformed.rows[rows]][:, self.clustered]

    def names(self, rows: Ints | Bools) -> list[str]:
        return sorted(self.transformed.annotations.index[self.transformed.rows[rows]])

    def in_file_order(self) -> Profiles:
        kept, features = self.transformed, self.source.matrix.columns
        values = arranged(kept.values, np.argsort(kept.rows), np.argsort(self.columns))
        matrix = pd.DataFrame(values, kept.annotations.index, features, copy=False)
        data = replace(self.source, matrix=matrix, annotations=kept.annotations, controls=[])
        weights = pd.Series(1.0 if self.weights is None else self.weights, features[self.clustered], name="weight")
        weights = weights.iloc[np.argsort(self.clustered)]
        missing = kept.missing if kept.missing.any() else None
        return Profiles(
            data, kept.detected, kept.depth, weights, self.preparation, self.columns, kept.replicates, missing
        )


def prepare(dataset: Dataset, spec: Spec) -> Prepared:
    steps, notices = [], list(dataset.reading.notices)
    for stage in (select, screen):
        dataset, done, noticed = stage(dataset, spec)
        steps += done
        notices += noticed
    _check_batch(dataset, spec)
    transformed, columns, preparation = _transform(dataset, spec)
    notices += transformed.replicates.notices if transformed.replicates else unmerged_notices(dataset, spec)
    x = transformed.values
    chosen, variances = choose_features(x, preparation)
    if len(chosen) < x.shape[1]:
        x = arranged(x, np.arange(len(x)), chosen)
    clustered, weights = columns[chosen], None
    if preparation.recipe.weights != "none":
        names = dataset.matrix.columns[clustered]
        weights = weigh_features(x, transformed.detected.mean(axis=0)[clustered], names, preparation, notices)
    steps += preparation.steps
    prepared = Prepared(dataset, transformed, columns, preparation, x, clustered, weights, variances, steps, notices)
    _check_clusterable(prepared)
    return prepared


def _transform(dataset: Dataset, spec: Spec) -> tuple[Transformed, Ints, Preparation]:
    values: Floats = np.ascontiguousarray(dataset.matrix.to_numpy(), dtype=np.float64)
    detected, depth = detected_and_depth(values)
    rows, columns = canonical_order(values, *(names.to_numpy(dtype=str) for names in dataset.matrix.axes))
    x = arranged(values, rows, columns)
    kind, specimens = value_kind(x), find_specimens(dataset, spec)
    recipe, reasons = choose_recipe(spec, x, kind)
    recipe = recipe.model_copy(update={"replicates": specimens.option if specimens else "none"})
    if specimens and spec.transform != "none":
        values = mask_dropouts(values, specimens)
        x = arranged(values, rows, columns)
    preparation = Preparation(recipe, kind, steps=reasons)
    preparation.transform(x, dataset.annotations.iloc[rows], learning=True)
    missing = np.isnan(values)
    if not specimens:
        return Transformed(x, rows, dataset.annotations, detected, depth, missing), columns, preparation

    frame = pd.DataFrame(
        arranged(x, np.argsort(rows), np.argsort(columns)), dataset.matrix.index, dataset.matrix.columns
    )
    reduced = reduce_replicates(frame, missing, dataset.annotations, specimens, spec)
    preparation.steps += reduced.steps
    names, owners = reduced.profiles.index, specimens.by_sample.to_numpy()
    merged = Transformed(
        values=arranged(np.ascontiguousarray(reduced.profiles.to_numpy()), names.argsort(), columns),
        rows=names.argsort(),
        annotations=reduced.annotations,
        detected=pd.DataFrame(detected).groupby(owners).mean().loc[names].to_numpy() >= 0.5,
        depth=pd.Series(depth).groupby(owners).median().loc[names].to_numpy(),
        missing=pd.DataFrame(missing).groupby(owners).mean().loc[names].to_numpy() > 0.5,
        replicates=Replicates(reduced.distances, reduced.steps, reduced.notices),
    )
    return merged, columns, preparation


def _check_batch(dataset: Dataset, spec: Spec) -> None:
    if spec.batch is None:
        return
    if spec.batch not in dataset.annotations:
        known = listed(dataset.annotations.columns, 20) or "none"
        raise InputError(
            f"Option batch is '{spec.batch}', which is not an annotation. There are: {known}.", "bad_option"
        )
    sizes = dataset.annotations[spec.batch].value_counts(dropna=False)
    if (sizes == 1).any():
        raise InputError(
            f"In '{spec.batch}', only one sample has {listed(sizes.index[sizes == 1])}. Centring a batch of one would "
            "erase its values: drop such samples, or choose another column.",
            "bad_option",
        )


def _check_clusterable(prepared: Prepared) -> None:
    x, recipe, spread = prepared.x, prepared.recipe, np.sqrt(prepared.variances.max())
    if spread == 0:
        raise InputError(
            "After preparation all the samples are identical, so there is nothing to cluster.", "no_variation"
        )
    if not _SMALLEST < spread < _LARGEST:
        raise InputError(
            f"The values spread by about {spread:.1g}, outside the range that distances can hold ({_SMALLEST:g} to "
            f"{_LARGEST:g}). Change their unit, or use transform log or scale z-score.",
            "out_of_range",
        )
    if recipe.distance in CORRELATIONS and (flat := np.ptp(x, axis=1) == 0).any():
        raise InputError(
            f"The {recipe.distance} distance is undefined for a sample whose values are all the same, as are those of "
            f"{listed(prepared.names(flat))}. List them under {named('drop_samples')}, or choose another distance.",
            "constant_sample",
        )
