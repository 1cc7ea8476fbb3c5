"""NanoString's RCC files: one lane each, in sections such as <Code_Summary>. A PlexSet lane has eight samples."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from subtyper.errors import InputError
from subtyper.formats.containers.members import MALFORMED, refusing
from subtyper.formats.drops.stacking import stack
from subtyper.formats.matching import short_names
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.delimited import Delimited

_OF_LANES = ("CartridgeID", "BindingDensity", "FovCounted")
_PLEXED = re.compile(r"(.+)([1-8])s")


def is_rcc(text: Delimited) -> bool:
    return text.head[0].cells[0].strip(", ") == "<Header>"


def read(texts: list[Delimited], context: Context) -> Parts:
    names = short_names([text.name for text in texts])
    pieces = [
        (text.name.rpartition("/")[2], sample)
        for text, name in zip(texts, names, strict=True)
        for sample in _unplexed(_lane(text, name))
    ]
    parts = stack(pieces, "NanoString RCC")
    parts.aliases = [file for file, _ in pieces]
    return parts


def _unplexed(lane: Parts) -> Iterator[Parts]:
    """A class such as Endogenous3s belongs to the lane's third sample, and the other probes to all."""
    classes = [_PLEXED.fullmatch(name) for name in dict(lane.of_features)["CodeClass"]]
    numbers = sorted({found[2] for found in classes if found})
    if not numbers:
        yield lane
    for number in numbers:
        own = lane.with_features(np.flatnonzero([not found or found[2] == number for found in classes]))
        yield replace(own, samples=[f"{lane.samples[0]} S{number}"])


def _lane(text: Delimited, name: str) -> Parts:
    sections = {
        title: [row for row in csv.reader(body.splitlines()) if any(row)]
        for title, body in re.findall(r"(?s)<(\w+)>(.*?)</\1>", "".join(text.lines()))
    }
    if "Code_Summary" not in sections:
        raise InputError(f"{text.name} is an RCC file without its counts. Download it again.", "bad_layout")
    with refusing(text.name, *MALFORMED):
        probes = {title: list(cells) for title, *cells in zip(*sections["Code_Summary"], strict=False)}
        parts = Parts("", np.array([probes["Count"]], dtype=float), [name], probes["Name"])
        parts.of_features = [(title, probes[title]) for title in ("CodeClass", "Accession")]
    parts.of_samples = [("sample_name", row[1:2]) for row in sections.get("Sample_Attributes", []) if row[0] == "ID"]
    parts.of_samples += [(row[0], row[1:2]) for row in sections.get("Lane_Attributes", []) if row[0] in _OF_LANES]
    parts.of_samples = [(title, cells or [""]) for title, cells in parts.of_samples]
    return parts
