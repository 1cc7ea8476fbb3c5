"""Sharing a large job between processes, through a folder that they all see.

Each process runs the whole job. At each stage it computes the blocks that nobody has claimed and loads the others. A
block depends on its index alone, so a claim is only advice: a block that is late is computed again, and nobody needs
to know whether its claimant is alive.
"""

import time
from collections.abc import Callable
from pathlib import Path

from subtyper.jobs.block_files import load_block, save_block
from subtyper.numerics.work import Block, in_turn
from subtyper.store.folders import flush_file
from subtyper.store.secrets import new_key

_POLL_SECONDS = 0.01


class SharedBlocks:
    """A `Share`. `waiting` is called while others' blocks are awaited, and may raise to give up.

    Until the folder exists nobody else is at work, and blocks stay in memory.
    """

    def __init__(self, folder: Path, patience: float, waiting: Callable[[], None]) -> None:
        self._folder = folder
        self._patience = patience
        self._waiting = waiting
        self._stages = 0

    def __call__(self, stage: str, count: int, compute: Callable[[int], Block]) -> list[Block]:
        self._stages += 1
        if not self._folder.exists():
            return in_turn(stage, count, compute)
        paths = [self._folder / f"{self._stages}-{index}-of-{count}.npz" for index in range(count)]
        blocks: dict[int, Block] = {}
        slowest = 0.0
        for index, path in enumerate(paths):
            if _claim(path):
                started = time.monotonic()
                blocks[index] = _save(path, compute(index))
                slowest = max(slowest, time.monotonic() - started)
        deadline = time.monotonic() + (2 * slowest if blocks else self._patience)
        for index, path in enumerate(paths):
            if index not in blocks:
                while not path.exists() and time.monotonic() < deadline:
                    self._waiting()
                    time.sleep(_POLL_SECONDS)
                blocks[index] = load_block(path) if path.exists() else _save(path, compute(index))
        return [blocks[index] for index in range(count)]


def _claim(path: Path) -> bool:
    try:
        path.with_suffix(".claim").touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def _save(path: Path, block: Block) -> Block:
    draft = path.with_name(f"draft-{new_key()}.npz")
    save_block(draft, block)
    flush_file(draft)
    draft.replace(path)
    return block
