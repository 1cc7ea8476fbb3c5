"""NanoString's RCC files: one sample each, in sections such as <Code_Summary>."""

import csv
import re

import numpy as np

from subtyper.errors import InputError
from subtyper.formats.containers.members import MALFORMED, refusing
from subtyper.formats.drops.stacking import stack
from subtyper.formats.matching import short_names
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.delimited import Delimited

_OF_LANES = ("CartridgeID", "BindingDensity", "FovCounted")


def is_rcc(text: Delimited) -> bool:
    return text.head[0].cells[0].strip(", ") == "<Header>"


def read(texts: list[Delimited], context: Context) -> Parts:
    names = short_names([text.name for text in texts])
    parts = stack(((name, _sample(text, name)) for text, name in zip(texts, names, strict=True)), "NanoString RCC")
    parts.aliases = [text.name.rpartition("/")[2] for text in texts]
    return parts


def _sample(text: Delimited, name: str) -> Parts:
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
