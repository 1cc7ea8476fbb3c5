"""cBioPortal's long copy number: a gene, a sample and a call in each row. Often only the changes are listed."""

from collections.abc import Sequence

import numpy as np

from subtyper.errors import InputError
from subtyper.formats import vocabulary
from subtyper.formats.layouts.long import pivot, read_numbers
from subtyper.formats.layouts.mutations import gene_names
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.records import Coded, Records, read_columns

_COLUMNS = {"sample": "sampleid", "value": "value", "gene": "hugosymbol", "entrez": "entrezgeneid"}


def read(table: Records, profiled: Sequence[str], context: Context) -> Parts | None:
    """`profiled` names samples to keep even without a row."""
    keys = list(map(vocabulary.key, table.names))
    places = {role: keys.index(key) for role, key in _COLUMNS.items() if key in keys}
    if not {"sample", "value"} < places.keys():
        return None
    columns = read_columns(table, list(places.values()))
    calls = {role: columns[place] for role, place in places.items()}
    if "gene" not in calls:
        calls["gene"] = calls["entrez"]
    samples, genes = calls["sample"], Coded.of(gene_names(calls))
    numbers = read_numbers(table, calls["value"], samples, genes, context)
    values, disagrees = pivot(samples, genes, numbers)
    if disagrees.any():
        pair = f"{genes.texts[disagrees][0]} in {samples.texts[disagrees][0]}"
        raise InputError(f"{table.name} has several values for {pair}. Keep one.", "bad_layout")
    unlisted = []
    if not (numbers == 0).any():
        is_listed = np.zeros(values.shape, dtype=bool)
        is_listed[samples.codes, genes.codes] = True
        unlisted = sorted(set(profiled).difference(samples.levels))
        values = np.vstack([np.where(is_listed, values, 0), np.zeros((len(unlisted), len(genes.levels)))])
        context.note("changes_only", f"{table.name} has no 0, so a gene without a row was taken to be unchanged.")
    parts = Parts("cBioPortal", values, [*samples.levels, *unlisted], list(genes.levels))
    if "entrez" in calls:
        entrez = dict(zip(genes.texts, calls["entrez"].texts, strict=True))
        parts.of_features = [(table.names[places["entrez"]], [entrez[gene] for gene in parts.features])]
    return parts
