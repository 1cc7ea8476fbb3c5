import gzip
import tracemalloc
import zipfile

import pytest

import subtyper
from subtyper import InputError
from subtyper.formats import limits
from subtyper.formats.layouts import catalogue

TABLE = "sample,a,b,c\n" + "".join(f"S{n},1,2,{n * 2}\n" for n in range(20))


@pytest.mark.parametrize(
    ("limit", "value", "unit"),
    [
        ("MAX_BYTES", 50, "bytes"),
        ("MAX_UNPACKED_BYTES", 50, "unpacked bytes"),
        ("MAX_LINE_BYTES", 5, "bytes in a line"),
        ("MAX_CELLS", 50, "cells"),
        ("MAX_TEXT_CELLS", 5, "cells of text"),
        ("MAX_COLUMNS", 3, "columns"),
        ("MAX_SAMPLES", 10, "samples"),
    ],
)
def test_each_limit_is_named(read, monkeypatch, limit, value, unit):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match=f"limit of {value} {unit}") as refusal:
        read(gzip.compress(TABLE.encode()))
    assert refusal.value.code == "too_large"


def test_a_small_file_that_claims_a_huge_matrix_allocates_nothing(read):
    text = "gene," + ",".join(f"S{n}" for n in range(5000)) + "\n" + "g\n" * 150_000
    tracemalloc.start()
    with pytest.raises(InputError, match="cells"):
        read(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


@pytest.mark.parametrize("turned", [False, True])
def test_too_many_samples_are_refused_before_the_cells_are_parsed(read, monkeypatch, turned):
    monkeypatch.setattr(limits, "MAX_SAMPLES", 19)
    rows = [line.split(",") for line in TABLE.splitlines()]
    text = (
        "".join(",".join(row) + "\n" for row in zip(*rows, strict=True)).replace("sample", "gene") if turned else TABLE
    )
    with monkeypatch.context() as patch:
        patch.delattr(catalogue, "read_table")
        with pytest.raises(InputError, match="limit of 19 samples"):
            read(text)
    monkeypatch.setattr(limits, "MAX_SAMPLES", 20)
    assert len(read(text).matrix) == 20


def test_a_path_in_an_archive_is_only_a_name(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "x.zip", "w") as archive:
        archive.writestr(str(tmp_path / "outside.csv"), TABLE)
    assert subtyper.read(path).matrix.shape == (20, 3)
    assert list(tmp_path.iterdir()) == [path]
