"""`subtyper inspect`: how a file is read."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from subtyper import formats
from subtyper.cli.reading import given_reading, read_options
from subtyper.errors import listed

if TYPE_CHECKING:
    from subtyper.prepare.preview import Preview


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@read_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with every id.")
def command(files: tuple[Path, ...], as_json: bool, **arguments: Any) -> None:
    """Show how FILES are read, as one table: its samples, features and annotations."""
    from subtyper.prepare.preview import preview

    dataset = formats.read(files, **given_reading(arguments))
    shown = preview(dataset)
    names = {
        "samples": dataset.matrix.index.tolist(),
        "features": dataset.matrix.columns.tolist(),
        "annotations": dataset.annotations.columns.tolist(),
        "feature_annotations": dataset.features.columns.tolist(),
    }
    if as_json:
        click.echo(json.dumps({**shown.model_dump(mode="json"), **names}, indent=2))
    else:
        click.echo(_in_words(shown, names))


def _in_words(shown: "Preview", names: dict[str, list[str]]) -> str:
    reading, grouping = shown.reading, shown.replicates
    told = reading.used.model_dump(exclude_defaults=True, exclude={"samples_in"})
    lines = {
        "Layout": f"{reading.layout}, with samples in {reading.samples_in} (from {reading.cue})",
        "Read with": ", ".join(f"{name} {value!r}" for name, value in told.items()),
        "Samples": f"{shown.n_samples:,}: {listed(names['samples'])}",
        "Features": f"{shown.n_features:,}: {listed(names['features'])}",
        "Values": f"{shown.kind}; {shown.n_missing:,} missing cells, {shown.n_constant:,} constant features, "
        f"{shown.n_repeated:,} repeated samples",
        "Annotations": listed(names["annotations"], 20),
        "Of features": listed(names["feature_annotations"], 20),
        "Controls": listed(shown.controls),
        "Replicates": f"{grouping.n_specimens:,} specimens, by {grouping.source}" if grouping else "",
        "Quantities": listed(reading.quantities, 20),
        "Sheets": listed(reading.sheets, 20),
        "Layers": listed(reading.layers, 20),
    }
    table = [f"{title:<13}{text}" for title, text in lines.items() if text]
    return "\n".join([*table, *(f"Note: {notice.message}" for notice in reading.notices)])
