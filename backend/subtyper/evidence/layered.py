"""Layers without groups. Each null lacks the layers that the real samples lack, and goes through the fusion."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from subtyper.cluster.distances import Space
from subtyper.cluster.metric import Metric
from subtyper.evidence import nulls
from subtyper.evidence.null_models import NullModel, null_models
from subtyper.layers.fusion import Fusion
from subtyper.numerics.arrays import Floats, Ints


def layered_models(fusion: Fusion, rows: Ints) -> list[Callable[[], NullModel]]:
    """The first keeps what the layers share. The second keeps each feature's values, if they are far from normal."""
    own = {
        name: null_models(layer.prepared, layer.arranged, np.flatnonzero(np.isin(layer.rows, rows)), layer.metric, None)
        for name, layer in fusion.layers.items()
        if np.isin(layer.rows, rows).sum() > 2
    }
    is_normal = all(len(own[name]) == 1 and fusion.layers[name].prepared.preparation.kind != "binary" for name in own)
    separately = partial(_each_layer_alone, fusion, rows, {name: makers[-1] for name, makers in own.items()})
    return [partial(_one_cloud, fusion, rows), *([] if is_normal else [separately])]


def _one_cloud(fusion: Fusion, rows: Ints) -> NullModel:
    real, basis = (
        nulls.principal_scores(np.hstack([block[rows] for block in fusion.linear.values()])),
        nulls.trends(len(rows)),
    )
    words = "fusions of one Gaussian cloud with the same covariance and the same absent layers"
    return NullModel(words, real, Metric(), basis, nulls.one_cloud(real, basis), fusion.through(real, rows))


def _each_layer_alone(fusion: Fusion, rows: Ints, makers: dict[str, Callable[[], NullModel]]) -> NullModel:
    models = {name: make() for name, make in makers.items()}

    def fused(values: Callable[[NullModel], Floats]) -> Floats:
        squares = {
            name: Space.of(values(model), model.metric).between(slice(None), slice(None), squared=True)
            for name, model in models.items()
        }
        return fusion.of_squares(rows, squares)

    def draw(rng: Generator) -> Floats:
        return fused(lambda model: model.draw(rng))

    words = "fusions of layers that were each made random on their own"
    return NullModel(words, fused(lambda model: model.real), Metric(), nulls.trends(len(rows)), draw)
