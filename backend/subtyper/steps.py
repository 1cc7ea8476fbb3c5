"""The record of what an analysis did."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    """Code asks for the kind, and never reads the words."""

    kind: str
    """The stage, such as "impute" or "cluster"; or "reason", for why something was chosen."""
    words: str
    """One sentence. Unless it is a reason, it starts with a verb in the past tense, so that "We" can open it."""
    cites: tuple[str, ...] = ()
    """Keys of the works that a methods paragraph cites for it."""
