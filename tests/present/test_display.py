"""A chosen k and users' names reach every figure and file, and a hidden annotation reaches none."""

import html
import io
import json
import re
import zipfile

import numpy as np
import pandas as pd
import pytest

import subtyper
from subtyper import InputError
from subtyper.genes.mapping import symbols
from subtyper.options.display import Display
from subtyper.present import exports, figures, tables
from subtyper.present.report.methods import methods
from subtyper.present.view import View
from subtyper.present.withholding import check_display, withheld
from tests.describe.cohorts import analyse, clinical, planted


@pytest.fixture(scope="module")
def result():
    frame, truth = planted((24, 18, 12))
    private = {
        "hiv_batch": np.array(["seroposit", "seronegat", "seronegat"])[truth - 1],
        "remand": ["inmate"] * 52 + ["atlarge"] * 2,
    }
    annotations = clinical(frame.index).assign(**private)
    return analyse(frame, k=(2, 5), nulls=19, annotations=annotations, keep_where={"remand": ["inmate"]})


def every_text(folder):
    for path in folder.rglob("*"):
        if path.suffix == ".xlsx":
            book = zipfile.ZipFile(path)
            yield path.name, b"".join(map(book.read, book.namelist()))
        elif path.is_file():
            yield path.name, path.read_bytes().replace(b"\0", b"")  # NumPy's texts have four bytes to a letter


def test_a_hidden_annotation_is_in_no_saved_file(result, tmp_path):
    private = re.compile(rb"hiv_batch|seroposit|seronegat|remand|inmate")
    result.save(tmp_path)
    carriers = {name for name, text in every_text(tmp_path) if private.search(text)}
    assert {"report.html", "tables.xlsx", "spec.json", "result.json", "dataset.json"} <= carriers
    result.displayed(hidden=["hiv_batch", "remand"]).save(tmp_path)
    assert [name for name, text in every_text(tmp_path) if private.search(text)] == []
    assert list(subtyper.load(tmp_path).annotations) == list(clinical([]))
    assert "hiv_batch" in result.annotations


@pytest.mark.parametrize("in_layers", [False, True])
def test_nor_is_one_that_named_the_subjects_or_the_batches(in_layers, tmp_path):
    frame = planted((24, 18, 12))[0]
    private = {
        "detainee": [f"inmate{number // 2}" for number in range(54)],
        "hiv_ward": ["seroposit", "seronegat"] * 27,
        "remand": ["atlarge"] * 9 + ["bailed"] * 45,
    }
    options = {"batch": "hiv_ward", "protect": ["remand"]}
    data = {"mrna": frame, "protein": frame.iloc[4:, :8]} if in_layers else frame
    options = {"layer_options": {"mrna": options}} if in_layers else options
    result = analyse(data, k=3, annotations=pd.DataFrame(private, frame.index), subject="detainee", **options)
    result.displayed(hidden=list(private)).save(tmp_path)
    words = re.compile(rb"detainee|inmate|hiv_ward|seroposit|remand|atlarge|bailed")
    assert [name for name, text in every_text(tmp_path) if words.search(text)] == []
    assert subtyper.load(tmp_path).labels().equals(result.labels())


def test_a_spec_that_lost_a_hidden_annotation_is_refused_and_does_not_quietly_differ(result):
    spec = withheld(result.displayed(hidden=["remand"])).spec
    with pytest.raises(InputError, match="withheld"):
        subtyper.run(result.matrix, spec, annotations=result.annotations)


def test_the_report_lists_the_annotations_that_it_carries(result):
    report = exports.build(result.displayed(hidden=["hiv_batch"]), "report.html").decode()
    assert "annotations sex, stage, age, OS_MONTHS, OS_STATUS, remand." in report


@pytest.mark.parametrize(
    ("display", "cause"),
    [
        ({"hidden": ["HIV"]}, "no annotation 'HIV'"),
        ({"names": {9: {1: "A"}}}, "k is 9"),
        ({"names": {2: {3: "A"}}}, "no group 3"),
        ({"names": {2: {1: "Group 2"}}}, "same name"),
    ],
)
def test_a_display_that_does_not_fit_is_refused(result, display, cause):
    with pytest.raises(InputError, match=cause):
        check_display(result, Display.parse(display))


def test_a_mistyped_name_hides_nothing_and_so_is_refused_in_python_too(result):
    with pytest.raises(InputError, match="no annotation 'HIV'"):
        result.displayed(hidden=["HIV"])


def test_an_archive_at_a_k_is_at_that_k_and_says_so(result):
    assert result.k == 3
    archive = zipfile.ZipFile(io.BytesIO(exports.archive(result, 4)))
    by_k = [f"{info.name}_k4.csv" for info in tables.catalogue(result) if info.by_k]
    assert {*by_k, "report_k4.html", "tables_k4.xlsx", "consensus_k4.csv", "indices.csv"} <= set(archive.namelist())
    book = pd.read_excel(archive.open("tables_k4.xlsx"), sheet_name=None, engine="openpyxl")
    for frame in (
        book["assignments"],
        *(pd.read_csv(archive.open(f"{name}_k4.csv")) for name in ("assignments", "memberships")),
    ):
        assert frame["cluster"].tolist() == result.labels(4).tolist()
    assert exports.file_name(result, "subtyper.zip", 4) == "subtyper_k4.zip"
    assert exports.file_name(result, "assignments.csv") == "assignments.csv"


def test_a_split_that_is_not_the_verdicts_states_its_own_evidence(result):
    evidence = result.evidence_at(5)
    assert "not" in evidence
    assert evidence in methods(result, 5).paragraph
    header = exports.build(result, "report.html", 5).decode().partition("</header>")[0]
    assert evidence in html.unescape(header)
    contents = pd.read_excel(io.BytesIO(exports.build(result, "tables.xlsx", 5)), engine="openpyxl")
    assert evidence in contents["description"].tolist()


def with_everything():
    """Visits, genes, a second cohort and other methods."""
    frame = planted((24, 18, 12), 400)[0]
    frame.columns = symbols(np.arange(400))
    annotations = clinical(frame.index).assign(patient=np.arange(54) // 2, visit=[1, 2] * 27)
    result = analyse(frame, k=3, annotations=annotations, subject="patient").with_agreement()
    second = frame.add_prefix("new", axis=0) + np.random.default_rng(0).normal(size=frame.shape)
    result = result.with_validations({"second": result.validate(second, clinical(second.index))})
    return result.with_predictions({"new": result.predict(second[:5])})


KINDS = {
    "everything": with_everything,
    "fuzzy": lambda: analyse(planted((24, 18, 12))[0] > 3, method="fcm", k=3),
    "metagenes": lambda: analyse(planted((24, 18, 12))[0].abs(), algorithm="nmf", k=3, resamples=4),
    "layers": lambda: analyse({"mrna": planted()[0], "protein": planted()[0].iloc[3:, :6]}, k=3),
}


@pytest.mark.parametrize("kind", KINDS)
def test_names_reach_every_figure_and_table_that_speaks_of_a_group(kind):
    result = KINDS[kind]()
    named = result.name_groups({1: "Immune", 2: "Stromal", 3: "<b>Cold"}, k=3)
    for info in figures.catalogue(named):
        before, after = (json.dumps(figures.figure(each, info.name, View(k=3))) for each in (result, named))
        assert not re.search(r"[Gg]roup \d|<b>Cold", after), info.name
        assert re.search("Immune|Stromal|Cold", after) or not re.search(r"[Gg]roup \d|n = \d", before), info.name
    for info in tables.catalogue(named):
        frame = tables.table(named, info.name, 3)
        assert not re.search(r"[Gg]roup \d", frame.to_csv()), info.name
        if "cluster" in frame:
            assert set(frame.loc[frame["cluster"] == 2, "group_name"]) <= {"Stromal"}
    assert "(Stromal)" in named.methods(3)
