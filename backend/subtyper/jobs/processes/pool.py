"""Children that have already done their imports and loaded their kernels, which takes longer than most analyses."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain, repeat

from subtyper.jobs.failures import Failure
from subtyper.jobs.logs import log
from subtyper.jobs.processes.child import Child, Crashed

# A child that holds more than this after a call is replaced, to give the memory back.
_IDLE_BYTES = 10**9


class Closed(Exception):
    """The process is shutting down."""


class Pool:
    """Keeps `spare` children idle, up to `size` in all. The first, which a user may wait for, can warm up less."""

    def __init__(
        self, warm_up: Callable[[], None], size: int, spare: int = 1, first: Callable[[], None] | None = None
    ) -> None:
        self._spare = spare
        self._warm_ups = chain([first or warm_up], repeat(warm_up))
        self._size = size
        self._changed = threading.Condition()
        self._children: set[Child] = set()
        self._idle: list[Child] = []
        self._closed = threading.Event()
        self._keeper = threading.Thread(target=self._keep_spares, daemon=True)
        self._keeper.start()

    @contextmanager
    def borrow(self, caller: str = "", may_yield: bool = False) -> Iterator[Child]:
        """The child that last worked for this caller, which has their results loaded, or else the longest idle.

        One child that yields to others is kept, for the work that `may_yield`.
        """
        child = self._take(caller, may_yield)
        try:
            yield child
        finally:
            if child.memory() > _IDLE_BYTES:
                child.kill()
            self._put(child)

    def check_open(self, *progress: object) -> None:
        if self._closed.is_set():
            raise Closed

    def close(self) -> None:
        """Kill the idle children. Borrowers see `check_open` raise, and theirs are killed when they come back."""
        with self._changed:
            self._closed.set()
            self._changed.notify_all()
            while self._idle:
                self._idle.pop().kill()
        self._keeper.join()

    def _usable(self, may_yield: bool) -> list[Child]:
        yielding = [child for child in self._idle if child.is_yielding]
        return yielding if may_yield and yielding else [child for child in self._idle if not child.is_yielding]

    def _take(self, caller: str, may_yield: bool) -> Child:
        with self._changed:
            while True:
                self._changed.wait_for(lambda: self._usable(may_yield) or self._closed.is_set())
                self.check_open()
                usable = self._usable(may_yield)
                child = next((child for child in usable[::-1] if child.last_caller == caller), usable[0])
                self._idle.remove(child)
                child.last_caller = caller
                self._changed.notify_all()
                if child.is_alive():
                    return child
                self._children.remove(child)

    def _put(self, child: Child) -> None:
        with self._changed:
            if self._closed.is_set() or (child.is_yielding and any(other.is_yielding for other in self._idle)):
                child.kill()
            if child.is_alive():
                self._idle.append(child)
            else:
                self._children.remove(child)
            self._changed.notify_all()

    def _keep_spares(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(
                    lambda: (
                        self._closed.is_set()
                        or (len(self._usable(False)) < self._spare and len(self._children) < self._size)
                    )
                )
            if self._closed.is_set():
                return
            try:
                self._add_child()
            except OSError:
                log.exception("could not start a child")
                self._closed.wait(1)

    def _add_child(self) -> None:
        child = Child()
        with self._changed:
            self._children.add(child)
        try:
            child.call(next(self._warm_ups), self.check_open)
        except (Crashed, Failure):
            log.error("a child failed to warm up")
            self._closed.wait(1)
        except Closed:
            pass
        self._put(child)
