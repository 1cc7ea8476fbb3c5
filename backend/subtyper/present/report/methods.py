"""A paragraph for a paper, made of the steps that were really taken."""

from dataclasses import dataclass

import numpy as np

from subtyper.errors import listed
from subtyper.findings import Findings
from subtyper.present import registry
from subtyper.present.notices import in_layers
from subtyper.present.report.references import REFERENCES
from subtyper.present.tables.markers import has_features
from subtyper.steps import Step


@dataclass(frozen=True)
class Methods:
    paragraph: str
    references: list[str]
    """In order of first mention, which is how the paragraph numbers them."""
    reasons: list[str]

    def __str__(self) -> str:
        return "\n".join([self.paragraph, "", *(f"[{place}] {work}" for place, work in enumerate(self.references, 1))])


def methods(result: Findings, k: int) -> Methods:
    entries = (*registry.applying(registry.all_figures(), result), *registry.applying(registry.all_tables(), result))
    describing = dict.fromkeys(entry.method(result) for entry in entries if entry.method and entry.use == "always")
    done = [step for step in result.record if step.kind != "reason"]
    works = list(dict.fromkeys(work for step in (*done, *describing) for work in step.cites))
    sentences = [
        _opening(result),
        *(_narrated(step, works) for step in done),
        _outcome(result, k),
        *(_narrated(step, works) for step in describing),
    ]
    reasons = [step.words for step in result.record if step.kind == "reason"]
    return Methods(" ".join(sentences), [REFERENCES.get(work, work) for work in works], reasons)


def _narrated(step: Step, works: list[str]) -> str:
    numbers = ", ".join(str(works.index(work) + 1) for work in step.cites)
    sentence = f"We {step.words[0].lower()}{step.words[1:]}"
    return f"{sentence.removesuffix('.')} [{numbers}]." if numbers else sentence


def _opening(result: Findings) -> str:
    samples = f"{len(result.replicates.distances if result.replicates else result.profiles):,} samples"
    data = f"{samples} and {result.profiles.shape[1]:,} features{in_layers(result)}"
    data = data if has_features(result) else f"the distances between {samples}"
    return f"We analysed {data} with Subtyper {result.provenance['versions']['subtyper']} (seed {result.recipe.seed})."


def _outcome(result: Findings, k: int) -> str:
    names, counts = result.display.names.get(k, {}), enumerate(np.bincount(result.grouping(k).labels), 1)
    sizes = listed((f"{size:,}" + (f" ({names[group]})" if group in names else "") for group, size in counts), most=k)
    fixed = ", a number that we fixed," if isinstance(result.spec.k, int) else ""
    split = f"The split into {k} groups{fixed} has sizes {sizes}."
    if result.p_value is None:
        return f"We did not test whether the data hold groups at all. {split}"
    verdict = f"We found {result.verdict}" if result.outcome == "groups" else f"The verdict was: “{result.verdict}”"
    return " ".join([verdict, split, *[result.evidence_at(k)] * (k != result.k)])
