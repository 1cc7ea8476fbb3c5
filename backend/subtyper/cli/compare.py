"""subtyper compare"""

from pathlib import Path
from typing import Any

import click

import subtyper
from subtyper.cli.options import given_options, json_object, name_and_value, progress_bar, spec_options
from subtyper.cli.reading import given_reading, read_options
from subtyper.options.grid import PRESETS, Grid

FILE = click.Path(exists=True, path_type=Path)
MOST_ROWS = 60


def _help(field: str, more: str = "") -> str:
    return f"{Grid.model_fields[field].description} {more}".strip()


@click.command()
@click.argument("files", type=FILE, nargs=-1)
@click.option("--example", "example_names", multiple=True, help="A built-in example, as a data set. May be repeated.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="A folder for result.json and the CSVs.")
@click.option("--preset", type=click.Choice(list(PRESETS)), help=_help("preset"))
@click.option("--vary", multiple=True, metavar="OPTION=A,B", help=_help("vary", "May be repeated."))
@click.option("--grid", "grid_file", type=FILE, help="A JSON file of a whole grid, which can hold specs by name.")
@click.option("--labels", help=_help("labels"))
@click.option("--noise", metavar="X,Y", help=_help("noise"))
@click.option("--repeats", type=int, help=_help("repeats"))
@read_options
@spec_options
def command(
    files: tuple[Path, ...], example_names: tuple[str, ...], out: Path | None, grid_file: Path | None, **arguments: Any
) -> None:
    """Run several methods on each of FILES, and print the tables. Options of `run` apply to them all.

    With several files, give --annotations once for each, in the same order, or once for all.
    """
    if not files and not example_names:
        raise click.UsageError("Give at least one FILE or --example.")
    grid = _grid(json_object(grid_file.read_bytes(), grid_file.name) if grid_file else {}, arguments)
    datasets = _read(files, given_reading(arguments))
    if example_names:
        from subtyper import examples

        datasets |= {name: examples.load(name) for name in example_names}
    if out:
        from subtyper.present.exports.folder import check_folder

        check_folder(out, "comparison")
    with progress_bar() as progress:
        comparison = subtyper.compare(datasets, grid, progress=progress)
    if out:
        comparison.save(out)
    for table in comparison.described:
        frame = table.frame.drop(columns="dataset", errors="ignore") if len(datasets) == 1 else table.frame
        frame = frame.astype(object).where(frame.notna(), float("nan"))  # pandas would print <NA>
        named = {column: frame[column].map(table.words) for column in ("spec", "other") if column in frame}
        frame = frame.assign(**named).rename(columns=table.headings)
        rows = frame.to_string(
            index=False, float_format="{:.4g}".format, na_rep="-", max_rows=MOST_ROWS, max_colwidth=70
        )
        click.echo(f"{table.title}. {table.caption}\n{rows}\n")
    for warning in comparison.warnings:
        click.echo(f"Warning: {warning.message}", err=True)


def _grid(fields: dict[str, Any], arguments: dict[str, Any]) -> Grid:
    fields |= {name: arguments[name] for name in ("preset", "labels", "repeats") if arguments[name] is not None}
    if arguments["noise"]:
        fields["noise"] = arguments["noise"].split(",")
    varied = {}
    for text in arguments["vary"]:
        option, values = name_and_value(text, "--vary", "distance=euclidean,canberra")
        varied[option.replace("-", "_")] = values.split(",")
    for name, given in {"vary": varied, "options": given_options(arguments)}.items():
        known = fields.get(name, {})
        fields[name] = known | given if isinstance(known, dict) else known
    return Grid.parse(fields)


def _read(files: tuple[Path, ...], reading: dict[str, Any]) -> dict[str, Any]:
    from subtyper.analysis.comparison.words import told_apart

    annotations = reading.pop("annotations", [])
    paired = len(files) > 1 and len(annotations) == len(files)
    return {
        name: subtyper.read(file, [annotations[number]] if paired else annotations, **reading)
        for number, (name, file) in enumerate(zip(told_apart(list(files)), files, strict=True))
    }
