"""Assigns new samples to the groups of a finished analysis."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from subtyper.errors import InputError
from subtyper.findings import Findings
from subtyper.formats import Dataset, read, read_layers
from subtyper.layers.inputs import each_layer, is_mudata
from subtyper.predict.chances import Assigned, assignments, chances
from subtyper.predict.layers import assign_layers, check_layers
from subtyper.predict.matching import count_known
from subtyper.predict.placement import Reference, place

MOSTLY_SHARED = 0.8
"""An algorithm's own rule needs every feature, so it serves only while few have to be filled in."""


def predict(result: Findings, new: Any, k: int | None = None) -> pd.DataFrame:
    """cluster, confidence and unlike_any for each new sample, with `k` and `warnings` in `.attrs`."""
    return assign(result, new, k).table


def assign(result: Findings, new: Any, k: int | None, annotations: Any = None, is_cohort: bool = False) -> Assigned:
    """A second cohort has batches of its own, and its controls are no part of it."""
    k = result.checked_k(k)

    def samples(source: Any, layer: str | None = None) -> Dataset:
        dataset = read_new(result, source, layer, annotations=annotations)
        is_wanted = ~dataset.matrix.index.isin(dataset.controls if is_cohort else [])
        return dataset.take(is_wanted, np.ones(dataset.matrix.shape[1], bool))

    if result.fusion is None:
        return _assign_table(result, k, samples(new), is_cohort)
    if is_mudata(new):
        new, annotations = read_layers(new, annotations), None
    check_layers(result.fusion, new)
    return assign_layers(result, result.fusion, k, each_layer(new, samples), is_cohort)


def _assign_table(result: Findings, k: int, dataset: Dataset, own_batches: bool) -> Assigned:
    chosen = result.representatives
    reference = Reference(result.prepared, result.metric, result.matrix.iloc[chosen], result.grouping(k).labels[chosen])
    placed = place(reference, dataset, own_batches)
    shares, unlike = chances(reference, placed)
    if (
        placed.shared.mean() >= MOSTLY_SHARED
        and (own := result.solution.assign(k, placed.values, result.metric)) is not None
    ):
        shares = own
    # Filled in from the analysis, a sample without values would look typical.
    unlike |= placed.missing[:, placed.shared].mean(axis=1) > max(0.5, result.recipe.max_missing)
    confidence = shares.max(axis=1) * (1 if placed.sureness is None else placed.sureness)
    table = assignments(result, k, dataset.matrix.index, shares, confidence, unlike, placed.notices)
    return Assigned(dataset, reference, placed, table)


def read_new(result: Findings, source: Any, layer: str | None = None, **options: Any) -> Dataset:
    """Unless told otherwise, reads a file the way round in which its features are those of the analysis."""
    prepared, origin = result.prepared, result.provenance
    if result.fusion:
        check_layers(result.fusion, {layer: source} if layer else source)
        prepared, origin = result.fusion.layers[str(layer)].prepared, origin["layers"][layer]
    elif layer or isinstance(source, Mapping):
        raise InputError("This analysis is of one table, so the new samples must be one table too.", "bad_layers")
    if isinstance(source, Dataset):
        if options.get("annotations") is not None:
            raise InputError("A Dataset has been read already. Give the annotations to subtyper.read.")
        return source
    if not isinstance(source, str | Path | list) or options.get("samples_in"):
        return read(source, **options)
    before = origin["reading"]
    options = {name: value for name in ("rank", "missing") if (value := before["options"][name])} | options
    dataset = read(source, **options | {"samples_in": before["samples_in"]})
    as_samples, as_features = (count_known(prepared, names) for names in dataset.matrix.axes)
    if as_samples > as_features:
        return read(source, **options | {"samples_in": "rows" if before["samples_in"] == "columns" else "columns"})
    return dataset
