"""featureCounts: five columns that place each gene, then a column of counts for each alignment file."""

import re

from subtyper.formats import vocabulary
from subtyper.formats.inference.grid import read_grid
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.body import read_table
from subtyper.formats.text.delimited import Delimited

_COLUMNS = ["geneid", "chr", "start", "end", "strand", "length"]
_ENDING = re.compile(r"([._]?Aligned.*|([._-]sort(ed)?)?\.(bam|sam|cram))$")


def read(text: Delimited, context: Context) -> Parts | None:
    if [vocabulary.key(name) for name in text.header.names[:6]] != _COLUMNS:
        return None
    parts = read_grid(read_table(text, context), context, "featureCounts", "columns")
    # The ids stay as typed. The short names let annotations that use them join.
    paths = [re.split(r"[/\\]", sample) for sample in parts.samples]
    for short in [_ENDING.sub("", path[-1]) for path in paths], [path[-2:][0] for path in paths]:
        if len(set(short)) == len(short) and short != parts.samples:
            parts.of_samples.append(("sample_name", short))
            break
    return parts
