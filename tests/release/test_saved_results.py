"""What release 0.1.0 saved opens whole, and gives the answers that it gave."""

import json

import pandas as pd
import pytest

import subtyper
from subtyper.present import exports

each_method = pytest.mark.parametrize("method", ["auto", "pwsc", "cwfcm", "mwa"])


def check_answers(saved, method, result):
    expected = json.loads((saved / f"{method}.json").read_text())
    assert {str(k): result.labels(k).tolist() for k in result.ks} == expected["labels"]
    assert result.confidence().tolist() == pytest.approx(expected["confidence"], abs=1e-5)
    new = pd.read_csv(saved / f"{method}.csv", index_col="sample")
    assert result.predict(new)["cluster"].tolist() == expected["predicted"]


@each_method
def test_it_opens_with_the_same_answers(saved, method):
    folder = saved / method
    result, summary = subtyper.load(folder), json.loads((folder / "result.json").read_bytes())
    check_answers(saved, method, result)
    for name in "k", "best_k", "p_value", "verdict", "supported", "outliers", "steps":
        assert getattr(result, name) == summary[name]
    assert [notice.message for notice in result.warnings] == [notice["message"] for notice in summary["warnings"]]
    assert result.spec == subtyper.Spec(**json.loads((folder / "spec.json").read_bytes()))
    assert result.matrix.to_numpy() == pytest.approx(pd.read_csv(folder / "matrix.csv", index_col=0).to_numpy(), 1e-5)
    before = pd.read_csv(folder / "markers.csv", index_col=["cluster", "feature"])
    now = result.markers().set_index(["cluster", "feature"]).loc[before.index]
    assert now["effect"].tolist() == pytest.approx(before["effect"].tolist(), abs=1e-5)


@each_method
def test_it_can_be_saved_over_itself_with_every_file_and_column_that_it_had(saved, method):
    folder = saved / method
    columns = {path.name: set(pd.read_csv(path)) for path in folder.glob("*.csv")}
    names = {path.name for path in folder.glob("[!.]*")}
    subtyper.load(folder).save(folder)
    assert names <= {path.name for path in folder.iterdir()}
    assert not list(folder.glob("subtyper-*"))
    for name, earlier in columns.items():
        assert earlier <= set(pd.read_csv(folder / name)), name
    again = subtyper.load(folder)
    check_answers(saved, method, again)
    assert exports.build(again, "report.html").count(b"<figure") > 5


def test_a_comparison_is_repeated_from_its_grid_and_saved_over(saved):
    folder, data = saved / "comparison", pd.read_csv(saved / "cwfcm.csv", index_col="sample")
    summary = json.loads((folder / "result.json").read_bytes())
    data = subtyper.read(data, pd.DataFrame({"diagnosis": ["A"] * 18 + ["B"] * 15 + ["C"] * 9}, data.index))
    before = pd.read_csv(folder / "scores.csv")
    subtyper.compare(data, **summary["grid"]).save(folder)
    assert {path.stem for path in folder.glob("*.csv")} == {table["name"] for table in summary["tables"]}
    pd.testing.assert_frame_equal(pd.read_csv(folder / "scores.csv")[["spec", "errors"]], before[["spec", "errors"]])
