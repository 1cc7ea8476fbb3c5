"""Tells what separates the cells of a row."""

import csv
from collections import Counter

from subtyper.formats.numbers import is_numeral

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "space": " "}


def find_separator(lines: list[str]) -> str:
    """The separator that gives rows of one length and cells that are numbers."""
    filled = [line[:20_000] for line in lines if line.strip()]
    body = [line for line in filled if not line.lstrip('"').startswith(("#", "!"))] or filled

    def score(name: str) -> float:
        rows = [next(csv.reader([line], delimiter=SEPARATORS[name], skipinitialspace=True)) for line in sample]
        split = [row for row in rows if len(row) > 1]
        if not split:
            return 0
        even = Counter(min(len(row), 200) for row in split).most_common(1)[0][1]
        numerals = sum(is_numeral(cell) for row in split for cell in row[1:30])
        merit = (len(split) + even) / len(rows) + numerals / (numerals + len(rows))
        # Text is full of the rarer separators.
        return merit * {"tab": 1.5, "pipe": 0.9, "space": 0.7}.get(name, 1)

    sample = [line.replace("\r", "") for line in body[:60]]
    return max(SEPARATORS, key=score)
