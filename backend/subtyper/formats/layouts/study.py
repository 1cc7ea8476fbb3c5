"""A cBioPortal study's mutations and copy number, as one matrix of alterations."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from subtyper.errors import InputError, listed
from subtyper.formats import limits
from subtyper.formats.containers.sources import Source
from subtyper.formats.inference.grid import read_grid
from subtyper.formats.layouts import maf
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.body import read_table
from subtyper.formats.text.delimited import Delimited

ALTERATIONS = "mutations and copy number"
MUTATIONS, COPY_NUMBER = r"data_mutations(_extended)?\.\w+", r"data_cna\.\w+"
CLINICAL, SEQUENCED = r"data_(bcr_)?clinical.*", r"cases_sequenced\.\w+"


def files(sources: list[Source], pattern: str) -> list[Source]:
    return [source for source in sources if re.fullmatch(f"{pattern}(.gz)?", PurePosixPath(source.name).name.lower())]


def sequenced(sources: list[Source]) -> list[str]:
    """The samples that were sequenced, if the study lists them: some have no mutation."""
    lists = (source.path.read_text(encoding="utf-8", errors="replace") for source in files(sources, SEQUENCED))
    return [sample for text in lists for ids in re.findall("case_list_ids:(.*)", text) for sample in ids.split()]


def read(sources: list[Source], opened: Callable[[Source], Delimited], context: Context) -> Parts:
    """1 where a gene has a non-silent mutation, a deep deletion or an amplification."""
    known = sequenced(sources)
    mutations = maf.read(opened(files(sources, MUTATIONS)[0]), context, known)
    if mutations is None:
        raise InputError("The study's mutations are not in MAF format. Choose another file with sheet.", "bad_layout")
    calls = read_grid(read_table(opened(files(sources, COPY_NUMBER)[0]), context), context, "cBioPortal", "columns")
    deep = np.abs(calls.values) >= 2
    samples = pd.Index(sorted({*mutations.samples, *calls.samples}))
    genes = pd.Index(sorted({*mutations.features, *np.array(calls.features, dtype=object)[deep.any(axis=0)]} - {""}))
    limits.check(len(samples) * len(genes), limits.MAX_CELLS, "cells", "The matrix of samples and genes")
    values = np.zeros((len(samples), len(genes)))
    for part, altered in (mutations, mutations.values > 0), (calls, deep):
        rows, columns = np.nonzero(altered)
        at = genes.get_indexer(pd.Index(part.features))[columns]
        values[samples.get_indexer(pd.Index(part.samples))[rows][at >= 0], at[at >= 0]] = 1

    # Without a list of who was sequenced, a sample with no row in the MAF may simply have no mutation.
    profiled = samples.isin(calls.samples) & (samples.isin(mutations.samples) | (not known))
    if not profiled.all():
        message = f"Samples without both kinds of data were left out: {listed(samples[~profiled])}."
        context.note("samples_not_profiled", f"{message} To keep them, choose one file with sheet.")
    if not profiled.any():
        raise InputError("No sample has both mutations and copy number. Choose one file with sheet.", "bad_layout")
    if len(unseen := samples[profiled].difference(mutations.samples)):
        context.note("no_mutations", f"Samples absent from the mutations were taken to have none: {listed(unseen)}.")
    return Parts("cBioPortal study", values[profiled], list(samples[profiled]), list(genes), "columns")
