"""Random tables are written in each layout and read back; damaged ones fail only with an InputError."""

import csv
import io
import os
import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import subtyper
from subtyper import InputError
from subtyper.formats.text import body
from subtyper.prepare.preview import preview
from tests.formats.helpers import contents

reusing_files = settings(phases=[Phase.generate], suppress_health_check=[HealthCheck.function_scoped_fixture])
FUZZ_EXAMPLES = int(os.environ.get("SUBTYPER_FUZZ_EXAMPLES", "40"))


def ids(prefix):
    # An id that ends like TP53|7157 is a gene's, and would rightly turn the table round.
    tails = st.text("abXY019 _-.,;'\"|éβµ試", max_size=6).filter(lambda tail: not re.search(r"\|\d+ *$", tail))
    return st.lists(tails.map(lambda tail: f"{prefix}{tail}".strip()), min_size=2, max_size=7, unique=True)


@st.composite
def frames(draw):
    samples, features = draw(ids("Q1")), draw(ids("Z2"))
    values = draw(arrays(float, (len(samples), len(features)), elements=st.floats(-1e12, 1e12) | st.just(np.nan)))
    values[:, 0] = np.arange(len(samples)) + 0.5
    return pd.DataFrame(values, index=samples, columns=features)


def tsv(frame, corner, **more):
    return frame.to_csv(sep="\t", index_label=corner, **more)


def beside(frame, **columns):
    return pd.concat([pd.DataFrame(columns, index=frame.index), frame], axis=1)


def gct_13(frame):
    table = beside(frame.T, length=300).astype(object)
    age = pd.DataFrame(50, index=["age"], columns=table.columns)
    return f"#1.3\n{frame.shape[1]}\t{len(frame)}\t1\t1\n" + tsv(pd.concat([age, table]), "id")


def as_bytes(save):
    buffer = io.BytesIO()
    save(buffer)
    return buffer.getvalue()


LAYOUTS = {
    "rows": lambda f: f.to_csv(index_label="sample"),
    "columns": lambda f: tsv(f.T, "gene", na_rep="NA", quoting=csv.QUOTE_NONNUMERIC),
    "european": lambda f: f.to_csv(index_label="sample", sep=";", decimal=",", lineterminator="\r\n"),
    "utf-16": lambda f: tsv(f, "sample").encode("utf-16"),
    "gct 1.2": lambda f: f"#1.2\n{f.shape[1]}\t{len(f)}\n" + tsv(beside(f.T, Description=7), "Name"),
    "gct 1.3": gct_13,
    "geo": lambda f: f"!Series_title\tx\n!series_matrix_table_begin\n{tsv(f.T, 'ID_REF')}!series_matrix_table_end\n",
    "qiime": lambda f: "# QIIME\n" + tsv(f.T.assign(taxonomy="k__Bacteria; p__F"), "#OTU ID", na_rep="NA"),
    "cbioportal": lambda f: tsv(beside(f.T, Entrez_Gene_Id=7157), "Hugo_Symbol"),
    "featurecounts": lambda f: "# x\n" + tsv(beside(f.T, Chr=1, Start=2, End=9, Strand="+", Length=8), "Geneid"),
    "metaboanalyst": lambda f: beside(f, Label=["a", "b", *"a" * (len(f) - 2)]).T.to_csv(index_label="Sample"),
    "long": lambda f: f.reset_index(names="sample").melt("sample", var_name="gene").to_csv(index=False),
    "parquet": lambda f: as_bytes(f.rename_axis("sample").to_parquet),
    "excel": lambda f: as_bytes(lambda buffer: f.to_excel(buffer, index_label="sample")),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@reusing_files
@given(frame=frames())
def test_what_is_written_is_read(read, layout, frame):
    dataset = read(LAYOUTS[layout](frame))
    assert contents(dataset)[:2] == (frame.index.tolist(), frame.columns.tolist())
    # A workbook holds 16 digits.
    np.testing.assert_allclose(dataset.matrix, frame, rtol=1e-14 if layout == "excel" else 0, atol=1e-320)


@reusing_files
@given(mutated=arrays(bool, (5, 4)).filter(np.any))
def test_a_maf_is_read_back(read, mutated):
    rows = (f"G{j}\t{'In_Frame_Del' if hit else 'Intron'}\tS{i}\n" for (i, j), hit in np.ndenumerate(mutated))
    dataset = read("Hugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode\n" + "".join(rows))
    np.testing.assert_array_equal(dataset.matrix, mutated[:, mutated.any(axis=0)])


ODD_CELLS = [
    "",
    "NA",
    "n.d.",
    "<LOD",
    "<0.1",
    " 7 ",
    "1e3",
    "+.5",
    "inf",
    "nan",
    '"3"',
    "12..5",
    "0x10",
    "1,200.5",
    "5%",
]
ODD_ROWS = [
    "",
    "# remark",
    "# remark" + "\t" * 6,
    "\t" * 6,
    '"two\nlines"\tx\t1\t2\t3\t4\t5',
    "short\tx\t1",
    "007\tNA\t1\t2\t3\t4\t5",
]


@settings(reusing_files, max_examples=80)
@given(
    cells=st.dictionaries(st.tuples(st.integers(0, 29), st.integers(2, 6)), st.sampled_from(ODD_CELLS), max_size=3),
    extra=st.dictionaries(st.integers(1, 29), st.sampled_from(ODD_ROWS), max_size=2),
    ending=st.sampled_from(["\n", "\r\n", "\t\n"]),
)
def test_pieces_read_by_pyarrow_agree_with_the_careful_reader(read, cells, extra, ending):
    lines = ["gene\tnote\ta\tb\tc\td\te"]
    for row in range(30):
        lines += [extra[row]] if row in extra else []
        lines.append("\t".join([f"g{row}", "x", *(cells.get((row, at), f"{row}.{at}") for at in range(2, 7))]))

    def outcome():
        try:
            dataset = read(ending.join(lines))
        except InputError as error:
            return error.message
        return contents(dataset), dataset.features.to_dict()

    whole = outcome()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(body, "FIRST_PIECE_BYTES", 1)
        patch.setattr(body, "PIECE_BYTES", 90)
        patch.setattr(body, "PIECE_BYTES_PER_COLUMN", 1)
        assert outcome() == whole


SEED = pd.DataFrame(np.arange(12).reshape(4, 3) * 1.5, index=["S1", "S2", "S3", "S4"], columns=["TP53", "b", "c"])
SEEDS = [
    *(LAYOUTS[layout](SEED) for layout in LAYOUTS),
    "Hugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode\nTP53\tMissense_Mutation\tS1\nKRAS\tSilent\tS2\n",
    "#mpa\nclade_name\tS1\tS2\nk__B\t9\t9\nk__B|p__F\t9\t9\nk__B|p__F|c__C\t9\t9\n",
    "Protein IDs\tMajority protein IDs\tLFQ intensity a\tReverse\nP1\tP1\t3\t\nP2\tP2\t4\t+\n",
    ",,Class,a,b,NA\n,,Batch,1,2,Average\nID,Rt,name,S1,S2,a\n1,0.5,x,1,2,3\n2,0.7,y,4,5,6\n",
    "gene,S1 Intensity,S2 Intensity,S1 Count,S2 Count,p value\nTP53,1.5,2.5,1,2,0.5\nMYC,3.5,4.5,3,4,0.1\n",
    "S1,S2,Gene\n#!{Type}E,E,T\n#!{C:Group}a,b,\n1,2,TP53\n3,4,MYC\n",
    "patient,sample,arm\nP1,S1,x\nP1,S2,y\n",
]
SCRAPS = [b"", b"\n", b"\r", b"\t", b",", b";", b" ", b'"', b"#", b"!", b"NA", b"1e999", b"\x00", b"\xff", b"x", b"0"]
OPTIONS = st.sampled_from([
    {}, {}, {}, {"samples_in": "rows"}, {"samples_in": "columns"}, {"header_row": 0}, {"header_row": 2},
    {"rank": "phylum"},
    {"id_column": "none"}, {"separator": "space"}, {"decimal": "comma"}, {"as_annotation": ["b"]}, {"sheet": "x"},
])  # fmt: skip


@st.composite
def damaged(draw):
    seed = draw(st.sampled_from(SEEDS))
    data = bytearray(seed if isinstance(seed, bytes) else seed.encode())
    for _ in range(draw(st.integers(0, 5))):
        at = draw(st.integers(0, len(data)))
        data[at : at + draw(st.sampled_from([0, 1, 1, 3, 12, 999]))] = draw(st.sampled_from(SCRAPS))
    return bytes(data)


@settings(reusing_files, max_examples=FUZZ_EXAMPLES * 5)
@given(content=damaged(), annotations=st.lists(damaged(), max_size=1), options=OPTIONS)
def test_a_damaged_file_is_read_or_refused(read, tmp_path, content, annotations, options):
    with suppress(InputError):
        dataset = read(content, *annotations, **options)
        assert dataset.matrix.size
        assert dataset.matrix.index.is_unique
        assert dataset.matrix.columns.is_unique
        assert not np.isinf(dataset.matrix.to_numpy()).any()
        preview(dataset).model_dump_json()
        dataset.save(tmp_path / "saved")
        assert contents(subtyper.Dataset.load(tmp_path / "saved")) == contents(dataset)


def test_a_row_of_classes_called_a_is_no_prose(read):
    dataset = read("Sample,S1,S2,S3,S4,S5\nLabel,a,b,a,a,a\nZ1,0.5,1.5,2.5,3.5,4.5\nZ2,,,,,\nZ3,,,,,\nZ4,,,,,\n")
    assert dataset.matrix.shape == (5, 4)
