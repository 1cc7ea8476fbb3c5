"""subtyper validate"""

from pathlib import Path
from typing import Any

import click

import subtyper
from subtyper.cli.predict import new_sample_options, new_samples, save_again
from subtyper.cli.reading import read_options


@click.command("validate")
@new_sample_options
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), help="A folder for the analysis with this validation."
)
@read_options
def command(analysis: Path, k: int | None, keep: bool, out: Path | None, **arguments: Any) -> None:
    """Say whether each group of ANALYSIS, a folder that `subtyper run` wrote, replicates in the cohort in FILE."""
    result = subtyper.load(analysis)
    name, cohort = new_samples(result, arguments)
    check = result.validate(cohort, k=k)
    table = check.groups.set_axis(result.display.group_titles(check.k))
    click.echo(f"{check.verdict}\n\n{table.to_string(float_format='{:.3g}'.format, na_rep='-')}\n")
    for notice in check.warnings:
        click.echo(f"Warning: {notice.message}", err=True)
    for folder in dict.fromkeys(filter(None, [analysis if keep else None, out])):
        click.echo(f"The report is {save_again(result.with_validations({name: check}), folder)}")
    if not keep and not out:
        click.echo("For its figures, survival and annotations, add it to the report with --keep.")
