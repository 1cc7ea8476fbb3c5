"""Every figure, built once as Plotly JSON for the page, the notebook and the report."""

from functools import cache
from importlib import import_module

from subtyper.errors import InputError, listed
from subtyper.findings import Findings
from subtyper.present.catalogue import Figure, FigureInfo, Plot, View
from subtyper.present.drawing.encoding import plain

__all__ = ["FigureInfo", "View", "catalogue", "figure"]

# Each has a list called FIGURES. They are imported on first use, as most callers need only View.
_MODULES = ("heatmap", "evidence", "consensus", "samples", "features", "clinical", "weights", "fuzzy", "replicates")


@cache
def _all() -> list[Figure]:
    return [entry for module in _MODULES for entry in import_module(f"{__name__}.{module}").FIGURES]


def catalogue(result: Findings) -> list[FigureInfo]:
    """The figures that apply to a result, in reading order."""
    return [FigureInfo.model_validate(entry, from_attributes=True) for entry in _all() if entry.applies(result)]


def figure(result: Findings, name: str, view: View | None = None) -> Plot:
    """Plotly's `data` and `layout`, as plain JSON values."""
    entry = next((entry for entry in _all() if entry.name == name and entry.applies(result)), None)
    if entry is None:
        names = listed((info.name for info in catalogue(result)), most=len(_all()))
        raise InputError(f"This result has no figure '{name}'. It has {names}.", "not_found")
    view = view or View()
    drawn: Plot = plain(entry.draw(result, result.checked_k(view.k), view))
    return drawn
