"""The names that figures show for the features."""

import re
from collections import Counter

from subtyper.formats import vocabulary
from subtyper.formats.numbers import ABSENT
from subtyper.formats.parts import Parts

_NAME_COLUMNS = (
    r"(pr|hugo|hgnc|entrez)?(gene)?symbols?|(external|pg)?genenames?|(pg)?genes?",
    r"(metabolite|compound|biochemical|protein|feature|chemical)(names?)?|metaboliteidentification|label|assay|target",
    r"names?|description|descriptor",
)
_NO_NAME = ABSENT | {"---", "unknown"}


def given_names(parts: Parts) -> list[str]:
    """From the annotation that best names the features, and empty if there is none."""
    for pattern in _NAME_COLUMNS:
        for name, texts in parts.of_features:
            if re.fullmatch(pattern, vocabulary.key(name)) and len(set(texts)) * 4 > len(texts):
                return texts
    return [""] * len(parts.features)


def display_names(names: list[str], ids: list[str]) -> list[str]:
    """Each feature's name, with its id where the name is shared, or its id alone where it has no name."""
    if not any(names):
        return ids
    counts = Counter(names)
    return [
        key if name.lower() in _NO_NAME else name if counts[name] == 1 else f"{name} ({key})"
        for name, key in zip(names, ids, strict=True)
    ]
