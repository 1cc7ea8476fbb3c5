"""subtyper export"""

from pathlib import Path
from typing import Any

import click

import subtyper
from subtyper.cli.options import progress_bar
from subtyper.cli.showing import Showing, print_result, show_options


@click.command()
@click.argument("analysis", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="A folder to write. By default ANALYSIS.")
@show_options
def command(analysis: Path, out: Path | None, **arguments: Any) -> None:
    """Write the tables and the report of ANALYSIS again, without a new run: at another k, or with your names."""
    from subtyper.present import exports

    showing, out = Showing.given(arguments), out or analysis
    exports.check(out, showing.k)
    result = showing.applied(subtyper.load(analysis))
    if showing.agreement:
        with progress_bar() as progress:
            result = result.with_agreement(progress=progress)
    print_result(result, showing.k, result.save(out, showing.k))
