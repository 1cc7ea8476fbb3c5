"""Each figure and each export in Python, from a result that has remembered nothing."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from tempfile import TemporaryDirectory

import subtyper
from benchmarks.common import once, rounded
from benchmarks.width.inputs import INPUTS, Input
from subtyper.present import exports, figures

Output = Callable[[subtyper.Result], object]


def _results(each: Input) -> Iterator[subtyper.Result]:
    """Between them they have every figure of a plain run."""
    for method in "auto", "pwsc":
        yield subtyper.run(each.frame, annotations=each.clinical, method=method)
    yield subtyper.run({"first": each.frame, "second": each.again}, nulls=0)
    yield subtyper.run(each.replicated, method="mwa", weights="sd", nulls=0, restarts=1)


def _outputs(result: subtyper.Result) -> Iterator[tuple[str, str, Output]]:
    for info in figures.catalogue(result):
        yield "Figures", info.name, lambda result, name=info.name: json.dumps(figures.figure(result, name))
    for name in exports.file_names(result):
        yield "Exports", name, partial(exports.build, name=name)
    yield "Exports", "the archive", exports.archive


def rows() -> Iterator[list[str]]:
    times: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for each in [INPUTS[0], *INPUTS]:  # the first round pays for the imports
        found = {}
        for result in _results(each):
            with TemporaryDirectory() as folder:
                result.save(folder)
                for group, name, output in _outputs(result):
                    if name not in found:
                        found[name] = once(partial(output, subtyper.load(folder)))
                        times[group][name][each.title] = rounded(max(found[name], 0.001))
    for group, outputs in times.items():
        yield [f"**{group}**"]
        for name, by_input in outputs.items():
            yield [name, "", *(by_input.get(each.title, "") for each in INPUTS)]
