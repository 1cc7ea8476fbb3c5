"""What passes between the reader and a layout."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from subtyper.errors import InputError, Notice, listed
from subtyper.formats.options import Axis, ReadOptions, named
from subtyper.formats.picture import Picture, Role

Places: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
Column: TypeAlias = tuple[str, list[str]]
"""An annotation's name and its values, as typed."""


@dataclass(frozen=True)
class SideTable:
    """A table that describes samples or features, as typed."""

    name: str
    texts: pd.DataFrame
    is_given: bool = True
    """Whether the user named it as annotations, or it only lay beside the matrix."""


@dataclass
class Context:
    """What a layout may consult, and where it leaves its notices and what it told from the file."""

    options: ReadOptions
    side_tables: list[SideTable] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    used: dict[str, Any] = field(default_factory=dict)
    """Fields of ReadOptions."""
    found: dict[str, Any] = field(default_factory=dict)
    """Fields of Reading."""
    placed: set[str] = field(default_factory=set)
    """The rows and columns that the user named, and that have been given their roles."""

    def note(self, code: str, message: str) -> None:
        self.notices.append(Notice(code, message))

    def choose_quantity(self, choices: list[str]) -> str:
        """The user's choice or else the first, with a record of what is on offer."""
        wanted = self.options.quantity or choices[0]
        if wanted not in choices:
            raise InputError(f"{named('quantity')} is '{wanted}', but there are {listed(choices, 20)}.", "bad_option")
        if len(choices) > 1:
            self.used["quantity"], self.found["quantities"] = wanted, choices
        return wanted


@dataclass
class Parts:
    """A file's contents, turned to samples x features. Ids may still repeat, and annotations are still as typed."""

    layout: str
    values: Any
    """A NumPy array of floats, or a large SciPy sparse array."""
    samples: list[str]
    features: list[str]
    samples_in: Axis = "rows"
    cue: str = "the layout"
    of_samples: list[Column] = field(default_factory=list)
    of_features: list[Column] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    """Other names by which an annotation table may know the samples."""
    gaps_are_blank: bool = False
    """Whether the file leaves its gaps empty, and does not call them missing."""
    picture: Picture | None = None

    def with_samples(self, kept: Places) -> Self:
        return replace(
            self,
            values=self.values[kept],
            samples=picked(self.samples, kept),
            of_samples=[(name, picked(texts, kept)) for name, texts in self.of_samples],
            aliases=self.aliases and picked(self.aliases, kept),
        )

    def with_features(self, kept: Places) -> Self:
        return replace(
            self,
            values=self.values[:, kept],
            features=picked(self.features, kept),
            of_features=[(name, picked(texts, kept)) for name, texts in self.of_features],
        )

    def without_features(self, is_gone: Mask, reason: str, role: Role = "set_aside") -> Self:
        gone = set(compress(self.features, is_gone.tolist()))
        kept = self.with_features(np.flatnonzero(~is_gone))
        return replace(kept, picture=self.picture and self.picture.without(gone, role, reason))

    def facing(self, samples_in: Axis | None) -> Self:
        """Turned, if the user says that the samples lie the other way."""
        if samples_in is None:
            return self
        if samples_in == self.samples_in:
            return replace(self, cue="your choice")
        sides = self.features, self.samples, samples_in, "your choice", self.of_features, self.of_samples
        return type(self)(self.layout, self.values.T, *sides)


def picked(texts: Sequence[str], places: Places) -> list[str]:
    return [texts[place] for place in places.tolist()]
