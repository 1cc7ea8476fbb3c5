"""read -> prepare -> reduce replicates -> weight features -> test for groups -> cluster, for each k -> judge k."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from subtyper.analysis.admission import check_memory, k_range
from subtyper.analysis.provenance import provenance
from subtyper.analysis.result import Result
from subtyper.cluster.consensus.scan import Consensus, clustering_of, resampler_of, scan_consensus
from subtyper.cluster.fuzzy.scan import FuzzyScan, scan_fuzzy
from subtyper.cluster.points import Points
from subtyper.cluster.scores import WeightingComparison, compare_weighting, score
from subtyper.errors import InputError
from subtyper.evidence.test import Evidence, weigh_evidence
from subtyper.evidence.verdict import describe_method, judge
from subtyper.formats import Dataset, read
from subtyper.numerics.threads import one_blas_thread
from subtyper.numerics.work import Progress, Spread, Work, in_turn, quietly
from subtyper.options.recipe import is_fuzzy
from subtyper.options.spec import Spec
from subtyper.prepare.prepared import Prepared, prepare
from subtyper.prepare.weights.frequency import BY_FREQUENCY, effective_features


def run(
    data: str | Path | pd.DataFrame | Dataset,
    spec: Spec | dict[str, Any] | None = None,
    *,
    annotations: Any = None,
    samples_in: str | None = None,
    progress: Progress | None = None,
    spread: Spread | None = None,
    **options: Any,
) -> Result:
    """Analyse a file, a Dataset or a samples x features DataFrame. Keywords are options of `Spec`, and override it."""
    spec = Spec.parse((spec.model_dump() if isinstance(spec, Spec) else spec or {}) | options)
    work = Work(progress or quietly, spread or in_turn)
    work.progress(0.0, "Preparing the data")
    if not isinstance(data, Dataset):
        data = read(data, annotations, samples_in=samples_in)
    elif annotations is not None or samples_in:
        raise InputError("A Dataset has been read already. Give annotations and samples_in to subtyper.read.")
    with one_blas_thread(), ThreadPoolExecutor(1) as aside:
        result = _analyse(data, spec, work, aside.submit(provenance, data, spec))
        result.warnings[:0] = result.nuisances()
    work.progress(1.0, "Done")
    return result


def warm_up(everything: bool = True) -> None:
    """Compile, or load from the cache, the kernels for continuous data and, with `everything`, all the others."""
    values = np.random.default_rng(0).normal(size=(12, 4))
    run(pd.DataFrame(values), resamples=8, nulls=4).consensus()
    if everything:
        counts = np.rint(np.exp(3 * values)) * (values > 0)
        pairs = {"annotations": pd.DataFrame({"pair": np.arange(12) // 2}), "replicates": "pair"}
        others: list[dict[str, Any]] = [
            {"method": "fcm", **pairs},
            *({"distance": name} for name in ("spearman", "bray-curtis")),
            {"distance": "minkowski", "algorithm": "pam"},
        ]
        for table, options in [(values > 0, {}), (counts, {}), *((np.exp(values), each) for each in others)]:
            run(pd.DataFrame(table), resamples=8, nulls=4, **options)


def _analyse(dataset: Dataset, spec: Spec, work: Work, origin: Future[dict[str, Any]]) -> Result:
    prepared = prepare(dataset, spec)
    recipe, ks = prepared.recipe, k_range(prepared)
    check_memory(len(prepared.points.counts), prepared.x.shape[1], recipe)
    evidence = weigh_evidence(prepared, ks, work) if spec.nulls else None
    scan, table, comparison = (_fuzzy if is_fuzzy(recipe) else _consensus)(prepared, ks, evidence, work)
    verdict = judge(prepared, scan, evidence)
    weights = 1 if prepared.weights is None else prepared.weights ** (1 if recipe.algorithm == "fcm" else 2)
    return Result(
        spec=spec,
        k=verdict.k,
        best_k=verdict.best_k,
        p_value=evidence.p_value if evidence else None,
        verdict=verdict.words,
        supported=verdict.supported,
        outliers=verdict.outliers,
        table=table.join(evidence.table) if evidence else table,
        steps=prepared.steps + describe_method(prepared, scan) + (evidence.steps if evidence else []),
        warnings=verdict.notices + (evidence.notices if evidence else []) + prepared.notices,
        provenance=origin.result(),
        effective_features=effective_features(prepared.variances * weights),
        weighting_comparison=comparison,
        prepared=prepared.in_file_order(),
        scan=scan.take(np.argsort(prepared.transformed.rows)),
    )


def _fuzzy(
    prepared: Prepared, ks: range, evidence: Evidence | None, work: Work
) -> tuple[FuzzyScan, pd.DataFrame, None]:
    weights = np.ones(prepared.x.shape[1]) if prepared.weights is None else prepared.weights
    scan = scan_fuzzy(prepared.x, weights, ks, prepared.recipe, work)
    labelings = np.array([fit.labels for fit in scan.fits.values()])
    more = [name for name in prepared.recipe.indices if name not in scan.table]
    table = scan.table.assign(**score(prepared, labelings, more))
    return scan.take_features(np.argsort(prepared.clustered)), table, None


def _consensus(
    prepared: Prepared, ks: range, evidence: Evidence | None, work: Work
) -> tuple[Consensus, pd.DataFrame, WeightingComparison | None]:
    recipe, points, weights = prepared.recipe, prepared.points, prepared.weights
    # Where there are groups, an outlier must not use up a cluster. Where there are none, it is the split to show.
    if evidence and evidence.significant and 0 < len(evidence.outliers) <= len(points.counts) - ks[-1]:
        points = points.without(evidence.outliers, lambda x: clustering_of(recipe).space(x, weights))
    compares = recipe.weights in BY_FREQUENCY
    start, end = 0.4 if evidence else 0.05, 0.7 if compares else 0.95
    resampler = resampler_of(points, weights, ks, recipe)
    scan = scan_consensus(resampler, ks, recipe.resamples, work, "consensus", (start, end))
    table = scan.table().assign(**score(prepared, scan.labelings(), recipe.indices, resampler))
    if not compares:
        return scan, table, None
    resampler = resampler_of(Points.distinct(prepared.x), None, ks, recipe)
    plain = scan_consensus(resampler, ks, recipe.resamples, work, "unweighted", (end, 0.95))
    return scan, table, compare_weighting(prepared, ks, scan.labelings(), plain.labelings())
