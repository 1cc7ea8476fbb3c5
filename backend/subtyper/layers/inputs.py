"""What `run` is given, as a Dataset or as layers."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from subtyper.errors import InputError
from subtyper.formats import Dataset, read, read_layers

Data: TypeAlias = Dataset | Mapping[str, Dataset]
Value = TypeVar("Value")


def as_data(given: Any, annotations: Any, samples_in: str | None) -> Data:
    def as_dataset(source: Any, layer: str | None = None) -> Dataset:
        if not isinstance(source, Dataset):
            return read(source, annotations, samples_in=samples_in)
        if annotations is not None or samples_in:
            raise InputError("A Dataset has been read already. Give annotations and samples_in to subtyper.read.")
        return source

    if is_mudata(given):
        return read_layers(given, annotations, samples_in=samples_in)
    return each_layer(given, as_dataset) if isinstance(given, Mapping) else as_dataset(given)


def is_mudata(given: Any) -> bool:
    """The object, whose library need not be installed, or its file."""
    if isinstance(given, str | Path):
        return Path(given).suffix.lower() == ".h5mu"
    return isinstance(getattr(given, "mod", None), Mapping)


def each_layer(layers: Mapping[str, Any], function: Callable[[Any, str], Value]) -> dict[str, Value]:
    found = {}
    for name, layer in layers.items():
        with naming_layer(name):
            found[name] = function(layer, name)
    return found


@contextmanager
def naming_layer(name: str) -> Iterator[None]:
    """An error says which layer it is about."""
    try:
        yield
    except InputError as error:
        error.message = f"In the layer {name}: {error.message}"
        error.args = (error.message,)
        raise
