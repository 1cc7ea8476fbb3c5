"""MaxQuant's proteinGroups.txt, which has one quantity for each sample among many other columns of numbers."""

import re

import numpy as np

from subtyper.errors import InputError
from subtyper.formats import vocabulary
from subtyper.formats.inference.grid import read_grid
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.body import read_table
from subtyper.formats.text.delimited import Delimited

_QUANTITIES = (r"LFQ.intensity.", r"Reporter.intensity.corrected.", r"Intensity.")
_KEPT = {"majorityproteinids", "proteinnames", "genenames"}
_FLAGS = {"reverse", "potentialcontaminant", "contaminant", "onlyidentifiedbysite"}


def read(text: Delimited, context: Context) -> Parts | None:
    names = text.header.names
    if [vocabulary.key(name) for name in names[:2]] != ["proteinids", "majorityproteinids"]:
        return None
    prefix = next((prefix for prefix in _QUANTITIES if any(re.match(prefix, name) for name in names)), None)
    if prefix is None:
        raise InputError(f"{text.name} has no intensity for each sample.", "no_numbers")
    table = read_table(text, context)
    rows = np.flatnonzero(table.lines)
    flagged = np.zeros(len(rows), dtype=bool)
    for place, name in enumerate(names):
        if vocabulary.key(name) in _FLAGS:
            flagged |= np.array(table.texts(rows, place)) == "+"
    table.lines[rows[flagged]] = 0
    others = np.flatnonzero([not re.match(prefix, name) for name in names[1:]])
    parts = read_grid(table, context, "MaxQuant protein groups", "columns", (rows[:0], others))
    parts.values[parts.values == 0] = np.nan
    parts.of_features = [column for column in parts.of_features if vocabulary.key(column[0]) in _KEPT]
    parts.of_samples.append(("sample_name", [re.sub(prefix, "", sample) for sample in parts.samples]))
    context.note(
        "maxquant",
        f"The '{prefix.replace('.', ' ').strip()}' columns were read, with 0 as missing. {flagged.sum():,} decoys, "
        "contaminants and proteins identified only by site were left out.",
    )
    return parts
