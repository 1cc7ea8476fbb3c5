"""What a reader can ask of a figure or a table."""

from typing import Any, Self

from pydantic import ConfigDict, Field

from subtyper.errors import InputError
from subtyper.validation import UserOptions


class View(UserOptions):
    """Beside these, it takes the `controls` that figures and tables declare. Each ignores those of the others."""

    model_config = ConfigDict(extra="allow")

    k: int | None = Field(None, description="The number of groups. By default the strongest split.")
    x0: float | None = Field(None, description="One end of the zoom window on the x axis, in plot positions.")
    x1: float | None = Field(None, description="Its other end.")
    y0: float | None = Field(None, description="One end of the zoom window on the y axis, in plot positions.")
    y1: float | None = Field(None, description="Its other end.")
    width: int | None = Field(None, ge=1, description="The screen's room in pixels. Little room shortens the labels.")
    journal: bool = Field(False, description="Draw for saving: at a set size, and with names in full.")

    @classmethod
    def of(cls, asked: "Self | int | None") -> Self:
        """A bare k stands for the view at that k."""
        return asked if isinstance(asked, cls) else cls.parse({"k": asked})

    @property
    def choices(self) -> dict[str, Any]:
        """What was chosen with controls, by their names."""
        return {name: value for name, value in (self.model_extra or {}).items() if value is not None}

    def many(self, control: str) -> list[str] | None:
        """The values chosen with a control, or None if it was left alone. An empty text chooses none."""
        if (chosen := self.choices.get(control)) is None:
            return None
        return [str(value) for value in (chosen if isinstance(chosen, list | tuple) else [chosen]) if value != ""]

    def one(self, control: str) -> str | None:
        """The value chosen with a control, if any."""
        values = self.many(control) or []
        if len(values) > 1:
            raise InputError(f"Option {control} takes one value, and was given {len(values)}.", "bad_option")
        return values[0] if values else None
