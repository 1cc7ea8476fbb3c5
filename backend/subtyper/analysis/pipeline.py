"""read -> prepare -> reduce replicates -> weight features -> test for groups -> cluster, for each k -> judge k."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd

from subtyper.analysis.looks import best_look
from subtyper.analysis.provenance import provenance
from subtyper.analysis.result import Result
from subtyper.cluster.consensus.resampling import resampler_of
from subtyper.cluster.scores import compare_weighting, score
from subtyper.cluster.solving import solve
from subtyper.evidence import words
from subtyper.evidence.structure import FEWEST_UNITS
from subtyper.evidence.verdict import judge
from subtyper.layers.inputs import Data, as_data
from subtyper.numerics.threads import one_blas_thread
from subtyper.numerics.work import Progress, Share, Work, in_turn, quietly
from subtyper.options.spec import Spec
from subtyper.prepare.weights.frequency import BY_FREQUENCY


def run(
    data: Any,
    spec: Spec | dict[str, Any] | None = None,
    *,
    annotations: Any = None,
    samples_in: str | None = None,
    progress: Progress | None = None,
    share: Share | None = None,
    **options: Any,
) -> Result:
    """Finds out whether the samples fall into groups, how many, and how far to trust them.

    Args:
        data: Whatever `read` takes or returns. For several omics layers, a dict of those by name, or a MuData.
        spec: Options, as a Spec or a dict.
        annotations: A table, or a list of tables, that describe the samples.
        samples_in: "rows" or "columns", if the file does not show it.
        progress: Called with the share that is done, and the name of the step.
        share: Lets several workers share one analysis. Scripts have no need of it.
        **options: Any option of `Spec`, which overrides `spec`.

    Returns:
        The Result.

    Example:
        >>> result = subtyper.run("counts.tsv", annotations="clinical.csv", k=(2, 6))
    """
    spec = Spec.parse((spec.model_dump() if isinstance(spec, Spec) else spec or {}) | options)
    work = Work(progress or quietly, share or in_turn)
    work.progress(0.0, "Preparing the data")
    data = as_data(data, annotations, samples_in)
    with one_blas_thread(), ThreadPoolExecutor(1) as aside:
        result = _analyse(data, spec, work, aside.submit(provenance, data, spec))
        result.warnings[:0] = result.nuisances()
    work.progress(1.0, "Done")
    return result


def warm_up(everything: bool = True) -> None:
    """Compile, or load from the cache, the kernels for continuous data and, with `everything`, all the others."""
    values = np.random.default_rng(0).normal(size=(12, 4))
    result = run(pd.DataFrame(values), resamples=8, nulls=4)
    result.consensus()
    result.markers()
    if everything:
        counts = np.rint(np.exp(3 * values)) * (values > 0)
        pairs = {"annotations": pd.DataFrame({"pair": np.arange(12) // 2}), "replicates": "pair"}
        others: list[dict[str, Any]] = [
            {"method": "fcm", **pairs},
            *({"distance": name} for name in ("spearman", "bray-curtis")),
            {"distance": "minkowski", "algorithm": "pam"},
            {"algorithm": "nmf", "k": 2},
        ]
        for table, options in [(values > 0, {}), (counts, {}), *((np.exp(values), each) for each in others)]:
            run(pd.DataFrame(table), resamples=8, nulls=4, **options)
        many = pd.DataFrame(np.random.default_rng(0).normal(size=(120, 4)))
        visits = pd.DataFrame({"patient": [f"P{max(row // 2, 2)}" for row in range(120)]})
        run(many, annotations=visits, subject="patient", algorithm="spectral", resamples=8, nulls=0, exact_limit=100)


def _analyse(dataset: Data, spec: Spec, work: Work, origin: Future[dict[str, Any]]) -> Result:
    look = best_look(dataset, spec, work)
    prepared, arranged, metric, points, ks = look.prepared, look.arranged, look.metric, look.points, look.ks
    x, recipe, evidence = look.x, prepared.recipe, look.evidence
    # Where there are groups, an outlier must not use up a cluster. Where there are none, it is the split to show.
    if look.has_groups and 0 < len(look.outliers) <= len(points.counts) - ks[-1]:
        points = points.without(look.outliers, metric)
    compares = recipe.weights in BY_FREQUENCY and not recipe.fits_once
    span = 0.4 if evidence else 0.05, 0.7 if compares else 0.95
    resampler = resampler_of(points, metric, ks, recipe)
    solution = solve(x, resampler, ks, work, span, FEWEST_UNITS if spec.method == "auto" else 1)
    table = solution.scores()
    indices = [name for name in recipe.indices if name not in table]
    shared = resampler if resampler.points is look.points else None
    table = table.assign(**score(x, metric, solution.labelings(), indices, shared))
    steps, notices = solution.describe(x, metric, recipe)
    verdict = judge(look, solution)
    return Result(
        spec=spec,
        k=verdict.k,
        best_k=verdict.best_k,
        p_value=verdict.p_value,
        verdict=verdict.words,
        supported=verdict.supported,
        outliers=look.sample_names(look.outliers),
        table=table.join(evidence.table()) if evidence else table,
        record=prepared.steps + steps + words.steps(look),
        warnings=notices + verdict.notices + prepared.notices,
        provenance=origin.result(),
        weighting_comparison=compare_weighting(x, recipe, solution, work, (span[1], 0.95)) if compares else None,
        judgement=verdict.judgement,
        prepared=prepared,
        solution=solution.take(np.argsort(arranged.rows), np.argsort(arranged.columns)),
    )
