"""From a path or a DataFrame to a Dataset."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import pandas as pd

from subtyper.errors import InputError, listed
from subtyper.formats import bundle
from subtyper.formats.assembly import assemble
from subtyper.formats.containers import binary
from subtyper.formats.containers.sources import Source, Unpacker
from subtyper.formats.dataset import Dataset
from subtyper.formats.inference.grid import read_grid
from subtyper.formats.layouts import maf, study
from subtyper.formats.layouts.catalogue import read_text
from subtyper.formats.options import Reading, ReadOptions
from subtyper.formats.parts import Context, Parts, SideTable
from subtyper.formats.text.cells import Cells, as_texts
from subtyper.formats.text.delimited import Delimited

Input: TypeAlias = str | os.PathLike[str] | pd.DataFrame
Annotations: TypeAlias = Input | pd.Series | Sequence[Input] | None


def read(data: Input, annotations: Annotations = None, **options: Any) -> Dataset:
    """Reads a file, a folder, an archive or a samples x features DataFrame.

    `annotations` is a table, or a list of tables, that describe the samples or the features. They are joined by id.
    `options` are the fields of ReadOptions, and correct what is otherwise told from the file.
    """
    context = Context(ReadOptions.parse(options))
    with TemporaryDirectory(prefix="subtyper-") as scratch, ThreadPoolExecutor(1) as pool:
        unpacker = Unpacker(Path(scratch))
        tables = annotations if isinstance(annotations, list | tuple) else [] if annotations is None else [annotations]
        for table in tables:
            context.side_tables += _side_tables(table, context.options, unpacker)
        names = [_path(table).name for table in tables if not isinstance(table, pd.DataFrame | pd.Series)]
        if isinstance(data, pd.DataFrame):
            parts = read_grid(Cells.from_frame(data, context.options), context, "data frame")
            return assemble(parts, context, Reading(annotation_files=names))
        path = _path(data)
        sources = unpacker.sources(path)
        digest = pool.submit(_sha256, [source.path for source in sources] if path.is_dir() else [path])
        parts, sheets = _read_sources(sources, context, unpacker)
        reading = Reading(file=path.name, annotation_files=names, sha256=digest.result(), sheets=sheets)
        return assemble(parts, context, reading)


def _path(given: object) -> Path:
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"Expected a path or a pandas DataFrame, not {type(given).__name__}.")
    return Path(given).expanduser()


def _sha256(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()


def _read_sources(sources: list[Source], context: Context, unpacker: Unpacker) -> tuple[Parts, list[str]]:
    options = context.options
    opened = cache(lambda source: Delimited(source, options, unpacker))
    plainly = cache(lambda source: Delimited(source, ReadOptions(encoding=options.encoding), unpacker))
    source, beside, sheets = bundle.choose(sources, options.sheet, plainly)
    context.side_tables += [SideTable(other.name, plainly(other).texts(), is_given=False) for other in beside]
    if sheets:
        context.used["sheet"] = chosen = source.name if source else study.ALTERATIONS
        used = {chosen, *(other.name for other in beside)}
        if source and (unused := [name for name in sheets if name not in used]):
            context.note("sheet_chosen", f"{chosen} was read, and not {listed(unused)}. sheet chooses another.")
    if source is None:
        return study.read(sources, opened, context), sheets
    if source.kind == "h5ad":
        if len(sources) > 1:
            context.options = options.model_copy(update={"sheet": None})
        return binary.read_h5ad(source, context)
    if source.kind == "parquet":
        return read_grid(Cells.from_frame(binary.read_parquet(source), options), context, "Parquet"), sheets
    text = opened(source)
    parts = maf.read(text, context, known) if (known := study.sequenced(sources)) else None
    parts = parts or read_text(text, context)
    context.used["header_row"] = 0 if text.header.is_absent else text.header.line
    if not text.is_sheet:
        context.used.update(separator=text.separator, encoding=text.encoding)
    return parts, sheets


def _side_tables(given: object, options: ReadOptions, unpacker: Unpacker) -> list[SideTable]:
    if isinstance(given, pd.DataFrame | pd.Series):
        return [SideTable("the annotation table", _as_typed(pd.DataFrame(given)))]
    path = _path(given)
    sources = unpacker.sources(path)
    if not sources or any(source.kind == "h5ad" for source in sources):
        raise InputError(f"{path.name} holds no table of annotations.", "empty")
    plain = ReadOptions(encoding=options.encoding)
    return [
        SideTable(
            path.name if len(sources) == 1 else source.name,
            _as_typed(binary.read_parquet(source))
            if source.kind == "parquet"
            else Delimited(source, plain, unpacker).texts(),
            is_given=len(sources) == 1,
        )
        for source in sources
    ]


def _as_typed(frame: pd.DataFrame) -> pd.DataFrame:
    columns = [as_texts(frame.index), *(as_texts(column) for _, column in frame.items())]
    texts = pd.DataFrame(dict(enumerate(columns)), dtype=object)
    return texts.set_axis(as_texts([frame.index.name, *frame.columns]), axis=1)
