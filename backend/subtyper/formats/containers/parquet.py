"""Parquet, whose cells already have types."""

from functools import partial

import pandas as pd
import pyarrow as pa

from subtyper.formats import limits
from subtyper.formats.containers.members import MALFORMED, Member, refusing
from subtyper.formats.containers.sources import Source


def members(source: Source) -> list[Member]:
    return [Member("", partial(_frame, source), source.path.stat().st_size / 4, is_frame=True)]


def _frame(source: Source) -> pd.DataFrame:
    from pyarrow import parquet

    with refusing(source.name, *MALFORMED, pa.ArrowException), parquet.ParquetFile(source.path) as file:
        about = file.metadata
        limits.check(about.num_rows * about.num_columns, limits.MAX_CELLS, "cells", source.name)
        size = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        limits.check(size, limits.MAX_UNPACKED_BYTES, "unpacked bytes", source.name)
        frame: pd.DataFrame = file.read().to_pandas(split_blocks=False, self_destruct=True)
    pa.default_memory_pool().release_unused()
    return frame
