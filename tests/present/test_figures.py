"""What the figures show."""

import json

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from subtyper import InputError
from subtyper.present import exports, figures, registry
from subtyper.present.drawing import style
from subtyper.present.drawing.encoding import plain
from subtyper.present.drawing.window import Window
from subtyper.present.figures import View, figure
from tests.describe.cohorts import analyse, clinical, decoded, mutations, planted

TOY = """
from subtyper.present.catalogue import Control, Figure
from subtyper.present.drawing import style

def draw(result, k, view):
    return style.plot([style.line([0, 1], [0, k], "k", view.one("colour") or "red")])

COLOUR = Control("colour", "Colour", "choice", lambda result: ["red", "blue"])
FIGURES = [Figure("toy", "Toy figure", "A line.", "evidence", draw, controls=(COLOUR,))]
"""


@pytest.fixture(scope="module")
def wide():
    frame, _ = planted((60, 40, 20), 300)
    return frame, analyse(frame, k=(2, 4), annotations=clinical(frame.index))


def shown(plot, axis):
    return plot["layout"][f"{axis}axis"]["ticktext"]


@pytest.mark.parametrize("name", ["heatmap", "consensus"])
def test_zoom_to_samples_3_to_5_of_10_keeps_the_tracks_aligned(name):
    frame, _ = planted((6, 4))
    age = pd.Series(np.arange(10.0) + 30, frame.index, name="age")
    result = analyse(frame, k=2, annotations=age.to_frame())
    plot = figure(result, name, View(x0=2.6, x1=5.4))
    samples = frame.index[result.order(2)[3:6]].tolist()
    body, group_track, age_track = (trace for trace in plot["data"] if trace["type"] == "heatmap")
    assert shown(plot, "x") == samples
    assert {(trace["x0"], trace["dx"], trace.get("xaxis")) for trace in (body, group_track, age_track)} == {
        (3, 1, None)
    }
    assert decoded(group_track["z"])[0].tolist() == (result.labels(2)[samples] - 1).tolist()
    assert decoded(age_track["z"])[0].tolist() == age[samples].tolist()
    if name == "heatmap":
        assert_allclose(decoded(body["customdata"]), frame.loc[samples, shown(plot, "y")].T, rtol=1e-6)
    else:
        assert_allclose(decoded(body["z"]), 100 * result.consensus(2).loc[shown(plot, "y"), samples], atol=0.5)


@given(st.integers(1, 10**5), st.tuples(*[st.none() | st.floats(-1e300, 1e300) | st.floats(-9, 99)] * 2))
def test_any_window_holds_some_items_and_not_too_many(length, ends):
    window = Window.of(length, ends, 50)
    assert 1 <= len(window.pick(np.arange(length))) == len(window.centres) <= 50


def test_zoom_reaches_one_cell(wide):
    frame, result = wide
    plot = figure(result, "heatmap", View(features="all", x0=7, x1=7, y0=200.2, y1=199.9))
    expected = frame.loc[shown(plot, "x"), shown(plot, "y")].to_numpy().item()
    assert decoded(plot["data"][0]["customdata"]).item() == pytest.approx(expected)


def test_search_zooms_to_a_sample_and_adds_a_feature(wide):
    _, result = wide
    absent = next(name for name in result.matrix.columns if name not in shown(figure(result, "heatmap"), "y"))
    plot = figure(result, "heatmap", View(sample="s1", feature=absent))
    assert absent in shown(plot, "y")
    assert len(shown(plot, "x")) <= 31
    frame = next(shape for shape in plot["layout"]["shapes"] if shape["type"] == "rect" and shape["xref"] == "x")
    assert shown(plot, "x")[plot["layout"]["xaxis"]["tickvals"].index(frame["x0"] + 0.5)] == "S1"


@pytest.mark.parametrize(
    ("name", "view", "message"),
    [
        ("heatmap", View(sample="nobody"), "No sample"),
        ("feature", View(feature=".*"), "No feature"),
        ("annotation", View(annotation="height"), "No annotation"),
        ("survival", View(survival="relapse"), "No survival endpoint"),
        ("weights", View(), "It has heatmap"),
        ("cdf", View(k=9), "9"),
    ],
)
def test_asking_for_what_is_not_there(wide, name, view, message):
    with pytest.raises(InputError, match=message):
        figure(wide[1], name, view)


@pytest.mark.parametrize("view", [{"samples": "S1"}, {"features": "some"}])
def test_a_wrong_choice_is_named(wide, view):
    with pytest.raises(InputError, match=next(iter(view))):
        wide[1].figure("heatmap", **view)


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_matrices_are_encoded_as_plotly_encodes_them(dtype):
    matrix = np.arange(6, dtype=dtype).reshape(2, 3).T
    assert plain(matrix) == go.Figure(go.Heatmap(z=matrix)).to_dict()["data"][0]["z"]


def test_the_oncoprint_shows_who_has_what():
    frame = mutations()
    plot = figure(analyse(frame, k=3), "heatmap")
    genes = [label.split()[0] for label in shown(plot, "y")]
    assert shown(plot, "y")[0] == f"{frame.mean().idxmax()} ({frame.mean().max():.0%})"
    assert (decoded(plot["data"][0]["z"]) == frame.loc[shown(plot, "x"), genes].T).all(axis=None)
    assert plot["data"][-1]["y"] == frame.loc[shown(plot, "x")].sum(axis=1).tolist()


def test_the_tree_is_one_unbroken_line_of_right_angles_that_reaches_every_sample(wide):
    _, result = wide
    line = figure(result, "heatmap", View(k=3))["data"][-1]
    x, y = np.array([line["x"][:-1], line["y"][:-1]], dtype=float)
    assert ((np.diff(x) == 0) | (np.diff(y) == 0)).all()
    assert set(x[y == 0]) >= set(range(len(result.matrix)))
    assert np.unique(y) == pytest.approx(np.union1d(0, result.tree(3)[:, 2]), rel=1e-5)


def test_the_silhouettes_average_to_the_table_and_a_group_keeps_its_colour(wide):
    _, result = wide
    bars = figure(result, "silhouette", View(k=3))["data"]
    assert np.concatenate([bar["y"][1:-1] for bar in bars]).mean() == pytest.approx(
        result.table["silhouette"][3], abs=1e-5
    )
    curves = figure(result, "survival", View(k=3))["data"][::3]
    colours = [style.group_colour(group) for group in (1, 2, 3)]
    assert [bar["fillcolor"] for bar in bars] == [curve["line"]["color"] for curve in curves] == colours


def test_tracking_gives_each_group_a_colour_of_its_own_and_hands_it_on(wide):
    trace = figure(wide[1], "tracking", View(k=3))["data"][0]
    colours, labels = decoded(trace["z"]), decoded(trace["customdata"])
    assert [len(set(row)) for row in colours] == [2, 3, 4]
    assert (colours[1] == labels[1] - 1).all()
    assert (colours[2] == colours[1]).sum() == 120 - (colours[2] == 3).sum()


def test_a_large_cohort_gives_small_figures_and_no_square_file(tmp_path):
    frame, _ = planted((3000, 2199, 1), 700)
    frame = frame.add_prefix("a-rather-long-barcode-" * 3, axis=0)
    result = analyse(frame, k=3, resamples=2, top_features=5, exact_limit=300, annotations=clinical(frame.index))
    for info in figures.catalogue(result):
        assert len(json.dumps(figure(result, info.name, View(features="all")))) < 3e6
    chosen = result.representatives
    assert len(chosen) < 3100
    assert result.labels(3).iloc[chosen].nunique() == 3
    assert "consensus.csv" not in exports.file_names(result)


def test_a_figure_for_a_journal_has_a_set_size_whole_names_its_scale_and_a_telling_file_name():
    long = "CD33 CD33 antigen (differentiation antigen), a name longer than any label"
    counts = (np.rint(np.exp(planted()[0] / 2 + 1)) * (mutations(30, 12) == 0)).rename(columns={"G0": long})
    result = analyse(counts, k=3, transform="log", normalize="total", scale="none")
    assert long not in shown(figure(result, "heatmap"), "y")
    heatmap = figure(result, "heatmap", View(journal=True, width=300))
    assert long in shown(heatmap, "y")
    assert heatmap == figure(result, "heatmap", View(journal=True))
    assert heatmap["layout"]["width"] > 1000
    layout = figure(result, "feature", View(feature="g1", journal=True))["layout"]
    assert layout["yaxis"]["title"]["text"] == "G1<br>log2 (normalised count + 1)"
    assert layout["meta"]["filename"] == "feature_G1_k3"


def test_a_module_that_lists_a_figure_is_all_that_a_new_one_needs(wide, tmp_path, monkeypatch):
    (tmp_path / "toy.py").write_text(TOY)
    monkeypatch.setattr(figures, "__path__", [*figures.__path__, str(tmp_path)])
    monkeypatch.setattr(registry, "all_figures", registry.all_figures.__wrapped__)
    info = next(info for info in figures.catalogue(wide[1]) if info.name == "toy")
    assert [option.value for option in info.controls[0].options] == ["red", "blue"]
    assert wide[1].figure("toy", colour="blue").data[0].line.color == "blue"
    assert b"Toy figure" in exports.build(wide[1], "report.html")
