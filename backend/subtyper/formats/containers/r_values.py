"""A view of R's objects as rdata parses them.

rdata's own conversion drops attributes that say what the numbers are, such as phyloseq's `taxa_are_rows`.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_LATIN_1 = 4
"""R's flag on a text in that encoding."""


class RValue:
    def __init__(self, parsed: Any = None) -> None:
        while parsed is not None and parsed.info.type.name == "REF":
            parsed = parsed.referenced_object
        self._parsed = parsed
        self.type: str = "NILVALUE" if parsed is None else parsed.info.type.name

    def __bool__(self) -> bool:
        # An empty slot holds a symbol.
        return self.type not in ("NILVALUE", "NIL", "SYM")

    def __getitem__(self, path: str) -> "RValue":
        """An attribute or a slot, or `a/b` for one within another. It is false if there is none."""
        name, _, rest = path.partition("/")
        found = RValue(self._parsed and self._parsed.attributes).items().get(name, RValue())
        return found[rest] if rest else found

    def items(self) -> dict[str, "RValue"]:
        """The parts of a list, a pair list or an environment. Those without a name are numbered."""
        if self.type == "ENV":
            holders = [RValue(self._parsed.value.frame), *RValue(self._parsed.value.hash_table).elements()]
            return {name: part for holder in holders for name, part in holder.items().items()}
        if self.type == "VEC":
            names = self["names"].texts() or [""] * len(self.elements())
            return {
                name or str(at): part for at, (name, part) in enumerate(zip(names, self.elements(), strict=True), 1)
            }
        found, pair = {}, self
        while pair.type == "LIST":
            tag = RValue(pair._parsed.tag)._parsed
            found[_text(tag.value) if tag else ""] = RValue(pair._parsed.value[0])
            pair = RValue(pair._parsed.value[1])
        return found

    def elements(self) -> list["RValue"]:
        return list(map(RValue, self._parsed.value)) if self.type == "VEC" else []

    @property
    def classes(self) -> list[str]:
        return self["class"].texts()

    @property
    def is_numeric(self) -> bool:
        return self.type in ("REAL", "INT", "LGL") and not self["levels"]

    def texts(self) -> list[str]:
        """NA is the empty text."""
        if self.type == "STR":
            return list(map(_text, self._parsed.value))
        return list(map(str, self._parsed.value.tolist())) if self.type == "INT" else []

    def numbers(self) -> NDArray[np.float64]:
        # R's NA is a signalling NaN, on which NumPy warns. Any arithmetic makes it quiet.
        with np.errstate(invalid="ignore"):
            return np.asarray(np.ma.filled(self._parsed.value.astype(float, copy=False), np.nan) + 0.0)

    def column(self) -> Any:
        """A vector, with factors and dates as their texts."""
        if self.type == "STR":
            return self.texts()
        if levels := self["levels"].texts():
            return np.array(["", *levels], dtype=object)[np.nan_to_num(self.numbers()).astype(int)]
        if "Date" in self.classes:
            return pd.to_datetime(self.numbers(), unit="D").strftime("%Y-%m-%d")
        return self.numbers()

    def dimnames(self) -> list[list[str] | None]:
        return [side.texts() or None for side in (self["dimnames"] or self["Dimnames"]).elements()] or [None, None]

    def matrix(self) -> Any:
        """A matrix of numbers or of texts, or a sparse one."""
        shape = tuple(map(int, (self["dim"] or self["Dim"]).numbers()))
        if self.type != "S4":
            return np.asarray(self.column(), dtype=None if self.is_numeric else object).reshape(shape, order="F")
        from scipy import sparse

        rows, ends = (self[slot].numbers().astype(np.int32) for slot in "ip")
        values = sparse.csc_array((self["x"].numbers(), rows, ends), (shape[0], shape[1]))
        values.check_format()
        return values

    def frame(self) -> pd.DataFrame:
        """A data.frame, Bioconductor's DataFrame, or a matrix."""
        if self["dim"]:
            rows, names = self.dimnames()
            return pd.DataFrame(self.matrix(), index=rows, columns=names, copy=False)
        parts = (self["listData"] or self).items()
        columns = {name: part.column() for name, part in parts.items() if part.type in ("REAL", "INT", "LGL", "STR")}
        ids = self["rownames"] or self["row.names"]
        # R stores the row names 1 to n as NA and -n.
        names = ids.texts() if ids.type == "STR" or (ids and not np.isnan(ids.numbers()[:1]).any()) else []
        return pd.DataFrame(columns, index=names or None)


def _text(parsed: Any) -> str:
    return str((parsed.value or b"").decode("latin-1" if parsed.info.gp & _LATIN_1 else "utf-8", errors="replace"))
