"""Saving replaces only what Subtyper can prove that it wrote, and either succeeds or changes nothing."""

import io
import itertools
import json
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import subtyper
from subtyper import InputError
from subtyper.cli import main
from subtyper.present import exports
from subtyper.present.exports.folder import save_table
from tests.describe.cohorts import analyse, mutations, planted


@pytest.fixture(scope="module")
def first():
    return analyse(mutations(), method="pwsc", k=2)


@pytest.fixture(scope="module")
def second():
    return analyse(planted()[0], method="fcm", k=3)


@pytest.fixture(scope="module")
def comparison():
    return subtyper.compare(planted()[0], vary={"seed": [0, 1]}, resamples=10)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return contents(folder)


@pytest.mark.parametrize(
    "files",
    [
        {"result.json": '{"accuracy": 0.9}', "matrix.csv": "mine", "state/model_weights.npy": "mine"},
        {"result.json": "[1, 2]"},
        {"result.json": "not JSON"},
        {"result.json": '{"saved": true, "provenance": {"versions": {}}}'},
        {"state/matrix.npy": "mine"},
        {"state": "Texas"},
        {"report.html": "mine", "subtyper-report.html": "mine too"},
    ],
)
def test_a_folder_with_something_in_the_way_is_refused_before_the_run(files, first, tmp_path, monkeypatch):
    before = fill(tmp_path, files)
    with pytest.raises(InputError, match="in the way"):
        first.save(tmp_path)
    monkeypatch.setattr(subtyper, "run", lambda *_, **__: pytest.fail("it ran"), raising=False)
    done = CliRunner().invoke(main, ["run", "--example", "iris", "--out", str(tmp_path)])
    assert (done.exit_code, "in the way" in done.stderr) == (2, True)
    assert contents(tmp_path) == before


def test_an_earlier_analysis_goes_and_what_the_user_made_or_changed_stays(first, second, tmp_path):
    fill(tmp_path, {"matrix.csv": "mine"})
    first.save(tmp_path)
    own = {"matrix.csv": "mine", "markers.csv": "edited", "pairs.csv": "edited", "state/model_weights.npy": "mine"}
    fill(tmp_path, own)
    for _ in range(2):
        second.save(tmp_path)
        assert {name: (tmp_path / name).read_text() for name in own} == own
        expected = {*exports.file_names(second), "subtyper-matrix.csv", "subtyper-markers.csv", "pairs.csv", "state"}
        assert {path.name for path in tmp_path.iterdir()} == expected
    assert not (tmp_path / "state/votes.npy").exists()
    assert subtyper.load(tmp_path).labels().equals(second.labels())


def test_an_unpacked_archive_is_replaced_but_not_a_file_of_it_that_was_analysed(first, tmp_path):
    zipfile.ZipFile(io.BytesIO(exports.archive(first))).extractall(tmp_path)
    before = contents(tmp_path)
    analyse(tmp_path / "matrix.csv", samples_in="rows", annotations=tmp_path / "memberships.csv", k=3).save(tmp_path)
    assert "k3" in pd.read_csv(tmp_path / "assignments.csv")
    for name in "matrix.csv", "memberships.csv":
        assert (tmp_path / name).read_bytes() == before[name]


def test_an_input_elsewhere_with_the_name_of_an_output_leaves_no_stale_file(tmp_path):
    planted()[0].to_csv(tmp_path / "matrix.csv")
    for k in 2, 3:
        analyse(tmp_path / "matrix.csv", samples_in="rows", k=k).save(tmp_path / "out")
    assert not list(tmp_path.glob("out/subtyper-*"))


def test_a_comparison_and_an_analysis_do_not_replace_each_other(first, comparison, tmp_path):
    for name, (earlier, later) in {"a": (first, comparison), "b": (comparison, first)}.items():
        earlier.save(tmp_path / name)
        before = contents(tmp_path / name)
        with pytest.raises(InputError, match="folder of its own"):
            later.save(tmp_path / name)
        assert contents(tmp_path / name) == before


def test_a_comparison_spares_the_users_files(comparison, tmp_path):
    fill(tmp_path, {"scores.csv": "mine"})
    comparison.save(tmp_path)
    comparison.save(tmp_path)
    assert (tmp_path / "scores.csv").read_text() == "mine"
    assert len(pd.read_csv(tmp_path / "subtyper-scores.csv")) == 2


@pytest.mark.parametrize(("call", "after"), [("open", 3), ("rename", 0), ("rename", 9), ("rename", 35)])
def test_a_save_that_fails_half_way_leaves_the_earlier_result_whole(call, after, first, second, tmp_path, monkeypatch):
    first.save(tmp_path)
    before, calls, real = contents(tmp_path), itertools.count(), getattr(Path, call)

    def failing(*arguments, **options):
        if (call == "rename" or "wb" in arguments) and next(calls) == after:
            raise OSError("No space left on device")
        return real(*arguments, **options)

    monkeypatch.setattr(Path, call, failing)
    with pytest.raises(OSError, match="No space"):
        second.save(tmp_path)
    assert contents(tmp_path) == before


def test_a_loaded_result_is_saved_over_itself_where_mapped_files_cannot_be_moved(first, tmp_path, monkeypatch):
    first.save(tmp_path)
    loaded, real = subtyper.load(tmp_path), Path.rename

    def as_on_windows(source, target):
        if source.suffix == ".npy" and source.parent == tmp_path / "state":
            raise PermissionError(source)
        return real(source, target)

    monkeypatch.setattr(Path, "rename", as_on_windows)
    loaded.displayed(names={2: {1: "Immune"}}).save(tmp_path)
    assert "Immune" in (tmp_path / "assignments.csv").read_text()
    assert subtyper.load(tmp_path).consensus().equals(loaded.consensus())


def test_a_list_of_files_cannot_point_outside_the_folder(first, tmp_path):
    first.save(tmp_path / "out")
    summary = json.loads((tmp_path / "out/result.json").read_bytes())
    summary["saved"]["files"]["../groups.csv"] = summary["saved"]["files"]["groups.csv"]
    fill(tmp_path, {"out/result.json": json.dumps(summary)})
    (tmp_path / "groups.csv").write_bytes((tmp_path / "out/groups.csv").read_bytes())
    first.save(tmp_path / "out")
    assert (tmp_path / "groups.csv").exists()


@pytest.mark.parametrize(
    ("there", "replaced"),
    [("", True), ("sample,unlike_any\r\nA,0", True), ("sample,unlike_any,notes\n", False), ("sample,cluster", False)],
)
def test_one_table_replaces_only_an_earlier_one(there, replaced, tmp_path):
    path, content = tmp_path / "assigned.csv", b"sample,cluster,unlike_any\r\nB,1,0\r\n"
    path.write_bytes(there.encode())
    if replaced:
        save_table(path, content, "unlike_any")
    else:
        with pytest.raises(InputError, match="in the way"):
            save_table(path, content, "unlike_any")
    assert path.read_bytes() == (content if replaced else there.encode())
