"""Other algorithms, layers, and what can be added to a finished analysis, through Python, the command line and REST."""

import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias

import subtyper
from benchmarks.common import once, rounded
from benchmarks.server_common import follow, serving
from benchmarks.width.inputs import INPUTS, Input
from tests import services
from tests.api.client import User

Tasks: TypeAlias = dict[str, Callable[[], object]]

ALGORITHMS = "spectral", "nmf", "gmm"


def _in_python(each: Input, folder: Path) -> Tasks:
    """What is added to an analysis starts from a loaded one, which has remembered nothing."""
    subtyper.run(each.frame, annotations=each.clinical).save(folder / "analysis")
    loaded = partial(subtyper.load, folder / "analysis")
    return {
        **{name: partial(subtyper.run, each.frame, algorithm=name) for name in ALGORITHMS},
        "two layers": partial(subtyper.run, {"first": each.frame, "second": each.again}),
        "other methods": lambda: loaded().with_agreement(),
        "a second cohort": lambda: loaded().validate(each.again),
        "new samples": lambda: loaded().predict(each.again),
        "Cox models": lambda: loaded().cox(adjust_for="age"),
        "gene sets": lambda: loaded().enrichment(gene_sets=_gene_sets(each)),
    }


def _gene_sets(each: Input) -> dict[str, list[str]]:
    features = each.frame.columns
    return {f"set {start}": list(features[start : start + 15]) for start in range(0, len(features) - 15, 3)}


def _on_the_command_line(each: Input, folder: Path) -> Tasks:
    def command(words: str) -> Callable[[], object]:
        return partial(subprocess.run, services.subtyper(*words.split()), cwd=folder, check=True, capture_output=True)

    for name, frame in {"first": each.frame, "second": each.again, "clinical": each.clinical}.items():
        frame.to_csv(folder / f"{name}.csv")
    command("run first.csv --annotations clinical.csv --out analysis")()
    return {
        **{name: command(f"run first.csv --algorithm {name} --out out") for name in ALGORITHMS},
        "two layers": command("run --layer first=first.csv --layer second=second.csv --out out"),
        "other methods": command("export analysis --agreement --out out"),
        "a second cohort": command("validate analysis second.csv"),
        "new samples": command("predict analysis second.csv"),
        "Cox models": command("export analysis --adjust-for age --out out"),
    }


def _through_rest(user: User, each: Input, folder: Path) -> Tasks:
    def analyse(data: object, **spec: str) -> dict[str, str]:
        follow(user, job := user.submit(data, spec))
        return job

    first, second = user.upload(each.frame, each.clinical, "first.csv"), user.upload(each.again, name="second.csv")
    analysis = analyse(first)
    return {
        **{name: partial(analyse, first, algorithm=name) for name in ALGORITHMS},
        "two layers": partial(analyse, [first, second]),
        "other methods": partial(user.add, analysis, "agreement"),
        "a second cohort": partial(user.add, analysis, "validations", dataset_id=second["id"]),
        "new samples": partial(user.add, analysis, "predictions", dataset_id=second["id"]),
        "Cox models": lambda: user.get(f"/analyses/{analysis['id']}/tables/cox").raise_for_status(),
    }


def _times(tasks_of: Callable[[Input, Path], Tasks], each: Input) -> dict[str, str]:
    with TemporaryDirectory() as folder:
        return {name: rounded(once(task)) for name, task in tasks_of(each, Path(folder)).items()}


def rows() -> Iterator[list[str]]:
    with serving("embedded") as (_, user):
        ways = {"Python": _in_python, "the command line": _on_the_command_line, "REST": partial(_through_rest, user)}
        for way, tasks_of in ways.items():
            yield [f"**Algorithms, layers and additions, through {way}**"]
            if way != "the command line":
                _times(tasks_of, INPUTS[0])  # pays for the imports and the kernels
            columns = [_times(tasks_of, each) for each in INPUTS]
            yield from ([name, "", *(column[name] for column in columns)] for name in columns[0])
