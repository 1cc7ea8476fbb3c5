"""What a job's child runs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from subtyper.jobs.blocks import SharedBlocks
from subtyper.jobs.inputs import Inputs
from subtyper.jobs.kinds import KINDS
from subtyper.jobs.processes.child import check_stop, report
from subtyper.numerics.work import Work
from subtyper.store.folders import flush
from subtyper.store.tables import Kind
from subtyper.version import __version__


@dataclass(frozen=True)
class Task:
    kind: Kind
    inputs: Inputs
    out: Path
    blocks: Path
    """Where workers share blocks. It exists once the job is known to be large."""
    patience: float

    def __call__(self) -> tuple[int, dict[str, Any] | None]:
        """Write the job's result into `out`. Returns its size in bytes, and its summary."""
        work = Work(report, SharedBlocks(self.blocks, self.patience, check_stop))
        summary = KINDS[self.kind].run(self.inputs, work, self.out)
        return flush(self.out), summary


def blocks_folder(scratch: Path) -> Path:
    """Another release may cut the work differently."""
    return scratch / f"blocks-{__version__}"


def warm_up(everything: bool = True) -> None:
    from subtyper.analysis import pipeline, storage  # noqa: F401

    pipeline.warm_up(everything)
