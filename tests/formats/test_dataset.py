"""Storing a dataset, selecting from it, and showing how it was read."""

import json

import pandas as pd
import pytest
from click.testing import CliRunner

from subtyper import Dataset, InputError, Spec
from subtyper.cli import main
from subtyper.prepare.preview import preview
from subtyper.prepare.selection import select

TEXT = """sample,type,batch,a,b,c
S1,case,1,1.5,NA,7
S2,case,2,2.5,4,7
S3,control,,2.5,4,7
S4,QC,2,3,5,7
"""
FEATURES = "feature,symbol,pathway\na,TP53,p53\nb,KRAS,ras\nc,NRAS,ras\n"


@pytest.fixture
def dataset(read):
    return read(TEXT, FEATURES)


def test_save_and_load(dataset, tmp_path):
    dataset.save(tmp_path / "saved")
    loaded = Dataset.load(tmp_path / "saved")
    for part in "matrix", "annotations", "features":
        pd.testing.assert_frame_equal(getattr(loaded, part), getattr(dataset, part))
    assert (loaded.reading, loaded.controls) == (dataset.reading, ["S4"])
    assert loaded.feature_names.tolist() == ["TP53", "KRAS", "NRAS"]


@pytest.mark.parametrize(
    ("options", "samples", "features"),
    [
        ({}, "S1 S2 S3", "a b c"),
        ({"keep_controls": True}, "S1 S2 S3 S4", "a b c"),
        ({"keep_samples": ["S3", "S1"], "keep_features": ["KRAS", "a"]}, "S1 S3", "a b"),
        ({"drop_samples": ["S2"], "drop_features": ["NRAS"]}, "S1 S3", "a b"),
        ({"keep_where": {"batch": ["1", "2"]}}, "S1 S2", "a b c"),
        ({"drop_where": {"type": ["case"]}, "features_where": {"pathway": ["ras"]}}, "S3", "b c"),
    ],
)
def test_selection(dataset, options, samples, features):
    kept = select(dataset, Spec(**options))[0]
    assert kept.matrix.index.tolist() == kept.annotations.index.tolist() == samples.split()
    assert kept.matrix.columns.tolist() == kept.feature_names.index.tolist() == features.split()


def test_what_is_left_out_or_not_found_is_reported(dataset):
    notices = select(dataset, Spec(keep_features=["a", "MYC"]))[2]
    assert [notice.code for notice in notices] == ["controls_left_out", "selection_unmatched"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"drop_samples": ["s1"]}, "s1"),
        ({"keep_where": {"kind": ["case"]}}, "type and batch"),
        ({"drop_where": {"type": ["Case"]}}, "case, control and QC"),
        ({"keep_samples": ["S4"]}, "leaves no sample"),
    ],
)
def test_a_selection_that_misses_is_refused(dataset, options, cause):
    with pytest.raises(InputError, match=cause):
        select(dataset, Spec(**options))


def test_preview(dataset):
    shown = preview(dataset)
    assert (shown.n_samples, shown.n_features, shown.n_missing, shown.n_constant, shown.n_repeated) == (4, 3, 1, 1, 1)
    assert shown.corner.values[0] == [1.5, None, 7]
    assert [(level.value, level.count) for level in shown.annotations[1].levels] == [("2", 2), ("1", 1)]


def test_inspect(write):
    arguments = ["inspect", str(write(TEXT)), "--as-annotation", "c"]
    assert "samples in rows (from the look of the ids)" in CliRunner().invoke(main, arguments).output
    found = json.loads(CliRunner().invoke(main, [*arguments, "--json"]).output)
    assert (found["features"], found["annotations"]) == (["a", "b"], ["type", "batch", "c"])
    refused = CliRunner().invoke(main, ["inspect", str(write(TEXT.replace("1.5", "12..5")))])
    assert (refused.exit_code, "12..5" in refused.output) == (2, True)
