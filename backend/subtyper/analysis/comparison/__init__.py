"""A grid of specs on one or more data sets. `Grid` is light to import; the rest loads on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from subtyper.options.grid import Grid, cell_count

if TYPE_CHECKING:
    from subtyper.analysis.comparison.runner import Comparison, compare

__all__ = ["Comparison", "Grid", "cell_count", "compare"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.runner"), name)
