"""The Python, the command line and the curl calls that repeat an analysis."""

import json
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from subtyper.options.spec import Spec


def snippets(
    spec: Spec,
    *,
    file: str,
    annotations: Sequence[str],
    reading: Mapping[str, Any],
    example: str | None,
    base_url: str,
    parts: Sequence[str] = (),
) -> dict[str, str]:
    """`parts` are the files in `file`, where that is a folder: curl sends them one by one."""
    options = spec.model_dump(exclude_defaults=True)
    if example:
        load = f"from subtyper import examples\n\ndata = examples.load({example!r})"
        source, upload = ["--example", example], [f"-X POST {shlex.quote(f'{base_url}/api/v1/examples/{example}')}"]
    else:
        given = ({"annotations": list(annotations)} if annotations else {}) | dict(reading)
        load = f"\ndata = subtyper.read({_python_arguments(repr(file), given)})"
        source = [f"./{file}" if file.startswith("-") else file, *_repeated(given)]
        paths = _pairs({"file": list(parts or [file]), "annotations": list(annotations)})
        fields = [f"-F {shlex.quote(f'{name}=@{json.dumps(path, ensure_ascii=False)}')}" for name, path in paths]
        fields += [f"--form-string {shlex.quote(f'{name}={value}')}" for name, value in _pairs(reading)]
        upload = [*fields, shlex.quote(f"{base_url}/api/v1/datasets")]
    python = f"import subtyper\n{load}\nresult = subtyper.run({_python_arguments('data', options)})\n"
    return {
        "python": python + 'print(result.verdict)\nresult.save("results")\n',
        "cli": shlex.join(["subtyper", "run", *source, *as_arguments(spec), "--out", "results"]) + "\n",
        "curl": _curl(" ".join(upload), options, shlex.quote(f"{base_url}/api/v1/analyses")),
    }


def as_arguments(spec: Spec) -> list[str]:
    """The words that give this spec on the command line."""
    options = spec.model_dump(exclude_defaults=True)
    for name, value in options.items():
        if isinstance(value, tuple):
            options[name] = "-".join(map(str, value))
        elif name == "polynomial":
            options[name] = ",".join(f"{coefficient:.17g}" for coefficient in value)
        elif isinstance(value, dict) or value == []:
            options[name] = json.dumps(value, ensure_ascii=False)
    return _repeated(options)


def _pairs(options: Mapping[str, Any]) -> list[tuple[str, Any]]:
    return [(name, each) for name, value in options.items() for each in (value if isinstance(value, list) else [value])]


def _repeated(options: Mapping[str, Any]) -> list[str]:
    words = []
    for name, value in _pairs(options):
        words += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return words


def _python_arguments(first: str, keywords: Mapping[str, Any]) -> str:
    return ", ".join([first, *(f"{name}={value!r}" for name, value in keywords.items())])


def _curl(upload: str, options: Mapping[str, Any], analyses: str) -> str:
    return f"""\
id_of() {{ python3 -c 'import json, sys; print(json.load(sys.stdin)["id"])'; }}
dataset=$(curl -sS {upload} | id_of)
spec={shlex.quote(json.dumps(options, ensure_ascii=False))}
analysis=$(curl -sS -H 'Content-Type: application/json' \\
  -d "{{\\"dataset_id\\": \\"$dataset\\", \\"spec\\": $spec}}" {analyses} | id_of)
curl -sS -N {analyses}/"$analysis"/events  # returns when the analysis ends
curl -sS -o results.zip {analyses}/"$analysis"/archive
"""
