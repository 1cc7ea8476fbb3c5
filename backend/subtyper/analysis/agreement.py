"""Do other methods agree? Each reruns the consensus on what was clustered, at every k, without the test."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from subtyper.cluster.agreement import MethodAgreement
from subtyper.cluster.consensus.representatives import represented
from subtyper.cluster.consensus.resampling import resampler_of
from subtyper.cluster.consensus.scan import scan_consensus
from subtyper.cluster.metric import Metric
from subtyper.cluster.points import Points
from subtyper.evidence.structure import FEWEST_UNITS
from subtyper.findings import Findings
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.rows import arranged
from subtyper.numerics.threads import one_blas_thread
from subtyper.numerics.work import Work
from subtyper.options.algorithms import ALGORITHMS
from subtyper.options.census import Census
from subtyper.options.recipe import Recipe

# Each method gets about this long on one thread. One that cannot make the fewest draws in that time is left out.
_SECONDS_FOR_A_METHOD, _FEWEST_DRAWS, _MOST_DRAWS = 3.0, 8, 256
# A larger cohort is merged into this many representatives, once for all the methods.
_MOST_POINTS = 1000
# A correlation between two samples, or a metagene, means little over fewer features than this.
_FEATURES_OF_A_PROFILE = 20


@dataclass(frozen=True)
class _Method:
    words: str
    algorithm: str
    distance: str | None = None
    """None keeps that of the analysis. Any other compares profiles, and needs enough measured features."""


_METHODS = (
    _Method("Ward linkage", "hierarchical"),
    _Method("k-means", "kmeans"),
    _Method("Spectral", "spectral"),
    _Method("Gaussian mixture", "gmm"),
    _Method("Medoids", "pam"),
    _Method("Ward on Spearman", "hierarchical", "spearman"),
    _Method("NMF", "nmf", "euclidean"),
)


def other_methods(result: Findings, work: Work) -> MethodAgreement:
    ks = range(result.ks[0], result.ks[-1] + 1)
    with one_blas_thread():
        points, metric, rows = _clustered(result)
        reruns = _reruns(result.recipe, points.x, ks, _has_features(result))

        def rerun(index: int) -> Ints:
            (method, recipe), span = reruns[index], (index / len(reruns), (index + 1) / len(reruns))
            own_metric = Metric(method.distance, metric.factors) if method.distance else metric
            alone = Work(lambda done, _: work.progress(done, f"Trying another method: {method.words}"))
            consensus = scan_consensus(resampler_of(points, own_metric, ks, recipe), ks, alone, "", span, FEWEST_UNITS)
            return consensus.labelings()[:, np.argsort(rows)].astype(np.uint8)

        theirs = work.blocks("agreement", len(reruns), rerun, "Trying other methods", (0, 1))
    work.progress(1.0, "Done")
    methods, resamples = [method.words for method, _ in reruns], [recipe.resamples for _, recipe in reruns]
    return MethodAgreement(
        methods, resamples, result.ks, result.solution.labelings().astype(np.uint8), np.array(theirs)
    )


def _has_features(result: Findings) -> bool:
    """Whether features were clustered, and not coordinates made from layers or from distances."""
    return result.fusion is None and result.kind != "distances"


def _clustered(result: Findings) -> tuple[Points, Metric, Ints]:
    """The points and their metric, and the order of the samples, which comes from their values."""
    samples, metric = result.profiles.index, result.metric
    values = np.ascontiguousarray(result.coordinates, dtype=np.float64)
    features = result.matrix.columns if _has_features(result) else pd.RangeIndex(values.shape[1])
    census = Census.of(values, samples, features)
    rows, columns = census.rows, census.columns
    x = arranged(values, rows, columns)
    metric = metric.take(columns, values)
    points = Points.distinct(x, metric.visible(x), result.prepared.units[rows])
    outliers = np.flatnonzero(samples[rows].isin(result.outliers))
    if result.k > 1 and 0 < len(outliers) <= len(points.counts) - result.ks[-1]:
        points = points.without(outliers, metric)
    if len(points.counts) > _MOST_POINTS:
        points = represented(points, _MOST_POINTS, metric, result.recipe.seed)
    return points, metric, rows


def _reruns(own: Recipe, x: Floats, ks: range, are_features: bool) -> list[tuple[_Method, Recipe]]:
    """The methods that suit the data, can be afforded, and are not the analysis itself."""
    reruns, has_profiles = [], are_features and x.shape[1] >= _FEATURES_OF_A_PROFILE
    tried: set[tuple[str, str, str]] = {(own.algorithm, own.distance, own.linkage)}
    for method in _METHODS:
        distance = method.distance or own.distance
        affordable = int(_SECONDS_FOR_A_METHOD / ALGORITHMS[method.algorithm].draw_seconds(len(x), x.shape[1], ks[-1]))
        is_new = (method.algorithm, distance, "ward") not in tried
        tried.add((method.algorithm, distance, "ward"))
        if is_new and affordable >= _FEWEST_DRAWS and (has_profiles or not method.distance):
            resamples = min(affordable, _MOST_DRAWS, ALGORITHMS[method.algorithm].resamples)
            options = {"algorithm": method.algorithm, "distance": distance, "resamples": resamples}
            reruns.append((method, Recipe.model_validate(options | {"seed": own.seed})))
    return reruns
