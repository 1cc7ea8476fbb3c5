"""The tables that a user gives as annotations."""

import os
from pathlib import Path

import pandas as pd

from subtyper.errors import InputError
from subtyper.formats.containers import parquet, r_objects
from subtyper.formats.containers.sources import Source, Unpacker
from subtyper.formats.ids import as_typed
from subtyper.formats.options import ReadOptions
from subtyper.formats.parts import SideTable
from subtyper.formats.text.delimited import Delimited

_FRAMES = {"parquet": parquet.members, "r": r_objects.members}


def given_tables(given: object, options: ReadOptions, unpacker: Unpacker) -> list[SideTable]:
    """Of several sheets or files, those that cannot be read are passed over."""
    if isinstance(given, pd.DataFrame | pd.Series):
        return [SideTable("the annotation table", as_typed(pd.DataFrame(given)))]
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"Expected annotations as a path or a pandas DataFrame, not {type(given).__name__}.")
    path = Path(given).expanduser()
    found: list[tuple[str, pd.DataFrame]] = []
    errors = []
    for source in unpacker.sources([path]):
        try:
            found += _texts(source, ReadOptions(encoding=options.encoding), unpacker)
        except InputError as error:
            errors.append(error)
    if not found:
        raise errors[0] if errors else InputError(f"{path.name} holds no table of annotations.", "empty")
    if len(found) == 1 and not errors:
        return [SideTable(path.name, found[0][1])]
    return [SideTable(name, texts, is_given=False) for name, texts in found]


def _texts(source: Source, options: ReadOptions, unpacker: Unpacker) -> list[tuple[str, pd.DataFrame]]:
    if source.kind in ("text", "sheet"):
        return [(source.name, Delimited(source, options, unpacker).texts())]
    members = _FRAMES[source.kind](source) if source.kind in _FRAMES else []
    loaded = ((member.name or source.name, member.load()) for member in members if member.is_frame)
    return [(name, as_typed(frame)) for name, frame in loaded if isinstance(frame, pd.DataFrame)]
