"""The measurements in docs/papers.md that need real tables.

python -m benchmarks.papers cwfcm TABLES
python -m benchmarks.papers pwsc TABLES
python -m benchmarks.papers mwa TABLES

TABLES holds a folder for each table, with matrix.csv.gz (samples in rows) and samples.csv (known classes in `label`).
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import subtyper
from subtyper.cluster.indices import calinski_harabasz
from subtyper.describe.statistics.agreement import agreement

UCI = ["iris", "sonar", "wdbc", "wbc", "wholesale", "abalone", "tae", "yeast", "bupa"]
AS_PUBLISHED = {"transform": "none", "fuzzifier": 2}


def table(root, name):
    files = ("matrix.csv.gz", "samples.csv")
    return subtyper.read(*(pd.read_csv(root / name / file, index_col=0, dtype={"sample": str}) for file in files))


def cwfcm(root):
    specs = {
        "FCM": {"method": "fcm", **AS_PUBLISHED},
        "CWFCM": {"method": "cwfcm", **AS_PUBLISHED},
        "fcm by default": {"method": "fcm"},
        "cwfcm by default": {"method": "cwfcm"},
    }
    datasets = {name: table(root, f"uci_{name}") for name in UCI}
    comparison = subtyper.compare(datasets, specs=specs, labels="label")
    scores = comparison.tables["scores"]
    for score in ("errors", "purity", "rand", "adjusted_rand"):
        wide = scores.pivot(index="dataset", columns="spec", values=score).astype(float)
        print(f"\n{score}\n{pd.concat([wide, wide.mean().to_frame('mean').T]).round(3).to_string()}")
    print("", *(notice.message[:60] for notice in comparison.warnings if notice.code == "collapsed"), sep="\n")
    published = {name: specs[name] for name in ("FCM", "CWFCM")}
    print(subtyper.compare(datasets, specs=published, labels="label").tables["friedman"].to_string())
    once = subtyper.compare(datasets["abalone"], specs=published, labels="label", restarts=1, repeats=10)
    print(once.tables["scores"][["spec", "iterations"]].to_string())


def pwsc(root):
    for name, k in {"tcga_stad_mut_pwsc_like": 4, "kostic_crc_genus": 5}.items():
        result = subtyper.run(table(root, name), method="pwsc", k=(2, 15))
        comparison, labels = result.weighting_comparison, result.labels(k)
        print(f"\n{name} {result.matrix.shape}: {result.verdict}")
        print(comparison.table.round(2).to_string(), comparison.tests.to_string(), sep="\n")
        weighted = calinski_harabasz((result.matrix * result.feature_weights).to_numpy(), labels.to_numpy()[None] - 1)[
            0
        ]
        print(f"At k = {k}: sizes {np.bincount(labels)[1:]}, PAC {result.table.loc[k, 'pac']:.3f}")
        print(f"Calinski-Harabasz on the weighted matrix: {weighted:,.0f}")
        print(f"Effective features: {result.effective_features:.1f}")
        heaviest = result.feature_weights.nlargest(4).index
        print(result.detected[heaviest].groupby(labels).mean().round(2).to_string())

    stable = []
    for seed in range(5):
        rng = np.random.default_rng(seed)
        noise = pd.DataFrame(rng.random((300, 40)) < 0.4 / np.arange(1, 41)).astype(float)
        result = subtyper.run(noise, method="pwsc", k=(2, 15))
        stable.append({"pac at 4": result.table.loc[4, "pac"], "k": result.k, "p": result.p_value})
    print(f"\nIndependent simulated features, 300 x 40\n{pd.DataFrame(stable).to_string()}")


def mwa(root):
    data = table(root, "mtbls79")
    result = subtyper.run(data, method="mwa")
    print(result.verdict, agreement(result.annotations["label"], result.labels()))
    reductions = {"reduction": ["geometric-median", "median", "mean", "pca"]}
    scores = subtyper.compare(data, vary=reductions, method="mwa", k=None, labels="label").tables["scores"]
    print(scores[["spec", "k", "errors", "silhouette"]].to_string())


def main():
    papers = {paper.__name__: paper for paper in (cwfcm, pwsc, mwa)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paper", choices=papers)
    parser.add_argument("tables", type=Path)
    arguments = parser.parse_args()
    papers[arguments.paper](arguments.tables)


if __name__ == "__main__":
    main()
