"""Layers without groups. Each null lacks the layers that the real samples lack, and goes through the fusion."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Self, TypeAlias

import numpy as np
from numpy.random import Generator

from subtyper.cluster.distances import Space
from subtyper.cluster.metric import Metric
from subtyper.evidence import nulls
from subtyper.evidence.null_models import NullModel, null_models
from subtyper.layers.fusion import NO_VARIANCE, Fusion
from subtyper.layers.graph import Part, fuse
from subtyper.numerics.arrays import Bools, Floats, Ints

Maker: TypeAlias = Callable[[], NullModel]

# The SD of the logarithm of the samples' distances from the centre, above which some are everyone's neighbours.
_UNEVEN = 0.15


def layered_models(fusion: Fusion, rows: Ints) -> list[Maker]:
    """One cloud; a cloud whose samples are as uneven as the real ones; and layers that keep each feature's values."""
    held = {name: np.isin(rows, layer.rows) for name, layer in fusion.layers.items()}
    layers = {name: layer for name, layer in fusion.layers.items() if held[name].sum() > 2}
    own = {
        name: null_models(layer.prepared, layer.arranged, np.flatnonzero(np.isin(layer.rows, rows)), layer.metric, None)
        for name, layer in layers.items()
    }
    binary = {name: own[name][-1] for name, layer in layers.items() if layer.prepared.preparation.kind == "binary"}
    radii = {name: _radii(fusion.linear[name][rows], held[name]) for name in own if name not in binary}
    makers: list[Maker] = [partial(_one_cloud, fusion, rows, list(layers))]
    if binary or any(np.log(each[held[name]]).std() > _UNEVEN for name, each in radii.items()):
        words = "fusions in which each sample keeps its spread" + " and its burden" * bool(binary)
        makers.append(partial(_composed, words, fusion, rows, radii, binary))
    if any(len(each) > 1 for each in own.values()):
        words = "fusions of layers that were each made random on their own"
        makers.append(partial(_composed, words, fusion, rows, {}, {name: each[-1] for name, each in own.items()}))
    return makers


def _radii(block: Floats, held: Bools) -> Floats:
    """Each sample's distance from the layer's centre, against the usual one."""
    radii = np.linalg.norm(block - np.median(block[held], axis=0), axis=1)
    return np.where(held, np.maximum(radii / (radii[held].mean() or 1), 0.1), 1)[:, None]


@dataclass(frozen=True)
class _Cloud:
    """Layers side by side, each sample divided by its radius there, so that one cloud can be drawn for them all."""

    real: Floats
    draw: nulls.Null
    recover: dict[str, tuple[Bools, Floats, Floats, Floats]]
    """For each layer: who has it, its loadings, its centre and the radii."""

    @classmethod
    def of(cls, fusion: Fusion, rows: Ints, radii: Mapping[str, Floats]) -> Self:
        blocks = {name: fusion.linear[name][rows] / each for name, each in radii.items()}
        real = nulls.principal_scores(np.hstack(list(blocks.values())))
        inverse, recover = np.linalg.pinv(real, rtol=np.sqrt(NO_VARIANCE)), {}
        for name, block in blocks.items():
            held = np.isin(rows, fusion.layers[name].rows)
            loadings, centre, own = (each.astype(np.float32) for each in (inverse @ block, block.mean(0), radii[name]))
            recover[name] = held, loadings, centre, own[held]
        return cls(real, nulls.one_cloud(real, nulls.trends(len(rows))), recover)

    def squares(self, x: Floats) -> dict[str, Floats]:
        """Each layer's squared distances, among the samples that really have it."""
        squares = {}
        for name, (held, loadings, centre, radii) in self.recover.items():
            values = (x[held].astype(np.float32) @ loadings + centre) * radii
            products = values @ values.T
            squares[name] = np.maximum(products.diagonal()[:, None] + products.diagonal() - 2 * products, 0)
        return squares


def _one_cloud(fusion: Fusion, rows: Ints, names: list[str]) -> NullModel:
    """Its `real` is linear in the data, so the check for a continuum can work on it."""
    cloud = _Cloud.of(fusion, rows, dict.fromkeys(names, np.ones((len(rows), 1))))
    # Where most samples tie, as with few mutations, a layer says little. In a null it must not turn into noise.
    sizes = [np.linalg.norm(part.nearness) for part in fusion.parts_among(rows, cloud.squares(cloud.real))]

    def fused(x: Floats) -> Floats:
        return fuse(map(Part.resized, fusion.parts_among(rows, cloud.squares(x)), sizes), (len(rows), len(rows)))

    words = "fusions of one Gaussian cloud with the same covariance and the same absent layers"
    return NullModel(words, cloud.real, Metric(), nulls.trends(len(rows)), cloud.draw, fused)


def _composed(
    words: str, fusion: Fusion, rows: Ints, radii: Mapping[str, Floats], alone: Mapping[str, Maker]
) -> NullModel:
    """The layers that have radii share a cloud, and each of the others has a null of its own."""
    cloud = _Cloud.of(fusion, rows, radii) if radii else None
    models = {name: make() for name, make in alone.items()}

    def fused(values: Callable[[NullModel | _Cloud], Floats]) -> Floats:
        squares = cloud.squares(values(cloud)) if cloud else {}
        for name, model in models.items():
            squares[name] = Space.of(values(model), model.metric).between(slice(None), slice(None), squared=True)
        return fuse(fusion.parts_among(rows, squares), (len(rows), len(rows)))

    def draw(rng: Generator) -> Floats:
        return fused(lambda source: source.draw(rng))

    return NullModel(words, fused(lambda source: source.real), Metric(), nulls.trends(len(rows)), draw)
