"""Consensus clustering for each k of a range, cut into blocks that can be shared out."""

from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from subtyper.cluster.consensus.resampling import Resampler
from subtyper.cluster.consensus.summaries import CRISPNESS_NOISE, MOSTLY_APART, crispness_of, delta_area, pac, summarise
from subtyper.cluster.consensus.votes import WORD, Votes
from subtyper.cluster.hierarchical.trees import sample_tree
from subtyper.cluster.metric import Metric
from subtyper.cluster.solution import Solution
from subtyper.errors import Notice, listed
from subtyper.numerics.arrays import Array, Floats, Ints
from subtyper.numerics.threads import parallel, slices
from subtyper.numerics.work import Work
from subtyper.options.algorithms import find_algorithm
from subtyper.options.recipe import Recipe
from subtyper.options.spec import named
from subtyper.steps import Step

# A block of draws is long enough to be worth sharing between workers, and short enough to show progress.
_SECONDS_IN_A_BLOCK = 0.4
# The trees of several k grow at once, as many as fit in this much memory at six bytes for each pair of points.
_BYTES_OF_TREES = 1.5e9
# In a large cohort the trees take long, so a block has only a few of them.
_MANY_POINTS, _TREES_IN_A_LONG_BLOCK = 2000, 4
# A dendrogram of more samples cannot be read, and is slow to build.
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
    by_subject: bool = False
    fewest_units: int = 1
    """These three only serve `describe`, and are not stored."""

    @classmethod
    def of(cls, consensus: "Consensus", x: Floats, resampler: Resampler) -> Self:
        """A subclass adds here what its algorithm has to show."""
        return cls(**vars(consensus))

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
        """Without a test, the largest k that is about as crisp as any, of those whose clusters the draws part."""
        summaries = self.summaries[-len(self.ks) :]
        parted = np.count_nonzero(summaries["heights"] > MOSTLY_APART, axis=1) + 1 >= np.array(self.ks)
        if not (tested_k or parted.any()):
            return self.ks[0]
        crisp = crispness_of(summaries["cdf"]) * parted
        return tested_k or self.ks[int(np.flatnonzero(crisp >= crisp.max() - CRISPNESS_NOISE)[-1])]

    def describe(self, x: Floats, metric: Metric, recipe: Recipe) -> tuple[list[Step], list[Notice]]:
        algorithm = find_algorithm(recipe.algorithm)
        how, cites = algorithm.words, ("consensus", *algorithm.cites)
        if recipe.algorithm == "hierarchical":
            how, cites = f"{recipe.linkage.title()} linkage", cites + ("ward",) * (recipe.linkage == "ward")
        drawn = f"{recipe.sample_fraction:.0%} of the {'subjects' if self.by_subject else 'samples'}"
        if recipe.feature_fraction < 1:
            drawn += f" and {recipe.feature_fraction:.0%} of the features"
        on = f" on the {recipe.distance.title()} distance" * (len(algorithm.distances) != 1)
        words = f"Clustered {recipe.resamples:,} draws of {drawn} by {how}{on}, and cut the average-linkage tree of "
        steps, notices = [Step("cluster", words + "their consensus.", cites)], []
        if self.represented:
            merged = f"{len(self.point_of_sample):,} samples into {self.votes.planes.shape[-1]:,} representatives"
            steps.insert(0, Step("cluster", f"Merged the most alike of the {merged}, weighted by their samples."))
            message = (
                f"There are more than {recipe.exact_limit:,} distinct samples, so alike ones were clustered as one. "
                f"Samples on the border of two groups may differ from an exact analysis: raise {named('exact_limit')} "
                "for one."
            )
            notices.append(Notice("representatives", message))
        if details := getattr(import_module(algorithm.module), "details", None):
            steps += details(x, metric, recipe)
        if self.by_subject:
            words = (
                "Clustered no more samples of a subject than the median subject has, and gave any others to the "
                "nearest cluster."
            )
            steps.append(Step("cluster", words))
        if recut := [k for k in self.ks if self.at(k)["recut"]]:
            words = (
                f"Cut further down the tree at k = {listed(recut, len(recut))}, where a cluster had under "
                f"{self.fewest_units} independent samples and most draws split a larger one; those samples joined the "
                "cluster that they had most consensus with."
            )
            steps.append(Step("cluster", words))
        return steps, notices

    def take(self, samples: Ints, features: Ints) -> Self:
        return replace(self, point_of_sample=self.point_of_sample[samples])

    def store(self, folder: Path) -> None:
        for name, values in zip(_STORED, (self.votes.planes, self.summaries, self.point_of_sample), strict=True):
            np.save(folder / f"{name}.npy", values, allow_pickle=False)

    @classmethod
    def load(cls, folder: Path, ks: range) -> Self:
        planes, summaries, point_of_sample = (np.load(folder / f"{name}.npy") for name in _STORED)
        return cls(ks, Votes(range(ks.stop - len(summaries), ks.stop), planes), summaries, point_of_sample)


def scan_consensus(
    resampler: Resampler, ks: range, work: Work, stage: str, span: tuple[float, float], fewest_units: int = 1
) -> Consensus:
    points, resamples, middle = resampler.points, resampler.recipe.resamples, span[0] + 0.85 * (span[1] - span[0])
    draws = slices(resamples, WORD * max(int(_SECONDS_IN_A_BLOCK / resampler.draw_seconds / WORD), 1))

    def vote(block: int) -> Array:
        return resampler.votes(range(resamples)[draws[block]]).planes

    planes = work.blocks(f"{stage}-draws", len(draws), vote, "Clustering resamples", (span[0], middle))
    votes = Votes(resampler.ks, np.concatenate(planes, axis=1) if len(planes) > 1 else planes[0])
    pairs_drawn, n_points = votes.pairs_drawn(), len(points.counts)
    at_once = len(votes.ks) if n_points < _MANY_POINTS else _TREES_IN_A_LONG_BLOCK
    groups = slices(len(votes.ks), max(min(int(_BYTES_OF_TREES / (6 * n_points**2)), at_once), 1))

    def summary(k: int) -> Array:
        return summarise(votes, pairs_drawn, points.counts, k, points, fewest_units)

    def count(block: int) -> Array:
        return np.stack(parallel(summary, votes.ks[groups[block]]))

    summaries = np.concatenate(
        work.blocks(f"{stage}-classes", len(groups), count, "Counting the consensus", (middle, span[1]))
    )
    return Consensus(ks, votes, summaries, points.of_sample, points.represent, points.units is not None, fewest_units)
