"""Consensus clustering for each k of a range, cut into blocks that can be shared out."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from subtyper.analysis.admission import REPRESENTATIVES
from subtyper.cluster.consensus.resampling import Clustering, Resampler
from subtyper.cluster.consensus.summaries import CRISPNESS_NOISE, crispness_of, delta_area, pac, summarise
from subtyper.cluster.consensus.votes import WORD, Votes
from subtyper.cluster.fuzzy.runs import draw_refiner
from subtyper.cluster.points import Points
from subtyper.numerics.arrays import Array, Floats, Ints
from subtyper.numerics.threads import parallel, slices
from subtyper.numerics.work import Work
from subtyper.options.spec import Spec

_PAIRS_IN_A_BLOCK = 3e8
_BYTES_OF_TREES = 1.5e9


@dataclass(frozen=True)
class Consensus:
    ks: range
    votes: Votes
    summaries: Array
    """A record of `summaries.summarise` for each k of the votes, which may start one below `ks`."""
    point_of_sample: Ints
    represented: bool = False

    def at(self, k: int) -> Array:
        return np.asarray(self.summaries[k - self.votes.ks.start])

    def labelings(self) -> Ints:
        return np.asarray(self.summaries["labels"][-len(self.ks) :, self.point_of_sample])

    def table(self) -> pd.DataFrame:
        areas = self.summaries["area"]
        columns = {"pac": pac(self.summaries["cdf"]), "area": areas, "delta_area": delta_area(areas)}
        return pd.DataFrame(columns, index=pd.Index(list(self.votes.ks), name="k")).iloc[-len(self.ks) :]

    def crispest_k(self) -> int:
        """The choice without nulls: the largest k that is about as crisp as any."""
        crisp = crispness_of(self.summaries["cdf"][-len(self.ks) :])
        return self.ks[int(np.flatnonzero(crisp >= crisp.max() - CRISPNESS_NOISE)[-1])]

    def take(self, rows: Ints) -> "Consensus":
        return replace(self, point_of_sample=self.point_of_sample[rows])


def clustering_of(recipe: Spec) -> Clustering:
    return Clustering(recipe.algorithm, recipe.linkage, recipe.distance, recipe.minkowski_p)


def resampler_of(points: Points, weights: Floats | None, ks: range, recipe: Spec) -> Resampler:
    clustering = clustering_of(recipe)
    if len(points.counts) > recipe.exact_limit:
        most = min(REPRESENTATIVES, recipe.exact_limit)
        points = points.represented(most, lambda x: clustering.space(x, weights), recipe.seed)
    # Delta area needs the area one step before the range.
    counted = range(max(ks.start - 1, 2), ks.stop)
    refine = draw_refiner(points.x, weights, counted, recipe) if recipe.algorithm == "fcm" else None
    fractions = recipe.sample_fraction, recipe.feature_fraction
    return Resampler(points, weights, clustering, counted, *fractions, recipe.seed, refine)


def scan_consensus(
    resampler: Resampler, ks: range, resamples: int, work: Work, stage: str, span: tuple[float, float]
) -> Consensus:
    counts, middle = resampler.points.counts, span[0] + 0.85 * (span[1] - span[0])
    pairs = len(counts) ** 2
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
