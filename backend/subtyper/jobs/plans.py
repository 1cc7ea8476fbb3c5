"""Errands on a dataset that come before a job: what its options would do, and what they would cost."""

from pathlib import Path
from typing import TYPE_CHECKING

import subtyper
from subtyper.errors import InputError
from subtyper.options.grid import Grid, cell_count
from subtyper.options.spec import Spec

if TYPE_CHECKING:
    from subtyper.prepare.preview import Grouping


def replicates(folder: Path, spec: Spec) -> "Grouping | None":
    from subtyper.prepare.preview import grouping

    return grouping(subtyper.Dataset.load(folder / "data"), spec)


def estimate_seconds(datasets: dict[str, Path], options: Spec | Grid, memory_limit: int) -> float:
    """One thread's time for the job. Raises InputError if no analysis of it can run."""
    from subtyper.analysis.admission import admit

    specs = [options] if isinstance(options, Spec) else list(map(Spec.parse, options.expanded().values()))
    seconds, refusals = [], []
    for name, folder in datasets.items():
        dataset = subtyper.Dataset.load(folder / "data")
        if isinstance(options, Grid):
            options.labels_in(name, list(dataset.annotations))
        for spec in specs:
            try:
                seconds.append(admit(dataset, spec, memory_limit).seconds)
            except InputError as error:
                # A comparison reports a cell that cannot run, and goes on. It cannot do so for want of memory.
                if error.code == "too_large":
                    raise
                refusals.append(error)
    if not seconds:
        raise refusals[0]
    runs_of_each = 1 if isinstance(options, Spec) else cell_count(options, 1) // len(specs)
    return runs_of_each * float(sum(seconds))
