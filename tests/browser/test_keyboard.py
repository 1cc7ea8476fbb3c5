"""The whole job with no mouse, and an accessibility audit of every screen on the way."""

import re

import pandas as pd
from playwright.sync_api import expect

MOST_STOPS = 150


def reach(control):
    """Presses Tab until the control has the focus."""
    expect(control).to_be_enabled()
    for _ in range(MOST_STOPS):
        if control.evaluate("control => control === document.activeElement"):
            return
        control.page.keyboard.press("Tab")
    raise AssertionError(f"Tab does not reach {control}")


def press(control, key="Enter"):
    reach(control)
    control.page.keyboard.press(key)


def test_from_a_file_to_a_download_by_keyboard(enter, files, tmp_path):
    user = enter()
    page, keyboard = user.page, user.page.keyboard
    page.goto("/")
    user.audit()
    for zone, name in enumerate(["counts.tsv", "clinical.csv"]):
        with page.expect_file_chooser() as chooser:
            press(page.locator(".drop").nth(zone))
        chooser.value.set_files(files / name)
        expect(user.button(f"Remove {name}")).to_be_visible()
    press(user.button("Continue"))

    press(user.button("Genus00: Data"))
    expect(page.get_by_role("menu")).to_be_visible()
    user.audit()
    keyboard.press("ArrowUp")
    expect(page.get_by_role("menuitem", name="Set aside")).to_be_focused()
    keyboard.press("Enter")
    expect(user.card("1. Check the reading")).to_contain_text("Features29")
    press(page.get_by_label("Most groups"), "4")
    user.audit()
    press(user.button("Run analysis"))
    user.await_verdict()

    press(page.get_by_role("radiogroup", name="Number of groups").locator("input:checked"), "ArrowLeft")
    expect(user.card("Group 3")).to_have_count(0)
    tabs = page.get_by_role("tab").all()
    reach(tabs[0])
    for tab in tabs:
        expect(tab).to_have_attribute("aria-selected", "true")
        user.audit()
        keyboard.press("ArrowRight")

    press(user.button("Name group 1"))
    user.audit()
    keyboard.type("Gut\n")
    expect(user.card("Gut")).to_be_visible()
    expect(user.button("Name group 1")).to_be_focused()
    press(user.button("Download"))
    for item in ("^Report", "^Group of each sample"):
        keyboard.press("ArrowDown")
        expect(page.get_by_role("menuitem", name=re.compile(item))).to_be_focused()
    with user.saving(tmp_path / "groups.csv"):
        keyboard.press("Enter")
    assert pd.read_csv(tmp_path / "groups.csv")["cluster"].nunique() == 2
