"""Chooses the matrix among the sheets of a workbook or the files of a folder. The others may describe it."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

from subtyper.errors import InputError, listed
from subtyper.formats.containers.sources import Source
from subtyper.formats.layouts import maf, study
from subtyper.formats.text.delimited import Delimited
from subtyper.formats.text.numbers import is_numeral

_NOT_TABLES = re.compile(r"(^|/)(meta_|cases_|readme|license)|\.(md|pdf|png|jpe?g|svg|html?|json|r|py|docx?|seg)$")
_DESCRIBES = re.compile(r"clinical|pheno|meta_?data|annot|mapping|coldata|design|sample.?(info|sheet)")
_LARGEST_SIDE_TABLE = 2**25


class Choice(NamedTuple):
    matrix: Source | None
    """None for the alterations of a cBioPortal study."""
    beside: list[Source]
    names: list[str]


def choose(sources: list[Source], wanted: str | None, opened: Callable[[Source], Delimited]) -> Choice:
    if len(sources) == 1 and (wanted is None or sources[0].kind == "h5ad"):
        return Choice(sources[0], [], [sources[0].name] * (sources[0].kind == "sheet"))
    sizes: dict[Source, float] = {}
    for source in sources:
        if source.kind == "sheet" or not _NOT_TABLES.search(source.name.lower()):
            with suppress(InputError):
                sizes[source] = _numbers(opened(source)) if source.kind in ("text", "sheet") else float("inf")
    if not sizes:
        raise InputError("There is no table in it.", "empty")
    clinical = study.files(list(sizes), study.CLINICAL)
    has_both = study.files(sources, study.MUTATIONS) and study.files(sources, study.COPY_NUMBER)
    names = [study.ALTERATIONS] * bool(has_both) + [source.name for source in sizes]
    if has_both and wanted in (None, study.ALTERATIONS):
        return Choice(None, clinical, names)

    if wanted is None:
        merits = {
            source: size / (100 if _DESCRIBES.search(source.name.lower()) else 1) for source, size in sizes.items()
        }
        # Among tables of like size, the first is the likeliest to be meant.
        matrix = next(source for source, merit in merits.items() if merit >= max(merits.values()) / 2)
    else:
        named = [source for source in sizes if wanted.lower() in (source.name.lower(), _base(source.name).lower())]
        if not named:
            raise InputError(f"sheet is '{wanted}', but there are only {listed(names, 20)}.", "bad_option")
        matrix = named[0]
    others = clinical or [source for source in sizes if _may_describe(source, matrix, opened)]
    return Choice(matrix, [source for source in others if source != matrix], names)


def _base(name: str) -> str:
    return PurePosixPath(name).name


def _numeric_share(text: Delimited) -> float:
    cells = [cell for row in text.head[-20:] for cell in row.cells[1:200] if cell.strip()]
    return sum(map(is_numeral, cells)) / max(len(cells), 1)


def _numbers(text: Delimited) -> float:
    """Roughly how many of a table's bytes are data."""
    return text.path.stat().st_size * (1 if maf.is_maf(text) else _numeric_share(text) ** 2)


def _may_describe(source: Source, matrix: Source, opened: Callable[[Source], Delimited]) -> bool:
    """Whether a table is small and no second matrix."""
    if source.kind not in ("text", "sheet") or source.path.stat().st_size > _LARGEST_SIDE_TABLE:
        return False
    text = opened(source)
    names = set(text.header.names)
    if matrix.kind in ("text", "sheet") and len(names.intersection(opened(matrix).header.names)) * 2 > len(names):
        return False
    is_matrix = maf.is_maf(text) or (len(text.header.names) > 5 and _numeric_share(text) > 0.95)
    return not is_matrix or bool(_DESCRIBES.search(source.name.lower()))
