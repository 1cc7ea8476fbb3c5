"""What a job's child runs. Heavy imports are inside the functions, so that only children pay for them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import subtyper
from subtyper.jobs.child import check_stop, report
from subtyper.store.folders import flush


@dataclass(frozen=True)
class Task:
    kind: str
    options: dict[str, Any]
    datasets: dict[str, Path]
    out: Path
    shared: Path | None
    """Where the workers on a large job keep their blocks."""
    patience: float


def warm_up(everything: bool = True) -> None:
    from subtyper.analysis import (
        pipeline,
        storage,  # noqa: F401
    )

    pipeline.warm_up(everything)


def compute(task: Task) -> int:
    """Write the job's result into `task.out`. Returns its size in bytes."""
    from subtyper.analysis.storage import store
    from subtyper.jobs.blocks import SharedBlocks
    from subtyper.options.grid import Grid

    spread = None
    if task.shared:
        # Another release may cut the work differently.
        spread = SharedBlocks(task.shared / f"blocks-{subtyper.__version__}", task.patience, check_stop)
    datasets = {name: subtyper.Dataset.load(folder / "data") for name, folder in task.datasets.items()}
    if task.kind == "analysis":
        (dataset,) = datasets.values()
        store(subtyper.run(dataset, subtyper.Spec.parse(task.options), progress=report, share=spread), task.out)
    else:
        subtyper.compare(datasets, Grid.parse(task.options), progress=report, spread=spread).save(task.out)
    return flush(task.out)
