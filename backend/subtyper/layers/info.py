"""The overlap of layers as a record. The server describes it without importing anything slow."""

from dataclasses import dataclass

MOST_LAYERS = 12


@dataclass(frozen=True)
class LayerSize:
    name: str
    samples: int
    features: int
    shared: int
    """How many of its samples another layer has too."""


@dataclass(frozen=True)
class Pattern:
    layers: list[str]
    samples: int
    """How many have these layers and no other."""


@dataclass(frozen=True)
class Overlap:
    samples: int
    layers: list[LayerSize]
    patterns: list[Pattern]
    """The commonest first."""
    words: str
    problem: str | None
    """Why the layers cannot be clustered together, unless merging replicates gives them common ids."""
