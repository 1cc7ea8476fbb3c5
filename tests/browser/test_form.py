"""From a file to a run: what runs is what the page shows."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from subtyper.options.spec import Spec


def test_a_reading_is_asked_for_and_corrected(enter, tmp_path):
    names = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen", "imp", "jay", "kea", "lynx", "mole", "newt"]
    values = np.random.default_rng(0).normal(size=(8, 6)).round(2)
    values[0, 0] = 1234.56
    pd.DataFrame(values, index=names[:8], columns=names[8:]).to_csv(tmp_path / "square.csv")
    pd.DataFrame({"sample": names[8:], "diet": list("aabbcc")}).to_csv(tmp_path / "diet.csv", index=False)
    user = enter()
    page, reading = user.page, user.card("1. Check the reading")
    user.upload(tmp_path / "square.csv")
    user.button("The samples are the rows").click()
    user.expect_refusal(422)
    expect(reading).to_contain_text("Samples8Features6")
    expect(reading.locator("tbody td").first).to_have_text("1234.56")
    address = page.url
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
    assert page.url == address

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
    assert {field.title for name, field in Spec.model_fields.items() if not name.startswith("layer_")} <= set(labels)

    page.get_by_role("combobox", name="Drop samples where").click()
    page.get_by_role("option", name="site = mouth").click()
    page.get_by_role("combobox", name="Drop samples", exact=True).fill("007")
    page.keyboard.press("Enter")
    page.get_by_label("Least prevalence").clear()
    page.keyboard.type("0.05")
    page.get_by_label("Feature weights").select_option("own")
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
    expect(form).to_contain_text("“Replicates” names 'colour', which is not an annotation")
    user.expect_refusal(422)
    page.get_by_role("combobox", name="Replicates", exact=True).fill("none")
    expect(form.get_by_role("note")).to_have_count(0)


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
    user.choose("Add an example", "Wine")
    user.field("Known classes in Iris flowers").select_option("species")
    expect(user.button("Run comparison")).to_be_disabled()
    page.get_by_role("combobox", name="Known classes in Wine").select_option("cultivar")
    page.get_by_role("button", name="Iris flowers: read as 150 samples").click()
    expect(user.card("The reading of Iris flowers")).to_contain_text("Samples150Features4")
    user.audit()
    user.button("Run comparison").click()
    with user.saving(tmp_path / "table.csv"):
        page.get_by_role("button", name="as CSV").first.click()
    assert "method=cwfcm" in (tmp_path / "table.csv").read_text()
    row = user.card("Scores").get_by_role("row", name="Iris flowers Canberra-weighted fuzzy c-means")
    expect(row.get_by_role("cell", name="4", exact=True).first).to_be_visible()
    user.audit()


def test_a_mistyped_option_blocks_the_run_even_once_it_is_hidden(enter, files):
    user = enter()
    page, run = user.page, user.button("Run analysis")
    user.upload(files / "counts.tsv", files / "clinical.csv")
    more = page.get_by_role("button", name="More options")
    more.click()
    user.field("Keep samples where").fill("site gut")
    run.click(force=True)
    page.get_by_label("Feature weights").select_option("own")
    page.get_by_label("Your weights").press_sequentially("Genus00 2,5")
    page.get_by_label("Polynomial").press_sequentially("x")
    more.click()
    for reason in ("Keep samples where: Remove “site gut”", "Feature weights: “Genus00 2,5”", "Polynomial: Give"):
        expect(page.get_by_role("status").filter(has_text=reason)).to_be_in_viewport()
    expect(run).to_be_disabled()
    page.get_by_label("Most groups").press("Enter")
    assert user.context.request.get("/api/v1/analyses").json() == []

    more.click()
    expect(page.get_by_label("Your weights")).to_have_value("Genus00 2,5")
    page.get_by_label("Feature weights").select_option("auto")
    page.get_by_label("Polynomial").clear()
    user.field("Keep samples where").press("Backspace")
    user.field("Keep samples where").fill("site=gut")
    with page.expect_request("**/analyses") as request:
        run.click()
    assert request.value.post_data_json["spec"] == {"keep_where": {"site": ["gut"]}}


def test_a_run_waits_for_corrections_and_annotations(enter, files):
    user = enter()
    page, run = user.page, user.button("Run analysis")
    user.upload(files / "genera.csv")
    user.button("Correct the reading").click()
    user.field("Samples are in").select_option("columns")
    expect(page.get_by_text("A correction to the reading of genera.csv is not applied")).to_be_visible()
    expect(run).to_be_disabled()
    user.button("Discard").click()
    expect(run).to_be_enabled()

    with user.delaying("**/reading"):
        page.get_by_label("Add sample annotations").set_input_files(files / "clinical.csv")
        expect(run).to_be_disabled()
    expect(user.card("1. Check the reading")).to_contain_text("gut (24)")
    expect(run).to_be_enabled()


def test_the_way_back_from_a_result_finds_the_form_as_it_was(enter, files):
    user = enter()
    page = user.page
    user.upload(files / "genera.csv")
    page.get_by_role("radio", name="Fuzzy c-means Lets").click()
    page.get_by_label("Most groups").fill("4")
    user.button("Run analysis").dblclick()
    user.await_verdict()
    assert len(user.context.request.get("/api/v1/analyses").json()) == 1
    page.go_back()
    expect(page.get_by_role("radio", name="Fuzzy c-means Lets")).to_be_checked()
    expect(page.get_by_label("Most groups")).to_have_value("4")


def test_a_changed_file_is_named_and_whoever_leaves_an_upload_is_left_alone(enter, files, tmp_path):
    user, path = enter(), tmp_path / "draft.tsv"
    page = user.page
    path.write_text("to be filled in")
    page.goto("/")
    page.get_by_label("Drop your data table").set_input_files(path)
    expect(user.button("Remove draft.tsv")).to_be_visible()
    path.write_bytes((files / "counts.tsv").read_bytes())
    user.button("Continue").click()
    expect(page.get_by_role("alert")).to_contain_text("“draft.tsv” was changed or moved after you chose it")

    page.get_by_label("Drop your data table").set_input_files(files / "genera.csv")
    expect(user.button("Remove genera.csv")).to_be_visible()
    with user.delaying("**/datasets"):
        user.button("Continue").click()
        page.get_by_role("link", name="History").click()
        expect(user.card("Analyses")).to_be_visible()
    expect(page.get_by_text("“genera.csv” is in your History")).to_be_visible()
    expect(user.card("Data sets")).to_contain_text("genera.csv")


def test_a_dropped_folder_of_one_file_for_each_sample_becomes_one_table(enter, files, tmp_path):
    counts = pd.read_csv(files / "counts.tsv", sep="\t", index_col=0).iloc[:, 3:15]
    for sample, column in counts.items():
        (tmp_path / "run" / sample).mkdir(parents=True)
        column.to_csv(tmp_path / "run" / sample / "counts.txt", sep="\t", header=False)
    (tmp_path / "run" / ".DS_Store").write_bytes(bytes(64))
    user = enter()
    user.page.goto("/")
    user.drop("Drop your data table", tmp_path / "run")
    user.drop("Sample annotations", files / "clinical.csv")
    expect(user.page.get_by_role("button", name="Remove")).to_have_count(13)
    user.button("Continue").click()
    expect(user.card("1. Check the reading")).to_contain_text("Samples12Features30")
    expect(user.card("1. Check the reading")).to_contain_text("gut (12)")


def test_a_click_changes_what_a_column_is_and_attached_files_are_replaced(enter, files, tmp_path):
    clinical = pd.read_csv(files / "clinical.csv", dtype=str)
    clinical.rename(columns={"site": "organ"}).to_csv(tmp_path / "organs.csv", index=False)
    user = enter()
    reading = user.card("1. Check the reading")
    user.upload(files / "genera.csv", files / "clinical.csv")
    user.choose("Genus00: Data", "Annotation")
    expect(reading).to_contain_text("Features29")
    expect(reading).to_contain_text("2 sample annotations")
    user.choose("Genus00: Annotation", "Data")
    expect(reading).to_contain_text("Features30")

    user.page.get_by_label("File to replace clinical.csv").set_input_files(tmp_path / "organs.csv")
    expect(reading).to_contain_text("1 sample annotationorgan")
    user.button("Remove organs.csv").click()
    expect(reading).to_contain_text("No sample annotations")


def test_an_example_keeps_its_source_when_it_is_read_again(enter):
    user = enter()
    user.page.goto("/")
    user.page.get_by_role("button", name="Iris flowers").click()
    user.card("1. Check the reading").get_by_role("columnheader").first.get_by_role("button").click()
    user.page.get_by_role("menuitem", name="Set aside").click()
    expect(user.card("1. Check the reading")).to_contain_text("Features3")
    expect(user.page.get_by_text("Source:")).to_be_visible()
