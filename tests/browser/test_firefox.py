"""The main flow in Firefox. Playwright drives only its own build of it, so this uses Mozilla's Marionette."""

import json

import pandas as pd
import pytest
from marionette_driver.marionette import Marionette

from tests.browser.driving import KEY, PATIENCE_MS, need_page
from tests.services import Service, free_port, program, wait_for

COLLECT_FAULTS = """
    window.faults = [];
    for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"])
        addEventListener(kind, event => faults.push(String(event.message ?? event.reason ?? event.violatedDirective)));
"""


@pytest.fixture
def firefox(tmp_path):
    need_page()
    port, profile = free_port(), tmp_path / "profile"
    preferences = {"marionette.port": port, "browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
    profile.mkdir()
    (profile / "user.js").write_text("".join(f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in preferences.items()))
    command = [program("firefox-esr"), "--headless", "--marionette", "--profile", profile]
    with Service(command, tmp_path / "firefox.log", f"Listening on port {port}") as service:
        service.wait()
        driver = Marionette(port=port)
        driver.start_session()
        driver.timeout.implicit = PATIENCE_MS / 1000
        yield driver
        driver.delete_session()


def test_from_upload_to_download(firefox, site, files, tmp_path):
    def find(path):
        return firefox.find_element("xpath", path)

    def click(path):
        # Scrolled to the middle, clear of the bars that stay at the top and the bottom.
        firefox.execute_script("arguments[0].scrollIntoView({block: 'center'})", [find(path)])
        find(path).click()

    def saved(name):
        return wait_for(lambda: (tmp_path / name).exists() and (tmp_path / name).stat().st_size and tmp_path / name)

    firefox.set_window_rect(width=1280, height=900)
    firefox.navigate(site.url)
    firefox.execute_script(COLLECT_FAULTS, sandbox=None)
    find("//input[@type='password']").send_keys(KEY)
    click("//button[.='Enter']")
    for label, name in {"Drop your data table": "counts.tsv", "Sample annotations": "clinical.csv"}.items():
        find(f"//input[starts-with(@aria-label, '{label}')]").send_keys(str(files / name))
        find(f"//button[@aria-label='Remove {name}']")
    click("//button[.='Continue']")
    click("//button[.='Run analysis']")
    assert find("//section[@aria-label='Verdict']//h2").text.startswith("3 groups (p =")

    click("//*[@role='radiogroup']//label[.='2']")
    find("//*[@aria-label='Clustering heatmap'][contains(., '(n = 30)')]")
    click("//button[@aria-label='Save Clustering heatmap as SVG']")
    assert "(n = 30)" in saved("heatmap_k2.svg").read_text()
    click("//button[.='Download']")
    click("//*[@role='menuitem'][starts-with(., 'Group of each sample')]")
    assert pd.read_csv(saved("assignments_k2.csv"))["cluster"].nunique() == 2
    click("//*[@role='tab'][.='Markers']")
    find("//*[@role='tabpanel'][contains(., '60 rows')]")
    assert firefox.execute_script("return window.faults", sandbox=None) == []
