"""The manual's code runs, its links lead somewhere, and its page of options is the Spec's."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from scripts.write_options import options_page
from subtyper.cli import main
from tests.services import Service, free_port, missing
from tests.tables import blobs

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture
def users_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    logs, groups = blobs([14, 12, 10], 60, apart=1.5)
    counts = np.rint(np.exp(4 + logs / 2)).T.rename_axis("gene")
    counts.iloc[:, 3:].to_csv("counts.tsv", sep="\t")
    counts.iloc[:, :3].to_csv("new.tsv", sep="\t")
    clinical = {
        "diagnosis": np.array(list("ABC"))[groups],
        "os_months": np.arange(36) + 1,
        "os_event": np.arange(36) % 2,
    }
    pd.DataFrame(clinical, logs.index).rename_axis("sample").to_csv("clinical.csv")
    for name, label in {"table": "diagnosis", "a": "class", "b": "class", "c": "class"}.items():
        logs.assign(**{label: clinical["diagnosis"]}).rename_axis("sample").to_csv(f"{name}.csv")


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.S | re.M)


def commands(code):
    """The arguments of each `subtyper` line, but for a synopsis, which has FILE, NAME or an [option]."""
    lines = re.findall(r"^(?:[A-Z]  )?subtyper (.*)", code.replace("\\\n", " "), re.M)
    return [shlex.split(line, comments=True) for line in lines if not re.search(r"FILE|NAME|\[", line)]


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(language == "python" or commands(code) for language, code in blocks(page))],
    ids=lambda page: page.name,
)
def test_the_code_runs(page, users_files, tmp_path):
    names = {}
    for language, code in blocks(page):
        if language == "python":
            exec(code, names)
        for arguments in commands(code):
            done = CliRunner().invoke(main, arguments, env={"SUBTYPER_DATA_DIR": str(tmp_path)})
            assert done.exit_code == 0, (arguments, done.output)


@pytest.fixture
def started(tmp_path):
    """The address of `scripts/start`, in a clone that is set up already: installing would disturb the other tests."""
    clone, port = tmp_path / "clone", free_port()
    shutil.copytree(ROOT / "scripts", clone / "scripts")
    for name in "pyproject.toml", "constraints.txt", "frontend/index.html", "backend/subtyper/static/index.html":
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        (clone / name).touch()
    (clone / ".venv/bin").mkdir(parents=True)
    (clone / ".venv/bin/subtyper").symlink_to(Path(sys.executable).with_name("subtyper"))
    (clone / ".venv/installed-plain").touch()
    command = [clone / "scripts/start", "--port", port, "--data-dir", tmp_path / "data"]
    env = {name: value for name, value in os.environ.items() if not name.startswith("SUBTYPER_")}
    with Service(command, tmp_path / "log", "Subtyper is at", {"env": env}) as server:
        server.wait()
        yield f"http://127.0.0.1:{port}"


def test_the_start_script_serves_the_page_and_the_curl_example(started, users_files):
    if not (shutil.which("curl") and shutil.which("jq")):
        missing("curl or jq is not installed")
    assert "<title>Subtyper</title>" in httpx.get(started, trust_env=False, timeout=180).text
    code = "".join(code for language, code in blocks(ROOT / "docs/api.md") if language == "sh")
    script = "export no_proxy=127.0.0.1\n" + code.replace("http://127.0.0.1:8000", started)
    printed = subprocess.run(["sh", "-ec", script], check=True, stdout=subprocess.PIPE, text=True).stdout
    assert "3 groups (p =" in printed.splitlines()[-1]
    assert pd.read_csv("assignments.csv")["cluster"].value_counts().tolist() == [12, 11, 10]


@each_page
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_page_of_options_is_current():
    assert (ROOT / "docs/options.md").read_text() == options_page(), "run python -m scripts.write_options"
