"""Each layout is a module whose `read(text, context)` gives the file's Parts, or None for a file of another kind."""

from collections.abc import Callable

from subtyper.formats.layouts import featurecounts, foreign, gct, geo, long, maf, maxquant, microbiome, plain
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.delimited import Delimited

_LAYOUTS: tuple[Callable[[Delimited, Context], Parts | None], ...] = (
    foreign.read,
    gct.read,
    geo.read,
    maf.read,
    featurecounts.read,
    maxquant.read,
    microbiome.read,
    long.read,
)


def read_text(text: Delimited, context: Context) -> Parts:
    for read in _LAYOUTS:
        if parts := read(text, context):
            return parts
    return plain.read(text, context)
