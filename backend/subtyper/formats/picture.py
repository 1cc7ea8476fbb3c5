"""A small picture of a table as it was saved, with the role that the reader gave each row and column."""

from collections.abc import Collection
from typing import Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

Role: TypeAlias = Literal["data", "annotation", "set_aside"]


class Line(BaseModel):
    """A row or a column."""

    model_config = ConfigDict(frozen=True)

    name: str = Field(description="What to list in `as_data`, `as_annotation` or `set_aside` to change its role.")
    short: str = Field(description="What to show: its name, or what differs in it if the names share a path.")
    number: int = Field(description="Its place, from 1. A jump stands for lines that are not shown.")
    role: Role
    reason: str


class Picture(BaseModel):
    """The first and last lines of data, and the lines that are not data."""

    model_config = ConfigDict(frozen=True)

    corner: str
    n_rows: int
    n_columns: int
    rows: list[Line]
    columns: list[Line]
    cells: list[list[str]] = Field(description="Rows x columns, the way round that the file has them.")

    def without(self, names: Collection[str], role: Role, reason: str) -> Self:
        """With these lines given another role."""

        def changed(lines: list[Line]) -> list[Line]:
            update = {"role": role, "reason": reason}
            return [line.model_copy(update=update) if line.name in names else line for line in lines]

        return self.model_copy(update={"rows": changed(self.rows), "columns": changed(self.columns)})
