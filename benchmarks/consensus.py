"""Ward consensus for k = 2 to 15 beside its peers, and large cohorts: python -m benchmarks.consensus ward|scale"""

import argparse
import resource
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import Any

import pandas as pd
from sklearn.metrics import adjusted_rand_score

import subtyper
from benchmarks import peers, r_peers
from benchmarks.common import BARE, print_table, rounded, seconds, table
from subtyper.analysis.pipeline import warm_up

WARD = [(331, 69, "dense", 1000), (331, 69, "sparse", 1000), (1000, 2000, "dense", 1000), (3000, 2000, "dense", 200)]
SCALE = [1000, 2000, 3000, 5000, 7000, 10_000, 20_000, 50_000, 100_000]
MOST_EXACT = 10_000


def ward() -> None:
    def rows() -> Iterator[list[str]]:
        for n, d, kind, resamples in WARD:
            x = table(n, d, kind)
            own = seconds(partial(subtyper.run, pd.DataFrame(x), **BARE, resamples=resamples), 9)
            others = [seconds(partial(peers.script, x, resamples, cut=cut), 9) for cut in (peers.cuts, peers.fclusters)]
            others.append(r_peers.consensus_cluster_plus(x, resamples) if n < 1000 and kind == "dense" else 0)
            cells = [f"{other:.3g} s ({rounded(other / own)}x)" if other else "" for other in others]
            yield [f"{n:,} x {d:,}, {kind}", f"{resamples:,}", f"{own:.3g} s", *cells]

    warm_up(everything=False)
    header = ["Samples x features", "Resamples", "Subtyper", "Script", "Script with fcluster", "ConsensusClusterPlus"]
    print_table(header, rows())


def _alone(n: int, options: dict[str, Any]) -> tuple[float, float, "pd.Series[int]"]:
    warm_up(everything=False)
    frame, start = pd.DataFrame(table(n, 50, apart=1)), time.perf_counter()
    result = subtyper.run(frame, **options)
    return time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024e-9, result.labels()


def scale() -> None:
    def measured(n_samples: int, **options: Any) -> tuple[float, float, "pd.Series[int]"]:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            return process.submit(_alone, n_samples, options).result()

    def rows() -> Iterator[list[str]]:
        for n_samples in SCALE:
            (elapsed, memory, labels), exactly = measured(n_samples), ["", ""]
            if n_samples <= MOST_EXACT:
                slower, _, exact = measured(n_samples, resamples=1000, exact_limit=n_samples)
                exactly = [f"{rounded(slower)} s", f"{adjusted_rand_score(exact, labels):.3f}"]
            yield [f"{n_samples:,}", f"{rounded(elapsed)} s", f"{memory:.1f} GB", *exactly]

    print_table(["Samples", "By default", "Peak memory", "Exact, 1,000 draws", "Adjusted Rand index"], rows())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["ward", "scale"])
    {"ward": ward, "scale": scale}[parser.parse_args().part]()
