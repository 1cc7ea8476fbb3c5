"""subtyper run"""

from pathlib import Path
from typing import Any

import click

import subtyper
from subtyper.cli.options import given_options, progress_bar, spec_options
from subtyper.cli.reading import given_reading, read_options


@click.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path), required=False)
@click.option("--example", help="A built-in example, in place of FILE.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), required=True, help="The folder to write.")
@read_options
@spec_options
def command(file: Path | None, example: str | None, out: Path, **arguments: Any) -> None:
    """Analyse FILE, and write result.json, the tables and report.html."""
    if (file is None) == (example is None):
        raise click.UsageError("Give either FILE or --example.")
    spec = subtyper.Spec.parse(given_options(arguments))
    reading = given_reading(arguments)
    if file:
        data = subtyper.read(file, **reading)
    elif reading:
        raise click.UsageError(f"--{next(iter(reading)).replace('_', '-')} goes with FILE, not with --example.")
    else:
        from subtyper import examples

        data = examples.load(str(example))
    from subtyper.present import exports

    exports.check(out)
    with progress_bar() as progress:
        result = subtyper.run(data, spec, progress=progress)
    click.echo(f"{result.verdict}\n")
    click.echo(result.table.reset_index().to_string(index=False, float_format="{:.3g}".format, na_rep="-") + "\n")
    for step in result.steps:
        click.echo(f"- {step}")
    for warning in result.warnings:
        click.echo(f"Warning: {warning.message}", err=True)
    result.save(out)
    click.echo(f"\nThe report is {out / 'report.html'}")
