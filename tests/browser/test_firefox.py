"""The main flow in Firefox. Playwright drives only its own build of it, so this speaks Firefox's Marionette."""

import json
import socket

import pandas as pd
import pytest

from tests.browser.driving import DESKTOP, KEY, PATIENCE_MS, need_page
from tests.services import Service, free_port, program, wait_for

COLLECT_FAULTS = """
    window.faults = [];
    for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"])
        addEventListener(kind, event => faults.push(String(event.message ?? event.reason ?? event.violatedDirective)));
"""


class Firefox:
    """WebDriver's commands, each as JSON after its length and a colon."""

    def __init__(self, stream):
        self.stream = stream
        self._receive()
        self.ask("NewSession", timeouts={"implicit": PATIENCE_MS})
        self.ask("SetWindowRect", **DESKTOP)

    def _receive(self):
        length = b""
        while not length.endswith(b":"):
            length += self.stream.read(1) or pytest.fail("Firefox has closed")
        return json.loads(self.stream.read(int(length[:-1])))

    def ask(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters])
        self.stream.write(f"{len(message)}:{message}".encode())
        self.stream.flush()
        _, _, error, answer = self._receive()
        assert not error, error["message"]
        return answer.get("value")

    def find(self, path):
        return self.ask("FindElement", using="xpath", value=path)

    def act(self, command, path, **parameters):
        element = self.find(path)
        # To the middle, clear of the bars that stay at the top and the bottom.
        self.ask("ExecuteScript", script="arguments[0].scrollIntoView({block: 'center'})", args=[element])
        return self.ask(command, id=next(iter(element.values())), **parameters)

    def click(self, path):
        self.act("ElementClick", path)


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
        with socket.create_connection(("127.0.0.1", port)) as connection, connection.makefile("rwb") as stream:
            yield Firefox(stream)


def test_from_upload_to_download(firefox, site, files, tmp_path):
    def saved(name):
        return wait_for(lambda: (tmp_path / name).exists() and (tmp_path / name).stat().st_size and tmp_path / name)

    firefox.ask("Navigate", url=site.url)
    firefox.ask("ExecuteScript", script=COLLECT_FAULTS)
    firefox.act("ElementSendKeys", "//input[@type='password']", text=KEY)
    firefox.click("//button[.='Enter']")
    for label, name in {"Drop your data table": "counts.tsv", "Sample annotations": "clinical.csv"}.items():
        firefox.act("ElementSendKeys", f"//input[starts-with(@aria-label, '{label}')]", text=str(files / name))
        firefox.find(f"//button[@aria-label='Remove {name}']")
    firefox.click("//button[.='Continue']")
    firefox.click("//button[.='Run analysis']")
    assert firefox.act("GetElementText", "//section[@aria-label='Verdict']//h2").startswith("3 groups (p =")

    firefox.click("//*[@role='radiogroup']//label[.='2']")
    firefox.find("//*[@aria-label='Clustering heatmap'][contains(., '(n = 30)')]")
    firefox.click("//button[@aria-label='Save Clustering heatmap as SVG']")
    assert "(n = 30)" in saved("heatmap_k2.svg").read_text()
    firefox.click("//button[.='Download']")
    firefox.click("//*[@role='menuitem'][starts-with(., 'Group of each sample')]")
    assert pd.read_csv(saved("assignments_k2.csv"))["cluster"].nunique() == 2
    firefox.click("//*[@role='tab'][.='Markers']")
    firefox.find("//*[@role='tabpanel'][contains(., '60 rows')]")
    assert firefox.ask("ExecuteScript", script="return window.faults") == []
