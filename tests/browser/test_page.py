"""The page's parts, on the embedded server."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from subtyper.options.spec import Spec
from subtyper.present.drawing.style import GROUP_COLOURS
from tests.services import embedded

KEY, HEATMAP = "open sesame", "Clustering heatmap"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with embedded(tmp_path_factory.mktemp("site"), access_key=KEY) as running:
        yield running


@pytest.fixture
def enter(visit):
    def visitor_with_key():
        visitor = visit()
        assert visitor.context.request.post("/api/v1/session", data={"access_key": KEY}).ok
        return visitor

    return visitor_with_key


def analyse(user, files, **spec):
    """Opens a finished analysis of the planted groups, and skips the form."""
    api = user.context.request
    parts = {"file": "counts.tsv", "annotations": "clinical.csv"}
    form = {
        field: {"name": name, "mimeType": "text/plain", "buffer": (files / name).read_bytes()}
        for field, name in parts.items()
    }
    dataset = api.post("/api/v1/datasets", multipart=form).json()
    request = {"dataset_id": dataset["id"], "spec": {"k": [2, 4], "resamples": 50, "nulls": 0} | spec}
    analysis = api.post("/api/v1/analyses", data=request).json()
    user.page.goto(f"/#/analyses/{analysis['id']}?k=3")
    user.await_verdict()
    return user


def test_a_closed_server_asks_for_its_key_and_a_link_brings_the_token(visit):
    user, token = visit(), "0123456789abcdef" * 2
    page = user.page
    page.goto(f"/#token={token}")
    page.get_by_label("Access key").fill("guess")
    assert token not in page.url
    user.button("Enter").click()
    expect(page.get_by_text("That is not this server's access key")).to_be_visible()
    user.expect_refusal(401)
    page.get_by_label("Access key").fill(KEY)
    page.keyboard.press("Enter")
    expect(user.button("Load an example")).to_be_visible()
    page.get_by_role("link", name="History").click()
    user.button("Owner token").click()
    expect(page.get_by_label("Your token")).to_have_value(token)
    user.audit()


def test_a_reading_is_asked_for_and_corrected(enter, tmp_path):
    names = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen", "imp", "jay", "kea", "lynx", "mole", "newt"]
    values = np.random.default_rng(0).normal(size=(8, 6)).round(2)
    values[0, 0] = 999.7
    pd.DataFrame(values, index=names[:8], columns=names[8:]).to_csv(tmp_path / "square.csv")
    pd.DataFrame({"sample": names[8:], "diet": list("aabbcc")}).to_csv(tmp_path / "diet.csv", index=False)
    user = enter()
    page, reading = user.page, user.card("1. Check the reading")
    user.upload(tmp_path / "square.csv")
    user.button("Each row is a sample").click()
    user.expect_refusal(422)
    expect(reading).to_contain_text("Samples8Features6")
    expect(reading.locator("tbody td").first).to_have_text("1,000")
    user.button("Swap samples and features").click()
    expect(reading).to_contain_text("Samples6Features8")
    user.settle()
    page.get_by_label("Add sample annotations").set_input_files(tmp_path / "diet.csv")
    expect(reading).to_contain_text("1 sample annotation")
    user.button("Correct the reading").click()
    page.get_by_role("combobox", name="Annotations", exact=True).fill("ant")
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    user.button("Read again").click()
    expect(reading).to_contain_text("Samples6Features7")
    assert len(user.context.request.get("/api/v1/datasets").json()) == 1

    page.get_by_label("Most groups").fill("9")
    user.button("Run analysis").click()
    expect(page.get_by_role("alert")).to_contain_text("6 samples")
    user.expect_refusal(422)


def test_the_form_has_every_option_and_sends_what_was_typed(enter, files):
    user = enter()
    page = user.page
    user.upload(files / "counts.tsv", files / "clinical.csv")
    user.button("More options").click()
    labels = user.card("2. Choose the analysis").locator("[class*=-label]").all_inner_texts()
    assert {field.title for field in Spec.model_fields.values()} <= set(labels)

    page.get_by_role("combobox", name="Drop samples where").click()
    page.get_by_role("option", name="site = mouth").click()
    page.get_by_role("combobox", name="Drop samples", exact=True).fill("007")
    page.keyboard.press("Enter")
    page.get_by_label("Least prevalence").clear()
    page.keyboard.type("0.05")
    page.get_by_label("Feature weights").select_option("own")
    page.get_by_label("Your weights").fill("Genus00\t2\nGenus01 lots")
    user.button("Run analysis").click()
    expect(page.get_by_label("Your weights")).to_be_focused()
    page.get_by_label("Your weights").fill("\n".join(f"Genus{number:02}\t2" for number in range(30)))
    page.get_by_label("Fewest groups").fill("3")
    page.get_by_label("Most groups").fill("3")
    with page.expect_request("**/analyses") as request:
        user.run()
    assert request.value.post_data_json["spec"] == {
        "drop_where": {"site": ["mouth"]},
        "drop_samples": ["007"],
        "min_prevalence": 0.05,
        "weights": {f"Genus{number:02}": 2 for number in range(30)},
        "k": 3,
    }
    expect(user.card("Verdict")).to_contain_text("41 samples")


def test_the_replicates_on_show_are_those_that_the_options_would_merge(enter):
    user = enter()
    page, form = user.page, user.card("2. Choose the analysis")
    page.goto("/")
    page.get_by_role("button", name="Clove buds").click()
    expect(form).to_contain_text("into 12 specimens")
    user.button("Show the grouping").click()
    expect(form).to_contain_text("B1: B1_r1, B1_r2")
    user.button("More options").click()
    page.get_by_role("combobox", name="Replicates", exact=True).fill("origin")
    expect(form).to_contain_text("'origin' will be merged as replicates, into 4 specimens")
    expect(page.get_by_text("Replicates are merged into 4 specimens. Method: MWA.")).to_be_in_viewport()
    page.get_by_role("combobox", name="Replicates", exact=True).fill("colour")
    expect(form).to_contain_text("The annotations are: origin and specimen")
    user.expect_refusal(422)
    page.get_by_role("combobox", name="Replicates", exact=True).fill("none")
    expect(form.get_by_role("note")).to_have_count(0)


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


def test_late_news_does_not_restart_a_finished_analysis(enter, files):
    user = analyse(enter(), files)
    path = "/api/v1" + re.search(r"/analyses/[\w-]+", user.page.url)[0]
    done = user.context.request.get(path).json()
    running = done | {"status": "running"}
    stream = "".join(f"data: {json.dumps(job)}\n\n" for job in (done, running))
    user.page.route(path, lambda route: route.fulfill(json=running))
    user.page.route(f"{path}/events", lambda route: route.fulfill(body=stream, content_type="text/event-stream"))
    with user.page.expect_request(f"{path}/events"):
        user.page.reload()
    user.await_verdict()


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


def test_history_renames_shares_withdraws_and_deletes(enter, files):
    owner, guest = analyse(enter(), files), enter()
    page = owner.page
    owner.choose("Actions for", "Rename")
    page.get_by_label("Name", exact=True).fill("<b>Pilot</b>")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("<b>Pilot</b>")

    owner.choose("Actions for", "Share by link")
    link = page.get_by_label("Link", exact=True).input_value()
    guest.page.goto(link)
    guest.await_verdict()
    expect(guest.page.get_by_role("button", name=re.compile("Actions for|Subgroups"))).to_have_count(0)
    owner.button("Withdraw link").click()
    expect(page.get_by_label("Link", exact=True)).not_to_have_value(link)
    expect(page.get_by_text("The old link no longer works")).to_be_visible()
    page.keyboard.press("Escape")
    owner.settle()  # its figures are fetched again under the new link, and must arrive before the deletion below
    guest.page.reload()
    expect(guest.page.get_by_text("There is nothing at this address")).to_be_visible()
    guest.expect_refusal(404)

    guest.page.get_by_role("link", name="History").click()
    expect(guest.card("Analyses")).to_contain_text("No analyses yet")
    guest.button("Owner token").click()
    token = owner.context.request.get("/api/v1/session").json()["token"]
    guest.page.get_by_label("Use a token from another computer").fill(token)
    guest.button("Use token").click()
    guest.button("Close").click()
    expect(guest.card("Analyses").get_by_role("link")).to_have_text("<b>Pilot</b>")
    guest.button("Actions for <b>Pilot</b>").click()
    expect(guest.page.get_by_role("menu")).to_be_visible()
    guest.audit()
    guest.page.get_by_role("menuitem", name="Delete").click()
    guest.button("Delete").click()
    expect(guest.card("Analyses")).to_contain_text("No analyses yet")
    expect(guest.card("Data sets").get_by_role("link")).to_have_text("counts.tsv")


def test_a_comparison_scores_a_grid_against_known_classes(enter, tmp_path):
    user = enter()
    page = user.page
    page.goto("/#/compare")
    user.choose("Add an example", "Iris")
    expect(page.get_by_role("checkbox", name="Iris")).to_be_checked()
    page.get_by_role("radio", name="Your own grid").click()
    page.get_by_role("combobox", name="Method").click()
    for method in ("Fuzzy c-means", "CWFCM"):
        page.get_by_role("option", name=method).click()
    page.keyboard.press("Escape")
    page.get_by_role("combobox", name="Known classes").click()
    page.get_by_role("option", name="species").click()
    user.audit()
    user.button("Run comparison").click()
    with user.saving(tmp_path / "table.csv"):
        page.get_by_role("button", name="as CSV").first.click()
    assert "method=cwfcm" in (tmp_path / "table.csv").read_text()
    expect(page.get_by_role("row", name="method=cwfcm").get_by_role("cell", name="4", exact=True).first).to_be_visible()
    user.audit()
