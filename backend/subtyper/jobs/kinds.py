"""The kinds of job. Their functions run in children, and import what is slow to import only there."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from subtyper.errors import InputError
from subtyper.jobs import additions
from subtyper.jobs.inputs import Inputs
from subtyper.numerics.work import Work
from subtyper.options.grid import Grid, cell_count
from subtyper.options.spec import Spec
from subtyper.store.tables import Kind


@dataclass(frozen=True)
class JobKind:
    estimate: Callable[[Inputs, int], float]
    """Given a limit on memory, one thread's seconds. It makes the cheap checks, and raises InputError."""
    run: Callable[[Inputs, Work, Path], dict[str, Any] | None]
    """Writes the result into the folder, and returns what a list of jobs shows of it."""


def _estimate_analysis(inputs: Inputs, memory_limit: int) -> float:
    from subtyper.analysis.admission import admit

    return admit(inputs.load_data(), Spec.parse(inputs.options), memory_limit).seconds


def _run_analysis(inputs: Inputs, work: Work, out: Path) -> dict[str, Any]:
    from subtyper.analysis.pipeline import run
    from subtyper.analysis.storage import store

    result = run(inputs.load_data(), Spec.parse(inputs.options), progress=work.progress, share=work.share)
    store(result, out)
    summary = result.summary()
    sizes = result.labels().value_counts().sort_index().tolist()
    listed = {name: summary.get(name) for name in ("verdict", "outcome", "k", "n_samples", "n_features")}
    return listed | {"sizes": sizes}


def _estimate_comparison(inputs: Inputs, memory_limit: int) -> float:
    from subtyper.analysis.admission import admit

    grid = Grid.parse(inputs.options)
    specs = list(map(Spec.parse, grid.expanded().values()))
    seconds, refusals = [], []
    for name in inputs.datasets:
        dataset = inputs.load(name)
        grid.labels_in(name, list(dataset.annotations))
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
    return cell_count(grid, 1) // len(specs) * float(sum(seconds))


def _run_comparison(inputs: Inputs, work: Work, out: Path) -> None:
    from subtyper.analysis.comparison import compare

    compare(inputs.load_all(), Grid.parse(inputs.options), progress=work.progress, share=work.share).save(out)


KINDS: dict[Kind, JobKind] = {
    "analysis": JobKind(_estimate_analysis, _run_analysis),
    "comparison": JobKind(_estimate_comparison, _run_comparison),
    "agreement": JobKind(additions.estimate_agreement, additions.run_agreement),
    "prediction": JobKind(additions.estimate_prediction, additions.run_prediction),
    "validation": JobKind(additions.estimate_validation, additions.run_validation),
}
