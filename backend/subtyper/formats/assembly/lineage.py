"""Taxonomic lineages, such as k__Bacteria|p__Firmicutes: their ranks, and sums to one rank."""

import re
from dataclasses import replace
from typing import TypeAlias, get_args

import numpy as np
import pandas as pd

from subtyper.errors import InputError, listed
from subtyper.formats import vocabulary
from subtyper.formats.options import Rank, named
from subtyper.formats.parts import Context, Parts

RANKS: tuple[Rank, ...] = get_args(Rank)
Lineage: TypeAlias = tuple[str, ...]
"""A name for each rank from the kingdom down, empty where the rank is unknown."""

_PREFIX = re.compile(r"([dkpcofgst])__|D_(\d)__")
_UNNAMED = {"", "_", "__", "na", "unclassified", "unknown", "unassigned", "uncultured"}


def find_lineages(parts: Parts) -> list[Lineage] | None:
    """From the ids, from a taxonomy column, or from a column for each rank."""
    columns = {vocabulary.key(name): texts for name, texts in parts.of_features}
    lineages = [texts for name, texts in columns.items() if re.search("taxon|lineage", name)]
    for texts in [parts.features, *lineages]:
        some = [text for text in texts[:200] if text]
        is_ids = texts is parts.features
        marked = sum(bool(_PREFIX.match(text)) or (";" in text and (not is_ids or _is_life(text))) for text in some)
        if marked * 2 > len(some):
            return [_parse(text) for text in texts]
    columns.setdefault("kingdom", columns.get("domain", []))
    if sum(bool(columns.get(rank)) for rank in RANKS) >= 3:
        by_rank = [columns.get(rank) or [""] * len(parts.features) for rank in RANKS]
        return [_trimmed([_PREFIX.sub("", name) for name in names]) for names in zip(*by_rank, strict=True)]
    return None


def _is_life(text: str) -> bool:
    return text.startswith(("Bacteria", "Archaea", "Eukaryota", "Fungi", "Root"))


def _parse(text: str) -> Lineage:
    names = [""] * len(RANKS)
    parts = re.split(r"[;|]|[.,](?= ?[kpcofgst]__)", text.removeprefix("Root;"))
    for place, part in enumerate(part.strip() for part in parts):
        if prefix := _PREFIX.match(part):
            place = int(prefix[2]) if prefix[2] else max("kpcofgst".find(prefix[1]), 0)
        if place < len(RANKS):
            names[place] = re.sub(r"\(\d+\)$", "", part[prefix.end() :] if prefix else part)
    return _trimmed(names)


def _trimmed(names: list[str]) -> Lineage:
    names = ["" if name.lower() in _UNNAMED else name for name in names]
    while names and not names[-1]:
        names.pop()
    return tuple(names)


def last_name(lineage: Lineage) -> str:
    """The last known rank. A species that is only an epithet gets its genus."""
    if len(lineage) == RANKS.index("species") + 1 and lineage[-1].islower():
        return f"{lineage[-2]} {lineage[-1]}".strip()
    return lineage[-1] if lineage else ""


def at_one_rank(parts: Parts, lineages: list[Lineage], context: Context) -> tuple[Parts, list[Lineage]]:
    """The table at the rank that was asked for, with an annotation for each rank."""
    ranks = [
        rank for depth, rank in enumerate(RANKS) if any(lineage[depth : depth + 1] > ("",) for lineage in lineages)
    ]
    context.found["ranks"] = ranks
    is_nested = _is_nested(parts, lineages)
    rank = context.options.rank
    if rank is None and is_nested:
        rank = "species" if "species" in ranks else ranks[-1]
    if rank is not None:
        if rank not in ranks:
            known = listed(ranks, 8) or "no rank"
            raise InputError(f"{named('rank')} is {rank}, but the lineages have only {known}.", "bad_option")
        context.used["rank"] = rank
        depth = RANKS.index(rank) + 1
        parts, lineages = _rows_at(depth, parts, lineages, context) if is_nested else _summed(depth, parts, lineages)
    present = {vocabulary.key(name) for name, _ in parts.of_features}
    for depth, name in enumerate(RANKS):
        if name not in present and any(texts := ["".join(each[depth : depth + 1]) for each in lineages]):
            parts.of_features.append((name, texts))
    return parts, lineages


def _rows_at(depth: int, parts: Parts, lineages: list[Lineage], context: Context) -> tuple[Parts, list[Lineage]]:
    kept = np.flatnonzero([len(lineage) == depth for lineage in lineages])
    message = f"The table counts each read at every rank. Its {len(kept):,} rows of {RANKS[depth - 1]} were used"
    context.note("one_rank", f"{message}; {named('rank')} sets which.")
    return parts.with_features(kept), [lineages[place] for place in kept]


def _summed(depth: int, parts: Parts, lineages: list[Lineage]) -> tuple[Parts, list[Lineage]]:
    codes = {lineage: code for code, lineage in enumerate(dict.fromkeys(lineage[:depth] for lineage in lineages))}
    sums = pd.DataFrame(parts.values.T).groupby(np.array([codes[lineage[:depth]] for lineage in lineages]))
    ids = [(";".join(lineage) + ";unclassified" * (len(lineage) < depth)).lstrip(";") for lineage in codes]
    return replace(parts, values=sums.sum(min_count=1).to_numpy().T, features=ids, of_features=[]), list(codes)


def _is_nested(parts: Parts, lineages: list[Lineage]) -> bool:
    """Whether a clade's row includes the rows below it, as MetaPhlAn's do. QIIME's hold what was left unassigned."""
    totals = np.nansum(parts.values, axis=0)
    own = dict(zip(lineages, totals, strict=True))
    below: dict[Lineage, float] = {}
    for lineage, total in own.items():
        below[lineage[:-1]] = below.get(lineage[:-1], 0) + total
    includes = [own.get(parent, -1) >= 0.99 * total for parent, total in below.items() if parent]
    return len(own) > 0.9 * len(lineages) and bool(includes) and sum(includes) >= 0.8 * len(includes)
