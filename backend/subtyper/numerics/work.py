"""How long work reports its progress and shares itself out, without knowing who listens or helps."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeAlias, TypeVar

Block = TypeVar("Block")
"""An array, a number, a text or None; or a tuple, list, dict, dataclass or pydantic model of such values."""

Progress: TypeAlias = Callable[[float, str], None]
"""Called with the share done, from 0 to 1, and a few words on the current step."""


class Share(Protocol):
    def __call__(self, stage: str, count: int, compute: Callable[[int], Block]) -> list[Block]:
        """Every block of a stage, in order.

        A block depends on its index alone. Processes that run the same analysis reach the same stages in the same
        order, so they may share the blocks out between them.
        """


def in_turn(stage: str, count: int, compute: Callable[[int], Block]) -> list[Block]:
    return [compute(index) for index in range(count)]


def quietly(done: float, step: str) -> None:
    """Progress for callers who do not want it."""


@dataclass(frozen=True)
class Work:
    progress: Progress = quietly
    share: Share = in_turn

    def blocks(
        self, stage: str, count: int, compute: Callable[[int], Block], step: str, span: tuple[float, float]
    ) -> list[Block]:
        """Every block of a stage, while the progress moves across `span`."""

        def report_and_compute(index: int) -> Block:
            self.progress(span[0] + (span[1] - span[0]) * index / count, step)
            return compute(index)

        return self.share(stage, count, report_and_compute)
