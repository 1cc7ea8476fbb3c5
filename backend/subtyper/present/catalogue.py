"""What a figure is, and what a reader can ask of one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from pydantic import BaseModel, Field

from subtyper.findings import Findings
from subtyper.validation import UserOptions

Section: TypeAlias = Literal["groups", "evidence", "markers", "clinical", "weights", "fuzzy", "replicates"]
Plot: TypeAlias = dict[str, Any]
"""Plotly's JSON for a figure or a part of one. Plain dicts: graph_objects would validate every array."""


class View(UserOptions):
    """A figure ignores the choices that do not concern it."""

    k: int | None = Field(None, description="The number of groups. By default the strongest split.")
    x0: float | None = Field(None, description="One end of the zoom window on the x axis, in plot positions.")
    x1: float | None = Field(None, description="Its other end.")
    y0: float | None = Field(None, description="One end of the zoom window on the y axis, in plot positions.")
    y1: float | None = Field(None, description="Its other end.")
    features: Literal["markers", "all"] = Field("markers", description="The rows of the heatmap.")
    feature: str | None = Field(None, description="The feature to show, or to find in the heatmap.")
    sample: str | None = Field(None, description="The sample to find in a heatmap or on the map.")
    annotation: str | None = Field(None, description="The annotation to show, or to put first among the tracks.")
    survival: str | None = Field(None, description="The survival endpoint to show.")


class FigureInfo(BaseModel):
    name: str
    title: str
    caption: str
    section: Section
    by_k: bool
    zoomable: bool


def always(result: Findings) -> bool:
    return True


@dataclass(frozen=True)
class Figure:
    """`draw` takes the result, k (never None) and the view. NumPy and pandas values may stay in what it returns."""

    name: str
    title: str
    caption: str
    section: Section
    draw: Callable[[Findings, int, View], Plot]
    applies: Callable[[Findings], bool] = always
    by_k: bool = True
    zoomable: bool = False
