"""New samples that have any of the layers of a joint analysis."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from subtyper.cluster.distances import Space
from subtyper.cluster.metric import Metric
from subtyper.errors import InputError, Notice, listed
from subtyper.findings import Findings
from subtyper.formats import Dataset
from subtyper.layers.fusion import Fusion
from subtyper.layers.graph import Part, fuse
from subtyper.layers.inputs import each_layer
from subtyper.layers.overlap import roster, with_common_ids
from subtyper.numerics.arrays import Bools, Floats, Ints
from subtyper.predict.chances import Assigned, assignments, chances
from subtyper.predict.placement import Placed, Reference, place


@dataclass(frozen=True, eq=False)
class _Layer:
    """One layer of the new samples."""

    rows: Ints
    placed: Placed
    part: Part
    """Of those of its samples that have most of their values."""
    unlike: Bools


def check_layers(fusion: Fusion, given: Any) -> None:
    names = listed(fusion.layers, len(fusion.layers))
    if not isinstance(given, Mapping) or not given:
        message = f"This analysis has the layers {names}. Say which of them each table of new samples is"
        raise InputError(f"{message}: as a dict by name in Python, or with --layer NAME=FILE.", "bad_layers")
    if unknown := [name for name in given if name not in fusion.layers]:
        raise InputError(f"The analysis has no layer {listed(unknown)}. Its layers are {names}.", "bad_layers")


def assign_layers(result: Findings, fusion: Fusion, k: int, new: Mapping[str, Dataset], own_batches: bool) -> Assigned:
    """A sample is set against the known ones as they lie under its own layers alone."""
    everyone, labels = roster(new := with_common_ids(new)), result.labels(k)[fusion.samples].to_numpy(dtype=int) - 1
    samples = everyone.matrix.index

    def placed(dataset: Dataset, name: str) -> _Layer:
        return _place(fusion, name, labels, dataset, samples.get_indexer(dataset.matrix.index), own_batches)

    layers = each_layer(new, placed)
    has = np.column_stack([np.isin(np.arange(len(samples)), layer.part.rows) for layer in layers.values()])
    coordinates = fuse([layer.part for layer in layers.values()], (len(samples), len(fusion.references)))
    shares, strange, sureness = np.full((len(samples), k), 1 / k), np.zeros(len(samples)), np.ones(len(samples))
    for pattern in filter(np.any, np.unique(has, axis=0)):
        rows, names = (has == pattern).all(axis=1), [name for name, held in zip(layers, pattern, strict=True) if held]
        shares[rows] = _shares(result, fusion, names, labels, coordinates[rows], k)
    for layer in layers.values():
        strange[layer.rows] += layer.unlike
        if layer.placed.sureness is not None:
            sureness[layer.rows] = np.minimum(sureness[layer.rows], layer.placed.sureness)
    # Neighbours are ranks, in which nothing is far away, so each layer's own distances say what is strange.
    unlike = (strange > has.sum(axis=1) / 2) | ~has.any(axis=1)
    notices = [Notice(each.code, f"{name}: {each.message}") for name in layers for each in layers[name].placed.notices]
    table = assignments(result, k, samples, shares, shares.max(axis=1) * sureness, unlike, notices)
    reference, side_by_side = _side_by_side(result, fusion, labels, layers, len(samples))
    is_aligned = any(layer.placed.sureness is not None for layer in layers.values())
    return Assigned(everyone, reference, replace(side_by_side, sureness=sureness if is_aligned else None), table)


def _place(fusion: Fusion, name: str, labels: Ints, new: Dataset, rows: Ints, own_batches: bool) -> _Layer:
    layer, own = fusion.layers[name], fusion.own_references(name)
    known = pd.DataFrame(layer.x[own], columns=layer.prepared.weights.index)
    reference = Reference(
        layer.prepared, layer.metric, known, np.unique(labels[layer.rows[own]], return_inverse=True)[1]
    )
    placed = place(reference, new, own_batches)
    shared, whole = placed.shared, placed.missing[:, placed.shared].mean(axis=1) <= 0.5
    metric = layer.metric if shared.all() else layer.metric.take(shared, layer.x)
    space = Space.of(np.vstack([layer.x[own], placed.values])[:, shared], metric)
    squares = space.between(slice(len(own), None), slice(len(own)), squared=True)
    return _Layer(rows, placed, fusion.part(name, rows[whole], squares[whole]), chances(reference, placed)[1] & whole)


def _shares(result: Findings, fusion: Fusion, names: list[str], labels: Ints, x: Floats, k: int) -> Floats:
    """A group of which no member has these layers cannot be ruled in or out, and keeps its share of the samples."""
    known = fusion.references[np.isin(fusion.references, np.concatenate([fusion.layers[name].rows for name in names]))]
    seen, codes = np.unique(labels[known], return_inverse=True)
    reference = Reference(result.prepared, Metric(), pd.DataFrame(fusion.fused(names)[known]), codes)
    shares = np.tile(np.bincount(labels, minlength=k) / len(labels), (len(x), 1))
    placed = Placed(x, np.ones(x.shape[1], np.bool_), np.zeros(x.shape, np.bool_), None, [])
    shares[:, seen] = chances(reference, placed)[0] * shares[0, seen].sum()
    return shares


def _side_by_side(
    result: Findings, fusion: Fusion, labels: Ints, layers: Mapping[str, _Layer], n_samples: int
) -> tuple[Reference, Placed]:
    """The features of the given layers, on which a validation compares the two cohorts."""
    known, values, missing = [], [], []
    for name, new in layers.items():
        layer = fusion.layers[name]
        features = f"{name}:" + layer.prepared.weights.index
        known.append(pd.DataFrame(layer.scaled(layer.x, layer.rows, len(labels)), columns=features))
        values.append(layer.scaled(new.placed.values, new.rows, n_samples))
        missing.append(np.ones(values[-1].shape, np.bool_))
        missing[-1][new.rows] = new.placed.missing
    shared = np.concatenate([new.placed.shared for new in layers.values()])
    reference = Reference(result.prepared, Metric(), pd.concat(known, axis=1), labels)
    return reference, Placed(np.hstack(values), shared, np.hstack(missing), None, [])
