"""How long work reports its progress and shares itself out, without knowing who listens or helps."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from subtyper.numerics.arrays import Array

Progress: TypeAlias = Callable[[float, str], None]
"""Called with the share done, from 0 to 1, and a few words on the current step."""

Spread: TypeAlias = Callable[[str, int, Callable[[int], Array]], list[Array]]
"""Given a stage's name, a number of blocks and a function of a block's index, returns every block, in order.

A block depends on its index alone. Processes that run the same analysis reach the same stages in the same order, so
they may share the blocks out between them.
"""


def in_turn(stage: str, count: int, compute: Callable[[int], Array]) -> list[Array]:
    return [compute(index) for index in range(count)]


def quietly(done: float, step: str) -> None:
    """Progress for callers who do not want it."""


@dataclass(frozen=True)
class Work:
    progress: Progress = quietly
    spread: Spread = in_turn

    def blocks(
        self, stage: str, count: int, compute: Callable[[int], Array], step: str, span: tuple[float, float]
    ) -> list[Array]:
        """Every block of a stage, while the progress moves across `span`."""

        def report_and_compute(index: int) -> Array:
            self.progress(span[0] + (span[1] - span[0]) * index / count, step)
            return compute(index)

        return self.spread(stage, count, report_and_compute)
