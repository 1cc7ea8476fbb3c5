"""What `run` is given, as a Dataset or as layers."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from subtyper.errors import InputError
from subtyper.formats import Dataset, read, read_layers
from subtyper.layers.joint import Data, naming_layer


def as_data(given: Any, annotations: Any, samples_in: str | None) -> Data:
    if isinstance(given, Mapping):
        layers = {}
        for name, each in given.items():
            with naming_layer(name):
                layers[name] = _as_dataset(each, annotations, samples_in)
        return layers
    if _is_mudata(given):
        return read_layers(given, annotations, samples_in=samples_in)
    return _as_dataset(given, annotations, samples_in)


def _is_mudata(given: Any) -> bool:
    """The object, whose library need not be installed, or its file."""
    if isinstance(given, str | Path):
        return Path(given).suffix.lower() == ".h5mu"
    return isinstance(getattr(given, "mod", None), Mapping)


def _as_dataset(given: Any, annotations: Any, samples_in: str | None) -> Dataset:
    if not isinstance(given, Dataset):
        return read(given, annotations, samples_in=samples_in)
    if annotations is not None or samples_in:
        raise InputError("A Dataset has been read already. Give annotations and samples_in to subtyper.read.")
    return given
