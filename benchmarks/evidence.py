"""Error rates of the verdict, and agreement with published classes, with default options.

python -m benchmarks.evidence [noise] [traps] [clear] [weak] [hidden] [real] [--seeds 100] [--only WORD] [--keep FILE]
"""

import argparse
import json
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import subtyper
from benchmarks import cohorts, simulated
from benchmarks.cohorts import Cohort
from tests.real_data import ROOT, real_table

# Seeds below this are for trying out changes.
FIRST_SEED = 1000
WEAK = 0.35
SEEDS_ON_REAL_DATA = 5
OUTCOMES = ["groups", "continuum", "confounded", "none"]


def _plain(make: Callable[..., Any]) -> Callable[..., Cohort]:
    return lambda rng: Cohort(*made) if isinstance(made := make(rng), tuple) else Cohort(made)


PARTS = {
    "noise": {family: _plain(make) for family, (make, _) in simulated.NOISE.items()},
    "traps": cohorts.WITHOUT_GROUPS,
    "clear": {family: _plain(make) for family, make in simulated.planted(1).items()},
    "weak": {family: _plain(make) for family, make in simulated.planted(WEAK).items()},
    "hidden": cohorts.WITH_GROUPS,
}


def simulate(part: str, family: str, seed: int) -> dict[str, Any]:
    # Noise families share their first steps, so each has seeds of its own.
    offset = 100 * list(simulated.NOISE).index(family) if part == "noise" else 0
    cohort = PARTS[part][family](np.random.default_rng(seed + offset))
    values, annotations = cohort.frames()
    result = subtyper.run(values, annotations=annotations, **(simulated.NOISE[family][1] if part == "noise" else {}))
    row = {"outcome": result.outcome, "verdict": result.verdict}
    if cohort.groups is None:
        return row
    score = adjusted_rand_score(cohort.groups, result.labels())
    return row | {"exact": result.k == int(cohort.groups.max()) + 1, "rand": score}


def agreement(name: str, seed: int) -> dict[str, Any]:
    matrix, samples = real_table(name)
    result, known = subtyper.run(matrix, seed=seed), samples.label.dropna()
    known = known[known.index.isin(result.labels().index)]
    scores = {k: adjusted_rand_score(known, result.labels(k)[known.index]) for k in [1, *result.ks]}
    row = {"outcome": result.outcome, "verdict": result.verdict, "classes": known.nunique(), "k": result.k}
    return row | {"rand": scores[result.k], "two": scores[2], "best": max(scores.values())}


class Runs:
    """Runs what a file of earlier rows does not hold yet, and adds to it."""

    def __init__(self, pool: ProcessPoolExecutor, kept: Path | None) -> None:
        self.pool, self.kept = pool, kept
        lines = kept.read_text().splitlines() if kept and kept.exists() else []
        self.rows = dict(map(json.loads, lines))

    def table(self, name: str, run: Callable[[int], dict[str, Any]], seeds: range) -> pd.DataFrame:
        wanted = [seed for seed in seeds if f"{name} {seed}" not in self.rows]
        for seed, row in zip(wanted, self.pool.map(run, wanted), strict=True):
            self.rows[f"{name} {seed}"] = row
            if self.kept:
                with self.kept.open("a") as file:
                    print(json.dumps([f"{name} {seed}", row]), file=file)
        return pd.DataFrame([self.rows[f"{name} {seed}"] for seed in seeds])


def _heading(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")


def simulated_families(runs: Runs, part: str, only: str, seeds: range) -> None:
    has_groups = part not in ("noise", "traps")
    _heading(part.title(), *(["Found", "Exact k", "Adjusted Rand"] if has_groups else OUTCOMES))
    for family in (family for family in PARTS[part] if only in family):
        rows = runs.table(f"{part} {family}", partial(simulate, part, family), seeds)
        cells = [f"{(rows.outcome == outcome).mean():.0%}" for outcome in OUTCOMES]
        if has_groups:
            cells[1:] = f"{rows.exact.mean():.0%}", f"{rows.rand.mean():.2f}"
        print(f"| {family} | {' | '.join(cells)} |", flush=True)


def real_sets(runs: Runs, only: str, n_seeds: int) -> None:
    folders = sorted(path for path in (ROOT / "tables").iterdir() if only in path.name and "uci_" not in path.name)
    names = [path.name for path in folders if "label" in pd.read_csv(path / "samples.csv", nrows=0)]
    _heading("Set", "Classes", "k", "Adjusted Rand", "Always 2", "Best k in hindsight")
    scores, n_steady = {}, 0
    for name in names:
        rows = runs.table(name, partial(agreement, name), range(min(n_seeds, SEEDS_ON_REAL_DATA)))
        scores[name], n_steady = rows[["rand", "two", "best"]].mean(), n_steady + (rows.k.nunique() == 1)
        ks = ", ".join(dict.fromkeys(rows.k.astype(str).where(rows.k > 1, rows.outcome)))
        # Merged replicates have new ids, and so no known classes.
        cells = " | ".join(f"{score:.2f}" if rows.classes[0] else "" for score in scores[name])
        print(f"| {name} | {rows.classes[0]} | {ks} | {cells} |", flush=True)
    if desouto := [row for name, row in scores.items() if name.startswith("desouto_")]:
        cells = " | ".join(f"{mean:.3f}" for mean in np.mean(desouto, axis=0))
        print(f"| Mean of the {len(desouto)} de Souto sets | | | {cells} |")
    peer = pd.read_csv(ROOT / "reference" / "ccp_desouto.csv").groupby("config").ari_pac.mean()
    print(f"\nEvery seed gave the same k on {n_steady} of {len(names)} sets.")
    print(f"ConsensusClusterPlus at its lowest PAC, in its best configuration: {peer.max():.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=[*PARTS, "real"])
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    parser.add_argument("--only", default="", help="the families or sets with this in their name")
    parser.add_argument("--keep", type=Path, help="a file for each run's outcome, from which a second call goes on")
    parser.add_argument("--processes", type=int)
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    os.environ["SUBTYPER_THREADS"] = "1"
    with ProcessPoolExecutor(arguments.processes) as pool:
        runs = Runs(pool, arguments.keep)
        for part in arguments.parts:
            if part == "real":
                real_sets(runs, arguments.only, arguments.seeds)
            else:
                simulated_families(runs, part, arguments.only, seeds)


if __name__ == "__main__":
    main()
