"""Layers, each prepared on its own terms, as one prepared table with their fusion."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from subtyper.errors import InputError, Notice, listed
from subtyper.formats import Dataset
from subtyper.layers.fusion import Fusion
from subtyper.layers.inputs import Data, naming_layer
from subtyper.layers.options import check_layer_names, check_layer_options, joint_recipe, layer_spec, selected_samples
from subtyper.layers.overlap import holdings, overlap_in_words, roster, unconnected, with_common_ids
from subtyper.layers.words import fusion_step, layer_notices, layer_steps
from subtyper.numerics.blocks import dense
from subtyper.numerics.threads import parallel
from subtyper.options.kinds import value_kind
from subtyper.options.recipe import Recipe
from subtyper.options.spec import Spec
from subtyper.prepare.checks import check_annotations
from subtyper.prepare.fitting import prepare
from subtyper.prepare.preparation import Preparation
from subtyper.prepare.prepared import Arranged, Prepared
from subtyper.prepare.units.independence import find_units
from subtyper.steps import Step

# A layer's neighbour graph needs a few neighbours for each sample, and others that are not.
_FEWEST_SAMPLES = 6


@dataclass(frozen=True, eq=False)
class Joint(Prepared):
    """Its features are those of all the layers, with ids such as "mrna:TP53". An absent layer is unmeasured."""

    fusion: Fusion = field(kw_only=True)

    @classmethod
    def of(cls, layers: Mapping[str, Prepared], roster: Dataset, recipe: Recipe) -> Self:
        samples, fusion = roster.matrix.index, Fusion.of(layers, recipe.layer_weights)
        layers = {name: _densely(layer) for name, layer in layers.items()}
        features = pd.concat([_features(name, layer.data) for name, layer in layers.items()])
        shape, start = (len(samples), len(features)), 0
        values = np.empty(shape, np.result_type(*(layer.data.values.dtype for layer in layers.values())))
        detected, missing = np.zeros(shape, np.bool_), np.ones(shape, np.bool_)
        for layer in layers.values():
            own, rows = layer.data.values, samples.get_indexer(layer.data.matrix.index)
            columns = slice(start, start := start + own.shape[1])
            values[~samples.isin(layer.data.matrix.index), columns] = own.mean(axis=0)
            values[rows, columns], detected[rows, columns] = own, layer.detected
            missing[rows, columns] = False if layer.unmeasured is None else layer.unmeasured
        names = features.pop("name").astype(object)
        return cls(
            data=Dataset.of(
                values, roster.annotations, features, feature_names=names, controls=[], reading=roster.reading
            ),
            detected=detected,
            missing=missing if missing.any() else None,
            depth=roster.values.sum(axis=1),
            weights=pd.concat([layer.weights.add_prefix(f"{name}:") for name, layer in layers.items()]),
            preparation=Preparation(recipe, "continuous", np.arange(len(features)), {}),
            replicates=None,
            fusion=fusion,
        )


def fusion_of(prepared: Prepared) -> Fusion | None:
    """None for a single table."""
    return prepared.fusion if isinstance(prepared, Joint) else None


def prepare_any(data: Data, spec: Spec) -> tuple[Prepared, Arranged]:
    """`prepare`, for one table or for layers."""
    if isinstance(data, Dataset):
        check_layer_names([], spec)
        return prepare(data, spec)
    specs, notices = plan_layers(data, spec)
    layers = dict(zip(specs, parallel(lambda name: _prepared(name, *specs[name]), specs), strict=True))
    # Merged replicates have new ids, which may be the first to match.
    datasets = with_common_ids({name: layer.data for name, layer in layers.items()})
    if problem := unconnected(held := holdings(datasets)):
        raise InputError(problem, "layers_unmatched")
    lent = {name: specs[name][0].annotations.columns.difference(data[name].annotations.columns) for name in layers}
    everyone = roster({name: _without_lent(dataset, lent[name]) for name, dataset in datasets.items()})
    bare = {name: _bare(layers[name], dataset) for name, dataset in datasets.items()}
    joint = Joint.of(bare, everyone, joint_recipe(spec, len(held)))
    rows, x = held.index.argsort(), joint.fusion.side_by_side()
    subjects, counted, noticed = find_units(x, everyone.annotations, rows, spec.subject)
    steps = [*layer_steps(layers), Step("reason", overlap_in_words(held)), fusion_step(joint.fusion), *counted]
    notices += layer_notices(layers, everyone.annotations)
    columns = joint.data.matrix.columns.get_indexer(joint.weights.index)
    return replace(joint, subjects=subjects, steps=steps, notices=notices + noticed), Arranged(x, rows, columns, None)


def plan_layers(layers: Mapping[str, Dataset], spec: Spec) -> tuple[dict[str, tuple[Dataset, Spec]], list[Notice]]:
    """Each layer, with the annotations of them all, and its options. It reads no values."""
    layers = with_common_ids(layers)
    check_layer_options(layers, spec)
    everyone = roster(layers)
    check_annotations(everyone.annotations, Spec(subject=spec.subject))
    samples, plans = selected_samples(everyone, spec), {}
    for name, dataset in layers.items():
        if dataset.matrix.index.isin(samples).sum() >= _FEWEST_SAMPLES:
            others = everyone.annotations.drop(columns=dataset.annotations.columns, errors="ignore")
            dataset = replace(dataset, annotations=dataset.annotations.join(others))
            with naming_layer(name):
                plans[name] = dataset, layer_spec(name, dataset, spec, samples)
    message = f"Fewer than {_FEWEST_SAMPLES} of the samples have {listed(name for name in layers if name not in plans)}"
    if not plans:
        raise InputError(f"{message}. Clustering layers needs more.", "too_few_samples")
    return plans, [Notice("layer_left_out", f"{message}, so that was left out.")] * (len(plans) < len(layers))


def _prepared(name: str, dataset: Dataset, spec: Spec) -> Prepared:
    with naming_layer(name):
        # Centred, presence and absence would no longer be either.
        if spec.batch and not dataset.is_sparse and value_kind(dataset.values) == "binary":
            spec = spec.model_copy(update={"batch": None})
        return prepare(dataset, spec)[0]


def _without_lent(prepared: Dataset, lent: pd.Index) -> Dataset:
    return replace(prepared, annotations=prepared.annotations.drop(columns=lent, errors="ignore"))


def _bare(layer: Prepared, dataset: Dataset) -> Prepared:
    """Annotations, and words about them, are kept with the joint table alone, where they can be withheld."""
    reading = dataset.reading.model_copy(update={"notices": []})
    return replace(
        layer, data=replace(dataset, annotations=dataset.annotations[[]], reading=reading), steps=[], notices=[]
    )


def _densely(layer: Prepared) -> Prepared:
    """Of a table so large that it is kept sparse, only the features that are clustered."""
    if not layer.data.is_sparse:
        return layer
    clustered = layer.data.matrix.columns.isin(layer.weights.index)
    data = layer.data.take(np.ones(len(layer.depth), np.bool_), clustered)
    return replace(layer, data=replace(data, matrix=layer.matrix), detected=dense(layer.detected[:, clustered]))


def _features(name: str, dataset: Dataset) -> pd.DataFrame:
    table = pd.DataFrame(
        {"layer": name, "id": dataset.matrix.columns, "name": dataset.feature_names.to_numpy()}, dtype=object
    )
    return table.set_axis(pd.Index(f"{name}:" + table["id"], dtype=object, name="feature"))
