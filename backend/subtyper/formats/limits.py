"""The largest input that is read. Anything larger is refused before it is held in memory."""

from subtyper.errors import InputError

MAX_BYTES = 8 * 2**30
MAX_UNPACKED_BYTES = 8 * 2**30
MAX_LINE_BYTES = 32 * 2**20
MAX_FILES = 20_000
MAX_CELLS = 500_000_000
MAX_TEXT_CELLS = 10_000_000
MAX_WORKBOOK_BYTES = 400 * 2**20
MAX_WORKBOOK_CELLS = 10_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 1_000_000
MAX_SAMPLES = 200_000
MAX_REPORT_ROWS = 50_000_000
# Some programs write the largest float for infinity. No measurement comes near this, and its square overflows.
LARGEST_VALUE = 1e100

# Up to these sizes a matrix is made C-ordered float64, so that its form cannot change a result. Past them memory wins.
LARGEST_COPIED_CELLS = 10_000_000
LARGEST_MADE_DENSE_CELLS = 20_000_000
LARGEST_PARSED_AS_FLOAT64_CELLS = 100_000_000


def check(found: int, limit: int, unit: str, name: str = "The table") -> None:
    if found > limit:
        raise InputError(f"{name} is past the limit of {limit:,} {unit}: it has at least {found:,}.", "too_large")


def check_samples(n_samples: int, samples_in: str) -> None:
    check(n_samples, MAX_SAMPLES, f"samples (they were read as being in {samples_in})")


def check_shape(rows: int, columns: int, n_stored: int | None = None) -> None:
    """Of a sparse matrix, only the `n_stored` cells count."""
    check(columns, MAX_COLUMNS, "columns")
    check(rows, MAX_ROWS, "rows")
    check(rows * columns if n_stored is None else n_stored, MAX_CELLS, "cells")
