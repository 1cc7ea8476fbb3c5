"""Finds the features of an analysis among those of new samples, under whichever names they have there."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from subtyper.errors import Notice, listed
from subtyper.formats import Dataset
from subtyper.genes.mapping import NO_GENE, match_genes
from subtyper.numerics.arrays import Array, Bools, Floats, Ints
from subtyper.numerics.blocks import doubles
from subtyper.prepare.prepared import Prepared

ABSENT = -1
_SAMPLES_COMPARED = 200


@dataclass(frozen=True, eq=False)
class Match:
    """The arrays have an entry for each feature of the analysis."""

    new: Dataset
    sources: Ints
    """Its column in `new`, or ABSENT."""
    zeros: Bools
    """Absent because it never occurred."""
    notices: list[Notice]

    @property
    def unknown(self) -> Bools:
        return np.asarray((self.sources == ABSENT) & ~self.zeros)

    def values(self, samples: slice = slice(None), features: Ints | slice = slice(None)) -> Floats:
        """The new values as they were read, with NaN where nothing is known."""
        sources = self.sources[features]
        x = doubles(self.new.values[samples][:, sources.clip(0)])
        x[:, sources == ABSENT] = np.where(self.zeros[features], 0, np.nan)[sources == ABSENT]
        return x


def match_features(prepared: Prepared, new: Dataset) -> Match:
    """By id; then by id or name in any letter case; and then, for genes, by any name of the same gene."""
    old = prepared.data
    wanted, new = old.matrix.columns, _with_numbers_set_aside(new, old.matrix.columns)
    sources = new.matrix.columns.get_indexer(wanted)
    by_id = sources != ABSENT
    if not by_id.all() and by_id.sum() < new.matrix.shape[1]:
        spare = _most_variable_first(new, np.setdiff1d(np.arange(new.matrix.shape[1]), sources))
        ours, theirs = ([_folded(each.matrix.columns), _folded(each.feature_names)] for each in (old, new))
        genes = [match_genes(each.matrix.columns, each.feature_names) for each in (old, new)]
        for keys, offered in [*((keys, offered) for keys in ours for offered in theirs), genes]:
            columns = pd.Series(spare, offered[spare])
            found = columns[~columns.index.duplicated()].reindex(keys, fill_value=ABSENT).to_numpy()
            sources = np.where((sources == ABSENT) & (keys != NO_GENE), found, sources)
    # A list of mutations names only the genes that were hit, and a table of counts often omits what was never seen.
    absent = sources == ABSENT
    zeros = absent & (new.reading.layout in ("MAF", "cBioPortal study"))
    if prepared.preparation.kind in ("counts", "proportions"):
        zeros |= absent & (prepared.detected.sum(axis=0) < len(old.matrix) / 2)
    notices = [
        Notice(code, f"{start} {some.sum():,} of the features{end}: {listed(wanted[some])}.")
        for code, start, some, end in (
            ("features_absent", "The new samples lack", absent & ~zeros, ", which did not count"),
            ("features_absent", "The new samples lack", zeros, ", taken as zero"),
            ("features_renamed", "The new samples have", ~absent & ~by_id, " under another name or id"),
        )
        if some.any()
    ]
    return Match(new, sources, zeros, notices)


def count_known(prepared: Prepared, names: pd.Index) -> int:
    """How many of these names are those of the analysis's features, or of their genes."""
    old = prepared.data
    known = names.isin(old.matrix.columns)
    if known.mean() < 0.5 and ((genes := match_genes(names)) != NO_GENE).any():
        known |= (genes != NO_GENE) & np.isin(genes, match_genes(old.matrix.columns, old.feature_names))
    return int(known.sum())


def _with_numbers_set_aside(new: Dataset, wanted: pd.Index) -> Dataset:
    """The reader sets aside a column such as "age", which the analysis may have been told to cluster on."""
    aside = new.annotations.select_dtypes("number")
    if (names := aside.columns.intersection(wanted).difference(new.matrix.columns)).empty:
        return new
    matrix = new.matrix.join(aside[names].astype(float))
    named = pd.concat([new.feature_names, names.to_series()])
    return Dataset(matrix, new.annotations, new.features.reindex(matrix.columns), named, new.controls, new.reading)


def _most_variable_first(new: Dataset, columns: Ints) -> Ints:
    """Of several probes for one gene, that one is the likeliest to work."""
    x = doubles(new.values[:_SAMPLES_COMPARED][:, columns])
    return columns[np.argsort(np.fmin.reduce(x) / 2 - np.fmax.reduce(x) / 2, kind="stable")]


def _folded(names: "pd.Index | pd.Series[str]") -> Array:
    return np.array([name.strip().casefold() for name in names], dtype=object)
