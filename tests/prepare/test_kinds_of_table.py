"""Genes, methylation, distances, and tables that are too large to copy."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.spatial.distance import pdist, squareform

import subtyper
from subtyper.formats import Dataset
from subtyper.genes.mapping import look_up, read_table, symbols
from subtyper.prepare.fitting import prepare
from subtyper.prepare.stages import working_copy
from tests.tables import blobs, named, same_partition

QUICK = {"nulls": 19, "resamples": 16}
GROUPS = np.arange(60) % 3


def prepared(data, **options):
    return prepare(data if isinstance(data, Dataset) else subtyper.read(data), subtyper.Spec(**options))[0]


def betas(n_features=300):
    """The third group is hypermethylated at half of the probes."""
    rng = np.random.default_rng(0)
    logits = rng.normal(-2, 1, n_features) + rng.normal(0, 0.4, (60, n_features))
    logits[GROUPS == 2, : n_features // 2] += 2
    return named(1 / (1 + np.exp(-logits))).rename(columns=lambda name: f"cg0000{name[1:]}")


@pytest.mark.parametrize("naming", ["symbol", "entrez", "mouse"])
def test_sex_linked_genes_are_described_but_not_clustered(naming):
    genes = np.append(look_up(["XIST", "DDX3Y", "AMELY", "AR"]), np.arange(100, 4000, 30))
    genes = genes[np.r_[:4, 4 + np.flatnonzero(read_table("genes")["chromosome"].to_numpy()[genes[4:]] != "Y")]]
    names = read_table("genes")["entrez"].to_numpy()[genes].astype(str) if naming == "entrez" else symbols(genes)
    frame = blobs([20], len(genes))[0].set_axis([n.title() if naming == "mouse" else n for n in names], axis=1)
    found = prepared(frame)
    assert list(found.matrix) == list(frame.columns[3:])
    assert found.data.matrix.shape == frame.shape
    assert any("Left 3 sex-linked" in step.words for step in found.steps)
    assert prepared(frame, keep_sex_linked=True).matrix.shape == frame.shape


def test_probes_on_x_are_sex_linked_too():
    dataset = subtyper.read(betas())
    places = dataset.features.assign(CHR=["chrX", "Y", *["chr7"] * 298])
    assert list(prepared(replace(dataset, features=places)).matrix) == list(dataset.matrix.columns[2:])


def test_betas_keep_their_level():
    found = prepared(frame := betas())
    assert found.preparation.kind == "betas"
    assert_allclose(found.matrix, frame)
    assert prepared(named(frame)).preparation.kind == "betas"


def test_an_offset_keeps_counting_noise_out_of_the_most_variable_features():
    rng = np.random.default_rng(0)
    means = np.geomspace(1, 30_000, 1000) * np.where(np.arange(1000) >= 950, 1.5, 1) ** (GROUPS[:, None] == 0)
    frame = named(rng.poisson(means * rng.gamma(50, 1 / 50, means.shape)))
    markers = set(frame.columns[950:])
    assert len(markers.intersection(prepared(frame, log_offset=1).matrix)) < 10
    assert markers <= set(prepared(frame).matrix)


@pytest.mark.parametrize("options", [{}, {"transform": "log", "normalize": "total"}, {"batch": "plate"}])
def test_sparse_counts_stay_sparse_and_give_what_dense_ones_do(options, tmp_path):
    rng = np.random.default_rng(0)
    frame = named(rng.poisson(rng.lognormal(-2, 1.5, (3, 150))[GROUPS]))
    full = subtyper.read(frame, annotations=pd.DataFrame({"plate": np.arange(60) % 2}, frame.index))
    fields = {name: getattr(full, name) for name in ("feature_names", "controls", "reading")}
    thin = Dataset.of(sparse.csc_array(full.values), full.annotations, full.features, **fields)
    subtyper.run(thin, **QUICK, **options).save(tmp_path)
    result = subtyper.load(tmp_path)
    assert result.prepared.data.is_sparse
    assert same_partition(result.labels(), GROUPS)
    assert_allclose(result.matrix, prepared(full, **options).matrix, atol=1e-12)
    assert_allclose(result.prepare(frame[:5], full.annotations[:5]), result.matrix[:5], atol=1e-12)
    assert (thin.values.toarray() == frame.to_numpy()).all()


def test_a_very_large_array_is_used_where_it_lies(monkeypatch, tmp_path):
    frame = betas().mask(np.random.default_rng(1).random((60, 300)) < 0.02).assign(cg00000007=np.nan)
    dataset, copied = subtyper.read(frame), subtyper.run(frame, **QUICK)
    monkeypatch.setattr(working_copy, "SHARED_FROM", 1000)
    result = subtyper.run(dataset, **QUICK)
    result.save(tmp_path)
    assert np.shares_memory(result.prepared.data.values, dataset.values)
    assert_allclose(dataset.values, frame)
    assert_allclose(subtyper.load(tmp_path).matrix, copied.matrix)
    assert result.markers()["feature"][:50].tolist() == copied.markers()["feature"][:50].tolist()


def test_single_precision_and_the_order_in_memory_change_nothing_that_matters(monkeypatch):
    rng = np.random.default_rng(0)
    dataset = subtyper.read(named(rng.poisson(rng.lognormal(3, 2, (3, 400))[GROUPS])))
    exact = prepared(dataset)
    monkeypatch.setattr(working_copy, "_SINGLE_FROM", 1000)
    by_column = pd.DataFrame(np.asfortranarray(dataset.values, np.float32), *dataset.matrix.axes)
    found = prepared(replace(dataset, matrix=by_column))
    assert found.data.values.dtype == np.float32
    assert_allclose(found.matrix, exact.matrix, atol=1e-5)


def test_distances_are_clustered_as_they_are():
    frame, groups = blobs([12, 10, 8])
    distances = pd.DataFrame(squareform(pdist(frame)), frame.index, frame.index)
    result = subtyper.run(distances, drop_samples=["S0000"], **QUICK)
    assert result.kind == "distances"
    assert_allclose(pdist(result.matrix), pdist(frame[1:]))
    assert same_partition(result.labels(), groups[1:])
    for options in {"transform": "log"}, {"distance": "pearson"}, {"algorithm": "nmf"}, {"method": "pwsc"}:
        with pytest.raises(subtyper.InputError, match="would need their features"):
            subtyper.run(distances, **options)


@pytest.mark.parametrize("unit", [1e308, 1e-300])
@pytest.mark.parametrize("method", ["consensus", "fcm"])
def test_only_the_ratios_of_weights_matter(unit, method):
    frame = blobs([10, 10], 4, apart=1)[0]
    weights = dict(zip(frame, [1, 0.5, 0.1, 0], strict=True))
    ordinary, extreme = (
        subtyper.run(frame, method=method, weights={name: each * value for name, value in weights.items()}, **QUICK)
        for each in (1, unit)
    )
    assert_allclose(extreme.table["silhouette"], ordinary.table["silhouette"], atol=1e-6)
