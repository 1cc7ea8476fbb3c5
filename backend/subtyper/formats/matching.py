"""Matches ids that name the same sample in different tables."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from unicodedata import normalize

_PUNCTUATION = re.compile(r"[\W_]")
_TCGA = re.compile(r"tcga\.\w\w\.\w{4}(\.|$)")
# A TCGA barcode names a patient in its first 12 letters, a sample in 15, and a vial in 16.
_PATIENT, _SAMPLE, _VIAL = 12, 15, 16
_FILE_ENDING = re.compile(
    r"([._]?Aligned.*|([._-]sort(ed)?)?\.(bam|sam|cram|cel|mzml|mzxml|cdf|raw|d|dia|wiff2?|rcc|fastq|fq))(\.gz)?$", re.I
)


def loosely(name: str) -> str:
    """An id without what R's make.names, a change of case or a defused formula does to it."""
    plain = _PUNCTUATION.sub(".", normalize("NFC", name).removeprefix("'").lower())
    return plain[1:] if plain[:1] == "x" and plain[1:2].isdecimal() else plain


def matches(ours: Iterable[str], theirs: Iterable[str]) -> dict[str, str]:
    """Ids as typed; then those left over that differ only in case or punctuation; then TCGA barcodes by their start."""
    our_ids, their_ids = set(ours) - {""}, set(theirs) - {""}
    found = {name: name for name in our_ids & their_ids}
    if len(found) in (len(our_ids), len(their_ids)):
        return found
    loose_ours, loose_theirs = _unambiguous(our_ids - found.keys()), _unambiguous(their_ids - found.keys())
    by_start = _by_barcode_start(loose_theirs)
    for loose, name in loose_ours.items():
        starts = [loose[:end] for end in (_VIAL, _SAMPLE, _PATIENT) if _TCGA.match(loose)]
        # Theirs may be the shorter barcode, the longer, or another aliquot of the same sample.
        likely = [*map(loose_theirs.get, [loose, *starts]), *map(by_start.get, starts[:2])]
        if match := next(filter(None, likely), None):
            found[name] = match
    return found


def _unambiguous(names: Iterable[str]) -> dict[str, str]:
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(loosely(name), []).append(name)
    return {loose: group[0] for loose, group in groups.items() if len(group) == 1}


def _by_barcode_start(names: Mapping[str, str]) -> dict[str, str]:
    """For each start of a TCGA barcode, the id that best stands for it: the first, and so a tumour before a normal."""
    found: dict[str, str] = {}
    for loose in sorted(filter(_TCGA.match, names)):
        for end in _VIAL, _SAMPLE, _PATIENT:
            found.setdefault(loose[:end], names[loose])
    return found


def common_ids(layers: Mapping[str, Sequence[str]]) -> dict[str, dict[str, str]]:
    """For each layer, its ids and the ids that all layers share. No two ids of a layer get the same one.

    TCGA barcodes are cut to the sample, or to the patient if some layer names only patients. Where a layer has several
    aliquots of one sample, the first stands for it, and the others keep their own ids.
    """
    distinct = {name for ids in layers.values() for name in ids}
    loose = {name: loosely(name) for name in distinct}
    lengths = {len(key) for key in loose.values() if _TCGA.match(key)}
    is_shared_as_typed = len(lengths) == 1 and len(distinct) < sum(map(len, layers.values())) * 0.75
    end = None if is_shared_as_typed or not lengths else _PATIENT if min(lengths) < _SAMPLE else _SAMPLE
    spelling: dict[str, str] = {}
    found: dict[str, dict[str, str]] = {}
    for layer, ids in layers.items():
        counts = Counter(loose[name] for name in ids)
        own, taken, common = set(ids), set(), {}
        for name in sorted(ids, key=loose.__getitem__):
            cut = end if _TCGA.match(loose[name]) else None
            shared = spelling.setdefault(loose[name][:cut], name[:cut]) if counts[loose[name]] == 1 else name
            common[name] = name if shared in taken or (shared != name and shared in own) else shared
            taken.add(common[name])
        found[layer] = {name: common[name] for name in ids}
    return found


def short_names(names: Sequence[str]) -> list[str]:
    """What differs between names that share a folder, a file ending or some words. They are kept if that is nothing."""
    # A slash in only some names, or a lone one, is a part of them, as in PC(16:0/18:1).
    are_paths = (
        all(re.search(r"[/\\].*([/\\]|\.\w+$)", name) for name in names)
        or len({name.partition("/")[0] for name in names}) == 1
    )
    paths = [re.split(r"[/\\]", name) if are_paths else [name] for name in names]
    for depth in range(1, max(map(len, paths)) + 1):
        short = [_FILE_ENDING.sub("", path[-depth:][0]) for path in paths]
        if len(set(short)) == len(set(names)):
            break
    else:
        short = ["_".join(path) for path in paths]
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*map(reversed, short), strict=False))
    ending = re.search(r"[-_. ].*", "".join(letters[0] for letters in shared)[::-1])
    trimmed = [_FILE_ENDING.sub("", name.removesuffix(ending[0])) for name in short] if ending else short
    return trimmed if all(trimmed) and len(names) > 1 else list(names)
