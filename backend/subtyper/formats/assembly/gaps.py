"""Which cells are missing: infinite ones, those with the user's codes, and blanks that are not zeros."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from subtyper.errors import InputError, listed
from subtyper.formats.limits import LARGEST_VALUE
from subtyper.formats.numbers import readings
from subtyper.formats.options import named
from subtyper.formats.parts import Context, Parts

_SEEN_CELLS = 200_000
_TAXA = re.compile(r"(?i)^(z?otu|asv|bacteria|archaea|eukaryota|fungi|[dkpcofgs]__)|[;|] ?[dkpcofgs]__")
# A count table reaches down to a few reads, and far above the codes of a scale. Peak areas start far higher.
_FEW_READS, _LARGEST_CODE, _FEWEST_COUNTED = 5, 20, 10


def with_missing(parts: Parts, context: Context) -> Parts:
    """Infinite values, and numbers that the user says stand for none, become missing."""
    values = parts.values
    reach = float(np.fmax(np.fmax.reduce(values, axis=None), -np.fmin.reduce(values, axis=None)))
    if not context.options.missing and not reach > LARGEST_VALUE:
        return parts
    gone = np.abs(values) > min(LARGEST_VALUE, float(np.finfo(values.dtype).max))
    for code in context.options.missing:
        found = readings(code)
        if (number := found.get(context.used.get("decimal", "point"), next(iter(found.values()), None))) is not None:
            values = np.where(is_code := values == number, np.nan, values)
            gone &= ~is_code
    if count := np.count_nonzero(gone):
        row, column = np.unravel_index(gone.argmax(), gone.shape)
        where = f"{parts.features[column]} in {parts.samples[row]}"
        if (vast := values[gone & (np.abs(values) < np.finfo(float).max / 2)]).size:
            raise InputError(
                f"{len(vast):,} values are too large to compute with, such as {vast[0]:.3g}: the limit is "
                f"{LARGEST_VALUE:.0e}. Divide them or take logarithms, or list a code in {named('missing')}.",
                "too_large",
            )
        context.note("infinite_values", f"Infinite values were read as missing: {count:,}, such as {where}.")
        values = np.where(gone, np.nan, values)
    return replace(parts, values=values)


def with_blanks_as_zeros(parts: Parts, context: Context) -> Parts:
    """A table of counts that has gaps but no zeros has left its zeros out."""
    choice = context.options.blanks
    if choice == "missing" or (choice is None and not (parts.gaps_are_blank and _has_lost_zeros(parts))):
        return parts
    gaps = np.isnan(parts.values)
    if not gaps.any():
        return parts
    context.used["blanks"] = "zero"
    if choice is None:
        message = f"The table has counts but no zeros, so its {gaps.sum():,} blank cells were read as 0."
        context.note("blanks_are_zeros", f"{message} {named('blanks')} corrects this.")
    # A sample with no value at all was not measured.
    return replace(parts, values=np.where(gaps & ~gaps.all(axis=1, keepdims=True), 0, parts.values))


def _has_lost_zeros(parts: Parts) -> bool:
    seen: Any = parts.values[:: parts.values.size // _SEEN_CELLS + 1]
    values = seen[~np.isnan(seen)]
    if values.size in (0, seen.size) or values.min() <= 0 or np.fmin.reduce(parts.values, axis=None) <= 0:
        return False
    some = parts.features[:100]
    if sum(bool(_TAXA.search(name)) for name in some) * 2 > len(some):
        return True
    if any(re.search("(?i)taxon|lineage|phylum", name) for name, _ in parts.of_features):
        return True
    is_counted = bool(np.all(values == np.rint(values))) and values.min() <= _FEW_READS and values.max() > _LARGEST_CODE
    return is_counted and len(some) >= _FEWEST_COUNTED and values.mean() > np.median(values)


def without_empty_samples(parts: Parts, context: Context) -> Parts:
    suspects = np.flatnonzero(np.isnan(parts.values[:, 0]))
    empty = [row for row in suspects if np.isnan(parts.values[row]).all()]
    if not empty:
        return parts
    if len(empty) == len(parts.samples):
        raise InputError("Every value in the table is missing.", "no_numbers")
    names = listed(parts.samples[row] for row in empty)
    context.note("empty_samples", f"Samples with no values were left out: {names}.")
    return parts.with_samples(np.setdiff1d(np.arange(len(parts.samples)), empty))
