"""Every matrix that some files offer: a table, an object within a file, or several files joined."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import PurePosixPath

import pandas as pd

from subtyper.errors import InputError
from subtyper.formats import vocabulary
from subtyper.formats.containers import biom, hdf5, matrix_market, parquet, r_objects
from subtyper.formats.containers.members import Member
from subtyper.formats.containers.sources import Source, Unpacker
from subtyper.formats.drops import joining, per_sample, rcc
from subtyper.formats.drops.stacking import stack
from subtyper.formats.drops.study import ALTERATIONS, Study
from subtyper.formats.drops.study_files import StudyFiles
from subtyper.formats.ids import as_typed
from subtyper.formats.layouts import mutations
from subtyper.formats.layouts.catalogue import read_frame, read_text
from subtyper.formats.numbers import is_missing, is_numeral
from subtyper.formats.options import ReadOptions
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.delimited import Delimited

CONTAINERS: dict[str, tuple[str, Callable[[Source], list[Member]]]] = {
    "parquet": ("Parquet", parquet.members),
    "hdf5": ("HDF5", hdf5.members),
    "r": ("R table", r_objects.members),
    "biom": ("BIOM", biom.members),
}
_NOT_TABLES = re.compile(
    r"(^|/)(meta_(?!data)|cases_|readme|license|manifest)|\.(md|svg|r|py|seg|log|out|yaml|nwk|tre|summary)$"
)
_DESCRIBES = re.compile(
    r"clinical|pheno|meta.?data|annot|mapping|coldata|design|sample.?(info|sheet|meta)|(^|[/$])(samples?|patients)(\.|$)"
)
_BYTES_PER_CELL = 6
_LARGEST_SIDE_TABLE = 2**25
# A layer is nearly all numbers, and has more of them than a table of a few clinical measurements.
_LEAST_NUMERIC_SHARE, _FEWEST_LAYER_COLUMNS, _FEWEST_LAYER_ROWS = 0.75, 6, 300


@dataclass(frozen=True, eq=False)
class Offer:
    name: str
    read: Callable[[Context], Parts]
    size: float
    """Roughly how many of its cells are data. The largest is read by default."""
    is_layer: bool = False
    texts: Callable[[], pd.DataFrame | None] = lambda: None
    """Its cells as typed, if it is small and may describe a matrix."""


def offers_in(sources: list[Source], options: ReadOptions, unpacker: Unpacker) -> list[Offer]:
    """Files that cannot be opened are entered in `unpacker.refused`, unless there is only one."""
    opened = cache(lambda source: Delimited(source, options, unpacker))
    if len(sources) == 1 and sources[0].kind in ("text", "sheet"):
        return [Offer(sources[0].name, lambda context: read_text(opened(sources[0]), context), 1)]
    files = StudyFiles.of(sources)
    matrices = [source for source in sources if source.kind == "matrix market"]
    taken = {file for source in matrices for file in matrix_market.id_files(source, sources)}
    offers, texts = _sparse_offers(matrices, sources), {}
    for source in files.sources:
        if source in taken or source in matrices or (source.kind == "text" and _is_no_table(source.name.lower())):
            continue
        try:
            if source.kind in CONTAINERS:
                layout, members = CONTAINERS[source.kind]
                offers += member_offers(members(source), layout, source.name, is_alone=len(sources) == 1)
            else:
                text = Delimited(source, ReadOptions(encoding=options.encoding), unpacker)
                texts[text] = source
        except InputError as error:
            if error.code == "too_large":
                raise
            unpacker.refused[source.name] = error
    tables = {source: _table_offer(text, partial(opened, source)) for text, source in texts.items()}
    if any(files.with_role(role) for role in ("mutations", "cna")) or len(files.layers()) > 1 < len(files.records):
        return [*_study_offers(Study(files, opened), tables), *offers]
    joined = list(_joined_offers(list(texts), unpacker))
    used = {texts[text] for group, _ in joined for text in group}
    return [
        *(offer for _, offer in joined),
        *offers,
        *(offer for source, offer in tables.items() if source not in used),
    ]


def _is_no_table(name: str) -> bool:
    return bool(_NOT_TABLES.search(name)) and "counts" not in name


def member_offers(members: list[Member], layout: str, file: str, is_alone: bool) -> list[Offer]:
    def offer(member: Member) -> Offer:
        name = (member.name or file) if is_alone else f"{file}: {member.name}".removesuffix(": ")

        def read(context: Context) -> Parts:
            loaded = member.load()
            if isinstance(loaded, pd.DataFrame):
                return read_frame(loaded, context, layout, name)
            return loaded.facing(context.options.samples_in)

        def texts() -> pd.DataFrame | None:
            if not member.is_frame or member.size * _BYTES_PER_CELL > _LARGEST_SIDE_TABLE:
                return None
            return as_typed(loaded) if isinstance(loaded := member.load(), pd.DataFrame) else None

        describes = bool(_DESCRIBES.search(name.lower()))
        is_layer = member.size > 0 and not describes and not (member.is_frame and member.size < _FEWEST_LAYER_ROWS)
        return Offer(name, read, member.size / (100 if describes else 1), is_layer, texts)

    return list(map(offer, members))


def _sparse_offers(matrices: list[Source], sources: list[Source]) -> list[Offer]:
    def read(source: Source, context: Context) -> Parts:
        return matrix_market.read(source, sources, context).facing(context.options.samples_in)

    # Cell Ranger's raw matrix has the cells of its filtered one, and empty droplets.
    called = [source for source in matrices if not re.search("raw_(feature|gene)", source.name)] or matrices
    sizes = {source: source.path.stat().st_size * (source in called) for source in matrices}
    offers = [Offer(source.name, partial(read, source), size) for source, size in sizes.items()]
    names = [matrix_market.prefix(source).strip("/_.-") for source in called]
    if len(set(names)) < 2:
        return offers

    def read_all(context: Context) -> Parts:
        return stack(
            ((name, read(source, context)) for name, source in zip(names, called, strict=True)), "Matrix Market"
        )

    return [Offer(f"{len(called)} matrices", read_all, sum(sizes.values())), *offers]


def _table_offer(text: Delimited, opened: Callable[[], Delimited]) -> Offer:
    cells = [cell for row in text.first_rows[-20:] for cell in row[1:200] if not is_missing(cell)]
    share = 1 if mutations.is_mutations(text) else sum(map(is_numeral, cells)) / max(len(cells), 1)
    n_bytes = text.path.stat().st_size
    describes = bool(_DESCRIBES.search(text.name.lower()))
    is_wide = len(text.names) >= _FEWEST_LAYER_COLUMNS
    is_clinical = len(text.names) < 50 and sum(map(vocabulary.describes_samples, text.names[1:])) > 1
    is_matrix = share >= _LEAST_NUMERIC_SHARE and (is_wide or len(text.head) > _FEWEST_LAYER_ROWS) and not is_clinical
    is_layer = (is_matrix or mutations.is_mutations(text)) and not describes
    may_describe = n_bytes <= _LARGEST_SIDE_TABLE and not (is_layer and is_wide and share > 0.95)
    return Offer(
        text.name,
        lambda context: read_text(opened(), context),
        n_bytes * share**2 / _BYTES_PER_CELL / (100 if describes else 1),
        is_layer,
        lambda: text.texts() if may_describe else None,
    )


def _study_offers(study: Study, tables: dict[Source, Offer]) -> Iterator[Offer]:
    files = study.files
    readers = {source: partial(study.read_matrix, source) for source in files.layers()}
    roles = {"mutations": study.read_mutations, "cna": study.read_copy_number}
    found = {sources[0]: read for role, read in roles.items() if (sources := files.with_role(role))}
    if len(found) == len(roles):
        yield Offer(ALTERATIONS, study.read_alterations, float("inf"))
    clinical = files.with_role("clinical")
    for source, offer in tables.items():
        read = found.get(source) or readers.get(source) or offer.read
        is_data = source.file_name.startswith("data_") or files.meta(source)
        texts = offer.texts if source in clinical or not is_data else lambda: None
        yield replace(offer, read=read, size=offer.size * (source in readers), is_layer=source in readers, texts=texts)


def _joined_offers(texts: list[Delimited], unpacker: Unpacker) -> Iterator[tuple[list[Delimited], Offer]]:
    groups: list[tuple[list[Delimited], Callable[[list[Delimited], Context], Parts]]] = []

    def left() -> list[Delimited]:
        used = {text for group, _ in groups for text in group}
        return [text for text in texts if text not in used and not _DESCRIBES.search(PurePosixPath(text.name).name)]

    if len(lanes := list(filter(rcc.is_rcc, texts))) > 1:
        groups.append((lanes, rcc.read))
    groups += [(group, partial(joining.read_end_to_end, unpacker)) for group in joining.sets_of_rows(left())]
    groups += [(group, per_sample.read) for group in per_sample.sets_of_samples(left())]
    groups += [(group, joining.read_side_by_side) for group in joining.sets_of_columns(left())]
    for group, read in groups:
        size = sum(text.path.stat().st_size for text in group) / _BYTES_PER_CELL
        name = f"{len(group):,} files like {PurePosixPath(group[0].name).name}"
        yield group, Offer(name, partial(read, group), size, is_layer=True)
