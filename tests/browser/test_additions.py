"""What a user adds to a finished analysis: survival columns, gene sets, other methods and new samples."""

import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser.driving import analyse


def test_survival_is_asked_about_named_and_adjusted(enter, files, tmp_path):
    clinical, rng = pd.read_csv(files / "clinical.csv", dtype=str), np.random.default_rng(0)
    clinical["os_months"] = rng.exponential(np.where(clinical["site"] == "gut", 10, 40)).round(1) + 1
    clinical["os_status"] = np.where(clinical.index % 3, "A", "B")
    clinical["age"] = rng.integers(40, 80, len(clinical))
    clinical.to_csv(tmp_path / "clinical.csv", index=False)
    user = analyse(enter(), files, tmp_path / "clinical.csv")
    page = user.page
    user.open_tab("Annotations")
    expect(user.card("Survival")).to_have_count(0)
    user.button("Say which is the event").click()
    expect(user.button("Compare survival")).to_be_disabled()
    page.get_by_role("checkbox", name="B", exact=True).check()
    user.audit()
    user.button("Compare survival").click()
    expect(page.get_by_text("os_months, with the event where os_status is B")).to_be_visible()
    expect(user.plot("Survival")).to_contain_text(re.compile("log-rank", re.IGNORECASE))
    with user.saving(tmp_path / "survival.csv"):
        user.button("Save Survival by group as CSV").click()
    assert pd.read_csv(tmp_path / "survival.csv")["events"].sum() == 18

    forest = user.plot("Hazard ratios")
    expect(forest).to_contain_text("age")
    user.field("Adjust the hazard ratios for").press("Backspace")
    expect(forest).not_to_contain_text("age")


def test_a_users_own_sets_name_the_groups_until_they_are_removed(enter, files, tmp_path):
    firsts = {"Gut flora": 0, "Skin flora": 6, "Oral flora": 12}
    lines = (f"{name}\t" + "".join(f"\tGenus{first + n:02}" for n in range(6)) for name, first in firsts.items())
    (tmp_path / "habitats.gmt").write_text("\n".join(lines))
    user = analyse(enter(), files)
    user.page.get_by_role("tab", name="Pathways").click()
    user.drop("Add your own sets", tmp_path / "habitats.gmt")
    expect(user.card("Gene sets")).to_contain_text("Oral flora")
    user.audit()
    user.open_tab("Groups")
    expect(user.card("Group 2")).to_contain_text("Raised processes: Skin flora")
    user.open_tab("Pathways")
    user.button("Remove habitats.gmt").click()
    expect(user.card("Gene sets")).to_have_count(0)


def test_one_press_shows_whether_other_methods_agree(enter, files):
    user = analyse(enter(), files)
    user.open_tab("Other methods")
    user.button("Try other methods").click()
    user.open_tab("Groups")
    user.open_tab("Other methods")
    expect(user.page.get_by_role("tabpanel")).to_contain_text("k-means")
    expect(user.button("Try other methods")).to_have_count(0)
    user.audit()


def test_new_samples_and_a_second_cohort_are_kept_and_shared_only_on_purpose(enter, files, tmp_path):
    owner, guest = analyse(enter(), files), enter()
    page = owner.page
    owner.open_tab("New samples")
    owner.drop("Drop a table of new samples", files / "new.csv")
    expect(page.get_by_text("new.csv: read as 3 samples × 30 features")).to_be_visible()
    owner.button("Assign to the groups").click()
    assigned = page.get_by_role("row", name=re.compile("P5[456]"))
    expect(assigned).to_have_text([re.compile(f"P{53 + group}Group {group}") for group in (1, 2, 3)])

    owner.drop("Drop a table of new samples", files / "genera.csv")
    owner.button("Test whether the groups replicate").click()
    replicated = page.get_by_role("row", name=re.compile("genera.csv.*Yes"))
    expect(replicated).to_have_count(3)
    page.reload()
    expect(replicated).to_have_count(3)
    owner.audit()

    owner.card("Kept with this analysis").get_by_role("listitem").filter(has_text="genera").get_by_role(
        "checkbox"
    ).check()
    owner.settle()
    guest.page.goto(page.url)
    expect(guest.page.get_by_role("row", name=re.compile("genera.csv.*Yes"))).to_have_count(3)
    expect(guest.page.locator("main")).not_to_contain_text("P54")
    guest.page.get_by_label("Drop a table of new samples").set_input_files(files / "new.csv")
    guest.open_tab("Groups")
    guest.open_tab("New samples")
    with guest.saving(tmp_path / "new.csv"):
        guest.button("Save as CSV").click()
    assert pd.read_csv(tmp_path / "new.csv")["cluster"].tolist() == [1, 2, 3]

    owner.button("Remove genera.csv").click()
    expect(replicated).to_have_count(0)
