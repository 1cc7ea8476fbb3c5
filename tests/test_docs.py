"""The manual's code runs, its links lead somewhere, and its generated pages are current."""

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

from scripts.write_guides import GUIDES, with_output
from scripts.write_options import options_page
from scripts.write_reference import reference_page
from subtyper.cli import main
from subtyper.genes.mapping import symbols
from subtyper.present import registry
from tests.services import Service, free_port, missing, program
from tests.tables import blobs

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture
def users_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    logs, groups = blobs([14, 12, 10], 300, apart=1)
    logs.columns = symbols(np.arange(300))
    counts = np.rint(np.exp(4 + logs / 2)).T.rename_axis("gene")
    cohort = pd.DataFrame(np.random.default_rng(0).poisson(counts), counts.index, counts.columns + "b")
    (tmp_path / "study").mkdir()
    tables = {"counts": counts.iloc[:, 3:], "new": counts.iloc[:, :3], "cohort": cohort}
    for name, table in (tables | {"study/mrna": counts[:200], "study/protein": counts[200:]}).items():
        table.to_csv(f"{name}.tsv", sep="\t")
    clinical = {
        "diagnosis": np.array(list("ABC"))[groups],
        "age": 40 + np.arange(36) * 7 % 31,
        "stage": ["I", "II", "III"] * 12,
        "os_months": np.arange(36) * 11 % 37 + 1,
        "os_event": np.arange(36) % 2,
    }
    for name, samples in {"clinical": counts.columns, "cohort_clinical": cohort.columns}.items():
        pd.DataFrame(clinical, samples).rename_axis("sample").to_csv(f"{name}.csv")
    for name, label in {"table": "diagnosis", "a": "class", "b": "class", "c": "class"}.items():
        logs.iloc[:, :60].assign(**{label: clinical["diagnosis"]}).rename_axis("sample").to_csv(f"{name}.csv")


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.S | re.M)


def commands(code):
    """The arguments of each `subtyper` line, but for a synopsis, which has FILE, NAME or an [option]."""
    lines = re.findall(r"^(?:[A-Z]  )?subtyper (.*)", code.replace("\\\n", " "), re.M)
    return [shlex.split(line, comments=True) for line in lines if not re.search(r"FILE|NAME|\[", line)]


def has_code(page):
    return any(language in ("python", "r") or commands(code) for language, code in blocks(page))


@pytest.mark.parametrize("page", [page for page in PAGES if has_code(page)], ids=lambda page: page.name)
def test_the_code_runs(page, users_files, tmp_path):
    names = {}
    for language, code in blocks(page):
        if language == "python" and page not in GUIDES:
            exec(code, names)
        if language == "r":
            path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
            subprocess.run(
                [program("Rscript"), "-"], input=code, text=True, env=os.environ | {"PATH": path}, check=True
            )
        for arguments in commands(code):
            done = CliRunner().invoke(main, arguments, env={"SUBTYPER_DATA_DIR": str(tmp_path)})
            assert done.exit_code == 0, (arguments, done.output)


@pytest.mark.parametrize("page", GUIDES, ids=lambda page: page.name)
def test_a_guide_shows_what_its_code_prints(page):
    assert page.read_text() == with_output(page.read_text()), "run python -m scripts.write_guides, and reread the guide"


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


def test_the_python_reference_is_current():
    assert (ROOT / "docs/python.md").read_text() == reference_page(), "run python -m scripts.write_reference"


def test_the_page_of_results_names_every_figure_and_table():
    page = (ROOT / "docs/results.md").read_text()
    figures, _, tables = page.partition("\n## Figures")[2].partition("\n## Tables")
    assert [row.name for row in registry.all_figures() if f"`{row.name}`" not in figures] == []
    assert [row.name for row in registry.all_tables() if f"`{row.name}`" not in tables] == []
