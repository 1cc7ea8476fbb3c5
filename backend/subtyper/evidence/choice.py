"""The choice of k. A level is the position of a k in the range."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from subtyper.cluster.consensus.summaries import CRISPNESS_NOISE
from subtyper.evidence.structure import CRISPNESS, STRENGTH
from subtyper.numerics.arrays import Bools, Floats

_NEAR_TIE = 0.05
# Crispness above which groups are clear, and above which the draws all but agree.
CLEAR, _STEADY = 0.7, 0.98
_RETRIALS = 24
# Another k is tied with the best if it wins this share of the retrials.
_TIED = 1 / 3


@dataclass(frozen=True)
class Ranking:
    real: Floats
    """The scores of the data, in several runs: runs x 2 x ks."""
    nulls: Floats

    def support(self) -> Floats:
        """For each k, how much stronger times how much crisper the data are than the nulls.

        Strength alone keeps rising with k in any rich data, and crispness alone prefers the coarsest split. Strength
        counts on the log scale of what is left unexplained, as in the gap statistic (Tibshirani et al. 2001).
        """
        stronger = _explained(self.real) - _explained(self.nulls)
        return np.asarray(stronger * (np.maximum(self._crisper(), 0) + CRISPNESS_NOISE))

    def best(self, allowed: Bools) -> int:
        """The smallest allowed k with about the most support, or half of it if that is blurred.

        Where its groups divide further, the same way in every draw and to real gain, the finer split wins.
        """
        merits, explained, crisp = np.where(allowed, self.support(), -np.inf), _explained(self.real), self.crisp()
        tolerance = 1 / 2 if self.is_blurred(int(merits.argmax())) else _NEAR_TIE
        best = int(np.argmax(merits >= merits.max() - tolerance * abs(merits.max())))
        for level in range(best + 1, len(merits)):
            gains = explained[level] > (1 + _NEAR_TIE) * explained[level - 1]
            if gains and crisp[level] > _STEADY and merits[level] > merits.max() / 4:
                best = level
        return best

    def crispest(self, among: Bools) -> int:
        """The k to show where none is supported, and support is only noise. The first, if there is none to choose."""
        return int(np.argmax(np.where(among, self._crisper(), -np.inf)))

    def is_blurred(self, level: int) -> bool:
        """Whether many samples change groups from draw to draw."""
        return bool(self.crisp()[level] < CLEAR)

    def rivals(self, best: int, allowed: Bools) -> list[int]:
        """Other clear splits, the best supported first: peaks of support, and coarser splits that every draw shares."""
        merits, crisp = self.support(), self.crisp()
        peak = (merits >= np.append(merits[1:], np.inf)) & (merits >= np.append(0, merits[:-1]))
        coarser = (crisp > _STEADY) & (np.arange(len(crisp)) < best)
        rival = allowed & (coarser | (peak & (merits > merits[best] / 2) & (crisp > CLEAR)))
        return [level for level in np.argsort(-merits).tolist() if level != best and rival[level]]

    def retrials(self, allowed: Bools) -> Counter[int]:
        """How often each k wins with other draws and other nulls."""
        picks = np.random.default_rng(0).integers(len(self.nulls), size=(_RETRIALS, len(self.nulls)))
        return Counter(
            Ranking(self.real[[trial % len(self.real)]], self.nulls[picked]).best(allowed)
            for trial, picked in enumerate(picks)
        )

    def tied(self, best: int, allowed: Bools) -> list[int]:
        """The ks that could as well have been chosen."""
        merits = self.support()
        close = allowed & (np.abs(merits - merits[best]) <= _NEAR_TIE * abs(merits[best]))
        winners = {level for level, wins in self.retrials(allowed).items() if wins >= _TIED * _RETRIALS}
        if not self.is_blurred(best) and self.crisp()[best] <= _STEADY:
            winners |= set(np.flatnonzero(close).tolist())
        return sorted(winners - {best})

    def crisp(self) -> Floats:
        return np.asarray(self.real[:, CRISPNESS].mean(axis=0))

    def _crisper(self) -> Floats:
        return np.asarray(self.crisp() - self.nulls[:, CRISPNESS].mean(axis=0))


def _explained(runs: Floats) -> Floats:
    return np.asarray(-np.log1p(-np.minimum(runs[:, STRENGTH], 1 - 1e-6)).mean(axis=0))
