"""BIOM tables, as JSON or HDF5: observations x samples, with metadata for both."""

import warnings
from functools import partial
from typing import Any

import pandas as pd

from subtyper.formats.containers.arrays import array_parts
from subtyper.formats.containers.members import MALFORMED, Member, refusing
from subtyper.formats.containers.sources import Source
from subtyper.formats.parts import Parts


def members(source: Source) -> list[Member]:
    return [Member("", partial(_parts, source), source.path.stat().st_size)]


def _parts(source: Source) -> Parts:
    import biom
    from biom.exception import BiomException

    with refusing(source.name, *MALFORMED, BiomException), warnings.catch_warnings(action="ignore"):
        table = biom.load_table(str(source.path))
        return array_parts("BIOM", table.matrix_data, _about(table, "observation"), _about(table, "sample"), "columns")


def _about(table: Any, axis: str) -> pd.DataFrame:
    """A lineage is stored as a list of its ranks."""
    records = [
        {name: "; ".join(map(str, value)) if isinstance(value, list | tuple) else value for name, value in each.items()}
        for each in table.metadata(axis=axis) or ()
    ]
    return pd.DataFrame(records or None, index=table.ids(axis))
