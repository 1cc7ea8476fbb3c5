"""The data set against one kind of null, for as long as more nulls could change the answer."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from subtyper.evidence import structure
from subtyper.evidence.judgement import ALPHA
from subtyper.numerics.arrays import Bools, Floats
from subtyper.numerics.threads import parallel, slices
from subtyper.numerics.work import Work

STREAM = 0x5B7
"""Seeds the nulls and their draws, in place of the user's seed: the same data always get the same verdict."""

_FIRST_NULLS, _NULLS_IN_A_BLOCK = 19, 20
# From here p will not come back to ALPHA.
_HOPELESS = 6 * ALPHA
# The chance that one of 99 nulls lies this many standard deviations above 19 others is under one in a hundred.
OUT_OF_REACH = 6
# Whoever asks for more nulls than this wants a finer p-value than the first few can vouch for.
_MOST_ASSUMED = 99


@dataclass(frozen=True)
class Trial:
    words: str
    real: Floats
    """A score for each k, or several rows of them, of which the first decides."""
    nulls: Floats
    planned: int
    """The number of nulls that were asked for."""

    @property
    def strengths(self) -> Floats:
        """Of the data and then of the nulls: runs x ks."""
        runs = np.concatenate([self.real[None], self.nulls])
        return runs if runs.ndim == 2 else runs[:, structure.STRENGTH]

    @property
    def out_of_reach(self) -> Bools:
        """The ks at which the nulls that were not run would not have matched the data."""
        unbeaten = structure.p_values(self.strengths) * (len(self.nulls) + 1) < 1.5
        return np.asarray(
            unbeaten & (structure.excess(self.strengths) > OUT_OF_REACH) & (self.planned <= _MOST_ASSUMED)
        )

    @property
    def is_cut_short(self) -> bool:
        """Whether a p-value counts nulls that were not run."""
        return len(self.nulls) < self.planned and bool(self.out_of_reach.any())

    @property
    def p_values(self) -> Floats:
        """For each k, allowing for the whole range."""
        return np.where(self.out_of_reach, 1 / (self.planned + 1), structure.p_values(self.strengths))


def run_trial(
    words: str,
    real: Floats,
    score_null: Callable[[Generator], Floats],
    is_settled: Callable[[Trial], bool],
    n_nulls: int,
    work: Work,
    span: tuple[float, float],
) -> Trial:
    """Stops after the first few nulls if the data are well among them, or if the caller needs no more."""

    def compute(nulls: range) -> Floats:
        return np.array(parallel(lambda null: score_null(np.random.default_rng([STREAM, len(words), null])), nulls))

    first, rest = range(n_nulls)[:_FIRST_NULLS], range(n_nulls)[_FIRST_NULLS:]
    step, middle = "Comparing with data that have no groups", span[0] + (span[1] - span[0]) / 5
    done = work.blocks("first-nulls", 1, lambda _: compute(first), step, (span[0], middle))
    trial = Trial(words, real, done[0], n_nulls)
    if not rest or trial.p_values.min() >= _HOPELESS or is_settled(trial):
        return trial
    blocks = slices(len(rest), _NULLS_IN_A_BLOCK)
    done += work.blocks("more-nulls", len(blocks), lambda block: compute(rest[blocks[block]]), step, (middle, span[1]))
    return Trial(words, real, np.concatenate(done), n_nulls)
