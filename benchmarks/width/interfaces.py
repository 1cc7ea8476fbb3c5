"""Each method with its default options, from a CSV file to the answer, through each interface."""

import re
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import subtyper
from benchmarks.common import once, rounded
from benchmarks.server_common import follow, serving
from benchmarks.width.inputs import INPUTS
from tests import services
from tests.api.client import User, expect
from tests.browser.driving import Visitor, chromium

METHODS = {"auto": "Automatic", "pwsc": "PWSC", "fcm": "Fuzzy c-means", "cwfcm": "CWFCM", "mwa": "MWA"}


def _in_python(file: Path, method: str) -> None:
    subtyper.run(file, method=method)


def _on_the_command_line(file: Path, method: str) -> None:
    command = services.subtyper("run", file, "--method", method, "--out", file.parent / "out")
    subprocess.run(command, check=True, capture_output=True)


def _through_rest(user: User, file: Path, method: str) -> str:
    dataset = expect(201, user.post("/datasets", files={"file": (file.name, file.read_bytes())}))
    job = user.submit(dataset, {"method": method})
    follow(user, job)
    expect(200, user.get(f"/analyses/{job['id']}/result"))
    return f"/analyses/{job['id']}"


def _in_the_page(visitor: Visitor, file: Path, method: str) -> None:
    visitor.upload(file)
    visitor.page.get_by_role("radio", name=re.compile(f"^{METHODS[method]}")).click()
    visitor.run()


def _fetch_everything(user: User, analysis: str, kind: str) -> None:
    for entry in expect(200, user.get(f"{analysis}/contents"))[kind]:
        user.get(f"{analysis}/{kind}/{entry if kind == 'files' else entry['name']}").raise_for_status()


def _open_every_tab(visitor: Visitor) -> None:
    for name in visitor.page.get_by_role("tab").all_inner_texts()[1:-1]:
        visitor.open_tab(name)


def rows() -> Iterator[list[str]]:
    with TemporaryDirectory() as folder, serving("embedded") as (site, user), chromium() as browser:
        files = {method: [Path(folder, f"{method}-{place}.csv") for place in range(len(INPUTS))] for method in METHODS}
        for method, paths in files.items():
            for each, path in zip(INPUTS, paths, strict=True):
                (each.replicated if method == "mwa" else each.frame).to_csv(path)
        visitor = Visitor(browser, site.url)
        _through_rest(user, files["auto"][0], "auto")
        time.sleep(10)  # the server's spare children finish warming
        ways: dict[str, Callable[[Path, str], object]] = {
            "Python": _in_python,
            "REST": partial(_through_rest, user),
            "the command line, saving everything": _on_the_command_line,
            "the page, until the first tab is drawn": partial(_in_the_page, visitor),
        }
        for way, analyse in ways.items():
            yield [f"**Default analysis of a file, through {way}**"]
            for method, paths in files.items():
                analyse(paths[0], method)
                yield [method, "", *(rounded(once(partial(analyse, path, method))) for path in paths)]

        yield ["**The outputs of `auto`, one after another**"]
        analyses = [_through_rest(user, path, "auto") for path in files["auto"]]
        for kind in "figures", "files":
            times = (once(partial(_fetch_everything, user, analysis, kind)) for analysis in analyses)
            yield [f"all {kind} through REST", "", *map(rounded, times)]
        seconds = []
        for path in files["auto"]:
            _in_the_page(visitor, path, "auto")
            seconds.append(once(partial(_open_every_tab, visitor)))
        yield ["all other tabs of the page", "", *map(rounded, seconds)]
        assert not visitor.faults, visitor.faults
