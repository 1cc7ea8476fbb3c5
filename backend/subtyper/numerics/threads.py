"""Serial kernels under one pool of threads. No result may depend on the number of threads."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Value = TypeVar("Value")

_state = threading.local()


def thread_count() -> int:
    """SUBTYPER_THREADS, or every core that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return int(os.environ.get("SUBTYPER_THREADS") or 0) or cores or 1


def parallel(function: Callable[[Item], Value], items: Iterable[Item]) -> list[Value]:
    """`function` of each item, in order. The caller works too, since waking a thread takes longer than a small item.

    A call from inside another runs in its own thread.
    """
    work = list(items)
    if getattr(_state, "sharing", False):
        return [function(item) for item in work]
    with one_blas_thread():
        if (threads := thread_count()) == 1 or len(work) < 2:
            return [function(item) for item in work]
        return _shared(function, work, threads)


def _shared(function: Callable[[Item], Value], work: list[Item], threads: int) -> list[Value]:
    waiting, values = deque(enumerate(work)), {}

    def take_turns() -> None:
        _state.sharing = True
        try:
            while True:
                try:
                    place, item = waiting.popleft()
                except IndexError:
                    break
                values[place] = function(item)
        finally:
            _state.sharing = False
            waiting.clear()  # after an error, nobody starts another item

    pool = _pool(threads - 1, os.getpid())
    helpers = [pool.submit(take_turns) for _ in range(min(threads, len(work)) - 1)]
    try:
        take_turns()
    finally:
        for helper in helpers:
            if not helper.cancel():
                helper.result()
    return [values[place] for place in range(len(work))]


def slices(length: int, size: int) -> list[slice]:
    """range(length) in pieces of at most `size`."""
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def one_blas_thread() -> AbstractContextManager[object]:
    """BLAS rounds differently on different numbers of threads, and its threads would compete with ours."""
    limit: AbstractContextManager[object] = _blas().limit(limits=1)
    return limit


def one_openmp_thread() -> AbstractContextManager[object]:
    """The same for scikit-learn's own loops. It holds in the calling thread alone."""
    limit: AbstractContextManager[object] = _openmp().limit(limits=1)
    return limit


@cache
def _openmp() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="openmp")


@cache
def _blas() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  (loads SciPy's own BLAS, so that the controller finds it)

    return ThreadpoolController().select(user_api="blas")


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """One pool for each process: a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(threads, "subtyper")
