"""What a result keeps of the verdict, beside its words."""

from typing import Literal, Self, TypeAlias

from pydantic import BaseModel

Outcome: TypeAlias = Literal["groups", "continuum", "confounded", "none"]

ALPHA = 0.05


class Gradient(BaseModel, frozen=True):
    places: list[float]
    """For each sample, in the order of the file: from 0 at one end to 1 at the other."""
    features: dict[str, float]
    """The ids of the features that follow it most closely, with their correlations."""


class Judgement(BaseModel, frozen=True):
    outcome: Outcome = "groups"
    by_k: dict[int, str] = {}
    """The evidence for each k, in words."""
    gradient: Gradient | None = None
    """That the samples lie along, or that was taken out to show the groups."""

    @classmethod
    def of_one_test(cls, p_value: float | None, supported: list[int], ks: list[int]) -> Self:
        """For a result that has a p-value for its whole range of k, and none for each."""
        if p_value is None:
            return cls(by_k={k: f"{k} groups were not tested against chance." for k in ks})
        by_k = {k: f"{k} groups are {'well' if k in supported else 'not well'} supported." for k in ks}
        return cls(outcome="groups" if p_value <= ALPHA else "none", by_k=by_k)
