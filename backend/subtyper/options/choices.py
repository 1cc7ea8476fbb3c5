"""What a user may say about survival and gene sets. None of it changes the groups."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from subtyper.validation import UserOptions


def _as_texts(given: Any) -> Any:
    """One value stands for a list of one, and a number for the way that it is typed."""
    values = [] if given is None else given if isinstance(given, list | tuple | set) else [given]
    return [str(int(value)) if isinstance(value, float) and value.is_integer() else str(value) for value in values]


Texts = Annotated[list[str], BeforeValidator(_as_texts, json_schema_input_type=str | float | list[str] | None)]


class SurvivalColumns(UserOptions):
    """The annotations of one endpoint. What is left out must follow from the names and values."""

    time: Texts = Field(
        [], max_length=2, description="The column of times; or two, the first for events and the second for the rest."
    )
    event: str | None = Field(None, description="The column that says whether the event happened.")
    event_value: Texts = Field([], description="Its value, or values, for an event. The others are censored.")


class Choices(UserOptions):
    survival: list[SurvivalColumns] = Field([], max_length=20, description="Endpoints that you name yourself.")
    adjust_for: list[str] | None = Field(
        None, max_length=50, description="The covariates of the Cox models. By default the likely ones, such as age."
    )
    gene_sets: dict[str, dict[str, list[str]]] = Field(
        {}, description="Sets to test beside the Gene Ontology: by collection, and then the members by set."
    )
