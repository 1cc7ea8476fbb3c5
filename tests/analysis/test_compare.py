"""`compare`, in Python and on the command line."""

import json

import pandas as pd
import pytest
from click.testing import CliRunner

import subtyper
from subtyper import InputError, Spec, examples
from subtyper.analysis.comparison import Grid, cell_count
from subtyper.cli import main
from tests.cluster.fuzzy.fitting import codes


@pytest.fixture(scope="module")
def iris():
    return examples.load("iris")


def test_distances_by_weighting(iris):
    tables = subtyper.compare(iris, preset="distances", labels="species", fuzzifier=2).tables
    errors = tables["errors_grid"].set_index("weights").drop(columns="dataset")
    assert errors.loc["none"].tolist() == [16, 9, 9, 15, 43]
    assert errors.loc["variance-mean", "canberra"] == 4


def test_reductions_by_number_of_clusters():
    tables = subtyper.compare(examples.load("cloves"), preset="reductions", labels="origin", k=(2, 5)).tables
    scores, members = tables["scores"].set_index("spec"), tables["members"].set_index("spec")
    assert scores.loc["no reduction", "samples"] > 70
    assert scores.loc["geometric-median", ["samples", "k", "errors"]].tolist() == [12, 4, 0]
    assert "M1, M2, M3" in members.loc["geometric-median", "members"].tolist()
    index = tables["tang_sun_sun"].set_index("spec")
    assert list(index) == ["dataset", "k2", "k3", "k4", "k5", "best_k"]
    assert index.loc["geometric-median", "best_k"] == 4


def test_ranks_across_data_sets():
    datasets = {name: examples.load(name) for name in ("iris", "wine", "wdbc")}
    specs = {"cwfcm": Spec(method="cwfcm"), "raw": {"method": "fcm", "transform": "none"}}
    tables = subtyper.compare(datasets, specs=specs, labels="species,cultivar,diagnosis").tables
    assert tables["scores"]["errors"].tolist() == [4, 16, 50, 56, 54, 83]
    assert tables["friedman"][["mean_rank", "q"]].to_numpy().tolist() == [[1, 3], [2, 3]]
    assert tables["nemenyi"]["p_value"].item() == pytest.approx(0.0833, abs=1e-4)


def test_noise_raises_the_error_whatever_the_order_of_the_file(iris):
    turned = subtyper.read(iris.matrix.iloc[::-1, ::-1], iris.annotations)
    options = {"specs": [{"method": "cwfcm"}], "labels": "species", "noise": [0.5], "repeats": 3}
    first, second = subtyper.compare([iris, turned], **options).tables["noise"][["noise 0", "noise 0.5"]].to_numpy()
    assert first.tolist() == second.tolist()
    assert first[0] == pytest.approx(100 * 4 / 150)
    assert first[1] > 10


def test_a_spec_that_cannot_run_does_not_stop_the_rest(iris, tmp_path):
    comparison = subtyper.compare(iris, vary={"distance": ["jaccard", "canberra"], "k": [2, 3]}, method="fcm")
    assert "not_run" in codes(comparison.warnings)
    comparison.save(tmp_path)
    saved = json.loads((tmp_path / "result.json").read_text(), parse_constant=pytest.fail)
    assert [row["k"] for row in saved["tables"][0]["rows"]] == [None, None, 2, 3]
    with pytest.raises(InputError, match="jaccard"):
        subtyper.compare(iris, specs=[{"method": "fcm", "distance": "jaccard"}])


def test_cells_can_be_shared_out(iris):
    def backwards(stage, count, compute):
        return [compute(index) for index in reversed(range(count))][::-1]

    grid = Grid(preset="starts", labels="species", repeats=2)
    plain, shared = (subtyper.compare(iris, grid, share=share).tables["scores"] for share in (None, backwards))
    assert plain.drop(columns="seconds").equals(shared.drop(columns="seconds"))
    assert cell_count(grid, 2) == 12


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vary": {"colour": ["red"]}}, "no option 'colour'"),
        ({"specs": {"a": {"distance": "far"}}}, "distance is 'far'"),
        ({"vary": {"seed": list(range(101))}}, "limit is 100"),
        ({"preset": "noise"}, "labels"),
        ({"labels": "genus"}, "It has: species"),
        ({"preset": "best"}, "preset is 'best'"),
    ],
)
def test_bad_grids(iris, options, message):
    with pytest.raises(InputError, match=message):
        subtyper.compare(iris, **options)


def test_the_command(iris, tmp_path):
    table = iris.matrix.join(iris.annotations).rename(lambda name: f"={name}")
    table.to_csv(tmp_path / "iris.csv")
    arguments = ["compare", str(tmp_path / "iris.csv"), "--labels=species", "--transform=none"]
    done = CliRunner().invoke(main, [*arguments, "--vary", "method=fcm,cwfcm", "--out", str(tmp_path / "out")])
    assert done.exit_code == 0, done.output
    assert "fuzzy c-means (CWFCM)" in done.output
    assert pd.read_csv(tmp_path / "out" / "scores.csv")["errors"].tolist() == [16, 4]
    assert not pd.read_csv(tmp_path / "out" / "members.csv")["members"].str.startswith("=").any()
    refused = CliRunner().invoke(main, [*arguments, "--vary", "method"])
    assert refused.exit_code == 2


def test_tables_have_words_for_readers_and_files_of_one_name_are_told_apart(iris, tmp_path):
    paths = [tmp_path / "a/counts.csv", tmp_path / "b/counts.csv"]
    for path in paths:
        path.parent.mkdir()
        iris.matrix.to_csv(path)
    comparison = subtyper.compare(paths, specs={"cwfcm": {"method": "cwfcm", "k": 3}}, vary={"scale": ["none"]})
    scores = comparison.summary()["tables"][0]
    assert [row["dataset"] for row in scores["rows"]] == ["a/counts.csv", "b/counts.csv"]
    assert scores["headings"]["spec"] == "Method"
    assert scores["words"] == {"cwfcm, scale=none": "Canberra-weighted fuzzy c-means (CWFCM), Scaling: none"}


def test_known_classes_may_have_another_name_in_each_data_set(iris):
    renamed = subtyper.read(iris.matrix, iris.annotations.rename(columns={"species": "class"}))
    scores = subtyper.compare({"a": iris, "b": renamed}, specs=[{"method": "cwfcm"}], labels="species,class")
    assert scores.tables["scores"]["errors"].tolist() == [4, 4]


def test_layers_are_refused_by_name(iris):
    with pytest.raises(subtyper.InputError, match="one of the layers mrna and protein"):
        subtyper.compare({"study": {"mrna": iris, "protein": iris}})
