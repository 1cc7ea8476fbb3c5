"""Weighs a line's name against its values. The less like the samples' its name, the less its values need differ."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from subtyper.formats import measures
from subtyper.formats.inference import looks
from subtyper.formats.inference.checks.cohort import Cohort, in_words

TELLING = 10
"""Fewer names, or fewer values, than this may differ by chance."""
# Shares of the correlation that samples have with each other.
_UNRELATED, _RELATED = 0.5, 0.75


@dataclass(frozen=True)
class Evidence:
    """How a line's values compare with the samples'."""

    is_empty: bool
    formula: str | None
    """How it was computed from them."""
    kind: str | None
    """How its numbers are of another kind."""
    is_scaled: bool
    resemblance: float
    """NaN where the samples share no profile."""
    has_neighbour: bool
    """Whether it is as close to one of them as they are to each other."""

    @property
    def signs(self) -> list[str]:
        found = {
            self.kind or "": self.kind,
            "it is on another scale": self.is_scaled,
            "it does not follow the samples' profile": self.resemblance < _UNRELATED,
        }
        return [sign for sign, holds in found.items() if holds]

    @property
    def is_related(self) -> bool:
        return self.resemblance >= _RELATED


class Verdict(NamedTuple):
    role: Literal["sample", "doubtful", "stranger"]
    reason: str = ""


_SAMPLE = Verdict("sample")


def judge(cohort: Cohort, at: int, evidence: Evidence) -> Verdict:
    if evidence.is_empty:
        is_odd = cohort.is_worded(at) or (cohort.is_unlike(at) and cohort.is_outside(at))
        return Verdict("stranger", "it is empty") if is_odd else _SAMPLE
    if evidence.formula:
        return Verdict("stranger", evidence.formula)
    if cohort.is_worded(at) and (verdict := _of_worded(cohort, at, evidence)):
        return verdict
    if cohort.is_unlike(at) and (evidence.kind or not looks.is_sample(cohort.lines.names[at])):
        return _of_unlike(cohort, at, evidence)
    return _of_alike(cohort, at, evidence)


def _of_worded(cohort: Cohort, at: int, evidence: Evidence) -> Verdict | None:
    name, reason = cohort.lines.names[at], "it is named like a statistic"
    if evidence.signs or measures.is_surely_statistic(name):
        return Verdict("stranger", [*evidence.signs, reason][0])
    if cohort.is_unlike(at) and measures.is_quantity(in_words(name, 4)):
        # Total_1h_rep1 may well be a sample.
        return Verdict("doubtful" if "9" in cohort.forms[at] and evidence.is_related else "stranger", reason)
    return None


def _of_unlike(cohort: Cohort, at: int, evidence: Evidence) -> Verdict:
    signs, is_word = evidence.signs, "9" not in cohort.forms[at]
    if not evidence.is_related and (evidence.kind or (len(signs) > 1 and is_word)):
        return Verdict("stranger", signs[0])
    if evidence.kind or len(signs) > 1 or (evidence.is_scaled and is_word and cohort.is_outside(at)):
        return Verdict("doubtful", signs[0])
    if not (cohort.is_uniform and cohort.is_outside(at) and (is_word or cohort.counts[cohort.forms[at]] == 1)):
        return _SAMPLE
    if signs:
        return Verdict("doubtful", signs[0])
    # Values that share no profile, such as z-scores, vouch for a line only through a neighbour.
    is_vouched = evidence.resemblance >= _UNRELATED or evidence.has_neighbour or len(cohort.alike) < TELLING
    return _SAMPLE if is_vouched or not is_word else Verdict("doubtful", "it is named unlike the others")


def _of_alike(cohort: Cohort, at: int, evidence: Evidence) -> Verdict:
    if not cohort.is_outside(at) or evidence.is_related or looks.is_sample(cohort.lines.names[at]):
        return _SAMPLE
    if evidence.kind and evidence.resemblance < _UNRELATED:
        return Verdict("stranger", evidence.kind)
    return Verdict("doubtful", evidence.signs[0]) if evidence.kind or len(evidence.signs) > 1 else _SAMPLE
