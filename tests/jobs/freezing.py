"""Catching a job while it runs, on a machine of any speed: its process is frozen until the test has interfered."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil

from tests.api.client import LONG, events
from tests.services import Service, wait_for

_STEP_SECONDS = 0.01


@dataclass
class Attempt:
    service: Service
    job_key: str
    number: int
    child: psutil.Process

    def outcome(self):
        """Waits until it has ended."""
        (end,) = wait_for(lambda: [end for end in ends(self.service, self.job_key) if end["attempt"] == self.number])
        return end["outcome"]


def ends(service, job_key):
    return [end for end in events(service, "attempt ended") if end["job"] == job_key]


def freeze(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.suspend()


def thaw(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.resume()


def step_until(condition, processes):
    """Let frozen processes run for a moment at a time, so that they cannot get far past the condition."""

    def step():
        if value := condition():
            return value
        stepping = processes()
        thaw(stepping)
        time.sleep(_STEP_SECONDS)
        freeze(stepping)
        return None

    return wait_for(step, 600, pause=0)  # a new child may have to compile its kernels in steps


@contextmanager
def caught(services, user, dataset, spec=LONG, workers=1):
    """Submit a job, and give it with the attempts of that many workers. Their children stay frozen meanwhile."""
    earlier = {start["job"] for service in services for start in events(service, "attempt started")}
    attempts, children = [], set()

    def without_attempt():
        return [service for service in services if all(attempt.service is not service for attempt in attempts)]

    def candidates():
        # Nobody knows which child will get the job, and a new one may be started at any time.
        found = [child for service in without_attempt() for child in service.family()[1:]]
        children.update(found)
        return found

    def next_attempt():
        for service in without_attempt():
            for start in events(service, "attempt started"):
                if start["job"] not in earlier:
                    return Attempt(service, start["job"], start["attempt"], psutil.Process(start["pid"]))
        if submitted.done():
            submitted.result()  # raises if the job was refused
        return None

    # In a thread, because the embedded server needs one of its children to admit the job.
    with ThreadPoolExecutor(1) as aside:
        try:
            freeze(candidates())
            submitted = aside.submit(user.submit, dataset, spec)
            while len(attempts) < workers:
                attempts.append(step_until(next_attempt, candidates))
            thaw(children - {attempt.child for attempt in attempts})
            job = submitted.result()
            assert user.status(job)["status"] == "running"
            yield job, *attempts
        finally:
            thaw(children)
