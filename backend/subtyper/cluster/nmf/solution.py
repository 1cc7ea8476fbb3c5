"""A consensus of factorisations, with the metagenes of its final groups and the cophenetic correlation."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from subtyper.cluster.consensus.resampling import Resampler
from subtyper.cluster.consensus.scan import Consensus
from subtyper.cluster.metric import Metric
from subtyper.cluster.nmf.fit import Factoriser, non_negative
from subtyper.errors import Notice
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.threads import parallel
from subtyper.options.recipe import Recipe
from subtyper.steps import Step

_FILE = "metagenes.npz"
# At the start, a sample has this much of each other group's metagene. An update could not raise a level from zero.
_OTHER_LEVELS = 0.1


@dataclass(frozen=True)
class Factorisation(Consensus):
    """Metagene j grew from group j. The arrays hold those of each k in turn."""

    levels: Floats = field(kw_only=True)
    """(n_samples, Σ ks)."""
    loadings: Floats = field(kw_only=True)
    """(Σ ks, n_features). Where values were split by sign, that of the positive part less that of the negative."""
    cophenetic: Floats = field(kw_only=True)

    @classmethod
    def of(cls, consensus: Consensus, x: Floats, resampler: Resampler) -> Self:
        points, n_features = resampler.points, x.shape[1]
        factoriser = Factoriser(non_negative(resampler.metric.embed(x)))

        def fit(k: int) -> tuple[Floats, Floats]:
            start = np.eye(k)[consensus.labels(k)] + _OTHER_LEVELS
            levels, parts = factoriser.fit(start, (start / start.sum(axis=0)).T @ factoriser.values)
            return levels, parts[:, :n_features] - (parts[:, n_features:] if parts.shape[1] > n_features else 0)

        levels, loadings = zip(*parallel(fit, consensus.ks), strict=True)
        cophenetic = np.array([_cophenetic(consensus, k, len(points.counts)) for k in consensus.ks])
        return cls(**vars(consensus), levels=np.hstack(levels), loadings=np.vstack(loadings), cophenetic=cophenetic)

    def metagenes(self, k: int) -> Floats:
        """(n_features, k): each feature's share of a metagene. A negative share stands for values below zero."""
        return self.loadings[self._of(k)].T

    def metagene_shares(self, k: int) -> Floats:
        """(n_samples, k): the share of each sample that each metagene makes up."""
        levels = self.levels[:, self._of(k)]
        return np.asarray(levels / levels.sum(axis=1, keepdims=True))

    def scores(self) -> pd.DataFrame:
        return super().scores().assign(cophenetic=self.cophenetic)

    def describe(self, x: Floats, metric: Metric, recipe: Recipe) -> tuple[list[Step], list[Notice]]:
        steps, notices = super().describe(x, metric, recipe)
        done = ["Factorised each draw from a random start, and gave each sample to its largest metagene."]
        if x.min() < 0:
            done.insert(
                0, "Split each feature into its positive and its negative part, since some values are negative."
            )
        done.append("Fitted the metagenes that are shown to all the samples, starting from the final groups.")
        return steps + [Step("cluster", words) for words in done], notices

    def take(self, samples: Ints, features: Ints) -> Self:
        return replace(
            super().take(samples, features), levels=self.levels[samples], loadings=self.loadings[:, features]
        )

    def store(self, folder: Path) -> None:
        super().store(folder)
        np.savez(folder / _FILE, levels=self.levels, loadings=self.loadings, cophenetic=self.cophenetic)

    @classmethod
    def load(cls, folder: Path, ks: range) -> Self:
        with np.load(folder / _FILE) as arrays:
            return cls(**vars(Consensus.load(folder, ks)), **arrays)

    def _of(self, k: int) -> slice:
        start = sum(range(self.ks.start, k))
        return slice(start, start + k)


def _cophenetic(consensus: Consensus, k: int, n_points: int) -> float:
    """The correlation of 1 - consensus with the heights at which its average-linkage tree joins the same pairs."""
    from scipy.cluster.hierarchy import cophenet, linkage
    from scipy.spatial.distance import squareform

    everyone = np.arange(n_points)
    apart = squareform(1 - consensus.votes.consensus(k, everyone, everyone), checks=False)
    return float(cophenet(linkage(apart, "average"), apart)[0]) if np.ptp(apart) else np.nan
