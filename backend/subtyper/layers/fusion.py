"""Prepared layers as one space. Everything here has its samples in the order of their ids."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from subtyper.cluster.distances import Space
from subtyper.cluster.metric import Metric
from subtyper.layers.graph import Part, fuse, nearness
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.threads import parallel
from subtyper.prepare.prepared import Arranged, Prepared

# Of a larger cohort, this many samples stand for the rest as neighbours, so that the cost grows linearly.
MOST_REFERENCES, _FEWEST_REFERENCES = 1000, 50
# An axis with less than this share of the first one's variance is the rounding of float32 distances.
NO_VARIANCE = 1e-6


@dataclass(frozen=True, eq=False)
class Layer:
    prepared: Prepared
    weight: float
    samples: pd.Index
    """Of all the layers, sorted."""

    @cached_property
    def rows(self) -> Ints:
        """The samples that it holds."""
        return np.flatnonzero(self.samples.isin(self.prepared.data.matrix.index))

    @cached_property
    def arranged(self) -> Arranged:
        data, weights = self.prepared.data, self.prepared.weights
        rows, columns = data.matrix.index.argsort(), data.matrix.columns.get_indexer(weights.index)
        x = self.prepared.matrix.to_numpy()[rows]
        return Arranged(x, rows, columns, None if self.prepared.recipe.weights == "none" else weights.to_numpy())

    @property
    def x(self) -> Floats:
        """Their values of the features that are clustered."""
        return self.arranged.x

    @cached_property
    def metric(self) -> Metric:
        return Metric.fit(self.x, self.prepared.recipe, self.arranged.weights)

    def scaled(self, x: Floats, rows: Ints, n_samples: int) -> Floats:
        """Values like its own at these rows, centred and with its weight as their variance; and 0 at the other rows."""
        block = np.zeros((n_samples, x.shape[1]))
        block[rows] = (x - self.x.mean(axis=0)) * np.sqrt(self.weight / self.x.var(axis=0).sum())
        return block


@dataclass(frozen=True, eq=False)
class Fusion:
    layers: dict[str, Layer]
    samples: pd.Index

    @classmethod
    def of(cls, prepared: Mapping[str, Prepared], weights: Mapping[str, float]) -> "Fusion":
        samples = pd.Index(sorted({sample for each in prepared.values() for sample in each.data.matrix.index}))
        return cls({name: Layer(each, weights.get(name, 1.0), samples) for name, each in prepared.items()}, samples)

    @cached_property
    def references(self) -> Ints:
        """An even choice of the samples, with some of every layer's."""
        count = min(len(self.samples), MOST_REFERENCES)
        evenly = np.linspace(0, len(self.samples) - 1, count).round().astype(int)
        some = (layer.rows[:: -(-len(layer.rows) // _FEWEST_REFERENCES)] for layer in self.layers.values())
        return np.unique(np.concatenate([evenly, *some]))

    @cached_property
    def coordinates(self) -> Floats:
        """What is clustered."""
        return self.fused(self.layers)

    def fused(self, names: Iterable[str]) -> Floats:
        """The coordinates under these layers alone. A sample that has none of them is all zeros."""
        return fuse([self.parts[name] for name in names], (len(self.samples), len(self.references)))

    @cached_property
    def parts(self) -> dict[str, Part]:
        return {name: self.part(name, layer.rows, self._squares[name]) for name, layer in self.layers.items()}

    def side_by_side(self) -> Floats:
        """The clustered features of all the layers. They describe the samples, and are never clustered together."""
        return np.hstack([layer.scaled(layer.x, layer.rows, len(self.samples)) for layer in self.layers.values()])

    def part(self, name: str, rows: Ints, squares: Floats) -> Part:
        """A layer's say on any samples, given their squared distances to its references."""
        columns = np.flatnonzero(np.isin(self.references, self.layers[name].rows))
        return Part(rows, columns, nearness(squares) - self._usual_nearness[name], self.layers[name].weight)

    def own_references(self, name: str) -> Ints:
        """Positions among the layer's own samples."""
        return np.flatnonzero(np.isin(self.layers[name].rows, self.references))

    @cached_property
    def _squares(self) -> dict[str, Floats]:
        def measure(name: str) -> Floats:
            layer = self.layers[name]
            return Space.of(layer.x, layer.metric).between(slice(None), self.own_references(name), squared=True)

        return dict(zip(self.layers, parallel(measure, self.layers), strict=True))

    @cached_property
    def _usual_nearness(self) -> dict[str, Floats]:
        return {name: nearness(squares).mean(axis=0) for name, squares in self._squares.items()}

    @cached_property
    def linear(self) -> dict[str, Floats]:
        """Each layer's principal coordinates, with those of the samples that lack it predicted from the other layers.

        Side by side, they are what a null imitates. They are never clustered.
        """
        blocks = dict(zip(self.layers, parallel(self._principal_coordinates, self.layers), strict=True))
        return {name: self._completed(name, blocks) for name in blocks}

    def parts_among(self, rows: Ints, squares: Mapping[str, Floats]) -> list[Part]:
        """For these samples alone, from the squared distances among those of them that each layer holds."""
        parts = []
        for name, each in squares.items():
            layer, near = self.layers[name], nearness(each)
            holders = np.flatnonzero(np.isin(rows, layer.rows))
            parts.append(Part(holders, holders, near - near.mean(axis=0), layer.weight))
        return parts

    def _principal_coordinates(self, name: str) -> Floats:
        """Gower's, on the axes of the references, scaled so that a layer's size is its weight."""
        layer, own = self.layers[name], self.own_references(name)
        products = self._squares[name] / np.float64(-2)
        products -= products[own].mean(axis=0)
        products -= products.mean(axis=1, keepdims=True)
        variances, axes = np.linalg.eigh(products[own])
        kept = variances > NO_VARIANCE * variances[-1]
        scale = layer.weight * len(own) / np.linalg.norm(variances[kept])
        block = np.zeros((len(self.samples), np.count_nonzero(kept)))
        block[layer.rows] = products @ (axes[:, kept] * np.sqrt(scale / variances[kept]))
        return block

    def _completed(self, name: str, blocks: dict[str, Floats]) -> Floats:
        """By ridge regression, with a penalty of one sample's squared length."""
        rows, block = self.layers[name].rows, blocks[name].copy()
        if len(lacking := np.setdiff1d(np.arange(len(block)), rows)):
            others, known = (
                np.hstack([blocks[other] for other in blocks if other != name]),
                rows[self.own_references(name)],
            )
            products = others[known] @ others[known].T
            penalty = np.square(others).sum(axis=1).mean() * np.eye(len(known))
            block[lacking] = others[lacking] @ (others[known].T @ np.linalg.solve(products + penalty, block[known]))
        return block
