"""File names that say what was asked for: the k, the gene, the endpoint."""

import re
from collections.abc import Iterable

from subtyper.present.catalogue import Entry
from subtyper.present.view import View

LONGEST_PART = 40


def stem(name: str, k: int | None, subjects: Iterable[str] = ()) -> str:
    """Such as feature_ESR1_k3. Users' text is reduced to what every file system takes."""
    parts = (re.sub(r"[^\w.-]+", "-", subject).strip("-.")[:LONGEST_PART] for subject in subjects)
    return "_".join([name, *filter(None, parts), *([f"k{k}"] if k else [])])


def chosen_subjects(entry: Entry, view: View) -> list[str]:
    return [value for control in entry.controls if control.in_file_name for value in view.many(control.name) or ()]
