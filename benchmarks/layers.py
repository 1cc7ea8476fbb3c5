"""Several layers: known classes beside SNF and NEMO, false alarms, joint groups, a layer of noise, and time."""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import Generator
from sklearn.metrics import adjusted_rand_score

import subtyper
from benchmarks.common import print_table, seconds
from benchmarks.layered import NOISE, in_noise_layer, joint_only, sized
from subtyper.describe.survival.curves import log_rank
from tests.real_data import ROOT

Layers = dict[str, pd.DataFrame]
PEERS = ("snf", "nemo")


def read_set(folder: Path) -> tuple[dict[str, subtyper.Dataset], pd.DataFrame, pd.DataFrame]:
    """The layers, the samples' annotations, and the labels that SNF's and NEMO's own code gave."""
    layers = {path.name.split(".")[0]: subtyper.read(path) for path in sorted(folder.glob("*.csv.gz"))}
    peers = pd.read_csv(ROOT / "reference" / "layers" / f"{folder.name}.csv", index_col=0)
    return layers, pd.read_csv(folder / "samples.csv", index_col=0), peers


def against(known: pd.Series, labels: pd.Series) -> float:
    patients = labels.index.str.replace(r"^(TCGA.{8}).*", r"\1", regex=True)
    both = pd.DataFrame({"known": known.reindex(patients).to_numpy(), "found": labels.to_numpy()}).dropna()
    return adjusted_rand_score(both["known"], both["found"])


def real_sets() -> None:
    rows, survival = [], []
    for folder in sorted((ROOT / "layers").iterdir()):
        layers, samples, peers = read_set(folder)
        result = subtyper.run(layers)
        if "label" in samples:
            noisy = subtyper.run(in_noise_layer(layers, result.labels().index))
            found = [result.labels(), noisy.labels(), *(peers[name] for name in PEERS)]
            rows.append([folder.name, result.outcome, result.k, *(against(samples["label"], each) for each in found)])
        else:
            found = [result.labels(result.best_k), *(peers[name] for name in PEERS)]
            survival.append([folder.name, result.outcome, *(_log_rank(samples, each) for each in found)])
    rows.append(["Mean", "", "", *np.mean([row[3:] for row in rows], axis=0)])
    header = ["Set", "Outcome", "k", "Adjusted Rand", "With a layer of noise", "SNF", "NEMO"]
    print_table(header, ([*row[:3], *(f"{value:.2f}" for value in row[3:])] for row in rows))
    print_table(["Set", "Outcome", "Log-rank p", "SNF", "NEMO"], survival)


def _log_rank(samples: pd.DataFrame, labels: pd.Series) -> str:
    both = samples.join(labels.rename("group")).dropna()
    groups = pd.factorize(both["group"])[0]
    p_value = log_rank(both["os_days"].to_numpy(float), both["os_event"].to_numpy(bool), groups).p_value
    return f"{p_value:.2g} (k = {groups.max() + 1})"


def false_alarms(n_seeds: int) -> None:
    def rate(make: Callable[[Generator, float], Layers], lacking: float) -> str:
        results = (subtyper.run(make(np.random.default_rng(seed), lacking), resamples=64) for seed in range(n_seeds))
        return f"{np.mean([result.outcome == 'groups' for result in results]):.0%}"

    rows = ([name, rate(make, 0), rate(make, 0.4)] for name, make in NOISE.items())
    print_table(["Layers without groups", "False alarms", "With 40% lacking a layer"], rows)


def joint_groups(n_seeds: int) -> None:
    def rate(kind: str) -> str:
        cohorts = (joint_only(np.random.default_rng(seed), kind) for seed in range(n_seeds))
        scores = [adjusted_rand_score(truth, subtyper.run(layers, resamples=64).labels()) for layers, truth in cohorts]
        return f"{np.mean(np.array(scores) >= 0.9):.0%}"

    print_table(["Groups that need two layers", "Found"], ([kind, rate(kind)] for kind in ("crossed", "nested")))


def timing() -> None:
    layers = sized(350, (20_000, 5_000, 500))
    alone, together = seconds(lambda: subtyper.run(layers["layer1"])), seconds(lambda: subtyper.run(layers))
    row = [f"{alone:.2f} s", f"{together:.2f} s", f"{together / alone:.2f}"]
    print_table(["350 x 20,000 alone", "With layers of 5,000 and 500", "Ratio"], [row])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["real", "noise", "joint", "time"])
    parser.add_argument("--seeds", type=int, default=100)
    options = parser.parse_args()
    parts = {
        "real": real_sets,
        "noise": lambda: false_alarms(options.seeds),
        "joint": lambda: joint_groups(options.seeds),
        "time": timing,
    }
    for name in options.parts:
        parts[name]()


if __name__ == "__main__":
    main()
