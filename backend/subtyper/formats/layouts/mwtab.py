"""The Metabolomics Workbench's mwTab: sections of text, of which one is the matrix and another names its features."""

import re

import pandas as pd

from subtyper.errors import InputError
from subtyper.formats.containers.sources import Source
from subtyper.formats.inference.grid import read_grid
from subtyper.formats.parts import Context, Parts, SideTable
from subtyper.formats.text.body import read_table
from subtyper.formats.text.delimited import Delimited


def read(text: Delimited, context: Context) -> Parts | None:
    if not text.head[0].cells[0].startswith("#METABOLOMICS"):
        return None
    whole = "".join(text.lines())
    above, rows = _section(whole, "(?:MS_METABOLITE|NMR_METABOLITE|NMR_BINNED)_DATA")
    if len(rows) < 2:
        message = f"{text.name} is an mwTab file without values. Give the study's results file instead."
        raise InputError(message, "no_numbers")
    # Blank lines keep the rows' numbers.
    (path := text.unpacker.new_file()).write_text("\n" * above + "\n".join(map("\t".join, rows)), encoding="utf-8")
    settled = {"encoding": "utf-8", "separator": "tab", "header_row": None}
    matrix = Delimited(Source(text.name, path, "text"), context.options.model_copy(update=settled), text.unpacker)
    text.header = matrix.header
    if len(about := _section(whole, "METABOLITES")[1]) > 1 and about[0][0] == "metabolite_name":
        texts = pd.DataFrame([row[: len(about[0])] for row in about[1:]], columns=about[0], dtype=object)
        context.side_tables.append(SideTable("its table of metabolites", texts, is_given=False))
    return read_grid(read_table(matrix, context), context, "mwTab", "columns")


def _section(whole: str, name: str) -> tuple[int, list[list[str]]]:
    """The number of lines above it, and its rows. Those that end in missing values are often cut short."""
    found = re.search(rf"(?ms)^{name}_START[^\n]*\n(.*?)^{name}_END", whole)
    if found is None:
        return 0, []
    rows = [[cell.strip() for cell in line.split("\t")] for line in found[1].splitlines() if line.strip()]
    return whole.count("\n", 0, found.start(1)), [row + [""] * (len(rows[0]) - len(row)) for row in rows]
