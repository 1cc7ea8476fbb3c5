"""Milliseconds for one iteration of fuzzy c-means, beside scikit-fuzzy and R's e1071, on simulated data.

python -m benchmarks.fuzzy            SUBTYPER_THREADS=1 holds Subtyper to one thread
python -m benchmarks.fuzzy --quick    the smallest size only

Each program runs at m = 2 from a start that is slow to converge. A time is the difference between a long and a short
run, so set-up does not count. e1071 has no Canberra distance; there its Euclidean time stands in.
"""

import argparse
import subprocess
import time
import tracemalloc
from functools import partial

import numpy as np
import skfuzzy

from subtyper.cluster.fuzzy import fit as fuzzy
from subtyper.cluster.fuzzy.iteration import Stop, iterate
from subtyper.cluster.fuzzy.space import FuzzySpace
from subtyper.cluster.metric import Metric
from subtyper.options.recipe import Recipe

SIZES = [(4177, 8, 3, 200), (100_000, 50, 10, 10), (500, 2000, 5, 30)]  # samples, features, clusters, iterations
E1071 = """
size <- as.integer(commandArgs(TRUE)); set.seed(0); x <- matrix(runif(size[1] * size[2]), size[1])
fit <- function(most) {
  seconds <- system.time(r <- e1071::cmeans(x, x[1:size[3], ] + 0.01, most, control = list(reltol = 1e-300)))[3]
  c(seconds, r$iter)
}
runs <- replicate(3, c(fit(2), fit(2 + size[4])))
cat(1000 * (min(runs[3, ]) - min(runs[1, ])) / (runs[4, 1] - runs[2, 1]))
"""


def milliseconds(run, iterations):
    def least(count):
        times = []
        for _ in range(3):
            start = time.perf_counter()
            run(count)
            times.append(time.perf_counter() - start)
        return min(times)

    short = least(2)
    return 1000 * (least(2 + iterations) - short) / iterations


def ours(space, c, m, count):
    # With a tolerance of 0, no run stops early.
    return iterate(space, space.points(np.arange(c)) + 0.01, m, Stop(0.0, count))


def theirs(x, c, distance, count):
    skfuzzy.cmeans(x.T, c, 2.0, error=0, maxiter=count + 1, metric=distance, seed=0)


def peak_in_matrices(x, c, distance):
    """The most memory that one fit holds beyond its memberships, with the matrix itself."""
    fuzzy.finish(
        warm := FuzzySpace(x[:99], Metric.fit(x, Recipe(distance=distance))), ours(warm, c, 2.0, 2)
    )  # first calls import modules
    tracemalloc.start()
    space = FuzzySpace(x, Metric.fit(x, Recipe(distance=distance)))
    fit = fuzzy.finish(space, ours(space, c, 2.0, 2))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return 1 + (peak - fit.memberships.nbytes) / x.nbytes


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--quick", action="store_true")
    print(
        "| Samples × features, c | Distance | e1071 | scikit-fuzzy | Subtyper | Ratio | At m = 1.3 | Memory ÷ matrix |"
    )
    print("|---" * 8 + "|")
    for n, d, c, iterations in SIZES[: 1 if parser.parse_args().quick else None]:
        x = np.random.default_rng(0).random((n, d))
        command = ["Rscript", "-e", E1071, *map(str, (n, d, c, iterations))]
        e1071 = float(subprocess.run(command, check=True, capture_output=True).stdout)
        for distance in ("euclidean", "canberra"):
            space = FuzzySpace(x, Metric.fit(x, Recipe(distance=distance)))
            at_two, lower = (milliseconds(partial(ours, space, c, m), 5 * iterations) for m in (2.0, 1.3))
            peer = milliseconds(partial(theirs, x, c, distance), iterations)
            print(
                f"| {n:,} × {d:,}, {c} | {distance} | {e1071:.3g} | {peer:.3g} | {at_two:.3g} | "
                f"{min(peer, e1071) / at_two:.1f}× | {lower:.3g} | {peak_in_matrices(x, c, distance):.1f} |"
            )


if __name__ == "__main__":
    main()
