"""MaxQuant's proteinGroups.txt, which has a few quantities for each sample among many other columns of numbers."""

import re

from subtyper.errors import InputError
from subtyper.formats import vocabulary
from subtyper.formats.inference.grid import read_grid
from subtyper.formats.options import named
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.body import read_table
from subtyper.formats.text.delimited import Delimited

_QUANTITIES = (
    "LFQ intensity",
    "Reporter intensity corrected",
    "Reporter intensity",
    "Intensity",
    "iBAQ",
    "Top3",
    "MS/MS count",
)
_KEPT = re.compile("majorityproteinids|(protein|gene)names|reverse|decoy|(potential)?contaminant|onlyidentifiedbysite")
_CHANNEL = re.compile(r"[LMH]|\d+")


def read(text: Delimited, context: Context) -> Parts | None:
    names = text.names
    if [vocabulary.key(name) for name in names[:2]] != ["proteinids", "majorityproteinids"]:
        return None
    families = {quantity: family for quantity in _QUANTITIES if (family := _family(quantity, names))}
    if not families:
        raise InputError(f"{text.name} has no intensity for each sample.", "no_numbers")
    quantity = context.choose_quantity(list(families))
    table = read_table(text, context)
    table.id_column, table.described = names[0], frozenset(range(len(names))) - set(families[quantity])
    parts = read_grid(table, context, "MaxQuant protein groups", "columns", is_known=True)
    parts.of_features = [column for column in parts.of_features if _KEPT.fullmatch(vocabulary.key(column[0]))]
    parts.of_samples.append(("sample_name", [sample[len(quantity) + 1 :] or sample for sample in parts.samples]))
    if len(families) > 1:
        context.note("quantities", f"The '{quantity}' columns were read. {named('quantity')} chooses others.")
    return parts


def _family(quantity: str, names: list[str]) -> list[int]:
    """The places of its samples. Labelled experiments also have totals for each channel and for each experiment."""
    start = re.compile(re.sub(r"\W", ".", quantity) + r"[ .](?!peptides$|(?:corrected|count)[ .]\d)(.+)", re.I)
    stems = {
        at: re.split("[ .]", match[1], maxsplit=1) for at, name in enumerate(names) if (match := start.match(name))
    }
    channels = {stem[0] for stem in stems.values() if len(stem) == 1 and _CHANNEL.fullmatch(stem[0])}
    both = [at for at, stem in stems.items() if len(stem) == 2 and stem[0] in channels]
    return both if len(channels) > 1 and both else list(stems)
