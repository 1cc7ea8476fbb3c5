"""The catalogue as REST gives it. This imports nothing slow."""

from typing import Literal, TypeAlias

from pydantic import BaseModel, Field

ControlKind: TypeAlias = Literal["choice", "choices", "sample", "feature", "text"]
Width: TypeAlias = Literal["half", "full"]
Place: TypeAlias = Literal["lead", "normal", "detail"]


class Option(BaseModel):
    value: str
    label: str


class ControlInfo(BaseModel):
    name: str = Field(description="The query parameter. Figures and tables that have the same one share its value.")
    label: str
    kind: ControlKind = Field(description="One of `options`, several of them, a sample, a feature, or any text.")
    options: list[Option]
    placeholder: str = Field(description="What leaving it out means. If empty, that is the first of `options`.")


class EntryInfo(BaseModel):
    name: str
    title: str
    caption: str
    section: str
    by_k: bool
    controls: list[ControlInfo]


class FigureInfo(EntryInfo):
    width: Width
    zoomable: bool


class TableInfo(EntryInfo):
    place: Place = Field(description="Before the section's figures, after them, or folded away.")
