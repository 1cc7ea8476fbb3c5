"""A cBioPortal study's mutations and copy number, each alone or as one matrix of alterations."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from subtyper.errors import InputError, listed
from subtyper.formats import limits, vocabulary
from subtyper.formats.containers.sources import Source
from subtyper.formats.drops import panels
from subtyper.formats.drops.study_files import StudyFiles
from subtyper.formats.inference.grid import read_grid
from subtyper.formats.layouts import long_copy_number, mutations
from subtyper.formats.matching import matches
from subtyper.formats.numbers import is_missing
from subtyper.formats.options import named
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.body import read_table
from subtyper.formats.text.delimited import Delimited

ALTERATIONS = "mutations and copy number"
# cBioPortal reads -1.5, a partial deletion, as a deep one.
_DEEP_DELETION, _AMPLIFICATION = -1.5, 2
_CHOOSE = f"one file with {named('sheet')}"


@dataclass
class Study:
    files: StudyFiles
    opened: Callable[[Source], Delimited]

    def read_mutations(self, context: Context) -> Parts:
        return self._with_panels("mutations", self._mutations(context), context)

    def read_copy_number(self, context: Context) -> Parts:
        return self._with_panels("cna", self.read_matrix(self.files.with_role("cna")[0], context), context)

    def read_matrix(self, source: Source, context: Context) -> Parts:
        """Genes x samples, or a long file. A gene without a symbol goes by its Entrez id."""
        text = self.opened(source)
        if parts := long_copy_number.read(text, self.files.profiled("cna"), context):
            return parts
        parts = read_grid(read_table(text, context), context, "cBioPortal", "columns")
        symbols = _about(parts, "hugosymbol") or parts.features
        entrez = _about(parts, "entrezgeneid") or [name * name.isdecimal() for name in parts.features]
        return replace(parts, features=[symbol or number for symbol, number in zip(symbols, entrez, strict=True)])

    def read_alterations(self, context: Context) -> Parts:
        """1 where a gene has a mutation that counts, a deep deletion or an amplification."""
        # The user's roles are for the joined matrix, not for one of its halves.
        quiet = Context(context.options.model_copy(update={"as_annotation": [], "set_aside": []}))
        calls = self.read_matrix(self.files.with_role("cna")[0], quiet)
        mutated = self._mutations(context, calls.samples)
        deep = (calls.values <= _DEEP_DELETION) | (calls.values >= _AMPLIFICATION)
        calls = replace(calls, values=deep, features=_as_named_in(mutated, calls))
        calls = calls.with_features(np.flatnonzero(deep.any(axis=0)))
        samples = self._profiled_for_both(mutated, calls, context)
        genes = pd.Index(sorted({*mutated.features, *calls.features} - {""}))
        limits.check(len(samples) * len(genes), limits.MAX_CELLS, "cells", "The matrix of samples and genes")
        parts = Parts("cBioPortal study", np.zeros((len(samples), len(genes))), list(samples), list(genes), "columns")
        for part in mutated, calls:
            rows, columns = np.nonzero(part.values)
            rows = samples.get_indexer(pd.Index(part.samples))[rows]
            columns = genes.get_indexer(pd.Index(part.features))[columns]
            parts.values[rows[kept := (rows >= 0) & (columns >= 0)], columns[kept]] = 1
        by_role = {role: self._panels(role, parts.samples) for role in ("mutations", "cna")}
        is_untested = panels.untested(parts, by_role["mutations"], self.files.panel_genes(), context)
        if any(by_role["cna"]) and by_role["cna"] != by_role["mutations"]:
            is_untested &= panels.untested(parts, by_role["cna"], self.files.panel_genes(), quiet)
        return panels.with_gaps(parts, is_untested, by_role["mutations"], context)

    def _mutations(self, context: Context, known: list[str] | None = None) -> Parts:
        text, sequenced = self.opened(self.files.with_role("mutations")[0]), self._sequenced()
        parts = mutations.read(text, context, sequenced, known or list(self._of_samples("clinical", "sampleid")))
        if parts is None:
            raise InputError(f"{text.name} is not in MAF format. Choose {_CHOOSE}.", "bad_layout")
        return parts

    def _sequenced(self) -> list[str]:
        """Those of the case list, or else those that have a panel for mutations."""
        panel_of = self._of_samples("panels", "mutations")
        return self.files.profiled("mutations") or [name for name, panel in panel_of.items() if not is_missing(panel)]

    def _profiled_for_both(self, mutated: Parts, calls: Parts, context: Context) -> pd.Index:
        samples = pd.Index(sorted({*mutated.samples, *calls.samples}))
        # Without a list of who was sequenced, a sample with no row in the MAF may simply have no mutation.
        profiled = samples.isin(calls.samples) & (samples.isin(mutated.samples) | (not self._sequenced()))
        if not samples[profiled].isin(mutated.samples).any():
            raise InputError(f"No sample has both mutations and copy number. Choose {_CHOOSE}.", "bad_layout")
        if not profiled.all():
            message = f"Samples without both kinds of data were left out: {listed(samples[~profiled])}."
            context.note("samples_not_profiled", f"{message} To keep them, choose {_CHOOSE}.")
        if len(unseen := samples[profiled].difference(mutated.samples)):
            context.note(
                "no_mutations", f"Samples absent from the mutations were taken to have none: {listed(unseen)}."
            )
        return samples[profiled]

    def _with_panels(self, role: str, parts: Parts, context: Context) -> Parts:
        used = self._panels(role, parts.samples)
        return panels.with_gaps(parts, panels.untested(parts, used, self.files.panel_genes(), context), used, context)

    def _panels(self, role: str, samples: list[str]) -> list[str]:
        """Each sample's panel: from the panel matrix, the profile's meta file, or the clinical file."""
        meta = self.files.meta(self.files.with_role(role)[0])
        by_sample = self._of_samples("panels", vocabulary.key(meta.get("stable_id", role)), role)
        if not by_sample and "gene_panel" not in meta:
            by_sample = self._of_samples("clinical", "genepanel", "seqassayid")
        theirs = matches(samples, by_sample)
        return [by_sample[theirs[name]] if name in theirs else meta.get("gene_panel", "") for name in samples]

    def _of_samples(self, role: str, *wanted: str) -> dict[str, str]:
        for source in self.files.with_role(role):
            with suppress(InputError):
                keys = list(map(vocabulary.key, self.opened(source).names))
                if "sampleid" in keys and (key := next((key for key in wanted if key in keys), None)):
                    table = self.opened(source).texts([keys.index("sampleid"), keys.index(key)])
                    return dict(table.itertuples(index=False))
        return {}


def _about(parts: Parts, key: str) -> list[str]:
    return next((texts for name, texts in parts.of_features if vocabulary.key(name) == key), [])


def _as_named_in(mutated: Parts, calls: Parts) -> list[str]:
    """The genes of the copy number, under the symbol that the mutations give the same Entrez id."""
    numbers = _about(mutated, "entrezgeneid")
    counts, theirs = Counter(numbers), set(mutated.features)
    symbols = {number: name for number, name in zip(numbers, mutated.features, strict=False) if counts[number] == 1}
    ours = zip(calls.features, _about(calls, "entrezgeneid") or calls.features, strict=True)
    return [name if name in theirs or number in ("", "0") else symbols.get(number, name) for name, number in ours]
