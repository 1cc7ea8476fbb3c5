import json
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StringConstraints, model_validator

Name = Annotated[str, StringConstraints(min_length=1, max_length=300, pattern=r"^[^\x00-\x1f]*$")]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _storable(cls, body: Any) -> Any:
        """Python's JSON parser lets through NaN and half of a surrogate pair, and neither can be stored."""
        json.dumps(body, ensure_ascii=False, allow_nan=False, default=repr).encode()
        return body


class Rename(Body):
    name: Name


class Item(BaseModel):
    id: str = Field(description="The secret in its link: whoever has it can read the item.")
    name: str
    created_at: datetime
    mine: bool = Field(description="Whether the caller owns it.")


class WithToken(BaseModel):
    token: str = Field(description="The owner token. Send it as a bearer token to list, cancel and delete.")


class Problem(BaseModel):
    code: str = Field(description="Stable, for programs.")
    message: str = Field(description="What was found, and what to do.")


class Answer(BaseModel):
    label: str
    options: dict[str, Any] = Field(description="The reading options that give this answer.")


class Refusal(Problem):
    answers: list[Answer] = Field([], description="Only where the error is a question about a file.")


class ErrorResponse(BaseModel):
    error: Refusal


class Health(BaseModel):
    status: Literal["ok"]
    version: str


class EarlierToken(BaseModel):
    token: str
    n_items: int


class Session(BaseModel):
    token: str | None = Field(description="The caller's owner token. They get one with their first write.")
    needs_key: bool = Field(description="Whether the server is closed, and the caller has not given its key.")
    n_items: int = Field(description="The datasets, analyses and comparisons that the token owns.")
    earlier_tokens: list[EarlierToken] = Field(description="This browser's earlier tokens that still own something.")


class SessionRequest(Body):
    token: str | None = Field(None, description="An owner token to take over, as on another computer.")
    confirm: StrictBool = Field(
        False, description="A browser sends it once its user has read the `confirm_token` message."
    )
    access_key: str | None = None
