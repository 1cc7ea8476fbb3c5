"""What REST says about survival. This imports nothing slow."""

from pydantic import BaseModel, Field


class Question(BaseModel):
    """Columns that look like survival. To answer, name the time, the event and the value for an event."""

    time: list[str]
    event: str
    values: list[str] = Field(description="The values in the event's column.")
    message: str


class Offers(BaseModel):
    questions: list[Question] = Field(description="Columns that look like survival, but whose meaning is not sure.")
    time_columns: list[str] = Field(description="The annotations that could be a time.")
    event_columns: dict[str, list[str]] = Field(description="Those that could be an event, with their values.")
    covariates: list[str] = Field(description="Those that a Cox model can adjust for.")
    adjusted_for: list[str] = Field(description="The covariates in use, for the first endpoint.")
