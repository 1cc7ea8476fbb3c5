"""The Python, the command line and the curl calls that repeat an analysis."""

import json
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from subtyper.options.display import Display
from subtyper.options.spec import Spec


class Source(BaseModel):
    """Where a dataset came from, in the user's own names."""

    example: str | None = None
    files: list[str]
    """With the folders that they were given in."""
    annotation_files: list[str] = []
    """For an example, those that the user added."""
    options: dict[str, Any] = {}

    @property
    def reading(self) -> dict[str, Any]:
        return ({"annotations": self.annotation_files} if self.annotation_files else {}) | self.options


def outermost(files: Iterable[str]) -> list[str]:
    """The files and folders that the user gave."""
    return list(dict.fromkeys(name.partition("/")[0] for name in files))


@dataclass(frozen=True)
class Repeat:
    """An analysis as it is to be run again, shown in the same way and saved at `k`."""

    sources: Mapping[str, Source]
    """One, or one for each layer, by name."""
    spec: Spec
    display: Display = field(default_factory=Display)
    k: int | None = None
    gene_sets: Mapping[str, str] = field(default_factory=dict)
    """The name of each collection's GMT file."""
    agreement: bool = False

    def python(self) -> str:
        data = {name: _python_reading(source) for name, source in self.sources.items()}
        layers = "{\n" + "".join(f"    {name!r}: {call},\n" for name, call in data.items()) + "}"
        sets = ", ".join(f"{name!r}: read_gmt(Path({file!r}))" for name, file in self.gene_sets.items())
        shown = [f"{name}={value!r}" for name, value in self.display.model_dump(exclude_defaults=True).items()]
        shown += [f"gene_sets={{{sets}}}"] * bool(sets)
        lines = [
            *["from pathlib import Path", ""] * bool(sets),
            "import subtyper",
            *["from subtyper import examples"] * any(source.example for source in self.sources.values()),
            *["from subtyper.genes.gene_sets import read_gmt"] * bool(sets),
            "",
            f"data = {layers if len(data) > 1 else next(iter(data.values()))}",
            f"result = {_call('subtyper.run', 'data', **self.spec.model_dump(exclude_defaults=True))}",
            *[f"result = {_call('result.displayed', *shown)}"] * bool(shown),
            *["result = result.with_agreement()"] * self.agreement,
            "print(result.verdict)",
            _call("result.save", '"results"', **({"k": self.k} if self.k else {})),
        ]
        return "\n".join(lines) + "\n"

    def command_line(self) -> str:
        if len(self.sources) > 1:
            inputs = [word for name, source in self.sources.items() for word in _layer_flags(name, source)]
        else:
            (source,) = self.sources.values()
            inputs = ["--example", source.example] if source.example else list(map(_as_path, outermost(source.files)))
            inputs += _flags(source.reading)
        display = self.display
        shown = {
            "show_k": [self.k] if self.k else [],
            "hide": display.hidden,
            "show_identifier": display.identifiers,
            "name": [f"{group}={name}" for group, name in display.names.get(self.k or 0, {}).items()],
            **(display.survival[0].model_dump(exclude_defaults=True) if display.survival else {}),
            "adjust_for": [] if display.adjust_for is None else display.adjust_for or [""],
            "gene_sets": list(self.gene_sets.values()),
            "agreement": [True] * self.agreement,
        }
        words = [*inputs, *as_arguments(self.spec), *_flags(shown)]
        return shlex.join(["subtyper", "run", *words, "--out", "results"]) + "\n"

    def curl(self, base_url: str) -> str:
        variables = ["dataset"] if len(self.sources) == 1 else [f"layer{n + 1}" for n in range(len(self.sources))]
        body: dict[str, Any]
        if len(variables) == 1:
            inputs, body = r"\"dataset_id\": \"$dataset\"", {}
        else:
            ids = ", ".join(rf"\"${variable}\"" for variable in variables)
            inputs, body = rf"\"dataset_ids\": [{ids}]", {"layer_names": list(self.sources)}
        body |= {"spec": self.spec.model_dump(exclude_defaults=True)}
        if shown := self.display.model_dump(exclude_defaults=True):
            body |= {"display": shown}
        sets = [word for file in self.gene_sets.values() for word in _curl_file("file", file)]
        agreement = [
            'agreement=$(call -X POST "$api/analyses/$analysis/agreement" | id_of)',
            'call -N "$api/additions/$agreement/events"',
        ]
        lines = [
            f"api={shlex.quote(f'{base_url}/api/v1')}",
            'call() { curl -sS -b cookies -c cookies "$@"; }  # the file keeps the owner token',
            """id_of() { python3 -c 'import json, sys; print(json.load(sys.stdin)["id"])'; }""",
            *(line for pair in zip(variables, self.sources.values(), strict=True) for line in _curl_upload(*pair)),
            f"options={shlex.quote(json.dumps(body, ensure_ascii=False)[1:-1])}",
            "analysis=$(call -H 'Content-Type: application/json' \\",
            f'  -d "{{{inputs}, $options}}" "$api/analyses" | id_of)',
            'call -N "$api/analyses/$analysis/events"  # returns when the analysis ends',
            *[f'call {shlex.join(sets)} "$api/analyses/$analysis/gene-sets"'] * bool(sets),
            *agreement * self.agreement,
            f'call -o results.zip "$api/analyses/$analysis/archive{f"?k={self.k}" if self.k else ""}"',
        ]
        return "\n".join(lines) + "\n"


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
    return _flags(options)


def _pairs(options: Mapping[str, Any]) -> list[tuple[str, Any]]:
    return [(name, each) for name, value in options.items() for each in (value if isinstance(value, list) else [value])]


def _flags(options: Mapping[str, Any]) -> list[str]:
    words = []
    for name, value in _pairs(options):
        words += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return words


def _layer_flags(name: str, source: Source) -> list[str]:
    files = [f"example:{source.example}"] if source.example else outermost(source.files)
    reading = [f"{name}={json.dumps(source.reading, ensure_ascii=False)}"] * bool(source.reading)
    return _flags({"layer": [f"{name}={file}" for file in files], "layer_reading": reading})


def _as_path(name: str) -> str:
    return f"./{name}" if name.startswith("-") else name


def _call(function: str, /, *arguments: str, **keywords: Any) -> str:
    return f"{function}({', '.join([*arguments, *(f'{name}={value!r}' for name, value in keywords.items())])})"


def _python_reading(source: Source) -> str:
    if source.example:
        return _call("examples.load", repr(source.example), **source.reading)
    given = outermost(source.files)
    return _call("subtyper.read", repr(given if len(given) > 1 else given[0]), **source.reading)


def _curl_file(field: str, path: str) -> list[str]:
    quoted = json.dumps(path, ensure_ascii=False)
    return ["-F", f"{field}=@{quoted}" + f";filename={quoted}" * ("/" in path)]


def _curl_upload(variable: str, source: Source) -> list[str]:
    fields = []
    for name, path in _pairs({"file": [] if source.example else source.files, "annotations": source.annotation_files}):
        fields += _curl_file(name, path)
    for name, value in _pairs(source.options):
        fields += ["--form-string", f"{name}={value}"]

    def post(words: list[str], route: str) -> str:
        return f'{variable}=$(call {shlex.join(words)} "$api/{route}" | id_of)'

    if not source.example:
        return [post(fields, "datasets")]
    example = post(["-X", "POST"], f"examples/{source.example}")
    return [example, post(fields, f"datasets/${variable}/reading")] if fields else [example]
