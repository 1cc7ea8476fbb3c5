"""The NMF and spectral consensus beside their peers, each on one thread: python -m benchmarks.algorithms"""

import os
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import kl_div
from sklearn.cluster import SpectralClustering
from sklearn.decomposition import NMF
from threadpoolctl import threadpool_limits

import subtyper
from benchmarks import r_peers
from benchmarks.common import BARE, print_table, rounded, table
from subtyper.analysis.pipeline import warm_up
from subtyper.cluster.nmf.fit import Factoriser
from subtyper.cluster.spectral.fit import n_neighbours
from subtyper.numerics.arrays import Floats

KS, DRAWS, PEER_DRAWS = range(2, 7), 50, 3
SHAPES = [(40, 2000), (150, 1000), (500, 200)]


def cpu_seconds(call: Callable[[], object]) -> float:
    start = time.process_time()
    call()
    return time.process_time() - start


def own_seconds(x: Floats, algorithm: str) -> float:
    options = BARE | {"k": (KS[0], KS[-1]), "algorithm": algorithm, "resamples": DRAWS}
    return min(cpu_seconds(partial(subtyper.run, pd.DataFrame(x), **options)) for _ in range(2))


def some_draws(x: Floats) -> list[Floats]:
    rng = np.random.default_rng(0)
    return [x[rng.choice(len(x), int(0.8 * len(x)), replace=False)] for _ in range(PEER_DRAWS)]


def own_divergence(x: Floats) -> float:
    fits = (Factoriser(x).fit_at_random(k, np.random.default_rng(k)) for k in KS)
    return sum(float(kl_div(x, levels @ metagenes).sum()) for levels, metagenes in fits)


def sklearn_nmf(x: Floats) -> tuple[float, float]:
    """Seconds, and the divergence summed over k."""
    models = [NMF(k, init="random", solver="mu", beta_loss=1, max_iter=2000, random_state=k) for k in KS]
    elapsed = cpu_seconds(lambda: [model.fit(x) for model in models])
    return elapsed, sum(model.reconstruction_err_**2 / 2 for model in models)


def nmf_rows() -> Iterator[list[str]]:
    for shape in SHAPES:
        x = np.exp(table(*shape) / 2)
        own, draws, cells = own_seconds(x, "nmf"), some_draws(x), []
        for peer in sklearn_nmf, partial(r_peers.nmf, ks=KS):
            elapsed, divergence = np.mean([peer(draw) for draw in draws], axis=0)
            ratio = np.mean([own_divergence(draw) for draw in draws]) / divergence
            cells += [f"{rounded(elapsed * DRAWS)} s ({rounded(elapsed * DRAWS / own)}x)", f"{ratio:.4f}"]
        yield ["{:,} x {:,}".format(*shape), f"{rounded(own)} s", *cells]


def sklearn_spectral(x: Floats) -> None:
    for k in KS:
        SpectralClustering(k, affinity="nearest_neighbors", n_neighbors=n_neighbours(len(x)), random_state=0).fit(x)


def spectral_rows() -> Iterator[list[str]]:
    for shape in *SHAPES, (2000, 50):
        x = table(*shape)
        own = own_seconds(x, "spectral")
        peer = DRAWS * min(cpu_seconds(partial(sklearn_spectral, draw)) for draw in some_draws(x))
        yield ["{:,} x {:,}".format(*shape), f"{rounded(own)} s", f"{rounded(peer)} s ({rounded(peer / own)}x)"]


if __name__ == "__main__":
    os.environ |= {"SUBTYPER_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    warnings.filterwarnings("ignore", "Graph is not fully connected")
    warm_up()
    with threadpool_limits(1):
        print_table(["Spectral", "Subtyper", "scikit-learn"], spectral_rows())
        ratio = "Our divergence over theirs"
        print_table(["NMF", "Subtyper", "scikit-learn", ratio, "R's NMF", ratio], nmf_rows())
