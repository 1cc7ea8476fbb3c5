"""Users' files become a Dataset: samples x features, with annotations."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from subtyper.formats.options import Reading, ReadOptions

if TYPE_CHECKING:
    from subtyper.formats.dataset import Dataset
    from subtyper.formats.reader import match_samples, read, read_layers

__all__ = ["Dataset", "ReadOptions", "Reading", "match_samples", "read", "read_layers"]

# Imported on first use, so that the options can be listed without pandas and pyarrow.
_MODULES = {"Dataset": "dataset", "match_samples": "reader", "read": "reader", "read_layers": "reader"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'subtyper.formats' has no attribute {name!r}")
    return getattr(import_module(f"subtyper.formats.{_MODULES[name]}"), name)
