"""A list of mutations (MAF, ICGC, DepMap, Xena), as a matrix: 1 where a gene has one that changes its protein."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from subtyper.errors import InputError, listed
from subtyper.formats import limits, vocabulary
from subtyper.formats.matching import matches
from subtyper.formats.parts import Context, Mask, Parts
from subtyper.formats.text.records import Coded, Records, read_columns

# For each role, the names that its column goes by, the best first.
_COLUMNS = {
    "sample": "tumorsamplebarcode icgcsampleid icgcdonorid depmapid modelid sampleid sample samplename patientid",
    "gene": "hugosymbol symbol genesymbol genename generefgene geneaffected gene entrezgeneid",
    "kind": "variantclassification consequencetype consequence variantinfo exonicfuncrefgene effect mutationtype",
    "entrez": "entrezgeneid",
    "status": "mutationstatus",
    "validation": "validationstatus",
    "donor": "icgcdonorid",
    "project": "projectcode",
}
_COUNTED = re.compile(
    "missense|nonsense|nonstop|frameshift|inframe|^splicing|splice(site|acceptor|donor(?!region|5th))|stopgain|stoploss"
    "|stoplost|translationstartsite|startlos[st]|startcodon|stopcodon|initiatorcodon|denovostart|nonsynonymous|^itd$"
    "|proteinaltering|exonloss|transcriptablation|tandemduplication"
)
_SILENT = re.compile(
    "silent|synonymous|utr|flank|intron|igr|intergenic|rna|targetedregion|splice|stream|retained|exonvariant"
    "|intragenic|noncoding|regulatory"
)
_PROMOTER = re.compile("5flank|upstream|promoter")
_NOT_SOMATIC = {"status": ("none", "loh", "wildtype", "germline"), "validation": ("invalid", "redacted")}
_NO_GENE = ("", "Unknown", "NA", ".", "0")
_WIDEST = 1000


def _places(table: Records) -> dict[str, int]:
    keys = [vocabulary.key(name) for name in table.names[:_WIDEST]]
    found = {role: [keys.index(name) for name in names.split() if name in keys] for role, names in _COLUMNS.items()}
    return {role: places[0] for role, places in found.items() if places}


def is_mutations(table: Records) -> bool:
    places = _places(table) if len(table.names) < _WIDEST else {}
    if not {"sample", "gene"} <= places.keys():
        return False
    if vocabulary.key(table.names[places["sample"]]) == "tumorsamplebarcode":
        return True
    kinds = [vocabulary.key(row[places["kind"]]) for row in table.first_rows] if "kind" in places else []
    return sum(bool(_COUNTED.search(kind) or _SILENT.search(kind)) for kind in kinds) * 4 > len(kinds)


def read(table: Records, context: Context, sequenced: Sequence[str] = (), known: Sequence[str] = ()) -> Parts | None:
    """`sequenced` names samples to keep even without a row. A sample that is `known` by another barcode takes that."""
    if not is_mutations(table):
        return None
    places = _places(table)
    if "kind" not in places:
        message = f"{table.name} has no Variant_Classification column to tell the silent mutations from the others."
        raise InputError(message, "bad_layout")
    columns = read_columns(table, list(places.values()))
    calls = {role: columns[place] for role, place in places.items()}
    renamed = matches(calls["sample"].levels, [*sequenced, *known])
    owners = np.array([renamed.get(name, name) for name in calls["sample"].levels], dtype=object)[calls["sample"].codes]
    genes = gene_names(calls)
    counted = _counted(calls, owners, genes, context)
    if not counted.any():
        raise InputError(f"{table.name} has no non-silent somatic mutation.", "no_numbers")

    samples = pd.Index(sorted({*owners, *sequenced, *_listed_above(table)} - {""}))
    features = pd.Index(sorted(set(genes[counted])))
    limits.check(len(samples) * len(features), limits.MAX_CELLS, "cells", "The matrix of samples and genes")
    values = np.zeros((len(samples), len(features)))
    values[samples.get_indexer(pd.Index(owners[counted])), features.get_indexer(pd.Index(genes[counted]))] = 1
    parts = Parts("MAF", values, list(samples), list(features), "columns")
    for role, keys, ids, described in (
        ("entrez", genes, features, parts.of_features),
        ("donor", owners, samples, parts.of_samples),
        ("project", owners, samples, parts.of_samples),
    ):
        if role in calls and places[role] not in (places["sample"], places["gene"]):
            texts = dict(zip(keys, calls[role].texts, strict=True))
            described.append((table.names[places[role]], [texts.get(name, "") for name in ids]))
    return parts


def gene_names(calls: dict[str, Coded]) -> NDArray[Any]:
    """Each row's symbol. A row without one has that of its Entrez id, or else the id."""
    genes = calls["gene"].texts
    nameless = np.isin(calls["gene"].levels, _NO_GENE)[calls["gene"].codes]
    if "entrez" in calls and nameless.any():
        entrez = calls["entrez"].texts
        symbols = dict(zip(entrez[~nameless], genes[~nameless], strict=True))
        genes[nameless] = [number if number in _NO_GENE else symbols.get(number, number) for number in entrez[nameless]]
    return genes


def _counted(calls: dict[str, Coded], owners: NDArray[Any], genes: NDArray[Any], context: Context) -> Mask:
    """Which rows count. Every class of the others is reported, with its number of rows."""
    kinds = calls["kind"]

    def is_of(pattern: re.Pattern[str]) -> Mask:
        found = [any(pattern.search(vocabulary.key(term)) for term in re.split("[,&;]", kind)) for kind in kinds.levels]
        return np.array(found, dtype=bool)[kinds.codes]

    counts = is_of(_COUNTED) | (is_of(_PROMOTER) & pd.Index(genes).isin(["TERT", "7015", "ENSG00000164362"]))
    if unknown := [kind or "(blank)" for kind in pd.unique(kinds.texts[~counts & ~is_of(_SILENT)])]:
        context.note("unknown_variants", f"Variants classified as {listed(unknown)} are not known, and do not count.")
    reasons = np.where(kinds.levels == "", "(blank)", kinds.levels)[kinds.codes]
    reasons[counts] = None
    for role, refused in _NOT_SOMATIC.items():
        if role in calls:
            is_refused = np.isin([level.lower() for level in calls[role].levels], refused)[calls[role].codes]
            reasons[is_refused] = f"{role} " + calls[role].texts[is_refused]
    reasons[pd.isna(reasons) & pd.Index(genes).isin(_NO_GENE)] = "no gene"
    reasons[owners == ""] = "no sample"
    if len(tally := pd.Series(reasons, dtype=object).value_counts()):
        classes = listed((f"{reason} ({count:,})" for reason, count in tally.items()), len(tally))
        context.note("variants_left_out", f"Of {len(reasons):,} variants, these do not count: {classes}.")
    return np.asarray(pd.isna(reasons))


def _listed_above(table: Records) -> list[str]:
    comments = (row.cells for row in getattr(table, "head", ()) if row.cells[0].startswith("#sequenced_samples:"))
    return [sample for cells in comments for sample in " ".join(cells).partition(":")[2].split()]
