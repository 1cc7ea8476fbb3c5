"""A Matrix Market file, with its ids in two files beside it, as 10x Genomics and GEO save single cells."""

import re
from collections.abc import Sequence

import pandas as pd

from subtyper.errors import InputError
from subtyper.formats import limits, vocabulary
from subtyper.formats.containers.arrays import array_parts
from subtyper.formats.containers.members import MALFORMED, refusing
from subtyper.formats.containers.sources import Source
from subtyper.formats.options import named, question
from subtyper.formats.parts import Context, Parts

_FEATURES, _SAMPLES = "features|genes?|peaks|_rows", "barcodes|cells?|samples|_cols"


def prefix(source: Source) -> str:
    """What a matrix's name shares with those of its ids: a folder, or `GSM1_`."""
    return re.sub(r"([a-z]*_?matrix|counts)?(\.mtx)?(\.gz)?$", "", source.name, flags=re.I)


def id_files(source: Source, sources: Sequence[Source]) -> list[Source | None]:
    """The files of the features and of the samples."""
    start = prefix(source)
    beside = [other for other in sources if other.kind == "text" and other.name.startswith(start)]
    beside.sort(key=lambda other: len(other.name))
    return [
        next((other for other in beside if re.search(words, other.name.removeprefix(start).lower())), None)
        for words in (_FEATURES, _SAMPLES)
    ]


def read(source: Source, sources: Sequence[Source], context: Context) -> Parts:
    from scipy import io

    with refusing(source.name, *MALFORMED):
        n_rows, n_columns, n_stored, *_ = io.mminfo(str(source.path))
        limits.check(n_stored, limits.MAX_CELLS, "cells", source.name)
        limits.check(max(n_rows, n_columns), limits.MAX_ROWS, "rows or columns", source.name)
        features, samples = (_ids(file, (n_rows, n_columns)) if file else None for file in id_files(source, sources))
        if features is None and samples is None and not context.options.samples_in:
            raise question(
                f"{source.name} is a Matrix Market file, which has no ids. Give it in a folder with its barcodes and "
                f"features, or set {named('samples_in')} to have its rows and columns numbered.",
                "orientation_unknown",
                {f"The samples are the {axis}": {"samples_in": axis} for axis in ("rows", "columns")},
            )
        with source.path.open("rb") as file:
            values = io.mmread(file, spmatrix=False)
    is_turned = len(samples) != n_columns if samples is not None else features is not None and len(features) != n_rows
    if is_turned:
        return array_parts("Matrix Market", values, samples, features)
    return array_parts("Matrix Market", values, features, samples, "columns")


def _ids(source: Source, lengths: tuple[int, int]) -> pd.DataFrame:
    separator = "," if ".csv" in source.name else "\t"
    table = pd.read_csv(source.path, sep=separator, header=None, dtype=object, keep_default_na=False, compression=None)
    if len(table) - 1 in lengths and (len(table) not in lengths or vocabulary.names_ids(table.iloc[0].iloc[0])):
        table = table.iloc[1:].set_axis(table.iloc[0], axis=1)
    elif len(table) in lengths:
        table = table.rename(columns={1: "symbol", 2: "feature_type"})
    else:
        message = f"{source.name} has {len(table):,} ids, but the matrix beside it is {lengths[0]:,} x {lengths[1]:,}."
        raise InputError(f"{message} Give the files that were saved together.", "bad_layout")
    return table.iloc[:, 1:].set_axis(pd.Index(table.iloc[:, 0]))
