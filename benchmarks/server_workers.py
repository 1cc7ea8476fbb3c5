"""One large analysis on one Celery worker and on two, each with one thread."""

import argparse
import time

from benchmarks.common import print_table
from benchmarks.server_common import follow, serving
from tests.api.client import events, three_groups
from tests.services import wait_for


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=2000)
    parser.add_argument("--resamples", type=int, default=10_000)
    arguments = parser.parse_args()
    spec = {"method": "consensus", "resamples": arguments.resamples}

    with serving("Celery", workers=2, threads=1) as (site, user):
        dataset, small = user.upload(three_groups(arguments.samples, 200)), user.upload()
        wait_for(
            lambda: (
                user.analyse(small, spec | {"resamples": 40})
                and all(events(worker, "attempt ended") for worker in site.workers)
            )
        )
        time.sleep(5)  # the spare children finish warming
        seconds, outcomes = {}, {}
        for workers in (2, 1):
            started = time.perf_counter()
            job = user.submit(dataset, spec)
            follow(user, job)
            seconds[workers] = time.perf_counter() - started
            outcomes[workers] = user.outcome(job)
            site.workers[1].stop()

    header = ["Analysis", "One worker", "Two workers", "Speed-up", "Identical"]
    size = f"{arguments.samples:,} x 200, {arguments.resamples:,} resamples, default nulls"
    times = [f"{seconds[1]:.1f} s", f"{seconds[2]:.1f} s", f"{seconds[1] / seconds[2]:.2f}x"]
    print_table(header, [[size, *times, outcomes[1] == outcomes[2]]])


if __name__ == "__main__":
    main()
