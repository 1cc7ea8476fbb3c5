"""Many jobs on two Celery workers, while the parts of the deployment are killed at random."""

import argparse
import random
import time
from collections import Counter
from contextlib import suppress

import psutil

from benchmarks.common import print_table
from benchmarks.server_common import serving
from tests.api.client import QUICK, alive, events, long_table
from tests.services import answers, wait_for

LEASE_SECONDS = 3
SEEDS = 5


def kill_job(site, worker):
    for start in events(worker, "attempt started")[-1:]:
        for child in worker.family()[1:]:
            if child.pid == start["pid"]:
                with suppress(psutil.NoSuchProcess):
                    child.kill()
    return []


def freeze_worker(site, worker):
    worker.process.suspend()
    time.sleep(LEASE_SECONDS + 1.5)
    worker.process.resume()
    return []


def restart(service):
    descendants = service.kill()
    service.start()
    return descendants


def restart_postgresql(site, worker):
    site.postgres.stop()
    site.postgres.start()
    return []


# Each returns the processes that must now end by themselves.
FAULTS = {
    "job killed": kill_job,
    "worker killed": lambda site, worker: restart(worker),
    "worker frozen": freeze_worker,
    "API killed": lambda site, worker: restart(site.api),
    "Redis emptied": lambda site, worker: restart(site.redis),
    "PostgreSQL restarted": restart_postgresql,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=70, help="the longest that the faults go on")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    specs = [QUICK | {"resamples": 600, "seed": seed} for seed in range(SEEDS)]

    with serving("Celery", workers=2, lease_seconds=LEASE_SECONDS, threads=1) as (site, user):
        dataset = user.upload(long_table())
        right = [user.outcome(user.submit(dataset, spec)) for spec in specs]
        jobs, faults, bereaved = [], Counter(), []
        deadline = time.monotonic() + arguments.seconds
        # Jobs arrive between the faults, so that there is always work to disturb.
        while len(jobs) < arguments.jobs:
            wait_for(lambda: answers(f"{site.url}/api/v1/ready"))
            for _ in range(min(10, arguments.jobs - len(jobs))):
                jobs.append(user.submit(dataset, specs[len(jobs) % SEEDS]))
            if time.monotonic() < deadline:
                time.sleep(chance.random())
                rarest = min(faults[name] for name in FAULTS)
                fault = chance.choice([name for name in FAULTS if faults[name] == rarest])
                bereaved += FAULTS[fault](site, chance.choice(site.workers))
                faults[fault] += 1
        wait_for(lambda: answers(f"{site.url}/api/v1/ready"))
        done = {number: job for number, job in enumerate(jobs) if user.wait(job)["status"] == "done"}
        correct = sum(user.outcome(job) == right[number % SEEDS] for number, job in done.items())
        ends = [end for worker in site.workers for end in events(worker, "attempt ended")]
        twice = sum(count > 1 for count in Counter(end["job"] for end in ends if end["outcome"] == "done").values())
        again = sum(start["attempt"] > 1 for worker in site.workers for start in events(worker, "attempt started"))
        orphans = len(alive(bereaved))

    header = ["Jobs", "Faults", "Attempts repeated", "Finished", "Right", "Finished twice", "Orphans"]
    listed = ", ".join(f"{name} {count}" for name, count in sorted(faults.items()))
    print_table(header, [[len(jobs), listed, again, len(done), correct, twice, orphans]])


if __name__ == "__main__":
    main()
