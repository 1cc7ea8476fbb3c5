"""subtyper predict"""

from pathlib import Path
from typing import Any

import click

from subtyper.cli.reading import given_reading, read_options


@click.command("predict")
@click.argument("analysis", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option("--k", type=int, help="The number of groups. By default the strongest split.")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="A CSV file to write, instead of printing."
)
@read_options
def command(analysis: Path, file: Path, k: int | None, out: Path | None, **reading: Any) -> None:
    """Assign the samples in FILE to the groups of ANALYSIS, a folder that `subtyper run` wrote."""
    from subtyper.analysis.result import load
    from subtyper.predict.prediction import predict, read_new
    from subtyper.present.exports import to_csv

    result = load(analysis)
    table = predict(result, read_new(result, file, **given_reading(reading)), k)
    for notice in table.attrs["warnings"]:
        click.echo(f"Warning: {notice.message}", err=True)
    content = to_csv(table.reset_index()).encode()
    if out is None:
        click.echo(content, nl=False)
    else:
        out.write_bytes(content)
