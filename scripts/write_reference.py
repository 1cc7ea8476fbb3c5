"""Writes docs/python.md from the docstrings: python -m scripts.write_reference"""

import re
from pathlib import Path
from typing import Any

import griffe

ROOT = Path(__file__).parents[1]
INTRODUCTION = """\
# Python reference

This page is made from the docstrings, which `help()` also shows. To learn by example, start with the
[tutorial](tutorial.md) or a [guide](guides/tumours.md). [Options](options.md) lists the keywords of `run`.

The examples run in order. They take `counts.tsv` to be genes by samples, `clinical.csv` to describe its samples, and
`new.tsv` and `cohort.tsv` to hold other samples. Bad input raises `subtyper.InputError`, whose `message` says what to
do and whose `code` is stable.

```python
import subtyper
from subtyper import examples

result = subtyper.run("counts.tsv", annotations="clinical.csv")
result.save("results")
```
"""
# Under each heading, the functions and classes in reading order; for a class, what to call one, and its members.
CONTENTS: dict[str, list[str | tuple[str, str, str]]] = {
    "Analysing": ["run", "load"],
    "The result": [
        (
            "Result",
            "result",
            "verdict outcome k best_k p_value supported ks table gradient outliers warnings steps spec recipe "
            "provenance annotations profiles matrix feature_weights layers agreement labels confidence memberships "
            "evidence_at p_value_at consensus item_consensus cluster_consensus cdf tree order summary markers "
            "associations survival cox enrichment layers_at with_agreement name_groups displayed figure "
            "tabulate methods annotate save",
        )
    ],
    "New samples": [
        "Result.predict",
        "Result.validate",
        "Result.with_validations",
        "Result.with_predictions",
        ("describe.validation.Validation", "check", "verdict groups assignments effects aligned associations survival"),
    ],
    "Reading": [
        "read",
        "read_layers",
        ("Dataset", "data", "matrix annotations features feature_names controls"),
        "examples.load",
    ],
    "Comparing methods": ["compare", ("analysis.comparison.Comparison", "comparison", "tables warnings save")],
}


def _line(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|")


def _call(owner: str, member: Any) -> str:
    """Such as result.markers(k=None). Types are left to the words."""
    if not member.is_function:
        return f"{owner}.{member.name}"
    return f"{owner}.{member.name}({', '.join(_parameter(each) for each in member.parameters if each.name != 'self')})"


def _parameter(parameter: Any) -> str:
    if parameter.kind is griffe.ParameterKind.var_keyword:
        return f"**{parameter.name}"
    return str(parameter.name) if parameter.required else f"{parameter.name}={parameter.default}"


def _section(section: Any) -> str:
    if section.kind is griffe.DocstringSectionKind.parameters:
        rows = (f"| `{each.name.replace(', ', '`, `')}` | {_line(each.description)} |" for each in section.value)
        return "\n".join(["| Parameter | Meaning |", "|---|---|", *rows])
    if section.title == "Example":
        code = re.sub(r"(?m)^(>>>|\.\.\.) ?", "", section.value.description)
        return f"```python\n{code}\n```"
    return f"**{section.title}.** {section.value.description}" if section.title else str(section.value)


def _prose(member: Any) -> str:
    # Under "Returns", the words before a colon would be read as a type.
    docstring = griffe.Docstring(member.docstring.value.replace("\nReturns:", "\nWhat it returns:"))
    return "\n\n".join(map(_section, docstring.parse("google", warnings=False)))


def _entry(owner: str, member: Any) -> str:
    return f"\n### {owner}.{member.name}\n\n`{_call(owner, member)}`\n\n{_prose(member)}\n"


def _class(found: Any, owner: str, names: str) -> str:
    """Members that one line describes go in a table."""
    members = [found.all_members[name] for name in names.split()]
    brief = [member for member in members if "\n" not in member.docstring.value]
    rows = "".join(f"| `{_call(owner, member)}` | {_line(member.docstring.value)} |\n" for member in brief)
    entries = "".join(_entry(owner, member) for member in members if member not in brief)
    return f"\n### {found.name}\n\n{_prose(found)}\n\n| Member | Meaning |\n|---|---|\n{rows}{entries}"


def reference_page() -> str:
    package, page = griffe.load("subtyper", search_paths=[ROOT / "backend"]), INTRODUCTION
    for heading, items in CONTENTS.items():
        page += f"\n## {heading}\n"
        for item in items:
            if isinstance(item, str):
                page += _entry(item.rpartition(".")[0].lower() or "subtyper", package[item])
            else:
                page += _class(package[item[0]], *item[1:])
    return page


if __name__ == "__main__":
    (ROOT / "docs/python.md").write_text(reference_page(), encoding="utf-8")
