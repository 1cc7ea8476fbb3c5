"""Runs the guides in docs/guides, and writes what their code prints into them: python -m scripts.write_guides

Read each guide afterwards: its words must still be true of what it prints.
"""

import io
import re
import textwrap
from contextlib import chdir, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

GUIDES = sorted((Path(__file__).parents[1] / "docs/guides").glob("*.md"))
WIDTH = 110
_CODE_AND_OUTPUT = re.compile(r"^(```python\n(.*?)^```\n)(?:\n```text\n.*?^```\n)?", re.S | re.M)


def with_output(guide: str) -> str:
    """The guide with a block of text under each block of Python that prints something."""
    names: dict[str, object] = {}

    def run(block: re.Match[str]) -> str:
        with redirect_stdout(io.StringIO()) as printed:
            exec(block[2], names)
        lines = "".join(f"{textwrap.fill(line, WIDTH)}\n" for line in printed.getvalue().splitlines())
        return block[1] + f"\n```text\n{lines}```\n" * bool(lines)

    with TemporaryDirectory() as folder, chdir(folder):
        return _CODE_AND_OUTPUT.sub(run, guide)


if __name__ == "__main__":
    for page in GUIDES:
        page.write_text(with_output(page.read_text(encoding="utf-8")), encoding="utf-8")
