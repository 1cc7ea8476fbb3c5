"""Fuzzy c-means for each number of clusters, and the choice among them."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from subtyper.cluster.fuzzy import fit as fuzzy
from subtyper.cluster.fuzzy import notices as fuzzy_notices
from subtyper.cluster.fuzzy.fit import Fit
from subtyper.cluster.fuzzy.indices import mean_silhouettes, separation_indices
from subtyper.cluster.fuzzy.iteration import FINE, Run
from subtyper.cluster.fuzzy.runs import runner, space_of
from subtyper.cluster.fuzzy.space import DISTANCES, FuzzySpace, Metric
from subtyper.errors import InputError, Notice, listed
from subtyper.numerics.arrays import Array, Floats, Ints
from subtyper.numerics.threads import one_blas_thread, parallel
from subtyper.numerics.work import Work
from subtyper.options.spec import Spec, named

FORMAT = 1
SPAN = (0.05, 0.5)


@dataclass(frozen=True)
class FuzzyScan:
    fits: dict[int, Fit]
    table: pd.DataFrame
    best_k: int
    notices: list[Notice]
    steps: list[str]
    metric: Metric

    def take(self, rows: Ints) -> Self:
        """The same scan with its samples in another order."""
        return replace(self, fits={k: replace(fit, memberships=fit.memberships[rows]) for k, fit in self.fits.items()})

    def take_features(self, columns: Ints) -> Self:
        """The same scan with its features in another order."""
        fits = {k: replace(fit, centres=fit.centres[:, columns]) for k, fit in self.fits.items()}
        whitening = None if self.metric.whitening is None else self.metric.whitening[columns]
        metric = replace(self.metric, weights=self.metric.weights[columns], whitening=whitening)
        return replace(self, fits=fits, metric=metric)

    def store(self, folder: Path) -> None:
        for k, fit in self.fits.items():
            np.save(folder / f"fuzzy_memberships_{k}.npy", fit.memberships)
            np.save(folder / f"fuzzy_centres_{k}.npy", fit.centres)
        np.save(folder / "fuzzy_weights.npy", self.metric.weights)
        if self.metric.whitening is not None:
            np.save(folder / "fuzzy_whitening.npy", self.metric.whitening)
        record = {
            "format": FORMAT,
            "best_k": self.best_k,
            "table": self.table.reset_index().to_dict("list"),
            "traces": {k: fit.trace.tolist() for k, fit in self.fits.items()},
            "distance": self.metric.distance,
            "minkowski_p": self.metric.p,
            "notices": [asdict(notice) for notice in self.notices],
            "steps": self.steps,
        }
        (folder / "fuzzy.json").write_text(json.dumps(record), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        def array(name: str) -> Floats:
            return np.asarray(np.load(folder / f"fuzzy_{name}.npy", mmap_mode="r"))

        record = json.loads((folder / "fuzzy.json").read_text(encoding="utf-8"))
        columns, distance = record["table"], record["distance"]
        fits = {
            k: Fit(array(f"memberships_{k}"), array(f"centres_{k}"), m, np.array(record["traces"][str(k)]), converged)
            for k, m, converged in zip(columns["k"], columns["fuzzifier"], columns["converged"], strict=True)
        }
        whitening = array("whitening") if distance == "mahalanobis" else None
        return cls(
            fits,
            pd.DataFrame(columns).set_index("k"),
            record["best_k"],
            [Notice(**notice) for notice in record["notices"]],
            record["steps"],
            Metric(distance, array("weights"), record["minkowski_p"], whitening),
        )


def check_fuzzy(distance: str, n_samples: int, n_features: int) -> None:
    """Refuses a distance that fuzzy c-means cannot use on a matrix of this shape."""
    if distance not in DISTANCES:
        raise InputError(
            f"Fuzzy c-means needs centres, which the {distance} distance does not have. "
            f"Its distances are {listed(DISTANCES)}.",
            "bad_option",
        )
    if distance == "mahalanobis" and n_features >= n_samples - 1:
        raise InputError(
            f"With {n_features:,} features and {n_samples:,} samples, the Mahalanobis distance makes all samples "
            f"equally far apart. Choose another distance, or set {named('top_features')} well below the number of "
            "samples.",
            "bad_option",
        )


def scan_fuzzy(x: Floats, weights: Floats, ks: Sequence[int], recipe: Spec, work: Work) -> FuzzyScan:
    """Fit x (n, d), prepared but not weighted, at each k."""
    check_fuzzy(recipe.distance, *x.shape)
    with one_blas_thread():
        space = space_of(x, weights, recipe)
        run_at = runner(space, max(ks), recipe, FINE)
        # Restarts share the threads; where there is one start, several values of k do, the slowest first.
        count = -(-len(ks) // 5) if recipe.start == "paper" else len(ks)
        groups = [ks[first::count][::-1] for first in range(count)]
        blocks = work.blocks(
            "fuzzy", len(groups), lambda index: _pack(parallel(run_at, groups[index])), "Fitting fuzzy clusters", SPAN
        )
        runs = [run for block in blocks for run in _unpack(block, space.tiles.shape[1])]
        runs.sort(key=lambda run: len(run.centres))
        fits = {k: fuzzy.finish(space, run) for k, run in zip(ks, runs, strict=True)}
        work.progress(SPAN[1], "Scoring fuzzy clusters")
        table = _table(space, fits, runs, recipe.seed)
    picks = _picks(table, fits)
    best_k = picks[recipe.choose_by]
    notices = fuzzy_notices.on_input(x, weights, recipe) + fuzzy_notices.on_fits(fits, picks, recipe)
    return FuzzyScan(fits, table, best_k, notices, fuzzy_notices.steps(x, fits, best_k, recipe), space.metric)


def assign(scan: FuzzyScan, k: int, x_new: Floats) -> Floats:
    """Memberships (n, k) of new samples, prepared but not weighted."""
    return fuzzy.assign(scan.fits[k], scan.metric, x_new)


def _pack(runs: list[Run]) -> Array:
    """Runs as one flat array, which is what processes can share."""
    parts = [([len(run.centres), len(run.trace), run.m, run.converged], run.trace, run.centres.ravel()) for run in runs]
    return np.concatenate([part for each in parts for part in each])


def _unpack(block: Array, dimensions: int) -> list[Run]:
    runs = []
    while len(block):
        c, iterations, m, converged = block[:4].tolist()
        trace, centres, block = np.split(block[4:], [int(iterations), int(iterations + c * dimensions)])
        runs.append(Run(centres.reshape(-1, dimensions), m, trace, bool(converged)))
    return runs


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
