"""featureCounts: five columns that place each gene, then a column of counts for each alignment file."""

from subtyper.formats import vocabulary
from subtyper.formats.inference.grid import read_grid
from subtyper.formats.matching import short_names
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.body import read_table
from subtyper.formats.text.delimited import Delimited

_COLUMNS = ["geneid", "chr", "start", "end", "strand", "length"]


def read(text: Delimited, context: Context) -> Parts | None:
    if [vocabulary.key(name) for name in text.header.names[:6]] != _COLUMNS:
        return None
    parts = read_grid(read_table(text, context), context, "featureCounts", "columns")
    # The ids stay as typed. The short names let annotations that use them join.
    if (short := short_names(parts.samples)) != parts.samples:
        parts.of_samples.append(("sample_name", short))
    return parts
