"""The page of a finished analysis."""

import base64
import re
import subprocess
import zipfile
from xml.etree import ElementTree

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from subtyper.present.drawing.style import GROUP_COLOURS
from tests.browser.driving import PHONE, analyse
from tests.services import program

HEATMAP = "Clustering heatmap"
SHARE_OF_EDGES = """async source => {
    const picture = Object.assign(new Image(), {src: source});
    await picture.decode();
    const {width, height} = picture, brush = new OffscreenCanvas(width, height).getContext("2d");
    brush.drawImage(picture, 0, 0);
    const line = new Uint32Array(brush.getImageData(width / 4, height / 2, width / 2, 1).data.buffer);
    return line.filter((colour, place) => colour !== line[place - 1]).length / line.length;
}"""


def test_the_heatmap_zooms_searches_and_saves(enter, files, tmp_path):
    user = analyse(enter(), files)
    page, names = user.page, user.plot(HEATMAP).locator(".xtick")
    expect(names).to_have_count(54)
    expect(names.filter(has_text="<a href=x>2</a>")).to_have_count(1)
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


def test_a_saved_figure_is_at_the_chosen_k_at_a_set_size_and_sharp_in_another_program(enter, files, tmp_path):
    user = analyse(enter(), files)
    with user.saving(tmp_path / "wide.svg") as download, user.delaying(re.compile("figures/heatmap")):
        user.page.get_by_role("radiogroup", name="Number of groups").get_by_text("4", exact=True).click()
        expect(user.card("Group 4")).to_be_visible()
        user.button(f"Save {HEATMAP} as SVG").click()
    assert download.value.suggested_filename == "heatmap_k4.svg"
    assert "4 (n = " in (tmp_path / "wide.svg").read_text()

    user.page.set_viewport_size(PHONE)
    with user.saving(tmp_path / "narrow.svg"):
        user.button(f"Save {HEATMAP} as SVG").click()
    wide, narrow = (ElementTree.parse(tmp_path / name).getroot() for name in ("wide.svg", "narrow.svg"))
    assert wide.attrib == narrow.attrib

    drawn = subprocess.check_output([program("rsvg-convert"), "--zoom=2", tmp_path / "wide.svg"])
    # Across the middle of the cells. Where they are smeared, nearly every pixel differs from its neighbour.
    assert 0.02 < user.page.evaluate(SHARE_OF_EDGES, f"data:image/png;base64,{base64.b64encode(drawn).decode()}") < 0.25


def test_every_file_is_at_the_chosen_k_with_the_names_of_its_groups(enter, files, tmp_path):
    user = analyse(enter(), files)
    page = user.page
    user.move_k(4)
    user.button("Name group 2").click()
    page.keyboard.type("<i>Skin</i>")
    page.keyboard.press("Enter")
    expect(user.card("<i>Skin</i>")).to_be_visible()
    expect(user.plot(HEATMAP)).to_contain_text("<i>Skin</i>")

    with user.saving(tmp_path / "all.zip") as download:
        user.choose("Download", "Everything")
    assert download.value.suggested_filename == "subtyper_k4.zip"
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        assigned = pd.read_csv(archive.open(next(name for name in archive.namelist() if "assignments" in name)))
    assert assigned["cluster"].nunique() == 4
    assert set(assigned.loc[assigned["cluster"] == 2, "group_name"]) == {"<i>Skin</i>"}
    user.button("Show the code").click()
    expect(page.get_by_role("tabpanel", name="Python")).to_contain_text("k=4")


def test_a_change_of_tab_keeps_the_chosen_feature_and_search(enter, files):
    user = analyse(enter(), files)
    page = user.page
    user.open_tab("Markers")
    user.card("Markers").get_by_role("searchbox").fill("genus2")
    expect(user.card("Markers")).to_contain_text("30 rows")
    user.settle()  # a list of options closes if its field is pushed out of sight
    user.field("Find a feature").click()
    user.field("Find a feature").fill("Genus21")
    page.get_by_role("option", name="Genus21").click()
    user.open_tab("Evidence")
    user.open_tab("Markers")
    expect(user.field("Find a feature")).to_have_value("Genus21")
    expect(page.locator(".js-plotly-plot").filter(has_text="Genus21")).to_be_visible()
    expect(user.card("Markers")).to_contain_text("30 rows")


def test_moving_between_analyses_while_they_are_drawn_logs_no_error(enter, files):
    user = enter()
    addresses = [analyse(user, files).page.url for _ in range(2)]
    # Leaves as soon as Plotly has begun on a figure, and before it has fitted the margins.
    user.page.evaluate(
        """async addresses => {
            for (const address of [...addresses, ...addresses]) {
                const before = document.querySelector(".js-plotly-plot");
                location.href = address;
                await new Promise(begun => new MutationObserver(() => {
                    if (![null, before].includes(document.querySelector(".js-plotly-plot"))) begun();
                }).observe(document.body, {childList: true, subtree: true}));
            }
        }""",
        addresses,
    )
    user.settle()
    assert user.faults == []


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


def test_a_fuzzy_group_is_reclustered(enter, files):
    user = analyse(enter(), files, method="fcm")
    user.open_tab("Fuzzy clustering")
    user.open_tab("Groups")
    user.button("Subgroups of group 2").click()
    expect(user.card("Verdict")).to_contain_text("18 samples")


def test_a_gradient_is_shown_in_place_of_groups(enter, tmp_path):
    rng = np.random.default_rng(0)
    values = np.outer(rng.uniform(-3, 3, 120), rng.normal(size=40)) + rng.normal(size=(120, 40))
    pd.DataFrame(values).add_prefix("gene").add_prefix("S", axis=0).to_csv(tmp_path / "line.csv", index_label="sample")
    user = enter()
    user.upload(tmp_path / "line.csv")
    user.run()
    expect(user.card("Verdict").get_by_role("heading")).to_contain_text("along a gradient")
    expect(user.page.get_by_role("tabpanel").get_by_role("region").first).to_contain_text("gradient")
    expect(user.card("Group 1")).to_have_count(0)
    user.move_k(2)
    expect(user.card("Group 1")).to_be_visible()
    expect(user.page.get_by_text("Not well supported", exact=True)).to_be_visible()
