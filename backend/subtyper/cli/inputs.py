"""What `subtyper run` analyses: files, an example, or layers."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

import subtyper
from subtyper.cli.options import json_object, name_and_value
from subtyper.cli.reading import given_reading, read_options
from subtyper.errors import InputError, listed

if TYPE_CHECKING:
    from subtyper.layers.inputs import Data

Command = TypeVar("Command", bound=Callable[..., Any])

EXAMPLE = "example:"
_OPTIONS = [
    click.argument("files", type=click.Path(exists=True, path_type=Path), nargs=-1),
    click.option("--example", help="A built-in example, in place of FILES."),
    click.option(
        "--layer",
        multiple=True,
        metavar="NAME=FILE",
        help=f"An omics layer, in place of FILES. Repeat a NAME for its further files. FILE may be {EXAMPLE}NAME.",
    ),
    click.option(
        "--layer-reading",
        multiple=True,
        metavar="NAME=JSON",
        help='Reading options for one layer alone, as in mrna={"samples_in": "rows"}. May be repeated.',
    ),
    click.option("--all-layers", is_flag=True, help="Analyse together every layer of a study, a folder or a workbook."),
    read_options,
]


def input_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def given_data(arguments: dict[str, Any]) -> "Data":
    """Reads what `input_options` added to a command's arguments."""
    from subtyper import examples, formats

    files, example, layers = (arguments[name] for name in ("files", "example", "layer"))
    if sum(map(bool, (files, example, layers))) != 1:
        raise click.UsageError("Give FILES, or --example, or a --layer for each layer.")
    reading = given_reading(arguments)
    if layers or arguments["layer_reading"]:
        return _layers(layers, arguments["layer_reading"], reading)
    if example:
        return examples.load(example, **reading)
    has_layers = arguments["all_layers"] or (files[0].suffix == ".h5mu" and "sheet" not in reading)
    read: Callable[..., Data] = formats.read_layers if has_layers else formats.read
    return read(list(files) if files[1:] else files[0], **reading)


def _layers(layers: tuple[str, ...], readings: tuple[str, ...], shared: dict[str, Any]) -> "Data":
    from subtyper.layers.inputs import naming_layer

    files: dict[str, list[str]] = {}
    for text in layers:
        name, file = name_and_value(text, "--layer", "mrna=rna.tsv")
        files.setdefault(name, []).append(file)
    own = dict(name_and_value(text, "--layer-reading", 'mrna={"sheet": "RNA"}') for text in readings)
    if unknown := sorted(own.keys() - files.keys()):
        raise InputError(f"--layer-reading names {listed(unknown)}, but no --layer is called that.", "bad_option")
    data = {}
    for name, paths in files.items():
        with naming_layer(name):
            data[name] = _layer(paths, shared | json_object(own.get(name, "{}"), "--layer-reading"))
    return data


def _layer(files: list[str], reading: dict[str, Any]) -> "subtyper.Dataset":
    from subtyper import examples

    if files[1:] or not files[0].startswith(EXAMPLE):
        return subtyper.read(files if files[1:] else files[0], **reading)
    example = examples.load(files[0].removeprefix(EXAMPLE), **reading)
    if not isinstance(example, subtyper.Dataset):
        raise InputError(f"{files[0]} has several layers. Pick a sheet from {listed(example)}.", "bad_option")
    return example
