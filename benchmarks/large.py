"""Time and memory of a default run and save on a methylation array and on sparse counts: python -m benchmarks.large

Each case runs in a process of its own. The peak is that of the whole process, with its input and its libraries.
"""

import argparse
import resource
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

import subtyper
from benchmarks.common import once, print_table, rounded
from subtyper.analysis.pipeline import warm_up
from subtyper.numerics.arrays import Ints
from subtyper.numerics.threads import slices

N_GROUPS, MARKER_SHARE, FEATURES_AT_ONCE = 4, 0.03, 200


def _effects(rng: np.random.Generator, groups: Ints, n_features: int) -> np.ndarray:
    return (rng.normal(0, 2, (N_GROUPS, n_features)) * (rng.random((N_GROUPS, n_features)) < MARKER_SHARE))[groups]


def betas(groups: Ints, n_features: int, gap_share: float = 0) -> pd.DataFrame:
    rng, values = np.random.default_rng(0), np.empty((n_features, len(groups)), np.float32).T
    for part in slices(n_features, FEATURES_AT_ONCE):
        shape = values[:, part].shape
        logits = rng.normal(0, 2.5, shape[1]) + _effects(rng, groups, shape[1]) + rng.uniform(-0.7, 0.7, shape)
        values[:, part] = np.where(rng.random(shape) < gap_share, np.nan, 1 / (1 + np.exp(-logits)))
    return pd.DataFrame(values, columns=[f"cg{number:08}" for number in range(n_features)], copy=False)


def cells(groups: Ints, n_features: int) -> sparse.csc_array:
    """Counts of single cells, of which about one in twenty is not zero."""
    rng, blocks = np.random.default_rng(0), []
    depths = rng.lognormal(0, 0.4, (len(groups), 1))
    for part in slices(n_features, FEATURES_AT_ONCE):
        width = part.stop - part.start
        means = rng.lognormal(-4.5, 2, width) * np.exp(_effects(rng, np.arange(N_GROUPS), width))
        blocks.append(sparse.csc_array(rng.poisson(depths * means[groups]).astype(np.float32)))
    return sparse.hstack(blocks, format="csc")


CASES = {
    "Betas": (betas, 400, 865_000),
    "Betas with 0.5% missing": (lambda *size: betas(*size, gap_share=0.005), 400, 865_000),
    "Sparse counts": (cells, 50_000, 20_000),
}


def measure(name: str, scale: float) -> list[str]:
    make, n_samples, n_features = CASES[name]
    warm_up(everything=False)
    groups, n_features, results = np.arange(n_samples) % N_GROUPS, int(n_features * scale), []
    data = make(groups, n_features)
    running = once(lambda: results.append(subtyper.run(data)))
    with tempfile.TemporaryDirectory() as folder:
        saving = once(lambda: results[0].save(folder))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    figures = running, saving, peak / 1e9, peak / (4 * n_samples * n_features)
    agreement = adjusted_rand_score(groups, results[0].labels())
    return [name, f"{n_samples:,} x {n_features:,}", *map(rounded, figures), f"{agreement:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="the cases with this in their name")
    parser.add_argument("--scale", type=float, default=1, help="of the number of features")
    arguments = parser.parse_args()
    header = ["Data", "Samples x features", "Run, s", "Save, s", "Peak, GB", "Over the dense float32 matrix", "ARI"]
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        names = [name for name in CASES if arguments.only in name]
        print_table(header, pool.map(measure, names, [arguments.scale] * len(names)))


if __name__ == "__main__":
    main()
