"""A paragraph for a paper, made of the steps that were really taken."""

from dataclasses import dataclass

import numpy as np

from subtyper.errors import listed
from subtyper.findings import Findings
from subtyper.present import registry
from subtyper.present.report.references import REFERENCES
from subtyper.steps import Step


@dataclass(frozen=True)
class Methods:
    paragraph: str
    references: list[str]
    """In order of first mention, which is how the paragraph numbers them."""
    reasons: list[str]


def methods(result: Findings, k: int) -> Methods:
    entries = (*registry.applying(registry.all_figures(), result), *registry.applying(registry.all_tables(), result))
    describing = dict.fromkeys(entry.method(result) for entry in entries if entry.method and entry.use == "always")
    done = [step for step in result.record if step.kind != "reason"]
    works = list(dict.fromkeys(work for step in (*done, *describing) for work in step.cites if work in REFERENCES))
    sentences = [
        _opening(result),
        *(_narrated(step, works) for step in done),
        _outcome(result, k),
        *(_narrated(step, works) for step in describing),
    ]
    reasons = [step.words for step in result.record if step.kind == "reason"]
    return Methods(" ".join(sentences), [REFERENCES[work] for work in works], reasons)


def _narrated(step: Step, works: list[str]) -> str:
    numbers = ", ".join(str(works.index(work) + 1) for work in step.cites if work in works)
    sentence = f"We {step.words[0].lower()}{step.words[1:]}"
    return f"{sentence.removesuffix('.')} [{numbers}]." if numbers else sentence


def _opening(result: Findings) -> str:
    n_samples = len(result.replicates.distances if result.replicates else result.profiles)
    version, n_features = result.provenance["versions"]["subtyper"], result.profiles.shape[1]
    return (
        f"We analysed {n_samples:,} samples and {n_features:,} features with Subtyper {version} "
        f"(seed {result.recipe.seed})."
    )


def _outcome(result: Findings, k: int) -> str:
    sizes = listed((f"{size:,}" for size in np.bincount(result.grouping(k).labels)), most=k)
    fixed = ", a number that we fixed," if isinstance(result.spec.k, int) else ""
    split = f"The split into {k} groups{fixed} has sizes {sizes}."
    if result.p_value is None:
        return f"We did not test whether the data hold groups at all. {split}"
    evidence = "" if k == result.k else f" {result.evidence_at(k)}"
    return f"The verdict was: {result.verdict} {split}{evidence}"
