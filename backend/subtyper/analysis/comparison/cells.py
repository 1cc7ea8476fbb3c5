"""One analysis of a comparison, cut down to what the tables need."""

import time
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict

from subtyper.analysis.pipeline import run
from subtyper.analysis.result import Result
from subtyper.describe.statistics.agreement import agreement
from subtyper.errors import InputError, Notice
from subtyper.formats import Dataset
from subtyper.numerics.work import Progress
from subtyper.options.grid import Options
from subtyper.options.spec import MAX_K, Spec
from subtyper.prepare.selection import level_names, select

INDICES = ("silhouette", "tang_sun_sun", "xie_beni", "partition_coefficient", "pac", "calinski_harabasz")
MOST_MEMBERS = 200  # named in each cluster


@dataclass(frozen=True)
class Cell:
    dataset: str
    spec: str
    noise: float
    repeat: int
    options: Options
    labels: str | None = None


class Outcome(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="constants")

    scores: dict[str, float] = {}
    indices: dict[str, dict[int, float]] = {}
    members: list[tuple[int, list[str]]] = []  # each cluster's size and first members
    warnings: list[Notice] = []
    refusal: Notice | None = None


def run_cell(cell: Cell, dataset: Dataset, progress: Progress) -> Outcome:
    """A spec that these data cannot take is recorded, so that it does not stop the rest of the grid."""
    try:
        spec = _spec(cell, dataset)
        data = _with_noise(dataset, cell.noise, spec.seed) if cell.noise else dataset
        started = time.perf_counter()
        result = run(data, spec, progress=progress)
        seconds = time.perf_counter() - started
        scores = _scores(result, cell.labels) | {"seconds": seconds}
    except InputError as error:
        return Outcome(refusal=Notice(error.code, error.message))
    labels = result.labels()
    return Outcome(
        scores=scores,
        indices={name: result.table[name].astype(float).to_dict() for name in INDICES if name in result.table},
        members=[(len(members), sorted(members.index)[:MOST_MEMBERS]) for _, members in labels.groupby(labels)],
        warnings=result.warnings,
    )


def _spec(cell: Cell, dataset: Dataset) -> Spec:
    spec = Spec.parse(cell.options)
    changes = {"seed": (spec.seed + cell.repeat) % 2**32}
    if cell.labels is not None and "k" not in cell.options:
        changes["k"] = int(select(dataset, spec)[0].annotations[cell.labels].nunique())
        if not 2 <= changes["k"] <= MAX_K:
            raise InputError(f"'{cell.labels}' has {changes['k']:,} values, but k runs from 2 to {MAX_K}. Set k.")
    return spec.model_copy(update=changes)


def _with_noise(dataset: Dataset, level: float, seed: int) -> Dataset:
    """Noise follows the ids, not the file's order. Amounts are reflected at zero, so that they stay amounts."""
    matrix = dataset.matrix.sort_index().sort_index(axis=1)
    noisy = matrix + np.random.default_rng(seed).normal(size=matrix.shape) * level * matrix.std().fillna(0).to_numpy()
    return replace(dataset, matrix=(noisy if (matrix < 0).any(axis=None) else noisy.abs()).reindex_like(dataset.matrix))


def _scores(result: Result, labels: str | None) -> dict[str, float]:
    scores: dict[str, float] = {"samples": len(result.matrix), "k": result.k}
    if result.p_value is not None:
        scores["p_value"] = result.p_value
    if labels is not None:
        scores |= _against(result, labels)
    row = result.table.to_dict("index")[result.best_k]
    names = ("silhouette", "fuzzifier", "iterations", "converged")
    return scores | {name: float(row[name]) for name in names if name in row}


def _against(result: Result, column: str) -> dict[str, float]:
    truth = result.annotations.get(column, pd.Series()).dropna()
    if truth.empty:
        raise InputError(
            f"'{column}' is empty, or differs between the replicates of a specimen, so it cannot score them."
        )
    found = agreement(level_names(truth).to_numpy(dtype=str), result.labels()[truth.index])
    return {
        "errors": found.errors,
        "error_percent": 100 * found.errors / len(truth),
        "accuracy": found.accuracy,
        "purity": found.purity,
        "rand": found.rand,
        "adjusted_rand": found.adjusted_rand,
    }
