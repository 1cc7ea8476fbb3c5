"""Shares the children that answer requests between their callers."""

import threading
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

import anyio
from anyio import CapacityLimiter, to_thread

from subtyper.jobs.failures import Failure
from subtyper.jobs.processes.child import Crashed
from subtyper.jobs.processes.pool import Closed, Pool
from subtyper.jobs.requests.loading import warm_up

Value = TypeVar("Value")

_CHILDREN = 3
_MOST_SECONDS = 600
# Stopping work costs its child, and a new one takes about this long to start. Shorter work is left to end.
_WORTH_STOPPING_SECONDS = 2


@dataclass
class _Turn:
    """One caller's requests queue here first, so they never take every child, and others pass their backlog."""

    any: CapacityLimiter = field(default_factory=lambda: CapacityLimiter(_CHILDREN - 1))
    slow: CapacityLimiter = field(default_factory=lambda: CapacityLimiter(1))


class RequestRunner:
    def __init__(self, memory_limit: int) -> None:
        self._memory_limit = memory_limit
        self._pool = Pool(warm_up, _CHILDREN, spare=2)
        self._turns: WeakValueDictionary[str, _Turn] = WeakValueDictionary()
        # With limiters of their own, these requests take none of the threads that answer status requests.
        self._any = CapacityLimiter(_CHILDREN)
        self._slow = CapacityLimiter(_CHILDREN - 1)

    async def run(
        self, function: Callable[[], Value], caller: str, slow: bool, client_left: Callable[[], Awaitable[None]]
    ) -> Value:
        """The function's value, computed in a child. Slow work, such as reading a file, leaves one child for the rest.

        When `client_left` returns, the work leaves the queue or is stopped.
        """
        turn, abandoned = self._turns.setdefault(caller, _Turn()), threading.Event()
        outcome: Value | Failure = _abandoned()

        async def give_up_with_the_client() -> None:
            await client_left()
            abandoned.set()
            tasks.cancel_scope.cancel()

        async with anyio.create_task_group() as tasks, AsyncExitStack() as queues:
            tasks.start_soon(give_up_with_the_client)
            for limiter in (turn.slow, self._slow, turn.any) if slow else (turn.any,):
                await queues.enter_async_context(limiter)
            outcome = await to_thread.run_sync(partial(self._call, function, caller, abandoned), limiter=self._any)
            tasks.cancel_scope.cancel()
        if isinstance(outcome, Failure):
            raise outcome
        return outcome

    def close(self) -> None:
        self._pool.close()

    def _call(self, function: Callable[[], Value], caller: str, abandoned: threading.Event) -> Value | Failure:
        """Returns a failure, which a task group would wrap if it were raised."""

        def watch(done: float, step: str) -> None:
            self._pool.check_open()
            seconds = time.monotonic() - started
            if abandoned.is_set() and seconds > _WORTH_STOPPING_SECONDS:
                raise _abandoned()
            if seconds > _MOST_SECONDS:
                raise Failure("time_limit", f"This took more than the {_MOST_SECONDS} seconds that a request may take.")

        try:
            with self._pool.borrow(caller) as child:
                started = time.monotonic()
                return _abandoned() if abandoned.is_set() else child.call(function, watch, self._memory_limit)
        except Failure as failure:
            return failure
        except (Crashed, Closed):
            return Failure("unavailable", "The process that was answering has stopped. Try again.", 503)


def _abandoned() -> Failure:
    """Only the log and the metrics see it. The status is the one that nginx uses."""
    return Failure("abandoned", "The client left before the answer was ready.", 499)
