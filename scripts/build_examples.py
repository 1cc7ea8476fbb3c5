"""Rebuilds the tables of the built-in examples from the packages that publish them.

    python scripts/build_examples.py [R_LIBRARY]

It needs Rscript, and an R library with the packages below. On Debian, apt-get install r-bioc-complexheatmap
r-bioc-dirichletmultinomial r-bioc-multiassayexperiment r-bioc-multtest r-bioc-pcamethods
"""

import io
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets

from subtyper.examples import DATA, cloves, serum

LIBRARY = Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/lib/R/site-library")
Tables = dict[str, pd.DataFrame]


def from_r(file: str, name: str, before: str = "") -> pd.DataFrame:
    code = f"load(commandArgs(TRUE)); {before}\nwrite.csv({name})"
    text = subprocess.run(["Rscript", "-e", code, LIBRARY / file], check=True, capture_output=True).stdout
    return pd.read_csv(io.BytesIO(text), index_col=0)


def leukaemia() -> Tables:
    file = "multtest/data/golub.RData"
    probes = from_r(file, "golub.gnames")
    samples = [f"patient{number:02}" for number in range(1, 39)]
    diagnosis = from_r(file, "golub.cl")["x"].map({0: "ALL", 1: "AML"})
    return {
        "matrix": pd.DataFrame(from_r(file, "golub").to_numpy().T, index=samples, columns=probes["V3"]),
        "samples": diagnosis.set_axis(samples).to_frame("diagnosis"),
        "features": probes.set_index("V3")["V2"].to_frame("name"),
    }


def lung() -> Tables:
    file = "ComplexHeatmap/extdata/tcga_lung_adenocarcinoma_provisional_ras_raf_mek_jnk_signalling.txt"
    calls = pd.read_csv(LIBRARY / file, sep="\t", index_col=0).dropna(axis=1, how="all")
    return {"matrix": calls.map(lambda call: int(bool(call.strip())))}


def twins() -> Tables:
    folder = LIBRARY / "DirichletMultinomial/extdata"
    counts = pd.read_csv(folder / "Twins.csv", index_col=0).T
    weight = [("lean", "obese", "overweight")[int(code)] for code in (folder / "TwinStudy.t").read_text().split()]
    # TS1 and TS1.2 are the first and the second stool of one person.
    subject, visit = counts.index.str.removesuffix(".2"), np.where(counts.index.str.endswith(".2"), "second", "first")
    return {
        "matrix": counts,
        "samples": pd.DataFrame({"weight": weight, "subject": subject, "visit": visit}, counts.index),
    }


def adrenocortical() -> Tables:
    def part(expression: str) -> pd.DataFrame:
        return from_r("MultiAssayExperiment/data/miniACC.RData", expression, "library(MultiAssayExperiment)")

    assays = {
        "mrna": "RNASeq2GeneNorm", "mirna": "miRNASeqGene", "protein": "RPPAArray", "copy_number": "gistict",
        "mutations": "Mutations",
    }  # fmt: skip
    names = {
        "years_to_birth": "age", "gender": "sex", "pathologic_stage": "stage", "vital_status": "vital_status",
        "days_to_death": "days_to_death", "days_to_last_followup": "days_to_last_followup",
        "C1A.C1B": "expression_class", "COC": "integrated_cluster",
    }  # fmt: skip
    samples = part("as.data.frame(colData(miniACC))")[list(names)].rename(columns=names)
    samples["vital_status"] = samples["vital_status"].map({0: "Alive", 1: "Dead"})
    return {layer: part(f"assay(miniACC[['{name}']])").T for layer, name in assays.items()} | {"samples": samples}


def arabidopsis() -> Tables:
    values = from_r("pcaMethods/data/metaboliteDataComplete.RData", "metaboliteDataComplete").T
    time = values.index.str.extract(r"(\d+h)", expand=False).to_series()
    samples = time + "_r" + (time.groupby(time.to_numpy()).cumcount() + 1).astype(str)
    return {"matrix": values.set_axis(samples), "samples": time.set_axis(samples).to_frame("time")}


def from_scikit_learn(load: Callable[..., dict], noun: str, label: str) -> Tables:
    bunch = load(as_frame=True)
    samples = [f"{noun}{number:03}" for number in range(1, len(bunch["data"]) + 1)]
    classes = pd.DataFrame({label: bunch["target_names"][bunch["target"]]}, index=samples)
    return {"matrix": bunch["data"].set_axis(samples), "samples": classes}


def iris() -> Tables:
    tables = from_scikit_learn(datasets.load_iris, "flower", "species")
    # scikit-learn has Fisher's values. The UCI copy, which the CWFCM paper used, differs in these two flowers.
    tables["matrix"].loc[["flower035", "flower038"]] = [4.9, 3.1, 1.5, 0.1]
    return tables


EXAMPLES: dict[str, Callable[[], Tables]] = {
    "leukaemia": leukaemia,
    "adrenocortical": adrenocortical,
    "lung": lung,
    "twins": twins,
    "arabidopsis": arabidopsis,
    "cloves": lambda: dict(zip(("matrix", "samples"), cloves.simulate(seed=0), strict=True)),
    "serum": lambda: dict(zip(("matrix", "samples"), serum.simulate(seed=0), strict=True)),
    "iris": iris,
    "wine": lambda: from_scikit_learn(datasets.load_wine, "wine", "cultivar"),
    "wdbc": lambda: from_scikit_learn(datasets.load_breast_cancer, "tumour", "diagnosis"),
}

if __name__ == "__main__":
    for name, build in EXAMPLES.items():
        for part, table in build().items():
            stem = {"matrix": name, "samples": f"{name}_samples", "features": f"{name}_features"}.get(part)
            path = DATA / f"{stem or f'{name}/{part}'}.csv.gz"
            path.parent.mkdir(exist_ok=True)
            table.to_csv(
                path,
                index_label="feature" if part == "features" else "sample",
                float_format="%.6g",
                lineterminator="\n",
                compression={"method": "gzip", "mtime": 0},
            )
