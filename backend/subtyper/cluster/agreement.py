"""What other methods made of the same samples, and how much of each group they found."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from subtyper.errors import listed
from subtyper.numerics.arrays import Bools, Floats, Ints

# Hennig's (2008) mark of a stable cluster, as a Jaccard overlap with its closest match.
FOUND = 0.75
_FILE = "agreement.npz"


@dataclass(frozen=True, eq=False)
class MethodAgreement:
    methods: list[str]
    """Each in a few words."""
    resamples: list[int]
    ks: list[int]
    own: Ints
    """(n_ks, n_samples): the labels of the analysis itself, from 0."""
    theirs: Ints
    """(n_methods, n_ks, n_samples)."""

    def labels(self, k: int) -> Ints:
        """(n_methods, n_samples), numbered as each method has them."""
        return self.theirs[:, self.ks.index(k)]

    def overlaps(self, k: int) -> Floats:
        """(n_methods, k): the samples that a group shares with the method's closest cluster, over those in either."""
        shared = self._shared(k)
        either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=2, keepdims=True) - shared
        return np.asarray((shared / np.maximum(either, 1)).max(axis=2))

    def placements(self, k: int) -> Ints:
        """(n_methods, n_samples): the group that makes up most of the cluster which the method put the sample in."""
        return np.take_along_axis(self._shared(k).argmax(axis=1), self.labels(k), axis=1)

    def methods_finding(self, k: int) -> Ints:
        """For each group, how many of the methods find it."""
        return np.asarray((self.overlaps(k) >= FOUND).sum(axis=0))

    def methods_keeping(self, k: int) -> Ints:
        """For each sample, how many of the methods keep it with its group."""
        return np.asarray((self.placements(k) == self.own[self.ks.index(k)]).sum(axis=0))

    def holds(self, n_agreeing: Ints) -> Bools:
        """A group or a sample holds if most of the methods agree."""
        return 2 * n_agreeing > len(self.methods)

    def words(self, k: int) -> str:
        groups, samples = self.holds(self.methods_finding(k)), self.holds(self.methods_keeping(k))
        if groups.all() or not groups.any():
            found = f"{'each' if groups.all() else 'none'} of the {k} groups"
        else:
            found = f"{_groups(groups)}, but not {_groups(~groups)}"
        return (
            f"A majority of {len(self.methods)} other methods find {found}. "
            f"For {samples.sum():,} of the {len(samples):,} samples, a majority agree on the group."
        )

    def store(self, folder: Path) -> None:
        np.savez(folder / _FILE, allow_pickle=False, **vars(self))

    @classmethod
    def load(cls, folder: Path) -> Self | None:
        if not (folder / _FILE).exists():
            return None
        with np.load(folder / _FILE) as arrays:
            methods, resamples, ks = (arrays[name].tolist() for name in ("methods", "resamples", "ks"))
            return cls(methods, resamples, ks, arrays["own"], arrays["theirs"])

    def _shared(self, k: int) -> Ints:
        """(n_methods, k groups, k clusters): the samples in both."""
        cells = self.own[self.ks.index(k)].astype(np.int64) * k + self.labels(k)
        return np.array([np.bincount(row, minlength=k * k).reshape(k, k) for row in cells])


def _groups(chosen: Bools) -> str:
    numbers = [str(number) for number in np.flatnonzero(chosen) + 1]
    return f"group{'s' * (len(numbers) > 1)} {listed(numbers, len(numbers))}"
