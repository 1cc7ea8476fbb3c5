"""Status requests from many clients while every core is busy, and memory over many jobs."""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from benchmarks.common import print_table
from benchmarks.server_common import RUNNERS, computing, serving
from tests.api.client import ENDLESS, User, expect, long_table

POLL_SECONDS = 0.5


def poll(site, user, clients, seconds):
    """Each client asks twice a second, while a large analysis uses every core."""
    job = user.submit(user.upload(long_table()), ENDLESS)
    user.wait_until_busy(job)
    users = [User(site, verify=False) for _ in range(clients)]  # plain HTTP: skips loading certificates
    started = time.perf_counter()

    def client(number):
        answers = []
        with users[number] as caller:
            for due in np.arange(number / clients * POLL_SECONDS, seconds, POLL_SECONDS):
                time.sleep(max(0, started + due - time.perf_counter()))
                asked = time.perf_counter()
                status = caller.get(f"/analyses/{job['id']}").status_code
                answers.append((time.perf_counter() - asked, status))
        return answers

    with ThreadPoolExecutor(clients) as pool:
        times, statuses = np.concatenate(list(pool.map(client, range(clients)))).T
    assert user.status(job)["status"] == "running"
    expect(200, user.post(f"/analyses/{job['id']}/cancel"))
    return [clients, len(times), *(f"{1000 * np.percentile(times, p):.0f} ms" for p in (50, 95)), sum(statuses >= 500)]


def memory(site, user, jobs):
    """Resident memory of the API, the workers and their children, after each fifth of the jobs."""
    dataset, sizes = user.upload(), []
    user.analyse(dataset)
    started = time.perf_counter()
    for _ in range(5):
        batch = [user.submit(dataset) for _ in range(jobs // 5)]
        assert {user.wait(job)["status"] for job in batch} == {"done"}
        sizes.append(f"{sum(process.memory_info().rss for process in computing(site)) / 1e6:,.0f} MB")
    return [*sizes, f"{jobs / (time.perf_counter() - started):.0f}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--jobs", type=int, default=1000)
    arguments = parser.parse_args()
    latencies, memories = [], []
    for runner in RUNNERS:
        with serving(runner) as (site, user):
            memories.append([runner, *memory(site, user, arguments.jobs)])
            latencies.append([runner, *poll(site, user, arguments.clients, arguments.seconds)])
    print_table(["Runner", "Clients", "Requests", "Median", "p95", "5xx"], latencies)
    fifths = (f"After {arguments.jobs * fifth // 5:,}" for fifth in range(1, 6))
    print_table(["Runner", *fifths, "Jobs a second"], memories)


if __name__ == "__main__":
    main()
