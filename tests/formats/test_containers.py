"""Arrays, and the files of other libraries, each written by its own library."""

import gzip
import hashlib
import json
import shutil
import subprocess

import anndata
import biom
import h5py
import mudata
import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse
from scipy.spatial.distance import pdist, squareform

import subtyper
from subtyper import Dataset, InputError
from subtyper.formats import limits, match_samples, read_layers
from subtyper.prepare.preview import preview
from tests.formats.helpers import column, contents, notices

VALUES = np.array([[1, 0, 2], [0, 4, 0], [5, 6, 0], [0, 0, 9]])
SAMPLES, GENES = ["S1", "S2", "S3", "S4"], ["TP53", "KRAS", "MYC"]
RIGHT = (SAMPLES, GENES, VALUES.tolist())
ARMS = ["x", "y", "x", "y"]


def annotated(values=VALUES, samples=SAMPLES):
    obs = pd.DataFrame({"arm": pd.Categorical(ARMS[: len(samples)])}, index=pd.Index(samples, dtype=object))
    return anndata.AnnData(values.astype(float), obs, pd.DataFrame(index=pd.Index(GENES, dtype=object)))


@pytest.mark.parametrize("kind", [np.array, sparse.csr_matrix, sparse.coo_array])
def test_an_array(kind):
    assert contents(subtyper.read(kind(VALUES))) == (list("0123"), list("012"), VALUES.tolist())
    assert contents(subtyper.read(kind(VALUES.T), samples_in="columns"))[2] == VALUES.tolist()


@pytest.mark.parametrize("values", [np.arange(4), np.array([["a", "b"]]), np.empty((0, 3))])
def test_an_array_that_is_no_table(values):
    with pytest.raises(InputError, match="numbers in rows and columns"):
        subtyper.read(values)


def test_anndata_offers_its_raw_values(tmp_path):
    data = annotated(sparse.csr_matrix(VALUES))
    data.raw = annotated(VALUES * 2)
    data.write_h5ad(path := tmp_path / "x.h5ad")
    for source in data, path:
        assert (contents(subtyper.read(source)), column(subtyper.read(source).annotations, "arm")) == (RIGHT, ARMS)
        assert contents(subtyper.read(source, sheet="raw"))[2] == (VALUES * 2).tolist()


def test_an_early_h5ad(tmp_path):
    with h5py.File(path := tmp_path / "x.h5ad", "w") as file:
        file["X"] = VALUES.astype("f4")
        for side, ids in ("obs", SAMPLES), ("var", GENES):
            file[side] = np.array([(name,) for name in ids], dtype=[("index", "S4")])
    assert contents(subtyper.read(path)) == RIGHT


@pytest.mark.filterwarnings("ignore:::mudata", "ignore::FutureWarning")
def test_the_layers_of_mudata(tmp_path):
    data = mudata.MuData({"rna": annotated(), "protein": annotated(VALUES[:3] + 1, SAMPLES[:3])})
    data.obs["age"] = [50, 60, 70, 80]
    data.write(path := tmp_path / "x.h5mu")
    for source in data, path:
        layers = read_layers(source)
        assert (contents(layers["rna"]), column(layers["protein"].annotations, "age")) == (RIGHT, [50, 60, 70])


def test_a_large_sparse_matrix_stays_sparse(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_MADE_DENSE_CELLS", 5)
    dataset = subtyper.read(annotated(sparse.csr_matrix(VALUES)))
    dataset.save(tmp_path)
    loaded = Dataset.load(tmp_path)
    assert (loaded.is_sparse, loaded.values.nnz, loaded.digest()) == (True, 6, dataset.digest())
    assert loaded.take(np.array([1, 0, 1, 0]) > 0, np.array([1, 1, 0]) > 0).values.toarray().tolist() == [
        [1, 0],
        [5, 6],
    ]
    assert (preview(loaded).corner.values, preview(loaded).n_constant) == (VALUES.tolist(), 0)


def test_a_large_array_is_not_copied(monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_COPIED_CELLS", 5)
    values = VALUES.astype(np.float32)
    for source in values, pd.DataFrame(values, SAMPLES, GENES, copy=False):
        assert np.shares_memory(subtyper.read(source).values, values)
    assert subtyper.read(values).digest() == hashlib.sha256(values).hexdigest()


def test_a_dataset_of_the_first_format_opens(tmp_path):
    subtyper.read(annotated()).save(tmp_path)
    record = json.loads((tmp_path / "dataset.json").read_text())
    record = {name: value for name, value in record.items() if name not in ("is_sparse", "blanks")}
    (tmp_path / "dataset.json").write_text(json.dumps(record | {"format": 1, "reading": {"layout": "table"}}))
    assert contents(Dataset.load(tmp_path)) == RIGHT


@pytest.mark.parametrize("as_json", [True, False])
def test_biom(tmp_path, as_json):
    lineages = [{"taxonomy": ["k__Bacteria", f"p__{name}"]} for name in "ABA"]
    table = biom.Table(VALUES.T, GENES, SAMPLES, lineages, [{"arm": arm} for arm in ARMS])
    if as_json:
        (tmp_path / "x.biom").write_text(table.to_json("a test"))
    else:
        with h5py.File(tmp_path / "x.biom", "w") as file:
            table.to_hdf5(file, "a test")
    dataset = subtyper.read(tmp_path / "x.biom")
    assert (contents(dataset), column(dataset.annotations, "arm")) == (RIGHT, ARMS)
    assert contents(subtyper.read(tmp_path / "x.biom", rank="phylum"))[2][0] == [3, 0]


def test_a_10x_folder(tmp_path, write):
    io.mmwrite(tmp_path / "matrix.mtx", sparse.coo_array(VALUES.T))
    with pytest.raises(InputError, match="barcodes"):
        subtyper.read(tmp_path / "matrix.mtx")
    write(gzip.compress("\n".join(SAMPLES).encode()), "barcodes.tsv.gz")
    write("".join(f"{gene}\t{gene.lower()}\tGene Expression\n" for gene in GENES), "features.tsv")
    dataset = subtyper.read(tmp_path)
    assert (contents(dataset), dataset.feature_names["MYC"]) == (RIGHT, "myc")


R_OBJECTS = """
m <- matrix(c(1,0,2, 0,4,0, 5,6,0, 0,0,9), 3, dimnames = list(c("TP53", "KRAS", "MYC"), paste0("S", 1:4)))
about <- data.frame(arm = factor(c("x", "y", "x", "y")), row.names = colnames(m))
saveRDS(m, "matrix.rds")
saveRDS(cbind(about, t(m)), "frame.rds", compress = "xz")
save(m, about, file = "both.RData")
saveRDS(dist(t(m)), "dist.rds")
saveRDS(Biobase::ExpressionSet(m, Biobase::AnnotatedDataFrame(about)), "eset.rds")
"""


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_what_r_saves(tmp_path):
    subprocess.run(["Rscript", "-e", R_OBJECTS.strip().replace("\n", "; ")], cwd=tmp_path, check=True)
    assert contents(subtyper.read(tmp_path / "matrix.rds")) == RIGHT
    for name in "frame.rds", "both.RData", "eset.rds":
        dataset = subtyper.read(tmp_path / name)
        assert (contents(dataset), column(dataset.annotations, "arm")) == (RIGHT, ARMS)
    np.testing.assert_allclose(subtyper.read(tmp_path / "dist.rds").matrix, squareform(pdist(VALUES)))


@pytest.mark.parametrize("how", ["whole", "lower", "renamed by R", "no ids"])
def test_distances(read, how):
    square = pd.DataFrame(squareform(pdist(VALUES)), [f"{n}-a" for n in range(4)], [f"{n}-a" for n in range(4)])
    saved = {
        "whole": square.to_csv(),
        "lower": square.where(np.tri(4, dtype=bool)).to_csv(),
        "renamed by R": square.set_axis([f"X{n}.a" for n in range(4)], axis=1).to_csv(),
        "no ids": square.to_csv(header=False, index=False),
    }
    dataset = read(saved[how])
    np.testing.assert_allclose(dataset.matrix, square)
    assert (dataset.reading.is_distances, "no markers" in notices(dataset)["distances"]) == (True, True)


def test_samples_are_matched_across_layers():
    ids = {
        "rna": ["TCGA-AB-0001-01A-11R-A1-07", "TCGA-AB-0002-01A-11R-A1-07", "TCGA-AB-0001-11A-11R-A1-07", "Pt-4"],
        "protein": ["TCGA.AB.0002.01A.21.A2.20", "TCGA.AB.0001.01A.21.A2.20", "TCGA.AB.0003.01A.21.A2.20", "pt_4"],
    }
    found = match_samples({layer: subtyper.read(annotated(samples=samples)) for layer, samples in ids.items()})
    assert list(found["rna"].values()) == ["TCGA-AB-0001-01", "TCGA-AB-0002-01", "TCGA-AB-0001-11", "Pt-4"]
    assert list(found["protein"].values()) == ["TCGA-AB-0002-01", "TCGA-AB-0001-01", "TCGA.AB.0003.01", "Pt-4"]


@pytest.mark.parametrize(
    ("content", "what"),
    [
        (b"%PDF-1.7\n", "a PDF"),
        (">seq1\nACGTACGTACGT\n", "a FASTA file"),
        ("This is the report of a study, and we are glad that it was done with care.\n" * 5, "prose"),
        ("gene,S1,S2\nTP53,1e300,2e300\nMYC,3e300,1e300\n", "too large to compute with"),
    ],
)
def test_what_cannot_be_read_is_named(read, content, what):
    with pytest.raises(InputError, match=what):
        read(content)
