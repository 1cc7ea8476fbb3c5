"""The report in Chromium, and users' text in every file."""

import base64
import csv
import html
import io
import json
import os
import re
import shutil
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape
from playwright.sync_api import sync_playwright

import subtyper
from subtyper.present import exports, figures, tables
from subtyper.present.exports.sheets import matrix_pieces
from subtyper.present.exports.workbook import to_workbook
from subtyper.present.report.methods import methods
from tests.describe.cohorts import analyse, clinical, mutations, planted
from tests.services import missing

SAMPLES = ["=1+1", "<a href=x>y</a>", "</script><b>b", "{=1+1}", "%{x}", "$x$", "007", "2020-01", "R&amp;D", "β-1"]
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
COLOURS_ACROSS = """async (src) => {
    const image = Object.assign(new Image(), {src});
    await image.decode();
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    return new Set(new Uint32Array(context.getImageData(100, image.height * 0.6, 700, 1).data.buffer)).size;
}"""


@pytest.fixture(scope="module")
def awkward():
    frame = planted((6, 4))[0].set_axis(SAMPLES).rename(columns={"G0": "<i>@gene</i>", "G1": "@SUM(A1)"})
    annotations = clinical(frame.index).assign(**{"<b>site</b>": ["<u>left</u>", "=right"] * 5})
    return analyse(frame, k=2, annotations=annotations)


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium") and os.environ.get("CI") != "true":
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a result's report from the disk, and fails the test at any error or request."""
    page, trouble = browser.new_page(offline=True), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("request", lambda request: request.url.startswith(("file:", "data:", "blob:")) or trouble.append(request))

    def open_report(result):
        (tmp_path / "report.html").write_bytes(exports.build(result, "report.html"))
        page.goto((tmp_path / "report.html").as_uri())
        page.wait_for_selector("body[data-drawn]", timeout=120_000)
        assert page.locator(".js-plotly-plot").count() == len(figures.catalogue(result))
        return page

    yield open_report
    page.close()
    assert trouble == []


def test_names_are_drawn_as_typed_and_figures_can_be_saved(opened, awkward):
    page = opened(awkward)
    heatmap = page.locator("figure").first
    assert sorted(heatmap.locator(".xtick text").all_text_contents()) == sorted(SAMPLES)
    assert {"<i>@gene</i>", "<b>site</b>", "<u>left</u>"} <= set(heatmap.locator("text").all_text_contents())
    assert page.get_by_role("cell", name="<b>site</b>").count() == 2
    assert page.locator("main a, main b, main i, main u").count() == 0
    assert page.locator(".modebar-btn[data-title*=hare], .modebar-btn[data-title*=loud]").count() == 0
    for kind, opening in ("SVG", b"<svg"), ("PNG", b"\x89PNG"):
        with page.expect_download() as download:
            heatmap.get_by_role("button", name=kind).click()
        assert download.value.path().read_bytes().startswith(opening)


def test_a_saved_heatmap_is_sharp_in_another_program_and_its_size_is_not_the_windows(opened):
    if not shutil.which("rsvg-convert"):
        missing("rsvg-convert is not installed")
    page, saved = opened(analyse(planted((6, 4), 6)[0], k=2)), []
    for width in 1400, 500:
        page.set_viewport_size({"width": width, "height": 800})
        with page.expect_download() as download:
            page.locator("figure").first.get_by_role("button", name="SVG").click()
        assert download.value.suggested_filename == "heatmap_k2.svg"
        saved.append(subprocess.run(["rsvg-convert", download.value.path()], capture_output=True, check=True).stdout)
    assert saved[0] == saved[1]
    # Across 10 cells, a line has their colours and a few at their edges. Blurred, it has hundreds.
    picture = f"data:image/png;base64,{base64.b64encode(saved[0]).decode()}"
    assert 10 <= page.evaluate(COLOURS_ACROSS, picture) < 70


def test_hovering_names_a_sample_whose_label_is_hidden(opened):
    result = analyse(mutations(100), k=3, method="pwsc")
    area = opened(result).locator("figure .nsewdrag[data-subplot=xy]").first
    area.hover(position={"x": 2, "y": 2}, force=True)
    sample, gene = (figures.figure(result, "heatmap")["layout"][axis]["ticktext"][0] for axis in ("xaxis", "yaxis"))
    expected = [sample, f"{gene}: {result.matrix.loc[sample, gene.split()[0]]:.0f}"]
    area.page.wait_for_selector(".hovertext")
    assert area.page.locator(".hovertext tspan.line").all_text_contents() == expected


def words(result):
    page = exports.build(result, "report.html").decode()
    return " ".join(html.unescape(re.sub(r"(?s)<script.*?</script>|<.*?>", "", page)).split())


def test_one_k_and_no_significant_marker_gives_a_whole_report():
    result = analyse(planted((6,), 40)[0], k=2)
    assert result.markers()["fdr"].min() > 0.05
    report = words(result)
    assert "Nothing here is significant" in report
    assert "No annotation could be tested" in report


def test_a_split_without_evidence_says_so():
    result = analyse(planted((60,), 30)[0], nulls=39, k=(2, 3))
    assert result.k == 1
    assert "which the test does not support" in words(result)
    assert result.verdict in methods(result, result.best_k).paragraph
    assert "no_groups" in [notice.code for notice in result.predict(result.matrix).attrs["warnings"]]
    assert result.markers(result.k).empty


def test_the_methods_narrate_each_step_once_with_its_references():
    frame = planted()[0].abs()
    frame.iloc[0, 0] = None
    options = {"transform": "log", "linkage": "average", "distance": "manhattan", "feature_fraction": 0.75, "seed": 7}
    result = analyse(frame, k=(2, 5), impute="half-minimum", **options)
    report = words(result)
    assert {"impute", "transform", "cluster"} <= {step.kind for step in result.record}
    for step in result.record:
        assert report.count(step.words[1:-1]) == 1
    for phrase in "30 samples and 12 features", "(seed 7)", "References Monti", result.provenance["input_sha256"]:
        assert phrase in report
    assert "Ward" not in report
    assert "Zhang X" in words(analyse(mutations(), method="pwsc", k=2))


def test_the_methods_claim_no_imputation_where_a_feature_was_only_dropped():
    frame = planted()[0]
    frame.iloc[2:, 0] = None
    assert not re.search("(?i)replaced|filled|imputed", methods(analyse(frame, k=2), 2).paragraph)
    frame.iloc[0, 1] = None
    assert re.search("(?i)replaced|filled|imputed", methods(analyse(frame, k=2), 2).paragraph)


def test_the_spec_in_the_archive_repeats_the_result():
    frame = planted((30,))[0]
    first = analyse(frame, seed=5, feature_fraction=0.5, nulls=9)
    again = subtyper.run(frame, json.loads(exports.build(first, "spec.json")))
    for name in "assignments.csv", "consensus.csv", "result.json":
        assert exports.build(again, name) == exports.build(first, name)


def test_names_stay_text_in_the_workbook_and_are_defused_in_csv(awkward):
    book = openpyxl.load_workbook(io.BytesIO(exports.build(awkward, "tables.xlsx")))
    cells = book["assignments"]["A"][1:]
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in cells] == [(name, "s", None) for name in SAMPLES]
    header, *rows = csv.reader(io.StringIO(exports.build(awkward, "assignments.csv").decode()))
    assert header == ["sample", "cluster", "best_cluster", "k2"]
    assert [row[0] for row in rows] == ["'=1+1", *SAMPLES[1:]]
    assert ",'@SUM(A1)," in exports.build(awkward, "matrix.csv").decode()
    assert "<i>" not in awkward._repr_html_()


def test_libreoffice_reads_every_cell_of_the_workbook(awkward, tmp_path):
    if not shutil.which("soffice"):
        missing("LibreOffice is not installed")
    (tmp_path / "tables.xlsx").write_bytes(exports.build(awkward, "tables.xlsx"))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "read", "tables.xlsx"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    sheets = pd.read_excel(tmp_path / "read/tables.xlsx", sheet_name=None, engine="openpyxl", dtype={"sample": str})
    for entry in tables.unasked(awkward):
        expected = tables.table(awkward, entry.name)
        assert list(sheets[entry.name]) == list(expected)
        for name, column in expected.items():
            read = sheets[entry.name][name]
            if column.dtype.kind in "iuf":
                assert read.tolist() == pytest.approx(column.replace([np.inf, -np.inf], np.nan).tolist(), nan_ok=True)
            else:
                assert read.fillna("").astype(str).tolist() == column.fillna("").astype(str).tolist()


@given(st.lists(st.text("<>&\"' \r\n\ta=é\x01", min_size=1), min_size=1), st.floats(), st.booleans())
def test_any_text_and_number_reach_the_workbook(names, number, flag):
    frame = pd.DataFrame({names[0]: names, "number": number, "flag": flag})
    rows = list(openpyxl.load_workbook(io.BytesIO(to_workbook({"sheet": frame}))).active.values)
    assert [unescape(row[0]) for row in rows] == [names[0], *names]
    assert rows[1][1:] == (pytest.approx(number, rel=1e-15) if np.isfinite(number) else None, flag)


def test_a_text_past_excels_limit_is_cut_and_loses_no_workbook():
    book = openpyxl.load_workbook(io.BytesIO(to_workbook({"sheet": pd.DataFrame({"name": ["x" * 40_000, None]})})))
    assert len(book.active["A2"].value) == 32_767


@given(st.lists(st.text("=+-@\t\r\n,\"' a", min_size=1), min_size=1))
def test_no_csv_cell_opens_a_formula_or_breaks_its_row(names):
    text = exports.to_csv(pd.DataFrame({names[0]: names, "value": -1.5}))
    rows = list(csv.reader(io.StringIO(text, newline="")))
    assert [row[1] for row in rows[1:]] == ["-1.5"] * len(names)
    for (cell, _), name in zip(rows, [names[0], *names], strict=True):
        assert cell == ("'" + name if name[0] in "=+-@\t\r" else name)


@given(st.lists(st.text("=+-@\t\r\n,\"' aé", min_size=1), min_size=1))
def test_a_matrix_is_written_as_any_table_would_be_and_loses_no_digit(names):
    values = np.random.default_rng(0).lognormal(0, 20, (len(names), 2))
    frame = pd.DataFrame(values, names, [names[0], "sample"])
    as_table = exports.to_csv(frame.reset_index(names="sample", allow_duplicates=True))
    fast, plain = (
        list(csv.reader(io.StringIO(text, newline=""))) for text in (b"".join(matrix_pieces(frame)).decode(), as_table)
    )
    assert fast[0] == plain[0]
    assert [row[0] for row in fast] == [row[0] for row in plain]
    assert (np.array([row[1:] for row in fast[1:]], dtype=float) == values).all()
