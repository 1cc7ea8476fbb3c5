"""Prepared layers on disk: each in a numbered folder, beside the roster. The joint table is made anew from them."""

import json
from dataclasses import replace
from pathlib import Path

from subtyper.formats import Dataset
from subtyper.layers.joint import Joint
from subtyper.layers.overlap import roster
from subtyper.options.recipe import Recipe
from subtyper.prepare.storage import load_prepared, load_subjects, store_prepared, store_subjects

_INDEX = "layers.json"


def store_joint(joint: Joint, folder: Path) -> None:
    layers = {name: layer.prepared for name, layer in joint.fusion.layers.items()}
    replace(roster({name: layer.data for name, layer in layers.items()}), annotations=joint.data.annotations).save(
        folder
    )
    store_subjects(joint.subjects, folder)
    for number, layer in enumerate(layers.values(), 1):
        store_prepared(layer, folder / f"layer{number}")
    index = [
        {"recipe": layer.recipe.model_dump(mode="json"), "kind": layer.preparation.kind} for layer in layers.values()
    ]
    (folder / _INDEX).write_text(json.dumps(index), encoding="utf-8")


def load_joint(folder: Path, recipe: Recipe) -> Joint:
    everyone, index = Dataset.load(folder), json.loads((folder / _INDEX).read_bytes())
    layers = {
        name: load_prepared(folder / f"layer{number}", Recipe(**entry["recipe"]), entry["kind"])
        for number, (name, entry) in enumerate(zip(everyone.matrix.columns, index, strict=True), 1)
    }
    return replace(Joint.of(layers, everyone, recipe), subjects=load_subjects(folder, everyone.matrix.index))
