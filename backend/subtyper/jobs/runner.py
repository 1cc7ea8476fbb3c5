"""Takes jobs from the queue and supervises them. The embedded server and each Celery worker have one."""

import threading
from contextlib import ExitStack, suppress
from functools import partial

from sqlalchemy.exc import SQLAlchemyError

from subtyper.jobs.logs import log
from subtyper.jobs.processes.pool import Closed, Pool
from subtyper.jobs.supervisor import Supervisor
from subtyper.jobs.tasks import warm_up
from subtyper.store.store import Store


class Runner:
    """Of its slots only one takes large jobs, so a small job never waits behind them."""

    def __init__(self, store: Store) -> None:
        self._store = store
        # One more than the slots, so that no job waits while a child that was stopped is replaced.
        self._pool = Pool(warm_up, store.settings.slots + 1, first=partial(warm_up, everything=False))
        self._large_slot = threading.Lock()

    def work(self) -> None:
        """Run jobs until none is left for this slot. Each of the slots' threads calls it when it is woken."""
        try:
            with suppress(Closed):
                while self._run(large=True) or self._run(large=False):
                    pass
        except SQLAlchemyError:
            log.exception("database unavailable")

    def close(self) -> None:
        """Hand running jobs back to the queue, at no cost to their tries."""
        self._pool.close()

    def _run(self, large: bool) -> bool:
        with ExitStack() as held:

            def take_large_slot() -> bool:
                if taken := self._large_slot.acquire(blocking=False):
                    held.callback(self._large_slot.release)
                return taken

            if not self._store.leases.has_work(large) or (large and not take_large_slot()):
                return False
            # The child comes first: a job should not be held by a worker that is still compiling.
            with self._pool.borrow(may_yield=large) as child:
                if lease := self._store.leases.claim(large):
                    Supervisor(self._store, self._pool, lease, child, take_large_slot).run()
            return lease is not None
