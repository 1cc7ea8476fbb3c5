"""The part of a long axis that a reader has zoomed to or searched for."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from subtyper.errors import InputError
from subtyper.numerics.arrays import Array
from subtyper.present.catalogue import Plot
from subtyper.present.drawing.style import INK, bare_axis, named_ticks, texts

AROUND_A_MATCH = 15


@dataclass(frozen=True)
class Window:
    """Item i is a cell one unit wide, centred on i. Where there are too many to draw, one in `step` stands for all."""

    start: int
    stop: int
    step: int
    match: int | None

    @classmethod
    def of(cls, length: int, ends: tuple[float | None, float | None], most: int, match: int | None = None) -> Self:
        """Between the ends if there are any, or else around the position that a search matched."""
        if ends == (None, None) and match is not None and length > 4 * AROUND_A_MATCH:
            ends = (match - AROUND_A_MATCH, match + AROUND_A_MATCH)
        low, high = sorted([0 if ends[0] is None else ends[0], length if ends[1] is None else ends[1]])
        start = min(max(math.floor(low + 0.5), 0), length - 1)
        stop = max(min(math.ceil(high + 0.5), length), start + 1)
        return cls(start, stop, math.ceil((stop - start) / most), match)

    def pick(self, items: Array) -> Array:
        return items[self.start : self.stop : self.step]

    @property
    def centres(self) -> Array:
        return np.arange(self.start, self.stop, self.step) + (self.step - 1) / 2

    def cells(self, letter: str) -> Plot:
        """Settings that place a heatmap's columns ("x") or rows ("y")."""
        return {f"{letter}0": self.centres[0], f"d{letter}": self.step}

    def axis(self, names: Array, most_labels: int, title: str = "", *, downwards: bool = False) -> Plot:
        """`names` are of all the items. They are always in the hover label, and on the axis where they fit."""
        edges = [self.start - 0.5, self.stop - 0.5]
        labelled = self.stop - self.start <= most_labels
        return bare_axis(
            title="" if labelled else title,
            range=edges[::-1] if downwards else edges,
            showticklabels=labelled,
            tickfont={"size": 10},
            **named_ticks(self.centres, texts(self.pick(names), 36)),
        )

    def outline(self, letter: str) -> list[Plot]:
        """A frame round the match, as a list of shapes."""
        if self.match is None or not self.start <= self.match < self.stop:
            return []
        other = "y" if letter == "x" else "x"
        along = {f"{letter}ref": letter, f"{letter}0": self.match - 0.5, f"{letter}1": self.match + 0.5}
        across = {f"{other}ref": f"{other} domain", f"{other}0": 0, f"{other}1": 1}
        return [{"type": "rect", "line": {"color": INK, "width": 1.5}, **along, **across}]

    def note(self, noun: str) -> str:
        return f"One {noun} in {self.step} is drawn. " if self.step > 1 else ""


def find(wanted: str, noun: str, *namings: Array) -> int:
    """The position of a name: as typed, else in any case, else as a part of a longer one."""
    exact = [pd.Series(names, dtype=object) for names in namings]
    folded, term = [names.str.casefold() for names in exact], wanted.strip().casefold()
    for matches in (
        (names == wanted for names in exact),
        (names == term for names in folded),
        (names.str.contains(term, regex=False) for names in folded),
    ):
        for match in matches:
            if match.any():
                return int(match.argmax())
    raise InputError(f"No {noun} in this analysis is called '{wanted}', or has that in its name.", "not_found")
