"""Every figure, built once as Plotly JSON for the page, the notebook and the report.

A module in this package, or in a folder inside it, lists its figures in FIGURES.
"""

import re

from subtyper.findings import Findings
from subtyper.present import registry
from subtyper.present.catalogue import Plot
from subtyper.present.drawing import style
from subtyper.present.drawing.encoding import plain
from subtyper.present.info import FigureInfo
from subtyper.present.naming import chosen_subjects, stem
from subtyper.present.view import View

__all__ = ["FigureInfo", "View", "catalogue", "figure"]

# In pixels. At 96 to the inch these print at 14 and 27 cm, and scale to a journal's one and two columns.
JOURNAL_WIDTHS = {"half": 540, "full": 1020}
USUAL_NAME, LETTER_WIDTH = 30, 5


def catalogue(result: Findings) -> list[FigureInfo]:
    """The figures that apply to a result, in reading order."""
    return [registry.described(row, result, FigureInfo) for row in registry.applying(registry.all_figures(), result)]


def figure(result: Findings, name: str, view: View | None = None) -> Plot:
    """Plotly's `data` and `layout`, as plain JSON values. `layout.meta.filename` is the name to save it under."""
    entry, view = registry.named(registry.all_figures(), result, name, "figure"), view or View()
    registry.check_choices(view)
    k = result.checked_k(view.k)
    with style.room_for_names(view):
        drawn = entry.draw(result, k, view)
    layout = drawn["layout"]
    subjects = layout.get("meta", {}).get("subjects") or chosen_subjects(entry, view)
    layout["meta"] = {"filename": stem(name, k if entry.by_k else None, subjects)}
    if view.journal:
        layout["width"] = JOURNAL_WIDTHS[entry.width] + _room_for_long_names(layout)
    finished: Plot = plain(drawn)
    return finished


def _room_for_long_names(layout: Plot) -> int:
    names = [name for key, axis in layout.items() if key.startswith("yaxis") for name in axis.get("ticktext", ())]
    longest = max((len(re.sub("<.*?>", "", str(name))) for name in names), default=0)
    return LETTER_WIDTH * max(longest - USUAL_NAME, 0)
