"""The page of a finished analysis."""

import re

import pandas as pd
from playwright.sync_api import expect

from subtyper.present.drawing.style import GROUP_COLOURS
from tests.browser.driving import analyse

HEATMAP = "Clustering heatmap"


def test_the_heatmap_zooms_searches_and_saves(enter, files, tmp_path):
    user = analyse(enter(), files)
    page, names = user.page, user.plot(HEATMAP).locator(".xtick")
    expect(names).to_have_count(54)
    expect(names.filter(has_text="<a href=x>y</a>")).to_have_count(1)
    with page.expect_response(re.compile("figures/heatmap.*x0=")):
        user.drag(HEATMAP, (0.505, 0.2), (0.605, 0.5))
    user.settle()
    expect(names.nth(7)).to_have_count(0)
    expect(names.nth(4)).to_have_count(1)
    user.button("Reset zoom").click()
    expect(names).to_have_count(54)

    user.card(HEATMAP).get_by_role("combobox", name="Find a sample").fill("p53")
    marks = user.plot(HEATMAP).locator(".shapelayer path")
    unmarked = marks.count()
    page.get_by_role("option", name="P53").click()
    expect(marks).to_have_count(unmarked + 1)
    user.card(HEATMAP).get_by_role("combobox", name="Find a sample").clear()
    expect(marks).to_have_count(unmarked)
    page.keyboard.press("Escape")

    for kind, signature in {"SVG": b"<svg", "PNG": b"\x89PNG"}.items():
        with user.saving(tmp_path / kind):
            user.button(f"Save {HEATMAP} as {kind}").click()
        assert (tmp_path / kind).read_bytes().startswith(signature)
    assert "P53" in (tmp_path / "SVG").read_text()


def test_markers_by_keyboard_and_the_place_is_kept(enter, files):
    user = analyse(enter(), files)
    page, markers = user.page, user.card("Markers")
    page.get_by_role("radiogroup", name="Number of groups").locator("input:checked").focus()
    for key in ("ArrowRight", "Tab", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    expect(markers).to_contain_text("120 rows")
    page.reload()
    expect(markers).to_contain_text("120 rows")
    user.move_k(3)

    markers.get_by_role("searchbox").fill("genus07")
    expect(markers.locator("tbody td:first-child")).to_have_count(3)
    for _ in range(2):
        markers.get_by_role("button", name="Effect").press("Enter")
    expect(markers.get_by_role("columnheader", name="Effect")).to_have_attribute("aria-sort", "descending")
    expect(markers.locator("tbody td:first-child").first).to_have_text("2")
    link = markers.get_by_role("button", name="Genus07").first
    link.press("Enter")
    expect(page.get_by_role("dialog").locator(".js-plotly-plot")).to_contain_text("Genus07")
    user.audit()
    page.keyboard.press("Escape")
    expect(link).to_be_focused()
    page.go_back()
    expect(page.get_by_role("tab", name="Evidence")).to_have_attribute("aria-selected", "true")
    user.audit()


def test_a_group_has_the_colour_of_its_figures(enter, files):
    most = len(GROUP_COLOURS) + 1
    user = analyse(enter(), files, k=most)
    colours = user.page.locator("h2 .swatch").evaluate_all("all => all.map(swatch => swatch.style.background)")
    assert colours == [f"rgb{tuple(bytes.fromhex(colour[1:]))}" for colour in (GROUP_COLOURS * 2)[:most]]


def test_new_samples_are_assigned_and_a_group_is_reclustered(enter, files, tmp_path):
    user = analyse(enter(), files, method="fcm")
    user.open_tab("Fuzzy clustering")
    user.open_tab("New samples")
    user.page.get_by_label("Drop a table of new samples").set_input_files(files / "new.csv")
    expect(user.page.locator("tbody td:nth-child(2)")).to_have_text(["1", "2", "3"])
    with user.saving(tmp_path / "new.csv"):
        user.button("Save as CSV").click()
    assert pd.read_csv(tmp_path / "new.csv")["sample"].tolist() == ["P54", "P55", "P56"]
    user.open_tab("Groups")
    user.button("Subgroups of group 2").click()
    expect(user.card("Verdict")).to_contain_text("18 samples")
