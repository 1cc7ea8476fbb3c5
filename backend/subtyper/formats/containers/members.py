"""One of the tables inside a file that may hold several."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import pandas as pd

from subtyper.errors import InputError
from subtyper.formats.parts import Parts

# What a library raises for a file that is not what it expects.
MALFORMED = (
    OSError, EOFError, ValueError, LookupError, TypeError, AttributeError, RuntimeError, AssertionError, OverflowError,
)  # fmt: skip


class Member(NamedTuple):
    name: str
    """Empty if the file holds nothing else."""
    load: Callable[[], Parts | pd.DataFrame]
    """A data frame is still to be divided into ids, annotations and data."""
    size: float
    """Its cells. 0 for another version of an earlier member, such as its logarithms."""
    is_frame: bool = False


@contextmanager
def refusing(name: str, *errors: type[BaseException]) -> Iterator[None]:
    """Turns a library's complaint about a file into an InputError."""
    try:
        yield
    except InputError:
        raise
    except errors as error:
        reason = error.strerror if isinstance(error, OSError) and error.strerror else str(error)[:200]
        raise InputError(f"{name} cannot be opened: {reason}. Save or download it again.", "unreadable") from None
