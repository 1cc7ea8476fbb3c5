"""One owner's figure and small job, while another does what is heaviest, as multiples of an idle server's times."""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from statistics import median
from threading import Event

import httpx
import numpy as np
import pandas as pd

from benchmarks.common import print_table
from benchmarks.server_common import RUNNERS, follow, serving
from tests.api.client import QUICK, User, expect, three_groups

TRIES = 3  # as many as there are children that answer requests
SETTLING_SECONDS = 1


def annotated(user, frame, annotations):
    files = {"file": ("table.csv", frame.to_csv()), "annotations": ("samples.csv", annotations.to_csv())}
    return expect(201, user.post("/datasets", files=files))


def replicated(user, scale):
    """Simulated, in the shape of a metabolomics study: 20 specimens, each measured 8 times."""
    frame = np.exp(three_groups(160, int(2500 * scale)) / 4).round(3)
    return annotated(user, frame, pd.DataFrame({"specimen": [f"s{row // 8}" for row in range(160)]}, frame.index))


@contextmanager
def queued(user, noun, request):
    jobs = [expect(202, user.post(f"/{noun}", json=request)) for _ in range(TRIES)]
    yield
    for job in jobs:
        expect(204, user.delete(f"/{noun}/{job['id']}"))


def merging_replicates(site, user, scale):
    grid = {"preset": "reductions", "options": {"replicates": "specimen"}}
    return queued(user, "comparisons", {"dataset_ids": [replicated(user, scale)["id"]], "grid": grid})


def lle(site, user, scale):
    spec = {"replicates": "specimen", "reduction": "lle"}
    return queued(user, "analyses", {"dataset_id": replicated(user, scale)["id"], "spec": spec})


def many_nulls(site, user, scale):
    dataset = user.upload(three_groups(100, int(20_000 * scale)))
    spec = {"nulls": 999, "top_features": 0, "distance": "manhattan"}
    return queued(user, "analyses", {"dataset_id": dataset["id"], "spec": spec})


@contextmanager
def many_annotations(site, user, scale):
    frame, finished = three_groups(200), Event()
    levels = np.random.default_rng(0).choice(list("abcd"), (200, int(2000 * scale)))
    job = user.analyse(
        annotated(user, frame, pd.DataFrame(levels, frame.index).add_prefix("trait")), QUICK | {"k": [2, 10]}
    )

    def keep_asking(first_k):
        with User(site, cookies=user.cookies) as same_owner:
            while not finished.is_set():
                for k in range(first_k, 11, TRIES):
                    with suppress(httpx.TimeoutException):
                        same_owner.get(f"/analyses/{job['id']}/figures/heatmap?k={k}", timeout=20)

    with ThreadPoolExecutor(TRIES) as pool:
        asking = pool.map(keep_asking, range(2, 2 + TRIES))
        try:
            yield
        finally:
            finished.set()
        list(asking)


LOADS = {
    "Compare, merging replicates": merging_replicates,
    "reduction=lle": lle,
    "999 Manhattan nulls, 100 x 20,000": many_nulls,
    "Figures with 2,000 annotations": many_annotations,
}


def measure(user, dataset, finished, repeats):
    """The median seconds of a figure, and of a default analysis from its submission to its end."""
    actions = (
        lambda: expect(200, user.get(f"/analyses/{finished['id']}/figures/heatmap")),
        lambda: follow(user, user.submit(dataset, {})),
    )
    times = [], []
    for _ in range(repeats):
        for action, seconds in zip(actions, times, strict=True):
            started = time.perf_counter()
            action()
            seconds.append(time.perf_counter() - started)
    return np.array([median(seconds) for seconds in times])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--scale", type=float, default=1, help="Shrinks the heavy owner's tables.")
    parser.add_argument("--runner", choices=RUNNERS, action="append")
    arguments = parser.parse_args()
    rows = []
    for runner in arguments.runner or RUNNERS:
        with serving(runner) as (site, user), User(site) as heavy:
            dataset = expect(201, user.post("/examples/leukaemia"))
            finished = user.analyse(dataset, {})
            measure(user, dataset, finished, 3 * arguments.repeats)  # the spare children start meanwhile
            idle = measure(user, dataset, finished, arguments.repeats)
            rows.append([runner, "Nothing", *(f"{seconds:.2f} s" for seconds in idle)])
            for name, load in LOADS.items():
                with load(site, heavy, arguments.scale):
                    time.sleep(SETTLING_SECONDS)
                    busy = measure(user, dataset, finished, arguments.repeats)
                rows.append([runner, name, *(f"{ratio:.1f}x" for ratio in busy / idle)])
    print_table(["Runner", "The other owner does", "A figure", "A small job"], rows)


if __name__ == "__main__":
    main()
