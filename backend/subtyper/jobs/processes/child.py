"""A child process that calls functions for its parent, which can limit it, stop it and outlive it."""

import multiprocessing
import os
import signal
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar, cast

import psutil

from subtyper.jobs import logs
from subtyper.jobs.failures import Failure, as_failure, out_of_memory

Value = TypeVar("Value")
Watch = Callable[[float, str], None]
"""Called many times a second with the latest progress. It raises to abandon the call."""

_TICK_SECONDS = 0.05
_STOP_SECONDS = 0.5
_NICENESS = 5
_YIELDING = getattr(psutil, "IDLE_PRIORITY_CLASS", 15)  # for Windows; else a tenth of another child's share


class Crashed(Exception):
    """The child died without an answer."""


class Child:
    """The parent's end."""

    def __init__(self) -> None:
        # Not fork: the parent has threads, and open connections to the database.
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end,), daemon=True)
        self._process.start()
        far_end.close()
        self.pid = cast(int, self._process.pid)
        self.last_caller = ""
        self.is_yielding = False

    def call(self, function: Callable[[], Value], watch: Watch, memory_limit: int | None = None) -> Value:
        """The function's value. Raises Failure, Crashed, or whatever `watch` raises."""
        progress = (0.0, "")
        self._send(function)
        while True:
            match self._receive(_TICK_SECONDS):
                case ("value", value):
                    return cast(Value, value)
                case ("failure", failure):
                    raise failure
                case ("progress", latest):
                    progress = latest
            if memory_limit and self.memory() > memory_limit:
                self.kill()
                raise out_of_memory(memory_limit)
            try:
                watch(*progress)
            except BaseException:
                self._stop()
                raise

    def memory(self) -> int:
        """Bytes in use, apart from mapped files, which the system can take back."""
        try:
            usage = psutil.Process(self.pid).memory_info()
        except psutil.NoSuchProcess:
            return 0
        return usage.rss - int(getattr(usage, "shared", 0))

    def cpu_seconds(self) -> float:
        """So far, in all its threads."""
        try:
            return sum(psutil.Process(self.pid).cpu_times()[:2])
        except psutil.NoSuchProcess:
            return 0

    def yield_to_others(self) -> None:
        """From now on it gets the processor time that others leave. Only an administrator could undo that."""
        self.is_yielding = True
        with suppress(psutil.Error):
            # Linux gives each thread a priority of its own.
            for id in [thread.id for thread in psutil.Process(self.pid).threads()] if psutil.LINUX else [self.pid]:
                with suppress(psutil.Error):
                    psutil.Process(id).nice(_YIELDING)

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def kill(self) -> None:
        self._process.kill()
        self._process.join()

    def _stop(self) -> None:
        """Ask the child to drop its call, which keeps it warm. Kill it if it does not."""
        deadline = time.monotonic() + _STOP_SECONDS
        with suppress(Crashed):
            self._send(None)
            while time.monotonic() < deadline:
                message = self._receive(_TICK_SECONDS)
                if message and message[0] != "progress":
                    return
        self.kill()

    def _send(self, message: object) -> None:
        try:
            self._pipe.send(message)
        except OSError:
            self.kill()
            raise Crashed from None

    def _receive(self, seconds: float) -> Any:
        try:
            return self._pipe.recv() if self._pipe.poll(seconds) else None
        except (EOFError, OSError):
            self.kill()
            raise Crashed from None


# The child's end.

_parent: Connection
_sending = threading.Lock()


def check_stop() -> None:
    with _sending:
        if _parent.poll():
            raise Failure("stopped", "The work was stopped.")


def report(done: float, step: str) -> None:
    """Send progress to the parent, from any thread. Raises if the parent has asked for a stop."""
    check_stop()
    with _sending:
        _parent.send(("progress", (float(done), step)))


def _serve(pipe: Connection) -> None:
    global _parent
    _parent = pipe
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and the parent decides
    threading.Thread(target=_die_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(_NICENESS)  # requests for status come before computing
    logs.configure()
    warnings.simplefilter("ignore")  # libraries' warnings can quote data
    with suppress(EOFError, ConnectionError):
        while True:
            if function := pipe.recv():
                _answer(function)


def _answer(function: Callable[[], object]) -> None:
    try:
        answer = ("value", function())
    except Exception as error:
        answer = ("failure", as_failure(error))
    with _sending:
        _parent.send(answer)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
