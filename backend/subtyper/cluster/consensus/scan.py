"""Consensus clustering for each k of a range, cut into blocks that can be shared out."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from subtyper.cluster.consensus.resampling import Resampler
from subtyper.cluster.consensus.summaries import CRISPNESS_NOISE, crispness_of, delta_area, pac, summarise
from subtyper.cluster.consensus.votes import WORD, Votes
from subtyper.cluster.hierarchical.trees import sample_tree
from subtyper.cluster.metric import Metric
from subtyper.cluster.solution import Solution
from subtyper.errors import Notice
from subtyper.numerics.arrays import Array, Floats, Ints
from subtyper.numerics.threads import parallel, slices
from subtyper.numerics.work import Work
from subtyper.options.algorithms import find_algorithm
from subtyper.options.recipe import Recipe
from subtyper.steps import Step

_PAIRS_IN_A_BLOCK = 3e8
_BYTES_OF_TREES = 1.5e9
_MOST_LEAVES = 20_000
_STORED = "votes", "summaries", "point_of_sample"


@dataclass(frozen=True)
class Consensus(Solution):
    ks: range
    votes: Votes
    summaries: Array
    """A record of `summaries.summarise` for each k of the votes, which may start one below `ks`."""
    point_of_sample: Ints
    represented: bool = False

    def at(self, k: int) -> Array:
        return np.asarray(self.summaries[k - self.votes.ks.start])

    def labels(self, k: int) -> Ints:
        return np.asarray(self.at(k)["labels"][self.point_of_sample], dtype=int)

    def window(self, k: int, rows: Ints, columns: Ints) -> Floats:
        """The consensus of some samples with some others."""
        return self.votes.consensus(k, self.point_of_sample[rows], self.point_of_sample[columns])

    def item_consensus(self, k: int) -> Floats:
        """(n_samples, k): the mean consensus with each cluster's other members; NaN where there are none."""
        return np.asarray(self.at(k)["item"][self.point_of_sample, :k], dtype=np.float64)

    def memberships(self, k: int) -> Floats:
        shares, own = self.item_consensus(k), self.labels(k)[:, None] == np.arange(k)
        shares[np.isnan(shares)] = 1 - np.nanmax(shares, axis=1)[np.isnan(shares).any(axis=1)]
        shares[own & ~shares.any(axis=1, keepdims=True)] = 1
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    def confidence(self, k: int) -> Floats:
        return np.nan_to_num(np.take_along_axis(self.item_consensus(k), self.labels(k)[:, None], axis=1)[:, 0])

    def tree(self, k: int) -> Floats | None:
        if len(self.point_of_sample) > _MOST_LEAVES:
            return None
        return sample_tree(self.at(k)["merges"], self.at(k)["heights"], self.point_of_sample)

    def scores(self) -> pd.DataFrame:
        areas = self.summaries["area"]
        columns = {"pac": pac(self.summaries["cdf"]), "area": areas, "delta_area": delta_area(areas)}
        return pd.DataFrame(columns, index=pd.Index(list(self.votes.ks), name="k")).iloc[-len(self.ks) :]

    def preferred_k(self, tested_k: int | None) -> int:
        """Without a test, the largest k that is about as crisp as any."""
        crisp = crispness_of(self.summaries["cdf"][-len(self.ks) :])
        return tested_k or self.ks[int(np.flatnonzero(crisp >= crisp.max() - CRISPNESS_NOISE)[-1])]

    def describe(self, x: Floats, metric: Metric, recipe: Recipe) -> tuple[list[Step], list[Notice]]:
        algorithm = find_algorithm(recipe.algorithm)
        how, cites = algorithm.words, ("consensus", *algorithm.cites)
        if recipe.algorithm == "hierarchical":
            how, cites = f"{recipe.linkage.title()} linkage", cites + ("ward",) * (recipe.linkage == "ward")
        features = f" and {recipe.feature_fraction:.0%} of the features" if recipe.feature_fraction < 1 else ""
        words = (
            f"Clustered {recipe.resamples:,} draws of {recipe.sample_fraction:.0%} of the samples{features} by {how} "
            f"on the {recipe.distance.title()} distance, and cut the average-linkage tree of their consensus."
        )
        message = (
            f"There are more than {recipe.exact_limit:,} distinct samples, so the result is approximate: "
            f"{self.votes.planes.shape[-1]:,} weighted representatives were clustered in their place."
        )
        return [Step("cluster", words, cites)], [Notice("representatives", message)] * self.represented

    def take(self, samples: Ints, features: Ints) -> Self:
        return replace(self, point_of_sample=self.point_of_sample[samples])

    def store(self, folder: Path) -> None:
        for name, values in zip(_STORED, (self.votes.planes, self.summaries, self.point_of_sample), strict=True):
            np.save(folder / f"{name}.npy", values, allow_pickle=False)

    @classmethod
    def load(cls, folder: Path, ks: range) -> Self:
        planes, summaries, point_of_sample = (np.load(folder / f"{name}.npy") for name in _STORED)
        return cls(ks, Votes(range(ks.stop - len(summaries), ks.stop), planes), summaries, point_of_sample)


def scan_consensus(resampler: Resampler, ks: range, work: Work, stage: str, span: tuple[float, float]) -> Consensus:
    counts, middle = resampler.points.counts, span[0] + 0.85 * (span[1] - span[0])
    pairs, resamples = len(counts) ** 2, resampler.recipe.resamples
    cost = pairs if resampler.shares_distances else pairs * (10 + resampler.points.x.shape[1] // 10)
    draws = slices(resamples, WORD * max(int(_PAIRS_IN_A_BLOCK / cost / WORD), 1))

    def vote(block: int) -> Array:
        return resampler.votes(range(resamples)[draws[block]]).planes

    planes = work.blocks(f"{stage}-draws", len(draws), vote, "Clustering resamples", (span[0], middle))
    votes = Votes(resampler.ks, np.concatenate(planes, axis=1) if len(planes) > 1 else planes[0])
    pairs_drawn = votes.pairs_drawn()
    groups = slices(len(votes.ks), max(min(int(_BYTES_OF_TREES / (6 * pairs)), 50 if len(counts) < 2000 else 4), 1))

    def count(block: int) -> Array:
        return np.stack(parallel(lambda k: summarise(votes, pairs_drawn, counts, k), votes.ks[groups[block]]))

    summaries = work.blocks(f"{stage}-classes", len(groups), count, "Counting the consensus", (middle, span[1]))
    return Consensus(ks, votes, np.concatenate(summaries), resampler.points.of_sample, resampler.points.represent)
