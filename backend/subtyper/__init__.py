"""Do the samples in an omics table fall into groups, how many, and what marks each?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from subtyper.errors import InputError
from subtyper.version import __version__

if TYPE_CHECKING:
    from subtyper.analysis.comparison import compare
    from subtyper.analysis.pipeline import run
    from subtyper.analysis.result import Result, load
    from subtyper.formats import Dataset, read, read_layers
    from subtyper.options.spec import Spec

__all__ = ["Dataset", "InputError", "Result", "Spec", "__version__", "compare", "load", "read", "read_layers", "run"]

# Imported on first use, so that `subtyper --help` does not wait for NumPy, pandas and Numba.
_MODULES = {
    "Dataset": "formats",
    "Result": "analysis.result",
    "Spec": "options.spec",
    "compare": "analysis.comparison",
    "load": "analysis.result",
    "read": "formats",
    "read_layers": "formats",
    "run": "analysis.pipeline",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'subtyper' has no attribute {name!r}")
    return getattr(import_module(f"subtyper.{_MODULES[name]}"), name)
