"""R's .rds and .RData: matrices, data frames, distances, and Bioconductor's containers. No R code is run."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import pandas as pd

from subtyper.errors import InputError
from subtyper.formats.containers.arrays import array_parts
from subtyper.formats.containers.members import MALFORMED, Member, refusing
from subtyper.formats.containers.r_values import RValue
from subtyper.formats.containers.sources import Source
from subtyper.formats.ids import as_columns
from subtyper.formats.options import Axis
from subtyper.formats.parts import Parts

_DEEPEST_LIST = 2
_SAVE_IT_PLAINLY = "In R, save the matrix alone with saveRDS or write.csv."


def members(source: Source) -> list[Member]:
    from rdata.parser import parse_data

    with refusing(source.name, *MALFORMED), warnings.catch_warnings(action="ignore"):
        try:
            root = RValue(parse_data(source.path.read_bytes()).object)
        except NotImplementedError:
            message = f"{source.name} is an R object with code in it, which cannot be read. {_SAVE_IT_PLAINLY}"
            raise InputError(message, "bad_layout") from None
        found = list(_members("", root, 0))
    if not found:
        raise InputError(f"{source.name} is an R object with no table that can be read. {_SAVE_IT_PLAINLY}", "empty")
    return [member._replace(load=partial(_guarded, source.name, member)) for member in found]


def _guarded(name: str, member: Member) -> Parts | pd.DataFrame:
    with refusing(name, *MALFORMED):
        return member.load()


def _members(name: str, value: RValue, depth: int) -> Iterator[Member]:
    if value["otu_table"] or value["taxa_are_rows"]:
        counts = value["otu_table"] or value
        taxa_are_rows = counts["taxa_are_rows"].numbers()[0]
        about = value["sam_data"], value["tax_table"]
        yield from _assays(name, "phyloseq", {"": counts}, *about, "columns" if taxa_are_rows else "rows")
    elif value["assayData"]:
        assays = dict(sorted(value["assayData"].items().items(), key=lambda item: item[0] != "exprs"))
        yield from _assays(name, "ExpressionSet", assays, value["phenoData/data"], value["featureData/data"])
    elif value["assays"] and value["colData"]:
        # Before Bioconductor 3.10 the assays were a field of a reference class.
        fields = value["assays/.xData"].items()
        stored = value["assays/data"] or fields.get(".->data") or fields["data"]
        about = value["colData"], value["rowRanges/elementMetadata"] or value["elementMetadata"]
        ids = value["NAMES"] or value["rowRanges/ranges/NAMES"] or value["rowRanges/partitioning/NAMES"]
        yield from _assays(name, "SummarizedExperiment", stored["listData"].items(), *about, feature_ids=ids.texts())
    elif value["ExperimentList"]:
        yield from _experiments(name, value)
    elif {"DGEList", "EList"}.intersection(value.classes):
        parts = value.items()
        about = parts.get("samples") or parts.get("targets", RValue()), parts.get("genes", RValue())
        yield from _assays(name, value.classes[0], {"": parts.get("counts") or parts["E"]}, *about)
    elif "dist" in value.classes:
        yield Member(name, partial(_distances, value), len(value.numbers()))
    elif "dgCMatrix" in value.classes:
        yield from _assays(name, "sparse R matrix", {"": value}, RValue(), RValue())
    elif "data.frame" in value.classes or value["listData"] or (_size(value) and value.type in ("STR", "REAL", "INT")):
        yield Member(name, value.frame, max(_size(value), 1), is_frame=True)
    elif depth <= _DEEPEST_LIST and value.type in ("LIST", "VEC"):
        for part_name, part in value.items().items():
            yield from _members(_joined(name, part_name), part, depth + 1)


def _experiments(name: str, value: RValue) -> Iterator[Member]:
    """A MultiAssayExperiment. Its map tells whose each column is, and colData describes them."""

    def load(assay: str, member: Member) -> Parts | pd.DataFrame:
        parts = member.load()
        if isinstance(parts, pd.DataFrame):
            parts = array_parts("", parts.to_numpy(), parts.iloc[:, :0], pd.DataFrame(index=parts.columns), "columns")
        links = value["sampleMap"].frame().set_index("colname")
        owners = links["primary"][links["assay"] == assay].groupby(level=0).first().reindex(parts.samples)
        about = as_columns(value["colData"].frame().reindex(owners))
        return replace(parts, layout="MultiAssayExperiment", of_samples=[*about, *parts.of_samples])

    for assay, part in value["ExperimentList/listData"].items().items():
        for member in islice(_members(assay, part, _DEEPEST_LIST), 1):
            yield Member(_joined(name, assay), partial(load, assay, member), member.size)


def _joined(name: str, part: str) -> str:
    return f"{name}${part}" if name and part else name or part


def _size(value: RValue) -> float:
    """How many numbers a matrix or a data frame has."""
    if shape := value["dim"] or value["Dim"]:
        return float(shape.numbers().prod()) / (100 if value.type == "STR" else 1) * (len(shape.numbers()) == 2)
    return sum(len(column.numbers()) for column in value.elements() if column.is_numeric)


def _assays(
    name: str,
    layout: str,
    assays: dict[str, RValue],
    of_samples: RValue,
    of_features: RValue,
    samples_in: Axis = "columns",
    feature_ids: list[str] | None = None,
) -> Iterator[Member]:
    def load(assay: RValue) -> Parts:
        values, step = assay.matrix(), 1 if samples_in == "rows" else -1
        (samples, features), lengths = assay.dimnames()[::step], values.shape[::step]
        sides = [_about(of_samples, samples, lengths[0]), _about(of_features, features or feature_ids, lengths[1])]
        rows, columns = sides[::step]
        return array_parts(layout, values, rows, columns, samples_in)

    for place, (part, assay) in enumerate(assays.items()):
        yield Member(_joined(name, part), partial(load, assay), 0 if place else _size(assay))


def _about(table: RValue, ids: list[str] | None, length: int) -> pd.DataFrame:
    """Annotations in the order of the matrix, under its ids or else their own."""
    frame = table.frame() if table else pd.DataFrame()
    if ids and frame.index.is_unique and frame.index.isin(ids).any():
        return frame.reindex(ids)
    if len(frame) != length:
        frame = pd.DataFrame(index=range(length))
    has_ids = not isinstance(frame.index, pd.RangeIndex)
    return frame.set_axis(ids or (frame.index if has_ids else range(1, length + 1)))


def _distances(value: RValue) -> Parts:
    from scipy.spatial.distance import squareform

    square: Any = squareform(value.numbers(), checks=False)
    ids = pd.DataFrame(index=value["Labels"].texts() or range(1, len(square) + 1))
    return array_parts("R distances", square, ids, ids)
