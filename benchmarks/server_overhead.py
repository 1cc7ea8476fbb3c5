"""What REST adds to a small analysis, and how soon a cancelled one stops."""

import argparse
import statistics
import time
from contextlib import suppress

import psutil

import subtyper
from benchmarks.common import print_table
from benchmarks.server_common import RUNNERS, computing, follow, serving
from tests.api.client import ENDLESS, expect, long_table, three_groups

SPEC = {"method": "consensus", "k": [2, 15], "nulls": 0}


def timed(function, repeats):
    """Seconds for each call, after a few that let the spare children finish warming."""
    for _ in range(3):
        function()
        time.sleep(1.5)
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        function()
        seconds.append(time.perf_counter() - started)
    return seconds


def cpu_seconds(site):
    total = 0.0
    for process in computing(site):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def seconds_to_idle(site, user):
    """From the request to cancel until the start of a quarter second in which under a fifth of a core is used."""
    job = user.submit(user.upload(long_table()), ENDLESS)
    user.wait_until_busy(job)
    time.sleep(1)
    started = time.perf_counter()
    expect(200, user.post(f"/analyses/{job['id']}/cancel"))
    while (elapsed := time.perf_counter() - started) < 20:
        before = cpu_seconds(site)
        time.sleep(0.25)
        if cpu_seconds(site) - before < 0.05:
            break
    return elapsed


def measure(runner, frame, in_python, repeats):
    with serving(runner) as (site, user):
        dataset = user.upload(frame)

        def analyse():
            job = user.submit(dataset, SPEC)
            follow(user, job)
            expect(200, user.get(f"/analyses/{job['id']}/result"))

        seconds = timed(analyse, repeats)
        median = statistics.median(seconds)
        figures = (in_python, median, median - in_python, max(seconds) - in_python, seconds_to_idle(site, user))
        return [runner, *(f"{figure:.2f} s" for figure in figures)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=15)
    repeats = parser.parse_args().repeats
    frame = three_groups(331, 69)
    in_python = statistics.median(timed(lambda: subtyper.run(frame, **SPEC), repeats))
    header = ["Runner", "Python, median", "Submit to result, median", "Added", "Added at worst", "Cancel to idle"]
    print_table(header, [measure(runner, frame, in_python, repeats) for runner in RUNNERS])


if __name__ == "__main__":
    main()
