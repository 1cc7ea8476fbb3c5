import json
import subprocess
import sys

import pandas as pd
import pytest
from click.testing import CliRunner

import subtyper
from subtyper.cli import main
from tests.tables import blobs


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = blobs([12, 12, 12])[0] + 20
    frame.rename_axis("sample").to_csv("my data.csv")
    pd.DataFrame({"site": ["a=1", "b"] * 18}, frame.index).rename_axis("sample").to_csv("sites.csv")
    return frame


def test_run_prints_the_verdict_first_and_writes_the_files(table, tmp_path):
    done = CliRunner().invoke(main, ["run", "my data.csv", "--k", "2-5", "--out", "out"])
    assert done.stdout.startswith("3 groups (p = 0.01)")
    assignments = pd.read_csv("out/assignments.csv", index_col="sample")
    assert list(assignments)[:6] == ["cluster", "best_cluster", "k2", "k3", "k4", "k5"]
    assert assignments.cluster.tolist() == subtyper.run(table, k=(2, 5)).labels().tolist()
    assert json.loads((tmp_path / "out/result.json").read_text())["spec"]["k"] == [2, 5]
    assert (tmp_path / "out/report.html").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--k", "2-40"], "at most 28"), (["--k", "many"], "Option k"), (["--keep-where", "site"], "COLUMN=VALUE")],
)
def test_bad_input_exits_2_with_one_message(table, arguments, cause):
    done = CliRunner().invoke(main, ["run", "my data.csv", *arguments, "--out", "out"])
    assert done.exit_code == 2
    assert cause in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_a_run_is_saved_at_a_chosen_k_with_names_and_without_what_is_hidden(table, tmp_path):
    shown = ["--show-k", "4", "--name", "1=Immune", "--hide", "site", "--annotations", "sites.csv"]
    done = CliRunner().invoke(main, ["run", "my data.csv", "--k", "2-5", *shown, "--out", "out"])
    result, assignments = subtyper.load("out"), pd.read_csv("out/assignments_k4.csv")
    verdict, split, _, group = done.stdout.splitlines()[:4]
    assert (verdict, group) == (result.verdict, "Immune: 12 of 36")
    assert split.endswith(result.evidence_at(4))
    assert done.stdout.endswith("report_k4.html\n")
    assert assignments["cluster"].tolist() == result.labels(4).tolist()
    assert set(assignments["group_name"]) == {"Immune", "Group 2", "Group 3", "Group 4"}
    assert "site" not in result.annotations


def test_layers_are_named_one_by_one_or_found_in_a_folder(table, tmp_path):
    (tmp_path / "study").mkdir()
    table.rename_axis("sample").to_csv("study/mrna.csv")
    (table.iloc[3:, :6] * 2).rename_axis("sample").to_csv("study/protein.csv")
    named = ["--layer", "mrna=study/mrna.csv", "--layer", "protein=study/protein.csv"]
    own = ["--layer-reading", 'protein={"samples_in": "rows"}', "--layer-options", "mrna.top-features=5"]
    shared = ["--annotations", "sites.csv", "--layer-weights", "protein=2", "--nulls", "0", "--k", "3", "--out", "out"]
    for inputs in ["study", "--all-layers"], [*named, *own]:
        done = CliRunner().invoke(main, ["run", *inputs, *shared])
        assert done.exit_code == 0, done.output
        result = subtyper.load("out")
        assert result.layers["samples"].to_dict() == {"mrna": 36, "protein": 33}
        assert (result.spec.layer_weights, list(result.annotations)) == ({"protein": 2}, ["site"])
    assert result.layers["features"].tolist() == [5, 6]


def test_export_names_the_survival_columns_without_a_new_run(table):
    outcome = {"followup_days": range(1, 37), "survival": ["No"] * 10 + ["Yes"] * 26}
    pd.DataFrame(outcome, table.index).rename_axis("sample").to_csv("outcome.csv")
    done = CliRunner().invoke(main, ["run", "my data.csv", "--annotations", "outcome.csv", "--k", "3", "--out", "out"])
    assert done.exit_code == 0
    for value, events in ("Yes", 26), ("No", 10):
        named = ["--time", "followup_days", "--event", "survival", "--event-value", value]
        assert CliRunner().invoke(main, ["export", "out", *named]).exit_code == 0
        assert pd.read_csv("out/survival.csv")["events"].sum() == events


def test_a_mistyped_hidden_annotation_stops_the_run_and_a_wrong_name_does_not_lose_it(table, tmp_path):
    run = ["run", "my data.csv", "--annotations", "sites.csv", "--k", "3", "--out", "out"]
    assert "no annotation 'Site'" in CliRunner().invoke(main, [*run, "--hide", "Site"]).stderr
    assert not list(tmp_path.glob("out/*"))
    assert "no group 7" in CliRunner().invoke(main, [*run, "--hide", "site", "--name", "7=A"]).stderr
    assert list(subtyper.load("out").annotations) == []


@pytest.mark.parametrize("arguments", [["--help"], ["my data.csv", "--method", "pwsc", "--k", "3", "--out", "out"]])
def test_output_in_an_encoding_without_greek_letters(table, arguments):
    done = CliRunner(charset="cp1252").invoke(main, ["run", *arguments])
    assert (done.exit_code, "\\u03b7" in done.stdout) == (0, True), done.exception


def test_the_result_is_saved_before_anything_is_printed(table, monkeypatch):
    def closed(*_, **__):
        raise BrokenPipeError

    monkeypatch.setattr("click.echo", closed)
    assert CliRunner().invoke(main, ["run", "my data.csv", "--k", "3", "--out", "out"]).exit_code != 0
    assert subtyper.load("out").k == 3


def test_help_imports_nothing_heavy():
    script = "import sys, subtyper.cli as c; c.main(['--help'], standalone_mode=False); print('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.endswith("False\n")


def test_a_default_run_without_annotations_imports_no_slow_library(table):
    slow = {"scipy.stats", "scipy.optimize", "sklearn", "statsmodels", "plotly.graph_objects", "fastapi", "sqlalchemy"}
    script = (
        "import sys, subtyper.cli as c; c.main(['run', 'my data.csv', '--out', 'out'], standalone_mode=False); "
        f"print(sorted({slow} & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.endswith("\n[]\n")
