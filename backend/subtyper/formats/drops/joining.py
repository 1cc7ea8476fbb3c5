"""Files that are pieces of one table: the same columns for other samples, or the same features for other samples."""

from itertools import islice

from subtyper.formats import vocabulary
from subtyper.formats.containers.sources import Source, Unpacker
from subtyper.formats.drops.stacking import stack
from subtyper.formats.layouts import mutations
from subtyper.formats.layouts.catalogue import read_text
from subtyper.formats.numbers import is_numeral
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.delimited import Delimited


def sets_of_rows(texts: list[Delimited]) -> list[list[Delimited]]:
    """Groups of files with one header, whose column of samples differs from file to file."""
    groups: dict[tuple[str, ...], list[Delimited]] = {}
    for text in texts:
        if not text.is_sheet:
            groups.setdefault((text.separator, *text.names), []).append(text)
    return [group for group in groups.values() if len(group) > 1 and _have_other_samples(group)]


def _have_other_samples(group: list[Delimited]) -> bool:
    if any(map(mutations.is_mutations, group)):
        return True
    place = next((at for at, name in enumerate(group[0].names[:100]) if vocabulary.names_subjects(name)), None)
    ids = [] if place is None else [{row[place] for row in text.first_rows} for text in group]
    return bool(ids) and len(set().union(*ids)) == sum(map(len, ids))


def read_end_to_end(unpacker: Unpacker, texts: list[Delimited], context: Context) -> Parts:
    with (path := unpacker.new_file()).open("w", encoding="utf-8", newline="") as whole:
        for text in texts:
            for line in islice(text.lines(), 0 if text is texts[0] else text.header.line, None):
                whole.write(line if line.endswith("\n") else f"{line}\n")
    context.note("files_joined", f"{len(texts):,} files with the same columns were read as one.")
    options = context.options.model_copy(update={"encoding": "utf-8"})
    return read_text(Delimited(Source("The joined files", path, "text"), options, unpacker), context)


def sets_of_columns(texts: list[Delimited]) -> list[list[Delimited]]:
    """Groups of files that start with the same column of features, and go on with other names."""
    groups: dict[tuple[str, ...], list[Delimited]] = {}
    for text in texts:
        if not text.is_sheet and vocabulary.names_features(text.names[0]) and text.first_rows:
            groups.setdefault((text.names[0], *(row[0] for row in text.first_rows[:20])), []).append(text)
    names = {
        text: [name for name in text.names[1:] if not vocabulary.describes_features(name)]
        for group in groups.values()
        for text in group
    }
    return [
        group
        for group in groups.values()
        if len(group) > 1 and all(names[text] for text in group)
        if len({name for text in group for name in names[text]}) == sum(len(names[text]) for text in group)
        if all(_is_numbers(text) for text in group)
    ]


def _is_numbers(text: Delimited) -> bool:
    """Whether its last columns are numbers that have no known name, as a table of gene lengths or p-values would."""
    return not vocabulary.describes_features(text.names[-1]) and is_numeral(text.first_rows[-1][-1])


def read_side_by_side(texts: list[Delimited], context: Context) -> Parts:
    context.note("files_joined", f"{len(texts):,} files with the same features were read as one.")
    return stack(((text.name, read_text(text, context)) for text in texts), "table")
