"""What their names say of the lines that may be samples: which are named alike, and which like statistics."""

import re
from collections import Counter

import numpy as np

from subtyper.formats import measures
from subtyper.formats.ids import form
from subtyper.formats.inference import looks
from subtyper.formats.inference.roles import Lines

FEWEST_ALIKE = 3
# More lines than this with odd names are a part of the cohort, and only those at the margins are looked at.
_MOST_SUSPECTS = 200
_MARGIN, _MARGIN_WITHOUT_SERIES = 25, 8
# An odd name means something only where this share of the names are of one shape.
_UNIFORM = 0.7


class Cohort:
    """Lines are given by their places. WT_1 and WT_2 have one form, and Tumour 20 has their shape too."""

    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self.data: list[int] = np.flatnonzero(lines.is_data).tolist()
        self.forms = {at: form(lines.names[at]) for at in self.data}
        self.counts = Counter(self.forms.values())
        seen = self.data if len(self.counts) <= 10 * _MOST_SUSPECTS else self.data[:_MARGIN] + self.data[-_MARGIN:]
        self._worded = _worded({self.forms[at]: lines.names[at] for at in seen}, self.counts)
        self._plain = [at for at in self.data if not self.is_worded(at)]
        self._shapes = {each: re.sub(r"[^\W\d]+", "a", re.sub(r"[\W_]+", "", each)) for each in self.counts}
        numbered = Counter(shape for at in self._plain if "9" in (shape := self._shapes[self.forms[at]]))
        shape, n_alike = numbered.most_common(1)[0] if numbered else ("", 0)
        self.shape = shape if n_alike >= max(FEWEST_ALIKE, len(self._plain) / 3) else None
        """That of most numbered names, or None where the names are various, as those of tissues are."""
        self.alike = [at for at in self._plain if not self.is_unlike(at)]
        self.is_uniform = len(self.alike) >= _UNIFORM * len(self._plain)
        usual, n_usual = Counter(self.forms[at] for at in self.alike).most_common(1)[0]
        self.is_series = self.shape is not None and n_usual >= FEWEST_ALIKE
        self.core = [at for at in self.alike if self.forms[at] == usual] if self.is_series else self.alike
        """The lines to compare the others with. If they are a series, they are surely samples."""

    def is_worded(self, at: int) -> bool:
        """Whether its name speaks of a statistic or a quantity."""
        return self.forms[at] in self._worded

    def is_unlike(self, at: int) -> bool:
        return self.shape not in (None, self._shapes[self.forms[at]])

    def is_outside(self, at: int) -> bool:
        return not self.is_series or not self.core[0] < at < self.core[-1]

    def suspects(self) -> list[int]:
        sure = set(self.core) if self.is_series else set()
        odd = [at for at in self.data if at not in sure]
        reach = _MARGIN if self.is_series else min(_MARGIN_WITHOUT_SERIES, len(self.core) // 4)
        margins = {*self._plain[:reach], *self._plain[len(self._plain) - reach :]}
        return [
            at
            for at in odd
            if self.is_worded(at) or at in margins or (self.is_unlike(at) and len(odd) <= _MOST_SUSPECTS)
            if not self.lines.is_settled(at) and not looks.is_control(self.lines.names[at])
        ]


def in_words(name: str, shortest: int) -> str:
    """Without the short words of an id with digits, which spell SE or CT by chance."""
    words = measures.words(name).split()
    if measures.is_surely_statistic(name) or not any(map(str.isdecimal, words)):
        return name
    return " ".join(word for word in words if len(word) >= shortest)


def _worded(examples: dict[str, str], counts: Counter[str]) -> set[str]:
    """The forms that speak of a statistic or a quantity, unless that is how the samples are named."""
    spoken = {each: in_words(name, 3) for each, name in examples.items()}
    measured = {each for each, name in spoken.items() if measures.preference(name) is not None}
    worded = {each for each, name in spoken.items() if measures.is_statistic(name)}
    n_others = sum(count for each, count in counts.items() if each not in worded and each not in measured)
    if sum(counts[each] for each in measured - worded) * 2 < n_others:
        worded |= measured
    return worded if sum(counts[each] for each in worded) <= counts.total() - 2 else set()
