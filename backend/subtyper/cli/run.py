"""subtyper run"""

from pathlib import Path
from typing import Any

import click

import subtyper
from subtyper.cli.options import given_options, progress_bar, spec_options
from subtyper.cli.reading import given_reading, read_options
from subtyper.cli.showing import Showing, print_result, show_options
from subtyper.errors import InputError


@click.command()
@click.argument("files", type=click.Path(exists=True, path_type=Path), nargs=-1)
@click.option("--example", help="A built-in example, in place of FILES.")
@click.option("--layer", "layers", multiple=True, metavar="NAME=FILE", help="An omics layer. Give one for each.")
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), required=True, help="The folder to write.")
@read_options
@spec_options
@show_options
def command(files: tuple[Path, ...], example: str | None, layers: tuple[str, ...], out: Path, **arguments: Any) -> None:
    """Analyse a table, and write result.json, the tables and report.html. Several FILES are parts of one table."""
    from subtyper.present import exports
    from subtyper.present.withholding import check_annotations

    if sum(map(bool, (files, example, layers))) != 1:
        raise click.UsageError("Give FILES, or --example, or a --layer for each layer.")
    spec, showing = subtyper.Spec.parse(given_options(arguments)), Showing.given(arguments)
    exports.check(out, showing.k)
    reading, joined = given_reading(arguments), None
    data: Any
    if layers:
        joined = reading.pop("annotations", None)
        data = {name: subtyper.read(file, **reading) for name, file in _named_files(layers).items()}
    elif example:
        from subtyper import examples

        data = examples.load(example, **reading)
    else:
        data = subtyper.read(list(files) if files[1:] else files[0], **reading)
    if isinstance(data, subtyper.Dataset):
        check_annotations(showing.display, list(data.annotations))
    with progress_bar() as progress:
        result = subtyper.run(data, spec, annotations=joined, progress=progress)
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


def _named_files(layers: tuple[str, ...]) -> dict[str, Path]:
    named: dict[str, Path] = {}
    for layer in layers:
        name, equals, file = layer.partition("=")
        if not (name and equals and file):
            raise InputError(f"--layer takes a name and a file, as in mrna=rna.tsv; not '{layer}'.", "bad_option")
        if name in named:
            raise InputError(f"Two layers are called '{name}'. Give each a name of its own.", "bad_option")
        named[name] = Path(file)
    return named
