"""Which samples are replicates of one specimen.

Merging real samples would destroy the result, so a guess needs both a reason in the names and evidence in the values.
The less the names say, the more the values must.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from subtyper.errors import InputError, Notice, listed
from subtyper.formats import Dataset
from subtyper.options.spec import Spec
from subtyper.prepare.annotation_names import letters_of
from subtyper.prepare.replicates.likeness import likeness
from subtyper.prepare.selection import level_names, require_annotation

MOST_REPLICATES = 12  # in the median specimen; a larger set of samples is a class or a batch
FEWEST_STATED = 5  # specimens; fewer are the conditions of an experiment, as in WT_rep1 and KO_rep1
FEWEST_HINTED = 10  # where the names only hint at replicates
_FEWEST_SPECIMENS = 3  # that can be clustered
_DIFFER_BY_DESIGN = 0.25  # the share of sets whose samples differ in an annotation; fewer may be slips in it

NAME_PARTS = {
    "name-prefix": ("start", re.compile(r"(?P<specimen>.+?)[-_. ]+(?P<tag>(?:rep(?:licate)?[-_. ])?[^-_. ]+)", re.I)),
    "name-suffix": ("end", re.compile(r"(?P<tag>(?:(?:rep|batch|run)[-_. ])?[^-_. ]+)[-_. ]+(?P<specimen>.+)", re.I)),
}
_REPLICATE_TAG = re.compile(r"(r|rep|repl|replicate|tr|tech|techrep|run|inj|injection|batch|lane|l0)[-_. ]?\d+", re.I)
_COUNTER_TAG = re.compile(r"\d{1,2}|[a-f]", re.I)
_CLASS_NAME = re.compile(r"batch|plate|run|group|grp|class|cluster|type|cond|treat|time|day|week|stage", re.I)
_SPECIMEN_COLUMN = re.compile(r"(specimen|biosample|biologicalsample|replicate(group|set|of))(id|name)?")
_SOURCE_COLUMN = re.compile(r"(sample|source|subject|patient|donor|individual|participant|animal|mouse)(id|name)?")
_TECHNICAL_COLUMN = re.compile(r"rep|batch|run|inj|order|plate|well|lane|file|operator|instrument")
_BIOLOGICAL_COLUMN = re.compile(r"tissue|type|site|condition|timepoint|time$|visit|treat|label|class|group|status")


@dataclass(frozen=True)
class Specimens:
    by_sample: "pd.Series[str]"
    source: str  # in words
    option: str  # the value of `replicates` that asks for this grouping
    stated: bool = True  # False where the names only hint at replicates
    tags: "pd.Series[str] | None" = None  # the rest of each name

    @property
    def sizes(self) -> "pd.Series[int]":
        return self.by_sample.value_counts()


def find_specimens(dataset: Dataset, spec: Spec) -> Specimens | None:
    """The grouping to reduce by, if any. Only the presets auto and mwa look for one unasked."""
    if spec.replicates == "none":
        return None
    if spec.replicates != "auto":
        return _asked_for(dataset, spec.replicates)
    if spec.method == "auto":
        return next((found for found in _alike(dataset) if _safe_to_merge(found, dataset)), None)
    if spec.method != "mwa":
        return None
    # The user has said that there are replicates, and the question is only which.
    plausible = [found for found in _candidates(dataset) if len(found.sizes) >= _FEWEST_SPECIMENS]
    for found in [*_alike(dataset), *(found for found in plausible if found.stated)]:
        if len(found.sizes) >= _FEWEST_SPECIMENS and (found.stated or not _paired(found, dataset)):
            return found
    raise InputError(
        "Method mwa merges the replicates of each specimen, but neither the sample names nor the annotations show "
        "three or more specimens with replicates. Set replicates to the annotation that names each sample's specimen, "
        "or to name-prefix or name-suffix; or use method fcm.",
        "no_replicates",
    )


def unmerged_notices(dataset: Dataset, spec: Spec) -> list[Notice]:
    """For an analysis that reduced nothing: a warning if its samples may not be independent."""
    found = next(_alike(dataset), None) if spec.replicates == "auto" else None
    if found is None:
        return []
    message = (
        f"Samples that share {found.source} resemble each other, in {len(found.sizes):,} sets. They were analysed as "
        "independent samples. If they are technical replicates, groups can appear where there are none: set "
        f"replicates to '{found.option}' to merge them."
    )
    return [Notice("possible_replicates", message)]


def _asked_for(dataset: Dataset, option: str) -> Specimens:
    require_annotation(dataset.annotations, "replicates", option, [*NAME_PARTS, "auto", "none"])
    found = _by_column(dataset, option) if option in dataset.annotations else split_names(dataset.matrix.index, option)
    if len(found.sizes) < _FEWEST_SPECIMENS:
        raise InputError(
            f"Merging samples that share {found.source} leaves only {listed(found.sizes.index)}, and clustering needs "
            "three specimens or more. Replicates are repeated measurements of one specimen, not members of a class.",
            "too_few_specimens",
        )
    return found


def _by_column(dataset: Dataset, column: str) -> Specimens:
    values = dataset.annotations[column]
    names = level_names(values).where(values.notna())
    return Specimens(_or_alone(names), f"a value of '{column}'", column)


def _or_alone(names: "pd.Series[str]") -> "pd.Series[str]":
    """A sample without a specimen is its own, under a name that no other specimen has."""
    own = names.index.to_series()
    return names.where(names.notna(), own.where(~own.isin(names.dropna()), own + " (alone)"))


def can_split(samples: pd.Index) -> bool:
    return any(map(NAME_PARTS["name-prefix"][1].fullmatch, samples))


def split_names(samples: pd.Index, option: str, tag: re.Pattern[str] | None = None) -> Specimens:
    """Split each name at its last or first separator. A name that does not split, or has no such tag, stays whole."""
    side, pattern = NAME_PARTS[option]
    matches = [pattern.fullmatch(name) for name in samples]
    parts = [
        (match["specimen"], match["tag"]) if match and (tag is None or tag.fullmatch(match["tag"])) else (name, "")
        for name, match in zip(samples, matches, strict=True)
    ]
    table = pd.DataFrame(parts, index=samples, columns=["specimen", "tag"], dtype=object)
    return Specimens(table["specimen"], f"the {side} of their name", option, tags=table["tag"])


def _candidates(dataset: Dataset) -> list[Specimens]:
    """Groupings that the names suggest and that have the shape of replicates, the most explicit first."""
    found = []
    for column in sorted(dataset.annotations.columns):
        word = letters_of(column)
        if _SPECIMEN_COLUMN.fullmatch(word) or _SOURCE_COLUMN.fullmatch(word):
            found.append(replace(_by_column(dataset, column), stated=bool(_SPECIMEN_COLUMN.fullmatch(word))))
    for option in NAME_PARTS if can_split(dataset.matrix.index) else ():
        tagged = split_names(dataset.matrix.index, option, _REPLICATE_TAG)
        found.append(replace(tagged, stated=bool(np.mean(np.asarray(tagged.tags) != "") >= 0.5)))
    if can_split(dataset.matrix.index):
        found.append(replace(split_names(dataset.matrix.index, "name-prefix", _COUNTER_TAG), stated=False))
    shaped = [each for each in found if each.sizes.max() > 1 and each.sizes.median() <= MOST_REPLICATES]
    return sorted(shaped, key=lambda each: not each.stated)


def _alike(dataset: Dataset) -> Iterator[Specimens]:
    """The candidates whose members resemble each other more than they resemble other samples."""
    for found in _candidates(dataset):
        if len(found.sizes) < _FEWEST_SPECIMENS:
            continue
        order = dataset.matrix.index.argsort()
        tags = None if found.tags is None else found.tags.to_numpy()[order]
        features = dataset.matrix.columns.argsort()
        alike = likeness(dataset.values, order, features, found.by_sample.to_numpy()[order], tags)
        if alike.beyond_chance if found.stated else alike.tight:
            yield found


def _safe_to_merge(found: Specimens, dataset: Dataset) -> bool:
    if _paired(found, dataset):
        return False
    if found.stated:
        return len(found.sizes) >= FEWEST_STATED
    # Liver_1 and group2_1 name classes; S01_1 and S02_1 name specimens.
    names = found.by_sample.str
    numbered = found.tags is None or bool((names.contains(r"\d") & ~names.contains(_CLASS_NAME)).all())
    return numbered and len(found.sizes) >= FEWEST_HINTED


def _paired(found: Specimens, dataset: Dataset) -> bool:
    """Whether the samples of a set differ by design, as a patient's tumour and normal tissue do."""
    designs = [
        values
        for column, values in dataset.annotations.items()
        if not _TECHNICAL_COLUMN.search(word := letters_of(column))
        and (not found.stated or _BIOLOGICAL_COLUMN.search(word))
    ]
    if found.tags is None and not found.stated:
        for option in NAME_PARTS:
            tags = pd.Series(split_names(dataset.matrix.index, option).tags)
            designs.append(tags.mask(tags.str.fullmatch(_REPLICATE_TAG) | tags.str.fullmatch(_COUNTER_TAG)))
    repeated = int((found.sizes > 1).sum())
    return any(
        values.nunique() <= MOST_REPLICATES
        and (values.groupby(found.by_sample).nunique() > 1).sum() > _DIFFER_BY_DESIGN * repeated
        for values in designs
    )
