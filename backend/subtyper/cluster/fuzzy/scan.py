"""Fuzzy c-means for each number of clusters, and the choice among them."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from subtyper.cluster.fuzzy import fit as fuzzy
from subtyper.cluster.fuzzy import notices as fuzzy_notices
from subtyper.cluster.fuzzy.fit import Fit
from subtyper.cluster.fuzzy.indices import mean_silhouettes, separation_indices
from subtyper.cluster.fuzzy.iteration import FINE, Run
from subtyper.cluster.fuzzy.runs import runner
from subtyper.cluster.fuzzy.space import FuzzySpace
from subtyper.cluster.metric import Metric
from subtyper.cluster.solution import Solution
from subtyper.errors import InputError, Notice
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.threads import one_blas_thread, parallel
from subtyper.numerics.work import Work
from subtyper.options.recipe import Recipe
from subtyper.options.spec import named
from subtyper.steps import Step

FORMAT = 1


@dataclass(frozen=True)
class FuzzyScan(Solution):
    ks: range
    fits: dict[int, Fit]
    table: pd.DataFrame
    best_k: int

    def labels(self, k: int) -> Ints:
        return self.fits[k].labels

    def memberships(self, k: int) -> Floats:
        return self.fits[k].memberships

    def confidence(self, k: int) -> Floats:
        return np.asarray(self.memberships(k).max(axis=1))

    def scores(self) -> pd.DataFrame:
        return self.table

    def preferred_k(self, tested_k: int | None) -> int:
        return self.best_k

    def describe(self, x: Floats, metric: Metric, recipe: Recipe) -> tuple[list[Step], list[Notice]]:
        on_fits = fuzzy_notices.on_fits(self.fits, _picks(self.table, self.fits), recipe)
        steps = fuzzy_notices.steps(x, self.fits, self.best_k, recipe)
        return steps, fuzzy_notices.on_input(x, metric, recipe) + on_fits

    def assign(self, k: int, x: Floats, metric: Metric) -> Floats:
        return fuzzy.assign(self.fits[k], metric, x)

    def take(self, samples: Ints, features: Ints) -> Self:
        fits = {
            k: replace(fit, memberships=fit.memberships[samples], centres=fit.centres[:, features])
            for k, fit in self.fits.items()
        }
        return replace(self, fits=fits)

    def store(self, folder: Path) -> None:
        for k, fit in self.fits.items():
            np.save(folder / f"fuzzy_memberships_{k}.npy", fit.memberships)
            np.save(folder / f"fuzzy_centres_{k}.npy", fit.centres)
        record = {
            "format": FORMAT,
            "best_k": self.best_k,
            "table": self.table.reset_index().to_dict("list"),
            "traces": {k: fit.trace.tolist() for k, fit in self.fits.items()},
        }
        (folder / "fuzzy.json").write_text(json.dumps(record), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path, ks: range) -> Self:
        def array(name: str) -> Floats:
            return np.asarray(np.load(folder / f"fuzzy_{name}.npy"))

        record = json.loads((folder / "fuzzy.json").read_text(encoding="utf-8"))
        columns = record["table"]
        fits = {
            k: Fit(array(f"memberships_{k}"), array(f"centres_{k}"), m, np.array(record["traces"][str(k)]), converged)
            for k, m, converged in zip(columns["k"], columns["fuzzifier"], columns["converged"], strict=True)
        }
        return cls(ks, fits, pd.DataFrame(columns).set_index("k"), record["best_k"])


def _check_width(metric: Metric, n_samples: int, n_features: int) -> None:
    if metric.distance == "mahalanobis" and n_features >= n_samples - 1:
        raise InputError(
            f"With {n_features:,} features and {n_samples:,} samples, the Mahalanobis distance makes all samples "
            f"equally far apart. Choose another distance, or set {named('top_features')} well below the number of "
            "samples.",
            "bad_option",
        )


def scan_fuzzy(
    x: Floats, metric: Metric, ks: range, recipe: Recipe, work: Work, span: tuple[float, float]
) -> FuzzyScan:
    """Fit x (n, d), prepared but not weighted, at each k."""
    _check_width(metric, *x.shape)
    with one_blas_thread():
        space = FuzzySpace(x, metric)
        run_at = runner(space, max(ks), recipe, FINE)
        # Restarts share the threads; where there is one start, several values of k do, the slowest first.
        count = -(-len(ks) // 5) if recipe.start == "paper" else len(ks)
        groups = [ks[first::count][::-1] for first in range(count)]
        blocks = work.blocks(
            "fuzzy", len(groups), lambda index: parallel(run_at, groups[index]), "Fitting fuzzy clusters", span
        )
        runs = [run for block in blocks for run in block]
        runs.sort(key=lambda run: len(run.centres))
        fits = {k: fuzzy.finish(space, run) for k, run in zip(ks, runs, strict=True)}
        work.progress(span[1], "Scoring fuzzy clusters")
        table = _table(space, fits, runs, recipe.seed)
    return FuzzyScan(ks, fits, table, _picks(table, fits)[recipe.choose_by])


def _table(space: FuzzySpace, fits: dict[int, Fit], runs: list[Run], seed: int) -> pd.DataFrame:
    separation = np.array([separation_indices(space, fit) for fit in fits.values()])
    columns = {
        "silhouette": mean_silhouettes(space, [fit.labels for fit in fits.values()], seed),
        "tang_sun_sun": separation[:, 0],
        "xie_beni": np.where(np.isfinite(separation[:, 1]), separation[:, 1], np.nan),
        "partition_coefficient": [fuzzy.partition_coefficient(fit.memberships) for fit in fits.values()],
        "objective": [run.objective for run in runs],
        "fuzzifier": [run.m for run in runs],
        "iterations": [len(run.trace) for run in runs],
        "converged": [run.converged for run in runs],
    }
    return pd.DataFrame(columns, index=pd.Index(list(fits), name="k"))


def _picks(table: pd.DataFrame, fits: dict[int, Fit]) -> dict[str, int]:
    """The k that each index prefers. A fit that is collapsed, or has an empty cluster, counts only if all do."""
    sound = [
        k
        for k, fit in fits.items()
        if fuzzy.crispness(fit.memberships) >= fuzzy.COLLAPSED and len(np.unique(fit.labels)) == k
    ]
    scores = table.loc[sound or list(fits)]
    losses = {"silhouette": -scores["silhouette"], **{name: scores[name] for name in ("tang_sun_sun", "xie_beni")}}
    return {name: int(scores.index.to_numpy()[loss.fillna(np.inf).argmin()]) for name, loss in losses.items()}
