"""Enrichment, Cox models and validation: python -m benchmarks.describing [speed] [calibration] [validation]

`calibration` and `validation` read the tables in SUBTYPER_TEST_DATA.
"""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd

import subtyper
from benchmarks.common import once, print_table, rounded
from benchmarks.release import counts, gene_names
from subtyper.describe.associations import compare_groups
from subtyper.describe.grouping import Grouping
from subtyper.describe.pathways.enrichment import set_tests
from subtyper.describe.pathways.membership import collections
from subtyper.describe.survival.cox import cox
from subtyper.describe.survival.selection import endpoints
from tests.describe.cohorts import analyse, clinical
from tests.predict.cohorts import cohort, elsewhere
from tests.real_data import real_table

SIZES = [(100, 20_000), (500, 20_000), (3_000, 5_000)]
MIXES = {"all three": (30, 30, 30), "one rare": (60, 40, 6), "one absent": (50, 40, 0), "only one": (0, 60, 0)}


def _times(n_samples, n_features):
    both = pd.DataFrame(counts(2 * n_samples, n_features), columns=gene_names(n_features)).add_prefix("S", axis=0)
    first, second, results = both[:n_samples], elsewhere(np.log2(both[n_samples:] + 1)), []
    run = once(lambda: results.append(subtyper.run(first, annotations=clinical(first.index))))
    [result] = results
    calls = result.enrichment, lambda: result.cox(adjust_for=["age", "stage", "sex"]), lambda: result.validate(second)
    return [f"{n_samples:,} x {n_features:,}", *map(rounded, [run, *map(once, calls)])]


def speed():
    _times(60, 3000)  # imports, and loads the kernels
    header = ["Seconds", "Default analysis", "Enrichment", "Cox, 3 covariates", "Validation on another platform"]
    print_table(header, (_times(*size) for size in SIZES))


def calibration(draws=100):
    random = np.random.default_rng(0)
    tumours, breast, stool = (
        subtyper.run(matrix, annotations=samples, k=3, nulls=0, resamples=100)
        for matrix, samples in map(real_table, ("tcga_crc_counts", "nki_breast", "david_stool"))
    )
    [processes], [endpoint] = collections(tumours.cohort), endpoints(breast.cohort).values()

    def shuffled(result):
        return Grouping(result.cohort, random.permutation(result.grouping().labels))

    def random_sets():
        members = processes.members[:, random.permutation(len(processes.features))]
        return set_tests(tumours.grouping(), replace(processes, members=members)).p_values

    def coin_flips():
        units = stool.cohort.units
        flips = pd.Series(pd.Categorical(random.integers(2, size=units.max() + 1)[units]))
        return found.p_value if (found := compare_groups(stool.grouping().labels, flips, units)) else 1

    tests = {
        "Gene Ontology, random groups (tcga_crc_counts)": lambda: set_tests(shuffled(tumours), processes).p_values,
        "Random sets, the groups found (tcga_crc_counts)": random_sets,
        "Cox, random groups (nki_breast)": lambda: cox(shuffled(breast), endpoint, ("age",))["groups_p_value"][0],
        "A coin flip for each subject (david_stool)": coin_flips,
    }
    rows = ([name, f"{np.mean([np.mean(test() < 0.05) for _ in range(draws)]):.1%}"] for name, test in tests.items())
    print_table([f"Test, {draws} draws", "p < 0.05"], rows)


def validation(seeds=20):
    def row(name, sizes, effect):
        right, held = [], []
        for seed in range(seeds):
            first, known = cohort((45, 35, 25), 2 * seed, effect)
            result, (new, truth) = analyse(first, k=3), cohort(sizes, 2 * seed + 1, effect, noise=1.3)
            subtypes = known.groupby(result.labels()).agg(lambda each: each.mode()[0])
            check = result.validate(elsewhere(new, seed))
            right.append((check.assignments["cluster"].map(subtypes) == truth).mean())
            held.append([(check.groups["replicates"] & (subtypes == subtype)).any() for subtype in (1, 2, 3)])
        return [f"{name} {sizes}", effect, f"{np.mean(right):.0%}", ", ".join(map(str, np.sum(held, axis=0)))]

    header = ["Simulated second cohort", "Marker effect", "Rightly assigned", f"Each group replicates, of {seeds}"]
    print_table(header, (row(name, sizes, effect) for effect in (2, 1.2) for name, sizes in MIXES.items()))
    result, (new, samples) = subtyper.run(real_table("vdx_breast")[0], k=2), real_table("nki_breast")
    check, random = result.validate(new), np.random.default_rng(0)
    agreeing = ((check.assignments["cluster"] == 1) == (samples["er"] == 1)).mean()
    shuffles = (result.validate(new.set_axis(random.permutation(new.columns), axis=1)) for _ in range(seeds))
    n_held = sum(each.groups["replicates"].any() for each in shuffles)
    print(f"vdx_breast in nki_breast: {check.verdict} {agreeing:.1%} match their ER status.")
    print(f"With the genes' names shuffled, a group replicates in {n_held} of {seeds}.")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["speed"]:
        {"speed": speed, "calibration": calibration, "validation": validation}[part]()
