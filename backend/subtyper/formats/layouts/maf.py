"""A MAF file, one mutation a row, as a matrix: 1 where a gene has a non-silent mutation in a sample."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from subtyper.errors import InputError, listed
from subtyper.formats import limits, vocabulary
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.delimited import Delimited

_COLUMNS = ("tumorsamplebarcode", "hugosymbol", "variantclassification")
_NON_SILENT = (
    "missense|nonsense|nonstop|frameshift|inframe|^splice(?:site|acceptor|donor)|translationstartsite|stopgain"
    "|stoploss|stoplost|startlost|nonsynonymous|proteinaltering"
)
_SILENT = (
    "silent|synonymous|utr|flank|intron|igr|intergenic|rna|targetedregion|spliceregion|stream|denovostart|startcodon"
)


def is_maf(text: Delimited) -> bool:
    return len(text.header.names) < 1000 and set(_COLUMNS[:2]) <= set(map(vocabulary.key, text.header.names))


def read(text: Delimited, context: Context, sequenced: Iterable[str] = ()) -> Parts | None:
    """`sequenced` names samples to keep even if they have no row."""
    if not is_maf(text):
        return None
    keys = [vocabulary.key(name) for name in text.header.names]
    if _COLUMNS[2] not in keys:
        message = f"{text.name} has no Variant_Classification column to tell the silent mutations from the others."
        raise InputError(message, "bad_layout")
    calls = text.texts([keys.index(name) for name in _COLUMNS]).set_axis(["sample", "gene", "kind"], axis=1)
    if lost := int((calls["sample"] == "").sum()):
        context.note("rows_skipped", f"{lost:,} rows name no sample, and were skipped.")
    calls = calls[calls["sample"] != ""]
    kinds = pd.Series(calls["kind"].unique(), dtype=object)
    spelled = kinds.map(vocabulary.key).astype(object)
    counted = spelled.str.contains(_NON_SILENT)
    if unknown := [kind or "(blank)" for kind in kinds[~counted & ~spelled.str.contains(_SILENT)]]:
        context.note("unknown_variants", f"Variants classified as {listed(unknown)} were not counted.")
    hits = calls[calls["kind"].isin(kinds[counted]) & ~calls["gene"].isin(["", "Unknown", "NA", "."])]
    if hits.empty:
        raise InputError(f"{text.name} has no non-silent mutation.", "no_numbers")
    listed_above = [
        sample
        for row in text.head
        if row.cells[0].startswith("#sequenced_samples:")
        for sample in " ".join(row.cells).partition(":")[2].split()
    ]
    samples = pd.Index(sorted({*calls["sample"], *sequenced, *listed_above}))
    genes = pd.Index(sorted(set(hits["gene"])))
    limits.check(len(samples) * len(genes), limits.MAX_CELLS, "cells", "The matrix of samples and genes")
    values = np.zeros((len(samples), len(genes)))
    values[samples.get_indexer(pd.Index(hits["sample"])), genes.get_indexer(pd.Index(hits["gene"]))] = 1
    return Parts("MAF", values, list(samples), list(genes), "columns")
