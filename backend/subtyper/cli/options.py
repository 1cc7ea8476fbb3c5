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
_FORMS = {"k": "N|N-M", "polynomial": "C0,C1,...", "weights": "NAME|JSON"}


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
    if name.endswith("_where"):
        return _conditions(name, given)
    if given == ("[]",):
        return []
    return [index for each in given for index in each.split(",")] if name == "indices" else given


def _conditions(name: str, given: tuple[str, ...]) -> dict[str, Any]:
    conditions: dict[str, Any] = {}
    for condition in given:
        column, equals, value = condition.partition("=")
        if condition.startswith("{") or not equals:
            conditions |= json_object(condition, f"--{name.replace('_', '-')}, which takes COLUMN=VALUE or JSON,")
        else:
            conditions.setdefault(column, []).append(value)
    return conditions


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
