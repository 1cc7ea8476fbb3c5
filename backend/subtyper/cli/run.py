"""subtyper run"""

from pathlib import Path
from typing import Any

import click

import subtyper
from subtyper.cli.inputs import given_data, input_options
from subtyper.cli.options import given_options, progress_bar, spec_options
from subtyper.cli.showing import Showing, print_result, show_options
from subtyper.errors import InputError


@click.command()
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), required=True, help="The folder to write.")
@input_options
@spec_options
@show_options
def command(out: Path, **arguments: Any) -> None:
    """Analyse a table, and write result.json, the tables and report.html. Several FILES are parts of one table."""
    from subtyper.present import exports

    spec, showing = subtyper.Spec.parse(given_options(arguments)), Showing.given(arguments)
    exports.check(out, showing.k)
    data = given_data(arguments)
    tables = [data] if isinstance(data, subtyper.Dataset) else data.values()
    showing.display.check_annotations([name for table in tables for name in table.annotations.columns])
    with progress_bar() as progress:
        result = subtyper.run(data, spec, progress=progress)
    try:
        shown = showing.applied(result)
    except InputError as error:
        if not set(showing.display.hidden) <= set(result.annotations):
            raise  # a file saved now would carry what was meant to be hidden
        result.displayed(hidden=showing.display.hidden).save(out)
        remedy = f"The analysis is saved without that, and `subtyper export {out}` takes the same options."
        raise InputError(f"{error.message} {remedy}", error.code) from None
    report = shown.save(out, showing.k)
    if showing.agreement:
        with progress_bar() as progress:
            shown = shown.with_agreement(progress=progress)
        shown.save(out, showing.k)
    print_result(shown, showing.k, report)
