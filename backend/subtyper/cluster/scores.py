"""The indices of each clustering. All but the silhouette are on the unweighted matrix, to compare methods by."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from subtyper.cluster import indices
from subtyper.cluster.consensus.resampling import Resampler, resampler_of
from subtyper.cluster.consensus.scan import scan_consensus
from subtyper.cluster.distances import Space
from subtyper.cluster.metric import Metric
from subtyper.cluster.points import Points
from subtyper.cluster.solution import Solution
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.work import Work
from subtyper.options.recipe import Recipe

# A silhouette costs the square of the samples. The mean over this many has a standard error of under 0.005.
SILHOUETTE_SAMPLES = 5000
COMPARED = ("entropy", "calinski_harabasz")


@dataclass(frozen=True)
class WeightingComparison:
    """PWSC's comparison of weighted with unweighted clustering, for each k."""

    table: pd.DataFrame

    @cached_property
    def tests(self) -> pd.DataFrame:
        """Mann-Whitney U over the values of k. Those are not independent, so it only describes."""
        from scipy.stats import mannwhitneyu

        rows = []
        for index in COMPARED:
            pairs = self.table[[f"{index}_weighted", f"{index}_unweighted"]].dropna().to_numpy()
            rows.append(tuple(mannwhitneyu(pairs[:, 0], pairs[:, 1])) if len(pairs) else (np.nan, np.nan))
        return pd.DataFrame(rows, pd.Index(COMPARED, name="index"), ["u", "p_value"])


def compare_weighting(
    x: Floats, recipe: Recipe, weighted: Solution, work: Work, span: tuple[float, float]
) -> WeightingComparison:
    metric, ks = Metric.fit(x, recipe), weighted.ks
    plain = scan_consensus(resampler_of(Points.distinct(x), metric, ks, recipe), ks, work, "unweighted", span)
    solutions = {"weighted": weighted, "unweighted": plain}
    sides = {side: score(x, metric, solution.labelings(), COMPARED) for side, solution in solutions.items()}
    columns = {f"{index}_{side}": scores[index] for index in COMPARED for side, scores in sides.items()}
    return WeightingComparison(pd.DataFrame(columns, index=pd.Index(list(ks), name="k")))


def score(
    x: Floats, metric: Metric, labelings: Ints, names: Sequence[str], resampler: Resampler | None = None
) -> dict[str, Floats]:
    """A resampler of these very samples lends its distances."""
    scorers: dict[str, Callable[[], Floats]] = {
        "entropy": lambda: np.array([indices.size_entropy(labels) for labels in labelings]),
        "calinski_harabasz": lambda: indices.calinski_harabasz(x, labelings),
        "silhouette": lambda: _silhouettes(x, metric, labelings, resampler),
        "davies_bouldin": lambda: np.array([indices.davies_bouldin(x, labels) for labels in labelings]),
    }
    return {name: scorers[name]() for name in dict.fromkeys(names)}


def _silhouettes(x: Floats, metric: Metric, labelings: Ints, resampler: Resampler | None) -> Floats:
    if resampler:
        points, order, squared = resampler.points, resampler.layout.order, resampler.squared
        distances = resampler.layout.distances[:, : len(order)]
        first = np.unique(points.of_sample, return_index=True)[1]
        scores = indices.silhouettes_from(
            lambda rows: np.sqrt(distances[rows]) if squared else distances[rows],
            labelings[:, first[order]],
            points.counts[order],
        )
        return np.asarray(scores @ points.counts[order] / len(x))
    some = np.linspace(0, len(x) - 1, min(len(x), SILHOUETTE_SAMPLES)).round().astype(np.int64)
    space = Space.of(x[some], metric)
    return np.asarray(
        indices.silhouettes_from(lambda rows: space.between(rows, slice(None)), labelings[:, some]).mean(axis=1)
    )
