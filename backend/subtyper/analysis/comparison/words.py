"""A comparison's tables keep short names for scripts. These are the words that a reader sees for them."""

import re
from pathlib import Path

from subtyper.options.spec import Spec
from subtyper.present.report.markup import heading

_VALUES = {
    "auto": "Automatic",
    "consensus": "Consensus clustering",
    "pwsc": "Frequency-weighted consensus (PWSC)",
    "fcm": "Fuzzy c-means",
    "cwfcm": "Canberra-weighted fuzzy c-means (CWFCM)",
    "mwa": "Merged replicates (MWA)",
    "kmeans": "k-means",
    "kmeans++": "k-means++",
    "pam": "Partitioning around medoids",
    "nmf": "NMF",
    "gmm": "Gaussian mixture",
    "no reduction": "Replicates not merged",
    "geometric-median": "Geometric median",
    "pca": "First principal component",
    "cmds": "Classical scaling",
    "laplacian": "Laplacian eigenmap",
    "lle": "Locally linear embedding",
    "variance-mean": "Variance over mean",
    "sd": "Standard deviation",
    "spec": "As set",
}
_COLUMNS = {"spec": "Method", "other": "Against", "error_percent": "Errors (%)", "best_k": "Best k", "q": "Q"}


def in_words(spec: str) -> str:
    """Such as "Fuzzy c-means, Distance: canberra" for "fcm, distance=canberra". A name of a user's own stays."""
    return ", ".join(map(_part, spec.split(", ")))


def _part(part: str) -> str:
    option, equals, value = part.partition("=")
    if not equals or option not in Spec.model_fields:
        return re.sub(r"^spec (?=\d+$)", "Method ", _VALUES.get(part, part))
    words = _VALUES.get(value, value)
    return words if option == "method" else f"{Spec.model_fields[option].title}: {words}"


def heading_of(column: str) -> str:
    return _COLUMNS.get(column) or _VALUES.get(column) or heading(column)


def told_apart(paths: list[Path]) -> list[str]:
    """Each file's name, with as many of its folders as tell it from the others, or else with its number."""
    names = []
    for number, path in enumerate(paths, 1):
        others = paths[: number - 1] + paths[number:]
        tails = (path.parts[-depth:] for depth in range(1, len(path.parts) + 1))
        own = next((tail for tail in tails if all(other.parts[-len(tail) :] != tail for other in others)), None)
        names.append(Path(*own).as_posix() if own else f"{path.name} {number}")
    return names
