"""subtyper predict"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import subtyper
from subtyper.cli.options import name_and_value
from subtyper.cli.reading import given_reading, read_options

if TYPE_CHECKING:
    from subtyper.analysis.result import Result

_OPTIONS = [
    click.argument("analysis", type=click.Path(exists=True, file_okay=False, path_type=Path)),
    click.argument("file", type=click.Path(exists=True, path_type=Path), required=False),
    click.option("--layer", multiple=True, metavar="NAME=FILE", help="A layer, in place of FILE. May be repeated."),
    click.option("--k", type=int, help="The number of groups. By default the strongest split."),
    click.option("--keep", is_flag=True, help="Keep the answer with ANALYSIS, and write its report again."),
    click.option("--name", help="What the report calls these samples. By default the name of FILE."),
]


def new_sample_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def new_samples(result: "Result", arguments: dict[str, Any]) -> tuple[str, Any]:
    """Their name and their data, from what `new_sample_options` and `read_options` added to a command's arguments."""
    from subtyper.predict.prediction import read_new

    files = dict(name_and_value(text, "--layer", "NAME=FILE") for text in arguments["layer"])
    if bool(files) == bool(file := arguments["file"]):
        raise click.UsageError("Give either FILE, or --layer NAME=FILE for each layer.")
    name, reading = arguments["name"] or Path(file or next(iter(files.values()))).name, given_reading(arguments)
    if file:
        return name, read_new(result, file, **reading)
    return name, {layer: read_new(result, Path(path), layer, **reading) for layer, path in files.items()}


def save_again(result: "Result", folder: Path) -> Path:
    """At the k that the folder's files are at."""
    return result.save(folder, next((k for k in result.ks if (folder / f"report_k{k}.html").exists()), None))


@click.command("predict")
@new_sample_options
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="A CSV file to write, instead of printing."
)
@read_options
def command(analysis: Path, k: int | None, keep: bool, out: Path | None, **arguments: Any) -> None:
    """Assign the samples in FILE to the groups of ANALYSIS, a folder that `subtyper run` wrote."""
    from subtyper.present.exports import to_csv
    from subtyper.present.exports.folder import save_table

    result = subtyper.load(analysis)
    name, samples = new_samples(result, arguments)
    table = result.predict(samples, k)
    for notice in table.attrs["warnings"]:
        click.echo(f"Warning: {notice.message}", err=True)
    rows = table.reset_index()
    if table.attrs["k"] in result.display.names:
        titles = dict(enumerate(result.display.group_titles(table.attrs["k"]), 1))
        rows.insert(2, "group_name", rows["cluster"].map(titles))
    if out is None:
        click.echo(to_csv(rows).encode(), nl=False)
    else:
        save_table(out, to_csv(rows).encode(), "unlike_any")
    if keep:
        click.echo(f"The report is {save_again(result.with_predictions({name: table}), analysis)}", err=True)
