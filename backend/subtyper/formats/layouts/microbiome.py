"""QIIME's and MetaPhlAn's tables, which have taxa in rows. `lineage` deals with their ranks."""

from subtyper.formats import vocabulary
from subtyper.formats.inference.grid import read_grid
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.body import read_table
from subtyper.formats.text.delimited import Delimited

_CORNERS = {"otuid": "QIIME table", "featureid": "QIIME table", "cladename": "MetaPhlAn table"}


def read(text: Delimited, context: Context) -> Parts | None:
    names = [vocabulary.key(name) for name in text.header.names[:4]]
    is_marked = any(row.is_comment for row in text.head[:3]) or names[0] == "cladename"
    if names[0] not in _CORNERS or not is_marked:
        return None
    return read_grid(read_table(text, context), context, _CORNERS[names[0]], "columns")
