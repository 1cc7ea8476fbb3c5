"""Every figure, table and file, at every k, for each method and for awkward data."""

import io
import json
import re
import zipfile

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

import subtyper
from subtyper.present import exports, figures, tables
from subtyper.present.report.methods import methods
from subtyper.present.report.references import REFERENCES
from tests.describe.cohorts import analyse, clinical, mutations, planted

CARTESIAN = {"bar", "box", "heatmap", "scatter"}


def annotated(frame, **options):
    return analyse(frame, annotations=clinical(frame.index), **{"k": (2, 4)} | options)


def with_singleton():
    frame, _ = planted((19,))
    frame.loc["far"] = 100
    return annotated(frame)


def with_replicates():
    frame, _ = planted((4, 4))
    runs = frame.loc[frame.index.repeat(3)].abs() + np.random.default_rng(0).random((24, 12))
    specimens = pd.DataFrame({"specimen": runs.index}, [f"run{index}" for index in range(24)])
    return analyse(runs.set_axis(specimens.index), annotations=specimens, method="mwa", replicates="specimen")


def with_gaps(frame):
    """From complete features to one that a single sample has."""
    return frame.mask(np.arange(len(frame))[:, None] > np.linspace(len(frame), 0, frame.shape[1]))


def counts():
    return (mutations(40) * np.random.default_rng(0).poisson(40, (40, 30))).assign(G0=5.0)


CASES = {
    "consensus": lambda: annotated(planted()[0], nulls=19),
    "noise": lambda: analyse(planted((60,), 30)[0], nulls=19, k=(2, 3)),
    "one k": lambda: analyse(planted((12,))[0], k=2, nulls=19),
    "k from 5": lambda: annotated(planted()[0], k=(5, 6), distance="pearson", top_features=8, scale="z-score"),
    "oncoprint": lambda: annotated(mutations(n_features=70), distance="jaccard", algorithm="pam"),
    "panels": lambda: annotated(with_gaps(mutations()), max_missing=1),
    "gaps": lambda: annotated(with_gaps(planted()[0]), max_missing=1),
    "pwsc": lambda: annotated(mutations(), method="pwsc", polynomial=[0.5, 1, 0, 2]),
    "softmax": lambda: analyse(counts(), method="pwsc", weights="softmax", transform="auto", k=3),
    "counts": lambda: annotated(counts(), transform="clr", normalize="total", batch="sex", min_prevalence=0.05),
    "fcm": lambda: annotated(planted()[0], method="fcm", nulls=9),
    "collapsed": lambda: annotated(planted((20,), 300)[0], method="fcm", fuzzifier=10, choose_by="xie_beni"),
    "cwfcm": lambda: annotated(planted()[0].abs(), method="cwfcm"),
    "replicates": with_replicates,
    "singleton": with_singleton,
    "one feature": lambda: annotated(planted(n_features=1)[0]),
    "one binary feature": lambda: analyse(mutations(n_features=1)),
    "four samples": lambda: analyse(planted((2, 2))[0], sample_fraction=1),
    "constant feature": lambda: analyse(planted()[0].assign(G1=0.1, G2=0), weights={"G0": 0, "G3": 2}, k=3),
}


@pytest.fixture(scope="module", params=CASES)
def result(request):
    return CASES[request.param]()


def test_figures(result):
    for info in figures.catalogue(result):
        for k in result.ks if info.by_k else [None]:
            plot = figures.figure(result, info.name, figures.View(k=k, features="all" if k == 3 else "markers"))
            assert {trace["type"] for trace in plot["data"]} <= CARTESIAN
            assert not re.search(r"\bnan\b", json.dumps(plot["layout"], allow_nan=False))
        go.Figure(json.loads(json.dumps(plot, allow_nan=False)))  # raises at a setting that Plotly does not know


def test_tables(result):
    for info in tables.catalogue(result):
        for k in result.ks:
            table = tables.table(result, info.name, k)
            assert len(table)
            assert table.index.equals(pd.RangeIndex(len(table)))
            assert all(isinstance(name, str) for name in table.columns)
    assert result.markers()[["effect", "p_value", "fdr"]].notna().all(axis=None)


def test_files_are_the_same_saved_loaded_and_archived(result, tmp_path):
    result.save(tmp_path)
    archive = zipfile.ZipFile(io.BytesIO(exports.archive(subtyper.load(tmp_path))))
    assert archive.namelist() == exports.file_names(result)
    for name in archive.namelist():
        if name.endswith(".json"):
            zipped, saved = json.loads(archive.read(name)), json.loads((tmp_path / name).read_bytes())
            assert zipped | {"saved": None} == saved | {"saved": None}
        elif name.endswith(".csv"):
            pd.testing.assert_frame_equal(pd.read_csv(archive.open(name)), pd.read_csv(tmp_path / name))
    sheets = pd.read_excel(tmp_path / "tables.xlsx", sheet_name=None, engine="openpyxl")
    assert list(sheets) == ["contents", *(info.name for info in tables.catalogue(result))]
    assert sheets["markers"]["fdr"].tolist() == pytest.approx(result.markers()["fdr"].tolist())
    assert archive.read("report.html").decode().count("<figure") >= len(figures.catalogue(result))
    assert "<table>" in result._repr_html_()
    assert set(methods(result, result.best_k).references) <= set(REFERENCES.values())


def test_prediction(result):
    new = pd.DataFrame(np.random.default_rng(0).integers(1, 3, (12, len(result.input_features))))
    new = new.add_prefix("new", axis=0).set_axis(result.input_features, axis=1).assign(sex="F")
    for k in result.ks:
        assigned = result.predict(new, k)
        assert assigned["cluster"].between(1, k).all()
        assert assigned["confidence"].between(0, 1).all()
