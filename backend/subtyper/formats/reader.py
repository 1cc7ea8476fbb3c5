"""From files, or from a table in memory, to a Dataset."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from subtyper.errors import InputError, listed
from subtyper.formats.assembly.assemble import assemble
from subtyper.formats.containers import annotated
from subtyper.formats.containers.arrays import array_parts, is_sparse
from subtyper.formats.containers.members import Member
from subtyper.formats.containers.sources import Unpacker, files_in
from subtyper.formats.dataset import Dataset
from subtyper.formats.drops.choice import choose, layers_among, read_offer
from subtyper.formats.drops.given import given_tables
from subtyper.formats.drops.offers import Offer, member_offers, offers_in
from subtyper.formats.matching import common_ids
from subtyper.formats.options import ReadOptions, named
from subtyper.formats.parts import Context, Parts, SideTable

File: TypeAlias = str | os.PathLike[str]
Input: TypeAlias = File | Sequence[File] | pd.DataFrame | Any
Annotations: TypeAlias = File | pd.DataFrame | pd.Series | Sequence[File | pd.DataFrame | pd.Series] | None


def read(data: Input, annotations: Annotations = None, **options: Any) -> Dataset:
    """Reads a table of samples and features, however its program saved it.

    Args:
        data: A file, a folder, an archive, or a list of these; or a DataFrame, NumPy array, SciPy sparse matrix or
            AnnData with a row for each sample.
        annotations: A table, or a list of tables, that describe the samples or the features. They are joined by id.
        **options: The fields of ReadOptions, such as `samples_in` or `sheet`. They correct what is otherwise told
            from the file.

    Returns:
        The Dataset. Its `reading` says how the file was read, and what deserves a second look.

    Example:
        >>> data = subtyper.read("counts.tsv", annotations="clinical.csv", missing=["-999"])
    """
    with _opened(data, annotations, ReadOptions.parse(options)) as drop:
        return drop.dataset(choose(drop.offers, drop.options.sheet))


def read_layers(source: Input, annotations: Annotations = None, **options: Any) -> dict[str, Dataset]:
    """Reads every omics layer of a cBioPortal study, a MuData, or a folder, archive or workbook of matrices.

    Args:
        source, annotations, **options: As for `read`. The annotations and the options apply to each layer.

    Returns:
        A Dataset for each name in `reading.layers`, or just one if the source has one matrix or `sheet` is set.

    Example:
        >>> layers = subtyper.formats.read_layers("study/")
    """
    with _opened(source, annotations, ReadOptions.parse(options)) as drop:
        if drop.options.sheet or not (layers := layers_among(drop.offers)):
            chosen = choose(drop.offers, drop.options.sheet)
            return {chosen.name: drop.dataset(chosen)}
        found = {}
        for name, offer in layers.items():
            try:
                found[name] = replace(drop, options=drop.options.model_copy(update={"sheet": name})).dataset(offer)
            except InputError as error:
                error.args = (message := f"In the layer {name}: {error.message}",)
                error.message = message
                raise
        return found


def match_samples(layers: Mapping[str, Dataset]) -> dict[str, dict[str, str]]:
    """For each layer, a mapping from its sample ids to the ids that all layers share.

    Ids match if they differ only in case or punctuation, and TCGA barcodes if they name the same sample. No two ids of
    a layer get the same common id.
    """
    ids = {name: dataset.matrix.index.tolist() for name, dataset in layers.items()}
    short = {
        name: column.astype(str).tolist()
        for name, dataset in layers.items()
        if (column := dataset.annotations.get("sample_name")) is not None and column.is_unique and column.notna().all()
    }
    # MaxQuant and featureCounts wrap a sample's name in more words. The names that match more samples are used.
    found = [(names, common_ids(names)) for names in ([ids, ids | short] if short else [ids])]
    names, common = min(found, key=lambda pair: len({name for each in pair[1].values() for name in each.values()}))
    return {layer: dict(zip(ids[layer], map(common[layer].__getitem__, names[layer]), strict=True)) for layer in ids}


@dataclass
class _Drop:
    options: ReadOptions
    offers: list[Offer]
    given: list[SideTable]
    found: dict[str, Any]
    """Fields of Reading."""
    damaged: list[str] = field(default_factory=list)
    digest: Any = None

    def dataset(self, chosen: Offer) -> Dataset:
        context = Context(self.options, list(self.given), found=dict(self.found))
        for message in self.damaged:
            context.note("file_unreadable", f"{message} It was left out.")
        parts = read_offer(chosen, self.offers, context)
        if len(self.offers) > 1:
            context.used["sheet"] = chosen.name
            context.found.update(sheets=[offer.name for offer in self.offers], layers=list(layers_among(self.offers)))
            tried = {chosen.name, *(table.name for table in context.side_tables)}
            unused = [offer.name for offer in self.offers if offer.name not in tried]
            if unused and not self.options.sheet and chosen.size < np.inf:
                message = f"{chosen.name} was read, and not {listed(unused)}. {named('sheet')} chooses another."
                context.note("sheet_chosen", message)
        context.found["sha256"] = self.digest and self.digest.result()
        return assemble(parts, context)


@contextmanager
def _opened(data: Any, annotations: Any, options: ReadOptions) -> Iterator[_Drop]:
    with TemporaryDirectory(prefix="subtyper-") as scratch, ThreadPoolExecutor(1) as pool:
        unpacker = Unpacker(Path(scratch), options.decimal)
        tables = annotations if isinstance(annotations, list | tuple) else [] if annotations is None else [annotations]
        given = [table for each in tables for table in given_tables(each, options, unpacker)]
        found = {"annotation_files": [Path(each).name for each in tables if isinstance(each, str | os.PathLike)]}
        if offers := _offers_in_memory(data):
            yield _Drop(options, offers, given, found)
            return
        paths = _paths(data)
        unpacker.refused.clear()
        sources = unpacker.sources(paths)
        digest = pool.submit(_sha256, files_in(paths))
        offers = offers_in(sources, options, unpacker)
        if not offers:
            raise next(iter(unpacker.refused.values()), InputError("There is no table in it.", "empty"))
        damaged = [error.message for error in unpacker.refused.values() if error.code in ("unreadable", "needs_extra")]
        name = listed((path.absolute().name for path in paths), 3)
        yield _Drop(options, offers, given, {**found, "file": name}, damaged, digest)


def _offers_in_memory(data: Any) -> list[Offer]:
    if isinstance(data, pd.DataFrame):
        members = [Member("", partial(_unless_sparse, data), 1)]
    elif isinstance(data, np.ndarray) or is_sparse(data):
        members = [Member("", lambda: array_parts("array", data), 1)]
    elif annotated.is_annotated(data):
        members = annotated.members(data)
    else:
        return []
    return member_offers(members, "data frame", "The table", is_alone=True)


def _unless_sparse(frame: pd.DataFrame) -> Parts | pd.DataFrame:
    if frame.empty or not all(isinstance(dtype, pd.SparseDtype) and dtype.fill_value == 0 for dtype in frame.dtypes):
        return frame
    sides = pd.DataFrame(index=frame.index), pd.DataFrame(index=frame.columns)
    return array_parts("data frame", frame.sparse.to_coo(), *sides)  # type: ignore[attr-defined]


def _paths(data: object) -> list[Path]:
    given: list[Any] = list(data) if isinstance(data, list | tuple) and data else [data]
    if strange := [each for each in given if not isinstance(each, str | os.PathLike)]:
        raise InputError(f"Expected a path, a DataFrame, an array or an AnnData, not {type(strange[0]).__name__}.")
    return [Path(each).expanduser() for each in given]


def _sha256(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()
