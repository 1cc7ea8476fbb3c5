"""Any other table: ids, data and annotations, either way round."""

from subtyper.formats import vocabulary
from subtyper.formats.inference.grid import read_grid
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.body import read_table
from subtyper.formats.text.delimited import Delimited


def read(text: Delimited, context: Context) -> Parts:
    parts = read_grid(read_table(text, context), context)
    header = text.header
    if parts.samples_in == "columns" and len(set(parts.samples)) == len(parts.samples):
        # A row of groups may stand above the sample ids.
        for row in text.head:
            name = row.cells[0].strip()
            if row.line < header.line and row.extent == len(header.names) and vocabulary.describes_samples(name):
                cells = dict(zip(header.names, row.cells, strict=False))
                parts.of_samples.append((name, [cells[sample].strip() for sample in parts.samples]))
    return parts
