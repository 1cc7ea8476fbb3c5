"""What a user is told when work fails."""

import errno
from dataclasses import dataclass, field
from typing import Any

from subtyper.errors import InputError
from subtyper.jobs.logs import log
from subtyper.store.folders import in_words


@dataclass
class Failure(Exception):
    """An error that is fit to show: a stable code, a message, and the HTTP status that goes with them."""

    code: str
    message: str
    status: int = 422
    answers: list[dict[str, Any]] = field(default_factory=list)
    """Where the error is a question about a file: each answer's label and reading options."""

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return Failure, (self.code, self.message, self.status, self.answers)


def disk_full() -> Failure:
    log.error("disk full")
    advice = "Nothing that was stored is damaged. Delete what you no longer need, or tell the administrator."
    return Failure("disk_full", f"The server's disk is full. {advice}", 507)


def out_of_memory(limit: int | None = None) -> Failure:
    allowed = f"the limit of {in_words(limit)}" if limit else "the server has"
    return Failure("too_large", f"This needs more memory than {allowed}. Use fewer samples or features.", 413)


def as_failure(error: BaseException) -> Failure:
    """The failure to show for an exception that is being handled. One that nobody foresaw is logged."""
    if isinstance(error, Failure):
        return error
    if isinstance(error, InputError):
        status = {"not_found": 404, "too_large": 413}.get(error.code, 422)
        return Failure(error.code, error.message, status, getattr(error, "answers", []))
    if isinstance(error, MemoryError):
        return out_of_memory()
    if isinstance(error, FileNotFoundError):
        # Usually no fault: files go as soon as their item is deleted, or another worker finishes the job.
        reason = "They have just been deleted, or this process does not see the server's data folder."
        return Failure("files_missing", f"The files that this needs are not there. {reason}", 404)
    if _is_disk_full(error):
        return disk_full()
    log.exception("unexpected error")
    message = f"Subtyper met an error of its own ({type(error).__name__}). The server's log says where."
    return Failure("internal_error", message, 500)


def _is_disk_full(error: BaseException) -> bool:
    # NumPy reports a short write with no errno.
    return isinstance(error, OSError) and (error.errno in (errno.ENOSPC, errno.EDQUOT) or "written" in str(error))
