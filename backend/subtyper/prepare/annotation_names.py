"""What an annotation stands for, judged by its name."""

import re

_TECHNICAL = {
    "batch", "plate", "run", "lane", "flowcell", "chip", "slide", "sentrix", "panel", "platform", "instrument", "kit",
    "center", "centre", "lab", "laboratory", "operator", "technician", "sequencer", "tss", "scanner", "extraction",
    "injection", "plex", "tmt", "lot", "machine", "protocol", "pool", "well",
}  # fmt: skip
# Of what many subjects share. A site may be a hospital or a part of the body, so it is not called technical here.
_SHARED = {
    "label", "class", "group", "cluster", "type", "subtype", "tissue", "organ", "site", "diagnosis", "disease",
    "histology", "cancer", "tumor", "tumour", "condition", "treatment", "drug", "dose", "diet", "genotype", "strain",
    "species", "stage", "grade", "status", "study", "cohort", "project", "hospital", "country", "region", "age",
    "score", "category", "arm", "phenotype", "lineage",
}  # fmt: skip
_TIME = {"visit", "time", "timepoint", "day", "days", "week", "weeks", "month", "months", "year", "date", "hour"}
_SUBJECT = re.compile(
    r"(host|bcr|study|unique|anon|source)?"
    r"(subject|subj|patient|pat|pt|donor|individual|indiv|participant|person|volunteer|specimen)"
    r"(id|identifier|name|code|no|nr|num|number|barcode)?|u?subjid|pid"
)
# With a few values, these name a species or a kind of case. With many, they name subjects.
_MAYBE_SUBJECT = re.compile(r"(animal|mouse|rat|pig|cow|plant|infant|child|host|case)(submitter)?(id|no|number)?")


def words_of(name: object) -> list[str]:
    """The words of a column's name, whether they are joined by marks or by capitals."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).lower())


def letters_of(name: object) -> str:
    return re.sub(r"[^a-z]", "", str(name).lower())


def is_technical(name: object) -> bool:
    """Whether it says how a sample was measured, and not what it is."""
    return _has_word(name, _TECHNICAL)


def is_time(name: object) -> bool:
    return _has_word(name, _TIME)


def is_shared_by_subjects(name: object) -> bool:
    return _has_word(name, _TECHNICAL | _SHARED | _TIME)


def names_subjects(name: object) -> bool:
    return bool(_SUBJECT.fullmatch(letters_of(name)))


def may_name_subjects(name: object) -> bool:
    return bool(_MAYBE_SUBJECT.fullmatch(letters_of(name)))


def _has_word(name: object, words: set[str]) -> bool:
    return any(word.rstrip("0123456789").removesuffix("id") in words for word in words_of(name))
