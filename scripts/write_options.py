"""Writes docs/options.md from the Spec: python -m scripts.write_options"""

import json
from itertools import groupby
from pathlib import Path
from typing import Any

from subtyper import Spec

INTRODUCTION = """\
# Options

The same options serve `subtyper.run(data, top_features=500)`, `subtyper run FILE --top-features 500`, the `spec` of a
REST request, and the page. An unknown option is an error. A range of k is `(2, 15)` in Python, `[2, 15]` in JSON and
`2-15` on the command line. [Preparation](preparation.md) and [Methods](methods.md) say what `auto` chooses.
"""


def _row(name: str, field: dict[str, Any]) -> str:
    shape = field.get("anyOf", [field])[0]
    choices = ", ".join(f"`{choice}`" for choice in shape.get("items", shape).get("enum", []))
    default = "" if field["default"] in (None, [], {}) else f"`{json.dumps(field['default']).strip(chr(34))}`"
    return f"| `{name}` | {default} | {field['description']}{f' Values: {choices}.' if choices else ''} |\n"


def options_page() -> str:
    page = INTRODUCTION
    for group, fields in groupby(Spec.model_json_schema()["properties"].items(), lambda item: item[1]["group"]):
        page += f"\n## {group}\n\n| Option | Default | Meaning |\n|---|---|---|\n" + "".join(
            _row(*each) for each in fields
        )
    return page


if __name__ == "__main__":
    (Path(__file__).parents[1] / "docs/options.md").write_text(options_page(), encoding="utf-8")
