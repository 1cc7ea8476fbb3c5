"""A program that follows the docs of release 0.1.0 still runs."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from subtyper.cli import main
from tests.test_docs import commands, users_files  # noqa: F401

_, *PARTS = re.split(r"^## (.*)\n", (Path(__file__).parent / "0.1.0/docs.md").read_text(), flags=re.M)
PAGES = dict(zip(PARTS[::2], PARTS[1::2], strict=True))


@pytest.mark.usefixtures("users_files")
@pytest.mark.parametrize("page", PAGES)
def test_the_code_runs(page):
    names = {}
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", PAGES[page], re.S | re.M):
        if language == "python":
            exec(code, names)
        for arguments in commands(code.replace("[", "").replace("]", "")):
            done = CliRunner().invoke(main, arguments)
            assert done.exit_code == 0, (arguments, done.output)
