"""Several tables on the same samples."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def layers(tmp_path_factory):
    """Simulated layers for 48 samples in two groups. The proteins are noise, and the last 8 samples lack them."""
    folder, rng = tmp_path_factory.mktemp("layers"), np.random.default_rng(0)
    samples = [f"P{number:02}" for number in range(48)]
    signal = np.repeat([[3] * 10 + [0] * 10, [0] * 10 + [3] * 10], [28, 20], axis=0)
    for name, values in {"rna": rng.normal(signal), "protein": rng.normal(size=(40, 12))}.items():
        table = pd.DataFrame(values, index=samples[: len(values)]).add_prefix(name)
        table.to_csv(folder / f"{name}.csv", index_label="sample")
    return folder


def test_a_layer_is_added_weighted_and_found_to_carry_the_groups(enter, layers):
    user = enter()
    page, form = user.page, user.card("1. Check the layers")
    user.upload(layers / "rna.csv")
    page.get_by_role("link", name="Add another layer").click()
    expect(user.button("Run analysis")).to_be_disabled()
    user.button("Upload a layer").click()
    page.get_by_label("Drop your data table").set_input_files(layers / "protein.csv")
    user.button("Continue").click()
    expect(form.get_by_role("row")).to_have_text(["Samplesrnaprotein", "40YesYes", "8Yes–"])

    protein = page.get_by_role("group", name="Layer protein")
    protein.get_by_role("button", name="Options for this layer alone").click()
    protein.get_by_label("Transform").select_option("none")
    protein.get_by_label("Weight", exact=True).fill("0")
    expect(page.get_by_text("The weight of protein must be above 0")).to_be_visible()
    protein.get_by_label("Weight", exact=True).fill("0.5")
    page.get_by_role("group", name="Layer rna").get_by_label("Layer", exact=True).fill("mRNA")
    page.get_by_label("Most groups").fill("3")
    expect(form.get_by_role("columnheader", name="mRNA", exact=True)).to_be_visible()
    user.audit()
    with page.expect_request("**/analyses") as request:
        user.run()
    sent = request.value.post_data_json
    assert sent["layer_names"] == ["mRNA", "protein"]
    assert sent["spec"] == {
        "k": [2, 3],
        "layer_weights": {"protein": 0.5},
        "layer_options": {"protein": {"transform": "none"}},
    }
    expect(user.card("Group 2")).to_contain_text("20 samples")
    expect(page.get_by_text("Layer weights: protein = 0.5 · In protein, Transform: None")).to_be_visible()
    user.open_tab("Layers")
    expect(page.get_by_role("row", name="mRNA").first).to_contain_text("Yes")
    user.audit()

    user.open_tab("New samples")
    user.field("Data set with their mRNA").select_option(label="rna.csv")
    user.button("Assign to the groups").click()
    expect(page.get_by_role("tabpanel")).to_contain_text("48 rows")

    user.choose("Actions for", "Rerun with changes")
    expect(protein.get_by_label("Weight", exact=True)).to_have_value("0.5")
    expect(protein).to_contain_text("(1 set)")


def test_a_dropped_folder_of_matrices_offers_its_layers(enter, layers):
    user = enter()
    user.page.goto("/")
    user.drop("Drop your data table", layers)
    user.button("Continue").click()
    user.button("Analyse the layers together").click()
    expect(user.page.get_by_role("group", name="Layer rna")).to_contain_text("48 samples × 20 features")
    expect(user.page.get_by_role("group", name="Layer protein")).to_contain_text("40 samples × 12 features")
