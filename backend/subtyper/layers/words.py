"""The steps and the notices of an analysis of layers."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import pandas as pd

from subtyper.errors import Notice, listed
from subtyper.layers.fusion import Fusion
from subtyper.prepare.prepared import Prepared
from subtyper.steps import Step


def layer_steps(layers: Mapping[str, Prepared]) -> Iterator[Step]:
    """Of a layer's reasons only the first, its kind of values: later ones may be about a clustering of its own."""
    for name, layer in layers.items():
        first = next((step for step in layer.steps if step.kind == "reason"), None)
        for step in layer.steps:
            if step.kind != "reason" or step is first:
                yield replace(step, words=f"{step.words.removesuffix('.')} ({name}).")


def fusion_step(fusion: Fusion) -> Step:
    by_distance: dict[str, list[str]] = {}
    for name, layer in fusion.layers.items():
        by_distance.setdefault(layer.metric.distance.title(), []).append(name)
    distances = "; ".join(f"{distance} for {listed(names, len(names))}" for distance, names in by_distance.items())
    weighted = [f"{name} by {layer.weight:g}" for name, layer in fusion.layers.items() if layer.weight != 1]
    weights = f"weighting {listed(weighted, len(weighted))}" if weighted else "with equal weights"
    words = (
        f"Made a graph of nearest neighbours in each layer (distance: {distances}), averaged each pair of samples over "
        f"the layers that hold both, {weights}, and took the rows of that average as the samples' coordinates."
    )
    return Step("fusion", words, ("nemo",))


def layer_notices(layers: Mapping[str, Prepared], annotations: pd.DataFrame) -> Iterator[Notice]:
    """One table of annotations is joined to every layer, so what is said of that is said once."""
    # Once every sample has its row, it is no news that a layer spells ids its own way, or lacks some samples.
    said = {"annotations_unmatched", "annotations_loose"} if annotations.notna().any(axis=1).all() else set()
    for name, layer in layers.items():
        yield from (Notice(each.code, f"{name}: {each.message}") for each in layer.notices if each.code not in said)
        said |= {each.code for each in layer.notices if each.code.startswith("annotations_")}
