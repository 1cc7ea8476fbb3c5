"""How a user corrects the reading of a file, and the record of how it was read."""

from collections.abc import Mapping
from typing import Any, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

from subtyper.errors import InputError, Notice
from subtyper.validation import UserOptions

Axis: TypeAlias = Literal["rows", "columns"]
Rank: TypeAlias = Literal["kingdom", "phylum", "class", "order", "family", "genus", "species", "strain"]


class ReadOptions(UserOptions):
    """Whatever is left unset is told from the file."""

    samples_in: Axis | None = Field(
        default=None, title="Samples are in", description="Whether each row or each column is a sample."
    )
    sheet: str | None = Field(
        default=None,
        title="Sheet",
        description="The sheet of a workbook, the file in a zip or folder, or the layer or object in a file.",
    )
    header_row: int | None = Field(
        default=None, ge=0, title="Header row", description="The row that names the columns, from 1; 0 if none does."
    )
    id_column: str | None = Field(
        default=None, title="Id column", description="The column that names the rows; none numbers them instead."
    )
    as_annotation: list[str] = Field(
        default=[], title="Annotations", description="Rows or columns of the table that describe, and are not data."
    )
    as_data: list[str] = Field(
        default=[], title="Data", description="Rows or columns that are data, though they look like annotation."
    )
    set_aside: list[str] = Field(default=[], title="Set aside", description="Rows or columns to leave out altogether.")
    quantity: str | None = Field(
        default=None, title="Quantity", description="Which to read, where each sample has several, such as TPM."
    )
    sample_column: str | None = Field(
        default=None,
        title="Sample column",
        description="In a report with one value a row, the column of samples; none if the table is no such report.",
    )
    feature_column: str | None = Field(
        default=None, title="Feature column", description="In a report with one value a row, the column of features."
    )
    blanks: Literal["zero", "missing"] | None = Field(
        default=None, title="Blank cells", description="Whether a cell without a value is 0 or is missing."
    )
    missing: list[str] = Field(
        default=[], title="Missing values", description="More texts or numbers that stand for a missing value."
    )
    rank: Rank | None = Field(
        default=None,
        title="Taxonomic rank",
        description="Sum lineages to this rank. A table that lists several ranks is read at species by default.",
    )
    separator: Literal["comma", "tab", "semicolon", "pipe", "space"] | None = Field(
        default=None, title="Separator", description="What separates the cells of a row."
    )
    decimal: Literal["point", "comma"] | None = Field(
        default=None, title="Decimal mark", description="Whether one and a half is 1.5 or 1,5."
    )
    encoding: str | None = Field(default=None, title="Encoding", description="Such as utf-8, cp1252 or shift_jis.")

    @classmethod
    def parse(cls, options: Mapping[str, Any]) -> Self:
        """None leaves an option unset."""
        return super().parse({name: value for name, value in options.items() if value is not None})

    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_defaults=True)


def named(option: str) -> str:
    """An option as a message names it: by its label in the page, and by its name in a script."""
    return f"“{ReadOptions.model_fields[option].title}” ({option})"


def question(message: str, code: str, answers: Mapping[str, Mapping[str, Any]]) -> InputError:
    """An error that the user settles by choosing. Each answer has a label, and the options that it sets."""
    error = InputError(message, code)
    error.answers = [{"label": label, "options": options} for label, options in answers.items()]
    return error


class Reading(BaseModel):
    """How a dataset was read. It is stored with the dataset and with every result."""

    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True)

    layout: str = Field(default="data frame", description="The kind of file, in words.")
    samples_in: Axis = "rows"
    cue: str = Field(default="a data frame has its samples in rows", description="What told the orientation.")
    file: str | None = None
    annotation_files: list[str] = []
    joined: list[str] = Field(default=[], description="The tables, given or found beside it, that were joined.")
    sha256: str | None = Field(default=None, description="Of the file as it was given.")
    options: ReadOptions = Field(default=ReadOptions(), description="What the user set.")
    used: ReadOptions = Field(default=ReadOptions(), description="What was set or told from the file.")
    sheets: list[str] = Field(default=[], description="The choices for `sheet`.")
    ranks: list[Rank] = Field(default=[], description="The choices for `rank`.")
    layers: list[str] = Field(default=[], description="The omics layers on offer. `sheet` takes these names too.")
    quantities: list[str] = Field(default=[], description="The choices for `quantity`.")
    columns: list[str] = Field(default=[], description="The choices for `sample_column` and `feature_column`.")
    is_distances: bool = Field(default=False, description="The matrix is samples x samples, and holds distances.")
    gaps_are_untested: bool = Field(default=False, description="A missing gene was not on that sample's panel.")
    notices: list[Notice] = []
