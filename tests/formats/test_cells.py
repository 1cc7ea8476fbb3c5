"""What a cell stands for, and which samples are controls."""

import datetime as dt

import openpyxl
import pytest

import subtyper
from tests.formats.helpers import column, contents

ROWS = [["gene", "S1", "S2", "S3"], ["TP53", 8.1, 7.9, 8.4], ["KRAS", 12, 15, 11], ["MYC", 3.5, 4.5, 5.5]]


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    return book


def saved(book, folder, **options):
    book.save(folder / "book.xlsx")
    return subtyper.read(folder / "book.xlsx", **options)


@pytest.mark.parametrize("decimal", [None, "comma"])
def test_a_number_cell_is_a_number(book, tmp_path, decimal):
    book.active["B3"].number_format = "d-mmm"
    book.active["C2"] = "7,906"
    assert contents(saved(book, tmp_path, decimal=decimal))[2][:2] == [[8.1, 12, 3.5], [7.906, 15, 4.5]]


def test_a_merged_cell_stands_for_all_that_it_covers(book, tmp_path):
    book.active.insert_rows(1)
    book.active["A1"], book.active["B1"], book.active["D1"] = "Group", "case", "control"
    book.active.merge_cells("B1:C1")
    assert column(saved(book, tmp_path).annotations, "Group") == ["case", "case", "control"]


def test_a_side_sheet_never_stops_the_reading(book, tmp_path):
    legend = book.create_sheet("Legend")
    for row in ["a", "b"], ["c", "d"], ["e", "f"], ["g", "h"], ["too", "many", "cells", dt.date(2020, 1, 1)]:
        legend.append(row)
    assert saved(book, tmp_path).matrix.shape == (3, 3)


@pytest.mark.parametrize("name", ["Collection date", "seen"])
def test_a_date_saved_as_a_serial_number_is_no_feature(read, name):
    dataset = read(f"sample,{name},a,b,c\nS1,43831,1.5,2.5,1.1\nS2,44000,2.5,3.5,2.2\nS3,43900,3.5,0.5,3.3\n")
    assert (list(dataset.matrix), dataset.annotations[name].iloc[0] in ("2020-01-01", 43831)) == (["a", "b", "c"], True)


def test_a_serial_date_beside_counts(read):
    dataset = read("sample,seen,TP53,MYC,KRAS\nS1,43831,40000,25,11\nS2,44000,31000,35,22\nS3,43900,47000,5,33\n")
    assert list(dataset.matrix) == ["TP53", "MYC", "KRAS"]


def test_blanks_in_counts_without_zeros_are_zeros(read):
    text = "taxon,S1,S2,S3\n" + "".join(f"t{n},{n**3 + 1},{'' if n % 2 else n + 1},2\n" for n in range(12))
    assert contents(read(text))[2][1][:2] == [1, 0]
    assert contents(read(text, blanks="missing"))[2][1][:2] == [1, None]
    assert contents(read(text.replace(",2\n", ",0\n")))[2][1][:2] == [1, None]


def test_a_missing_code_follows_the_decimal_mark(read):
    assert contents(read("gene;S1;S2\nTP53;1,5;-99,9\nMYC;2;3\n", missing=["-99,9"]))[2] == [[1.5, 2], [None, 3]]


def test_controls_and_blanks(read):
    depths = {
        "QC_1": 90,
        "NTC": 1,
        "NEG_DNAa": 2,
        "Empty well_01": 0,
        "ER_neg_1": 80,
        **{f"Control_{n}": 70 + n for n in range(9)},
    }
    dataset = read("sample,a,b\n" + "".join(f"{name},{depth},{depth * 2}\n" for name, depth in depths.items()))
    assert (dataset.controls, dataset.blanks) == (list(depths)[:4], list(depths)[1:4])


def test_a_display_name_and_a_joined_number_can_change_their_roles(read):
    tables = "sample,M1,M2\nS1,1,2\nS2,3,5\n", "feature,Label\nM1,Urea\nM2,Serine\n", "sample,pH\nS1,7.5\nS2,6\n"
    dataset = read(*tables, as_annotation=["Serine"], as_data=["pH"])
    assert (contents(dataset)[1:], column(dataset.annotations, "Serine")) == (
        (["M1", "pH"], [[1, 7.5], [3, 6]]),
        [2, 5],
    )
