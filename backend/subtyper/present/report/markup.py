"""The HTML templates. They escape everything that they are given."""

import re
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import pandas as pd

from subtyper.describe.associations import rounded
from subtyper.present.drawing.style import group_colour

if TYPE_CHECKING:
    from jinja2 import Environment

UNDEFINED = "undefined"
_HEADINGS = {
    "cluster": "Group",
    "k": "k",
    "n": "n",
    "z": "z",
    "df": "df",
    "p_value": "p",
    "p_adjusted": "Adjusted p",
    "proportional_p_value": "Proportional p",
    "n_genes": "Size",
    "auc": "AUC",
    "best_cluster": "At the strongest split",
    "in_group_proportion": "In-group proportion",
    "n_in": "n in",
    "n_out": "n out",
    "fdr": "FDR",
    "pac": "PAC",
    "nmi": "NMI",
    "dataset": "Data set",
    "chi_square": "χ²",
    "adjusted_rand": "Adjusted Rand",
}
_SURNAMES = ("Calinski-Harabasz", "Davies-Bouldin", "Tang-Sun-Sun", "Xie-Beni")


def heading(column: str) -> str:
    if re.fullmatch(r"k\d+", column):
        return f"k = {column[1:]}"
    for name in _SURNAMES:
        column = column.replace(name.lower().replace("-", "_"), name)
    return _HEADINGS.get(column, column[0].upper() + column[1:].replace("_", " "))


def cell(value: Any) -> str:
    if pd.isna(value):
        return UNDEFINED
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return rounded(value).replace("-", "−")
    return f"{value:,}" if isinstance(value, int) else str(value)


@dataclass(frozen=True)
class Column:
    heading: str
    cells: list[str]
    is_number: bool = False
    colours: list[str] | None = None


def columns(frame: pd.DataFrame) -> list[Column]:
    """A group is shown by its colour, and by its name if it has one. A column with nothing in it is left out."""

    def column(name: str) -> Column:
        if name != "cluster":
            return Column(heading(name), list(map(cell, frame[name].tolist())), frame[name].dtype.kind in "iuf")
        titles = frame.get("group_name", frame[name]).tolist()
        return Column(heading(name), list(map(cell, titles)), colours=list(map(group_colour, frame[name])))

    every = (column(name) for name in frame.columns if name != "group_name")
    return [each for each in every if set(each.cells) - {UNDEFINED, ""}]


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader("subtyper.present.report")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"columns": columns, "cell": cell}
    return environment


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)
