"""subtyper predict"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from subtyper.cli.reading import given_reading, read_options

_OPTIONS = [
    click.argument("analysis", type=click.Path(exists=True, file_okay=False, path_type=Path)),
    click.argument("file", type=click.Path(exists=True, path_type=Path)),
    click.option("--k", type=int, help="The number of groups. By default the strongest split."),
    click.option("--keep", is_flag=True, help="Keep the answer with ANALYSIS, and write its report again."),
    click.option("--name", help="What the report calls these samples. By default the name of FILE."),
]


def new_sample_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@click.command("predict")
@new_sample_options
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="A CSV file to write, instead of printing."
)
@read_options
def command(
    analysis: Path, file: Path, k: int | None, keep: bool, name: str | None, out: Path | None, **reading: Any
) -> None:
    """Assign the samples in FILE to the groups of ANALYSIS, a folder that `subtyper run` wrote."""
    from subtyper.analysis.result import load
    from subtyper.predict.prediction import read_new
    from subtyper.present.exports import to_csv
    from subtyper.present.exports.folder import save_table

    result = load(analysis)
    table = result.predict(read_new(result, file, **given_reading(reading)), k)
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
        click.echo(f"The report is {result.with_predictions({name or file.name: table}).save(analysis, k)}", err=True)
