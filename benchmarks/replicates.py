"""How often `mwa` finds the four origins of the simulated clove buds, for each scenario and reduction.

python -m benchmarks.replicates [--seeds 50]

A run counts if its k is 4 and every region is with its origin. "Tested" is the default analysis, whose k is 1 unless
the test for groups passes. The other rows skip that test. "Zeros as tiny" replaces zeros by 1e-5, as the paper does.
"""

import argparse

import pandas as pd

import subtyper
from subtyper.describe.statistics.agreement import agreement
from subtyper.examples.cloves import SCENARIOS, simulate

ROWS = {
    "geometric median, tested (the default)": {},
    **{
        name: {"reduction": name, "nulls": 0}
        for name in ("geometric-median", "median", "mean", "pca", "laplacian", "lle")
    },
    "no reduction": {"replicates": "none", "nulls": 0},
    "geometric median, by Tang-Sun-Sun over 2 to 11": {"choose_by": "tang_sun_sun", "k": (2, 11), "nulls": 0},
    "geometric median, zeros as tiny": {"nulls": 0},
}


def finds_origins(seed, scenario, row):
    matrix, annotations = simulate(seed, scenario)
    matrix = matrix.replace(0, 1e-5) if "tiny" in row else matrix
    result = subtyper.run(matrix, annotations=annotations, method="mwa", **ROWS[row])
    return result.k == 4 and agreement(result.annotations["origin"], result.labels()).errors == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, default=50)
    seeds = range(parser.parse_args().seeds)
    counts = {
        scenario: {row: sum(finds_origins(seed, scenario, row) for seed in seeds) for row in ROWS}
        for scenario in SCENARIOS
    }
    print(f"Runs of {len(seeds)} that find the origins\n{pd.DataFrame(counts).to_string()}")


if __name__ == "__main__":
    main()
