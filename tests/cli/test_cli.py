import json
import shlex
import subprocess
import sys

import pandas as pd
import pytest
from click.testing import CliRunner

import subtyper
from subtyper.cli import main
from subtyper.present.code import snippets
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


def test_an_example_refuses_the_options_that_it_would_ignore(table):
    done = CliRunner().invoke(main, ["run", "--example", "iris", "--annotations", "sites.csv", "--out", "out"])
    assert done.exit_code == 2
    assert "--annotations goes with FILE" in done.stderr


def test_the_code_shown_repeats_the_analysis(table):
    spec = subtyper.Spec(
        method="pwsc", k=(2, 4), polynomial=[0.1, -0.01, 1], keep_where={"site": ["a=1", "b"]}, drop_samples=["S0001"],
        keep_controls=True, indices=[], nulls=19, sample_fraction=0.7,
    )  # fmt: skip
    expected = subtyper.run("my data.csv", spec, annotations="sites.csv")
    code = snippets(
        spec, file="my data.csv", annotations=["sites.csv"], reading={"samples_in": "rows"}, example=None, base_url=""
    )
    for repeat in lambda: exec(code["python"], {}), lambda: main(shlex.split(code["cli"])[1:], standalone_mode=False):
        repeat()
        repeated = subtyper.load("results")
        assert repeated.spec == spec
        pd.testing.assert_frame_equal(repeated.table, expected.table)


def test_help_imports_nothing_heavy():
    script = "import sys, subtyper.cli as c; c.main(['--help'], standalone_mode=False); print('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.endswith("False\n")
