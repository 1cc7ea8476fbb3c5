"""Built-in data sets. scripts/build_examples.py rebuilds their tables."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from subtyper import formats
from subtyper.errors import InputError, listed
from subtyper.examples.catalogue import EXAMPLES, Example

__all__ = ["DATA", "EXAMPLES", "Example", "files", "load"]

DATA = Path(__file__).parent / "data"


def files(name: str) -> tuple[Path, list[Path]]:
    """The example's matrix, or the folder of its layers, and its annotation tables."""
    if name not in EXAMPLES:
        raise InputError(f"There is no example '{name}'. There are {listed(EXAMPLES, 20)}.", "not_found")
    described = (DATA / f"{name}_{part}.csv.gz" for part in ("samples", "features"))
    return DATA / (name if EXAMPLES[name].layers else f"{name}.csv.gz"), [path for path in described if path.exists()]


def load(
    name: str, annotations: Sequence[str | Path] = (), **options: Any
) -> "formats.Dataset | dict[str, formats.Dataset]":
    """Read a built-in example.

    Args:
        name: A key of `EXAMPLES`.
        annotations: Tables of your own, joined after the example's.
        **options: Corrections of the reading, as for `subtyper.read`. `sheet` picks one layer.

    Returns:
        Its Dataset or, if it has several layers, a Dataset for each by name. `subtyper.run` takes either.

    Example:
        >>> result = subtyper.run(examples.load("leukaemia"))
    """
    path, own = files(name)
    tables = [*own, *annotations]
    if not EXAMPLES[name].layers or options.get("sheet"):
        return formats.read(path, tables, **options)
    return {layer: formats.read(path / f"{layer}.csv.gz", tables, **options) for layer in EXAMPLES[name].layers}
