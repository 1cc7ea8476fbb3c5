"""An option for each field of Spec, and a progress bar."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

from subtyper.errors import InputError
from subtyper.options.spec import Spec

Command = TypeVar("Command", bound=Callable[..., Any])

_FIELDS = Spec.model_json_schema()["properties"]
_FORMS = {
    "k": "N|N-M",
    "polynomial": "C0,C1,...",
    "weights": "NAME|JSON",
    "layer_weights": "LAYER=X",
    "layer_options": "LAYER.OPTION=VALUE",
}


def spec_options(command: Command) -> Command:
    for name, field in reversed(_FIELDS.items()):
        shape, flag, text = field.get("anyOf", [field])[0], f"--{name.replace('_', '-')}", field["description"]
        if shape["type"] == "boolean":
            command = click.option(flag, is_flag=True, default=None, help=text)(command)
            continue
        choices = shape.get("items", shape).get("enum")
        repeats = shape["type"] in ("array", "object") and name != "polynomial"
        text += f" One of: {', '.join(choices)}." if choices else ""
        text += " May be repeated." if repeats else "" if field["default"] is None else f" Default: {field['default']}."
        form = _FORMS.get(name) or {"object": "COLUMN=VALUE", "integer": "N", "number": "X"}.get(shape["type"], "TEXT")
        command = click.option(flag, multiple=repeats, metavar=form, help=text)(command)
    path = click.Path(exists=True, dir_okay=False, path_type=Path)
    return click.option("--spec", type=path, help="A JSON file of options, such as an analysis's spec.json.")(command)


def given_options(arguments: dict[str, Any]) -> dict[str, Any]:
    """Takes what `spec_options` added out of a command's arguments, as keywords for Spec."""
    file, taken = arguments.pop("spec"), {name: arguments.pop(name) for name in _FIELDS}
    options = json_object(file.read_bytes(), file.name) if file else {}
    return options | {name: _value(name, value) for name, value in taken.items() if value not in (None, ())}


def _value(name: str, given: Any) -> Any:
    if name == "k" and (span := re.fullmatch(r"(\d+)\s*[-:,]\s*(\d+)", given)):
        return span.groups()
    if name == "polynomial":
        return given.strip("[]").split(",")
    if name == "weights" and given.startswith("{"):
        return json_object(given, "--weights")
    if _FIELDS[name].get("type") == "object":
        return _mapping(name, given)
    if given == ("[]",):
        return []
    return [index for each in given for index in each.split(",")] if name == "indices" else given


def _mapping(name: str, given: tuple[str, ...]) -> dict[str, Any]:
    """Each part is a JSON object, or one key and its value."""
    mapping: dict[str, Any] = {}
    flag = f"--{name.replace('_', '-')}"
    for text in given:
        if text.startswith("{"):
            mapping |= json_object(text, flag)
            continue
        key, value = name_and_value(text, flag, f"{_FORMS.get(name, 'COLUMN=VALUE')}, or JSON")
        if name == "layer_options":
            layer, _, option = key.rpartition(".")
            mapping.setdefault(layer, {})[option.replace("-", "_")] = value
        else:
            mapping[key] = value if name == "layer_weights" else [*mapping.get(key, []), value]
    return mapping


def name_and_value(text: str, flag: str, form: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise InputError(f"{flag} takes a name and a value, as in {form}; not '{text}'.", "bad_option")
    return name, value


def json_object(text: str | bytes, source: str) -> dict[str, Any]:
    try:
        return dict(json.loads(text))
    except (ValueError, TypeError) as error:
        raise InputError(f"{source} does not hold a JSON object: {error}.", "bad_option") from None


@contextmanager
def progress_bar() -> Iterator[Callable[[float, str], None]]:
    """Shown on a terminal, once the work has taken a second."""
    from tqdm import tqdm

    with tqdm(
        total=1.0, delay=1, leave=False, disable=None, bar_format="{desc} {percentage:3.0f}%|{bar}| {elapsed}"
    ) as bar:

        def show(done: float, step: str) -> None:
            bar.set_description_str(step, refresh=False)
            bar.update(max(done - bar.n, 0))

        yield show
