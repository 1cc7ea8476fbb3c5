"""The default analysis of a count table and its saving, beside release 0.1.0: python -m benchmarks.release [PART ...]

The release is unpacked from this repository's history, and runs on the same libraries. Each time is the best of
several, taken in turn with the release's, in fresh processes that have compiled their kernels.
"""

import argparse
import compileall
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.common import once, print_table, rounded

ROOT = Path(__file__).parents[1]
RELEASE = "fd4a599"
# Samples and features, and how many times faster than the release they should be.
TARGETS = {(100, 20_000): 2, (500, 20_000): 2, (1_100, 60_000): 2.5, (10_000, 2_000): 4}
COMMAND_LINE_TARGET = 2
PATIENCE = 40
"""Seconds after which a row is not timed again."""

_RUN_AND_SAVE = """
import json, sys, tempfile, time
import numpy as np, pandas as pd, subtyper

def timed(frame):
    start = time.perf_counter()
    result = subtyper.run(frame)
    ran = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        result.save(folder)
        return ran - start, time.perf_counter() - ran

counts = np.load(sys.argv[1])
frame = pd.DataFrame(counts, [f"sample{row}" for row in range(len(counts))], np.load(sys.argv[2]))
timed(frame.iloc[:60, :3000])  # imports, and loads the kernels
print(json.dumps(timed(frame)))
"""


def counts(n_samples: int, n_features: int) -> np.ndarray:
    """Overdispersed counts at unequal depths, in four unequal groups that each differ in a twentieth of the genes."""
    rng = np.random.default_rng([n_samples, n_features])
    shifts = rng.normal(size=(4, n_features)) * (rng.random((4, n_features)) < 0.05)
    means = np.exp(rng.normal(3, 2, n_features) + shifts)[rng.choice(4, n_samples, p=[0.4, 0.3, 0.2, 0.1])]
    means *= rng.lognormal(0, 0.3, (n_samples, 1)) * rng.gamma(5, 1 / 5, means.shape)
    return rng.poisson(means).astype(float)


def gene_names(n_features: int) -> np.ndarray:
    """Human symbols, so that the time includes the pathways, which the release does not have."""
    from subtyper.genes.mapping import symbols

    known = symbols(np.arange(min(n_features, 20_000))).tolist()
    return np.array([*known, *(f"novel{number}" for number in range(n_features - len(known)))])


def unpack_release(folder: Path) -> Path:
    archive = subprocess.run(["git", "archive", RELEASE, "backend"], cwd=ROOT, check=True, capture_output=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder / "backend"


def python(source: Path, *arguments: object) -> str:
    """What Python prints with the package in that folder."""
    command, env = [sys.executable, *map(str, arguments)], os.environ | {"PYTHONPATH": str(source)}
    return subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout


def best(sources: list[Path], times: Callable[[Path], list[float]], most: int) -> list[list[float]]:
    """For each source, the times of its quickest turn."""
    turns = [[times(source) for source in sources]]
    while len(turns) < most and np.sum(turns) < PATIENCE:
        turns.append([times(source) for source in sources])
    return [min(each, key=sum) for each in zip(*turns, strict=True)]


def row(task: str, then: list[float], now: list[float], target: float) -> list[object]:
    cells = [" + ".join(map(rounded, times)) for times in (then, now)]
    return [task, *cells, f"{sum(then) / sum(now):.1f}x", f"{target}x"]


def tables(sources: list[Path], folder: Path) -> Iterator[list[object]]:
    def run_and_save(source: Path) -> list[float]:
        return json.loads(python(source, "-c", _RUN_AND_SAVE, folder / "counts.npy", folder / "genes.npy"))

    for (n_samples, n_features), target in TARGETS.items():
        np.save(folder / "counts.npy", counts(n_samples, n_features))
        np.save(folder / "genes.npy", gene_names(n_features))
        yield row(f"{n_samples:,} x {n_features:,}, run + save", *best(sources, run_and_save, 3), target)


def command_line(sources: list[Path], folder: Path) -> Iterator[list[object]]:
    def first_example(source: Path) -> list[float]:
        with TemporaryDirectory(dir=folder) as out:
            return [once(partial(python, source, "-m", "subtyper", "run", "--example", "leukaemia", "--out", out))]

    for source in sources:
        first_example(source)
    yield row("`subtyper run --example leukaemia`", *best(sources, first_example, 5), COMMAND_LINE_TARGET)


PARTS = {"tables": tables, "command": command_line}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=" or ".join(PARTS))
    chosen = [PARTS[part] for part in parser.parse_args().parts]
    with TemporaryDirectory() as name:
        sources = [unpack_release(Path(name)), ROOT / "backend"]
        for source in sources:
            compileall.compile_dir(source, quiet=1)  # as installing does
        header = ["Task", "Release 0.1.0 (s)", "Now (s)", "Faster", "Target"]
        print_table(header, (each for part in chosen for each in part(sources, Path(name))))


if __name__ == "__main__":
    main()
