"""A Perseus matrix. Rows below its header, such as `#!{Type}E`, say which columns are data and describe them."""

import re
from itertools import takewhile

from subtyper.formats import vocabulary
from subtyper.formats.inference.grid import read_grid
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.body import read_table
from subtyper.formats.text.delimited import Delimited
from subtyper.formats.text.rows import Header

_TAG = re.compile(r"#!\{(?:[CN]:)?(.*?)\}(.*)", re.S)
_PREFIX = re.compile("[NCTM]: ")


def read(text: Delimited, context: Context) -> Parts | None:
    tagged = list(takewhile(lambda row: _TAG.match(row.cells[0]), text.head[1:]))
    if not tagged:
        return _read_prefixed(text, context)
    names, rows = text.head[0].names, {}
    for row in tagged:
        _, label, first, _ = _TAG.split(row.cells[0])
        rows[label] = [first, *row.cells[1 : len(names)], *[""] * (len(names) - len(row.cells))]
    types = rows.pop("Type", [])
    described = frozenset(at for at, kind in enumerate(types) if kind != "E" and "E" in types)
    rows.pop("Description", None)
    text.header = Header(names, tagged[-1].line, stacked=list(rows.items()), described=described)
    return read_grid(read_table(text, context), context, "Perseus matrix", "columns")


def _read_prefixed(text: Delimited, context: Context) -> Parts | None:
    """Its plain export has the type in the name of each column that is no data, as in `T: Protein IDs`."""
    names = text.header.names
    if not any(name.startswith("T: ") and vocabulary.names_features(name[3:]) for name in names):
        return None
    described = frozenset(at for at, name in enumerate(names) if _PREFIX.match(name))
    bare = [name[3:] if at in described else name for at, name in enumerate(names)]
    text.header = Header(bare, text.header.line, described=described)
    return read_grid(read_table(text, context), context, "Perseus matrix", "columns")
