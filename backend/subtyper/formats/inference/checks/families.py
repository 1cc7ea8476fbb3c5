"""Several quantities for each sample, such as `S1 Intensity` and `S1 Spectral Count`. One family of them is read."""

import re
from collections.abc import Iterator
from itertools import chain, combinations, filterfalse
from typing import TypeAlias

import numpy as np

from subtyper.errors import listed
from subtyper.formats import measures
from subtyper.formats.inference import likeness
from subtyper.formats.inference.roles import SEEN, Lines, spread
from subtyper.formats.options import named
from subtyper.formats.parts import Context, Places

_Families: TypeAlias = dict[str, dict[str, int]]
"""For each quantity, the place of each stem: the part of a name that tells the sample."""

PLAIN = "plain"
"""The quantity of the lines that have only the stem for a name."""
_BREAK = re.compile(r"[\s_.:|/,-]+|(?<=\S)(?=[(\[])")
_QUALIFIERS = re.compile(r"(?i)([ ._](total|unique|razor|maxlfq))+$")
_RUN_NUMBER = re.compile(r"^\[\d+\] ")
_MOST_LINES = 20_000
_MOST_QUANTITIES = 30
_MOST_TRIED = 4
_SEEN_STEMS = 12


def mark_families(lines: Lines, across: Lines, context: Context, are_samples: bool) -> dict[int, str]:
    """Sets all families but one aside, and returns the stem of each line that is read. Features need words to tell."""
    data = np.flatnonzero(lines.is_data).tolist()
    names = {at: " ".join(lines.names[at].split()) for at in data} if len(data) <= _MOST_LINES else {}
    if not are_samples and not any(map(measures.is_quantity, [*names.values()][:3] + [*names.values()][-3:])):
        return {}
    found = []
    for families in chain(_families(names, as_suffix=True), _families(names, as_suffix=False)):
        members = {at for family in families.values() for at in family.values()}
        outside = [at for at in data if at not in members]
        if measures.name_groups(list(families)) or len(outside) > (
            3 * len(members) if are_samples else len(members) / 10
        ):
            continue
        if are_samples and sum(not measures.is_quantity(names[at]) for at in outside) > len(members):
            continue
        if choices := _by_words(families, are_samples):
            choices.sort(key=lambda affix: _is_empty(lines, families[affix], across.data))
            return _take(lines, families, choices, outside if are_samples else [], context)
        found.append((families, outside))
    for families, outside in found if are_samples else []:
        if choices := _by_values(families, lines, spread(across.data, SEEN)):
            return _take(lines, families, choices, outside, context)
    return {}


def _families(names: dict[int, str], as_suffix: bool) -> Iterator[_Families]:
    """Sets of endings, or of beginnings, that share stems. Those that share the most come first."""
    found: _Families = {PLAIN: {name: at for at, name in names.items()}}
    for at, name in names.items():
        for gap in _BREAK.finditer(name):
            stem, affix = (name[: gap.start()], name[gap.end() :])[:: 1 if as_suffix else -1]
            if stem and affix:
                found.setdefault(affix, {})[stem] = at
    largest = sorted((affix for affix in found if len(found[affix]) > 1), key=lambda affix: -len(found[affix]))
    pairs = combinations(largest[:_MOST_QUANTITIES], 2)
    shared = dict.fromkeys(frozenset(found[one].keys() & found[other].keys()) for one, other in pairs)
    for stems in sorted(filterfalse(_are_cut_late, shared), key=len, reverse=True)[:_MOST_TRIED]:
        if len(stems) > 1:
            yield _with_stems({affix: found[affix] for affix in largest}, stems)


def _are_cut_late(stems: frozenset[str]) -> bool:
    """Whether they end in a part of the quantity, as `S1 Unique` and `S1 Total` do. `Total` alone may be a sample's."""
    bare = {_QUALIFIERS.sub("", stem) for stem in stems}
    endings = {found[0][1:].lower() for stem in stems if (found := _QUALIFIERS.search(stem))}
    return len(bare) * 3 <= len(stems) * 2 and endings != {"total"}


def _is_empty(lines: Lines, family: dict[str, int], across: Places) -> bool:
    """A program that was not asked for a quantity may still write its columns, full of zeros."""
    return not np.nan_to_num(lines.block(list(family.values())[:_SEEN_STEMS], spread(across, SEEN))).any()


def _with_stems(found: _Families, stems: frozenset[str]) -> _Families:
    affixes = [affix for affix in found if len(stems & found[affix].keys()) >= max(2, 0.8 * len(stems))]
    stems -= {stem for stem in stems if measures.is_summary(stem) and any(stem not in found[each] for each in affixes)}
    families = {affix: {stem: at for stem, at in found[affix].items() if stem in stems} for affix in affixes}
    taken = {at for family in families.values() for at in family.values()}
    for affix in set(affixes) - {PLAIN}:
        # A sample may lack one quantity, but `Combined Intensity` is no sample.
        spare = {stem: at for stem, at in found[affix].items() if at not in taken and not measures.is_quantity(stem)}
        families[affix] |= spare if len(spare) * 4 <= len(stems) else {}
    return dict(sorted(families.items(), key=lambda item: min(item[1].values())))


def _by_words(families: _Families, are_samples: bool) -> list[str]:
    """The quantities, best first, if their names say that they are quantities."""
    worded = [affix for affix in families if measures.is_only_quantity(affix)]
    is_numbered = all(stem.isdecimal() for family in families.values() for stem in family)
    # CT_1 and SD_1 are as likely to be mice.
    if is_numbered and any(len(affix) <= 2 or affix.lower() in ("beta", "raw") for affix in worded):
        return []
    best = [PLAIN] * (PLAIN in families) + measures.best_first(worded)
    n_known = len(worded) + (PLAIN in families)
    is_sure = n_known >= 2 or (not is_numbered and any(map(measures.is_surely_measure, worded)))
    if not best or not is_sure or (n_known < len(families) and not are_samples):
        return []
    return best + [affix for affix in families if affix not in best]


def _by_values(families: _Families, lines: Lines, across: Places) -> list[str]:
    """The quantities, the most finely measured first, if every line of one is unlike all lines of another."""
    if (
        not 2 <= len(families) <= _MOST_QUANTITIES
        or min(map(len, families.values())) < 3
        or any(affix[0].isdecimal() for affix in families)
    ):
        return []
    blocks = {affix: lines.block(list(family.values())[:_SEEN_STEMS], across) for affix, family in families.items()}
    with likeness.quietly():
        first, *others = blocks.values()
        differ = (
            all(likeness.other_kind(line, first) for line in block.T) or likeness.on_other_scale(block, first).all()
            for block in others
        )
        if not any(differ):
            return []
        # A measurement gives the samples a common profile, which a statistic of each lacks.
        has_profile = {affix: np.nanmedian(likeness.resemblance(block, block)) > 0 for affix, block in blocks.items()}
    by_merit = sorted(families, key=lambda affix: (measures.is_statistic(affix), not has_profile[affix]))
    return measures.best_first(by_merit) + [affix for affix in by_merit if measures.preference(affix) is None]


def _take(
    lines: Lines, families: _Families, choices: list[str], outside: list[int], context: Context
) -> dict[int, str]:
    quantity = context.choose_quantity(choices)
    for affix, family in families.items():
        if affix != quantity:
            lines.mark(family.values(), f"it is another quantity, '{affix}'", set_aside=True)
    lines.mark(outside, f"it is no sample's '{quantity}'")
    others = [affix for affix in choices if affix != quantity]
    context.note(
        "quantities",
        f"There are {len(families)} quantities for each of {len(families[quantity]):,} {lines.noun}s. '{quantity}' "
        f"was read, and not {listed(others)}. {named('quantity')} chooses another.",
    )
    return {at: _RUN_NUMBER.sub("", stem) for stem, at in families[quantity].items()}
