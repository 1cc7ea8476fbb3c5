"""One small table, saved in the ways that people and programs save it."""

import bz2
import gzip
import lzma

import pandas as pd
import pytest

from subtyper import InputError
from tests.formats.helpers import column, contents, notices

CLEAN = "gene,S1,Sü2,S3\nTP53,1.5,-2,1200.25\nKRAS,4,5.25,6\nEGFR,7,8,9.5\n"
RIGHT = (["S1", "Sü2", "S3"], ["TP53", "KRAS", "EGFR"], [[1.5, 4, 7], [-2, 5.25, 8], [1200.25, 6, 9.5]])
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
TABS = CLEAN.replace(",", "\t")

SAVED = {
    "tabs": TABS,
    "pipes": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", "   "),
    "padded cells": CLEAN.replace(",", " , "),
    "decimal commas": EUROPEAN,
    "decimal commas and tabs": TABS.replace(".", ","),
    "quoted decimal commas": '"' + EUROPEAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "thousands commas": CLEAN.replace("1200.25", '"1,200.25"'),
    "thousands points": EUROPEAN.replace("1200", "1.200"),
    "thousands spaces": EUROPEAN.replace("1200", "1\xa0200"),
    "a typographic minus": CLEAN.replace("-", "−"),
    "exponents and signs": CLEAN.replace("1200.25", "+1.20025E+03"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "blank lines": "\n" + CLEAN.replace("\nKRAS", "\n\n,,,\n  \nKRAS") + "\n\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "margins": ",,,,\n" + "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "write.table": TABS.removeprefix("gene\t"),
    "write.table through Excel": TABS.removeprefix("gene\t").replace("S3", "S3\t"),
    "write.csv with row numbers": "".join(f"{n or ''},{line}\n" for n, line in enumerate(CLEAN.splitlines())),
    "an empty corner": CLEAN.removeprefix("gene"),
    "titles": "Table S1. Expression, normalised,,,\nExported,2024-01-05\n\n" + CLEAN,
    "comments": "# made by a script, v1\n" + CLEAN.replace("KRAS", "# a remark\nKRAS"),
    "a commented header": "#" + CLEAN,
    "a sep line": "sep=;\n" + EUROPEAN,
    "a band over the header": ",Control,,Treated\n" + CLEAN,
    "a row of dashes": CLEAN.replace("TP53", ",-,-,-\nTP53"),
    "a footnote": CLEAN + "\nSource: our own measurements,,,\n",
    "a totals row": CLEAN + "Total,12.5,11.25,1215.75\n",
    "a repeated header": CLEAN.replace("KRAS", "gene,S1,Sü2,S3\nKRAS"),
    "ids in the last column": "S1,Sü2,S3,\n1.5,-2,1200.25,TP53\n4,5.25,6,KRAS\n7,8,9.5,EGFR\n",
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")},
    **{module.__name__: module.compress(CLEAN.encode()) for module in (gzip, bz2, lzma)},
    "bzip2 --fast": bz2.compress(CLEAN.encode(), 1),
}


@pytest.mark.parametrize("how", SAVED)
def test_reads_as_the_clean_file(read, how):
    assert contents(read(SAVED[how])) == RIGHT


def test_the_recorded_reading_repeats_itself(read):
    first = read("A title\n" + EUROPEAN)
    assert first.reading.used.given() == {
        "samples_in": "columns", "header_row": 2, "id_column": "gene", "separator": "semicolon", "decimal": "comma",
        "encoding": "utf-8",
    }  # fmt: skip
    assert contents(read("A title\n" + EUROPEAN, **first.reading.used.given())) == RIGHT


def test_ids_come_back_as_typed(read):
    ids = ["A.1", "A-1", "007", "1e5", "2020-01", "NA", "β-1", "=1+1", "<a href=x>y</a>"]
    in_rows = "sample,TP53,KRAS\n" + "".join(f"{name},{n},{n * 3}\n" for n, name in enumerate(ids, 5))
    in_columns = f"gene,{','.join(ids)}\nTP53{',1' * 9}\nKRAS{',2' * 9}\n"
    assert contents(read(in_rows))[0] == contents(read(in_columns))[0] == ids


def test_repeated_features_are_kept_and_reported(read):
    dataset = read("gene,S1,S2\nTP53,1,2\nTP53,3,4\nKRAS,5,6\n")
    assert contents(dataset)[1:] == (["TP53", "TP53 (2)", "KRAS"], [[1, 3, 5], [2, 4, 6]])
    assert "TP53" in notices(dataset)["repeated_features"]


@pytest.mark.parametrize("cell", ["", "NA", "n.d.", "<LOD", "< 0.5", "#DIV/0!", "-", "NaN", "-Inf"])
def test_missing_values(read, cell):
    assert contents(read(CLEAN.replace("5.25", cell)))[2][1] == [-2, None, 8]


def test_the_user_can_name_more_missing_values(read):
    text = CLEAN.replace("5.25", "Saturated").replace("-2", "-999")
    assert contents(read(text, missing=["saturated", "-999"]))[2][1] == [None, None, 8]


@pytest.mark.parametrize("cell", ["12..5", "about 5", ">100", "5;5"])
def test_a_slip_is_refused_by_row_and_column(read, cell):
    with pytest.raises(InputError, match=rf"Row 3 \(KRAS\), column Sü2 holds '{cell}'"):
        read(CLEAN.replace("5.25", cell))


@pytest.mark.parametrize("form", ["({})", "{}-", "{} mg", "${}", "{}±0.1"])
def test_a_column_of_dressed_numbers_does_not_become_an_annotation(read, form):
    text = "sample,a,b,c\n" + "".join(f"S{n},1.5,2.5,{form.format(n + 0.5)}\n" for n in range(6))
    with pytest.raises(InputError, match="column c"):
        read(text)


def test_a_sample_of_words_is_reported(read):
    dataset = read("sample,a,b\nS1,1,2\nS2,failed,failed\nS3,3,4\nS4,5,7\nS5,8,1\n")
    assert "S2" in notices(dataset)["words_among_data"]


def test_an_ambiguous_comma_needs_the_option(read):
    text = "gene\tS1\tS2\nTP53\t1,234\t56\nKRAS\t7\t2,500\n"
    with pytest.raises(InputError, match=r"1,234.*decimal"):
        read(text)
    assert contents(read(text, decimal="point"))[2] == [[1234, 7], [56, 2500]]
    assert contents(read(text, decimal="comma"))[2] == [[1.234, 7], [56, 2.5]]


@pytest.mark.parametrize("separator", ";\t")
def test_a_point_among_whole_numbers_needs_the_option(read, separator):
    text = "gene,S1,S2\nTP53,1.234,56\nKRAS,7,2.500\nEGFR,80,9\nMYC,612,0\n".replace(",", separator)
    with pytest.raises(InputError, match=r"1\.234.*decimal"):
        read(text)
    assert contents(read(text, decimal="comma"))[2] == [[1234, 7, 80, 612], [56, 2500, 9, 0]]


def test_three_decimals_beside_a_column_of_whole_numbers_are_fractions(read):
    text = "sample\tage\tTP53\nS1\t50\t1.234\nS2\t61\t2.500\nS3\t47\t7.125\n"
    assert contents(read(text))[2] == [[1.234], [2.5], [7.125]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("gene,S1,S2\n", "no values"),
        (CLEAN.replace(",9.5", ""), "Row 4.*3 cells"),
        (CLEAN.replace("KRAS", "KRAS, long form"), "Row 3.*5 cells"),
        (CLEAN.replace("TP53", '"TP53').replace("EGFR", '"EGFR'), "Row 2.*quotation mark"),
        ("TP53\nKRAS\nEGFR\n", "one column"),
        (gzip.compress(b"X\n\0\0\0\3\0\4", mtime=0), "cannot be opened"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "cannot be opened"),
        (b"\x89PNG\r\n\x1a\n\x00\x81\x8d\x8f\xd8\xd8\xd8", "not a table"),
    ],
)
def test_a_refusal_names_its_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_another_encoding_can_be_named(read):
    assert contents(read(CLEAN.replace("Sü2", "試料").encode("shift_jis"), encoding="shift_jis"))[0][1] == "試料"
    with pytest.raises(InputError, match="no encoding 'rot13'"):
        read(CLEAN, encoding="rot13")


def test_a_table_without_a_header_loses_no_row(read):
    dataset = read("5.1,3.5,1.4,setosa\n4.9,3.0,1.4,setosa\n7.0,3.2,4.7,versicolor\n6.4,3.2,4.5,versicolor\n")
    assert dataset.matrix.shape == (4, 3)
    assert column(dataset.annotations, "annotation 1") == ["setosa", "setosa", "versicolor", "versicolor"]
    assert {"no_header", "no_ids"} <= notices(dataset).keys()


@pytest.mark.parametrize("names", [["101", "205", "103"], ["0.04", "0.08", "0.12"], ["181.07", "89.02", "146.05"]])
@pytest.mark.parametrize("corner", ["sample", "", "Code"])
def test_numbers_can_name_the_columns(read, names, corner):
    text = f"{corner},{','.join(names)}\nS1,1.5,2,3\nS2,4,5,6\n"
    assert contents(read(text))[:2] == (["S1", "S2"], names)


def test_calls_become_ones_and_zeros(read):
    assert contents(read("sample,TP53,KRAS\nS1,TRUE,FALSE\nS2,FALSE,NA\n"))[2] == [[1, 0], [0, None]]
    assert contents(read("Case ID\tTP53\tKRAS\nS1\tMUT;AMP;\t  \nS2\t\tHOMDEL;\n"))[2] == [[1, 0], [0, 1]]


@pytest.mark.parametrize("names", [None, ["TP53", "KRAS", "EGFR"]])
@pytest.mark.parametrize("index", [True, False])
def test_what_pandas_writes(read, names, index):
    counts = pd.DataFrame([[507, 3, 900], [481, 20, 0], [530, 7, 64], [12, 1, 5]], columns=names)
    assert contents(read(counts.to_csv(index=index), samples_in="rows"))[2] == counts.to_numpy().tolist()


def test_a_row_of_groups_above_the_header_is_kept(read):
    dataset = read("Group,a,a,b\n" + CLEAN)
    assert (contents(dataset), column(dataset.annotations, "Group")) == (RIGHT, ["a", "a", "b"])
