"""The indices of each clustering. All are on the unweighted matrix, so that methods can be compared."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from subtyper.cluster import indices
from subtyper.cluster.consensus.resampling import Resampler
from subtyper.cluster.distances import Space
from subtyper.numerics.arrays import Floats, Ints
from subtyper.prepare.prepared import Prepared

SILHOUETTE_SAMPLES = 20_000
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


def compare_weighting(prepared: Prepared, ks: range, weighted: Ints, unweighted: Ints) -> WeightingComparison:
    sides = {"weighted": score(prepared, weighted, COMPARED), "unweighted": score(prepared, unweighted, COMPARED)}
    columns = {f"{index}_{side}": scores[index] for index in COMPARED for side, scores in sides.items()}
    return WeightingComparison(pd.DataFrame(columns, index=pd.Index(list(ks), name="k")))


def score(
    prepared: Prepared, labelings: Ints, names: Sequence[str], resampler: Resampler | None = None
) -> dict[str, Floats]:
    x = prepared.x
    scorers: dict[str, Callable[[], Floats]] = {
        "entropy": lambda: np.array([indices.size_entropy(labels) for labels in labelings]),
        "calinski_harabasz": lambda: indices.calinski_harabasz(x, labelings),
        "silhouette": lambda: _silhouettes(prepared, labelings, resampler),
        "davies_bouldin": lambda: np.array([indices.davies_bouldin(x, labels) for labels in labelings]),
    }
    return {name: scorers[name]() for name in dict.fromkeys(names)}


def _silhouettes(prepared: Prepared, labelings: Ints, resampler: Resampler | None) -> Floats:
    if resampler and resampler.points is prepared.points and prepared.weights is None:
        points, order, squared = resampler.points, resampler.layout.order, resampler.clustering.squared
        distances = resampler.layout.distances[:, : len(order)]
        first = np.unique(points.of_sample, return_index=True)[1]
        scores = indices.silhouettes_from(
            lambda rows: np.sqrt(distances[rows]) if squared else distances[rows],
            labelings[:, first[order]],
            points.counts[order],
        )
        return np.asarray(scores @ points.counts[order] / len(prepared.x))
    some = slice(None, None, -(-len(prepared.x) // SILHOUETTE_SAMPLES))
    space = Space.of(prepared.x[some], prepared.recipe.distance, prepared.recipe.minkowski_p)
    return np.asarray(
        indices.silhouettes_from(lambda rows: space.between(rows, slice(None)), labelings[:, some]).mean(axis=1)
    )
