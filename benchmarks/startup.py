"""How long a user waits for `--help` and for the first example: python -m benchmarks.startup"""

import os
import subprocess
import sys
import tempfile
import time

from benchmarks.common import print_table, seconds
from benchmarks.server_common import follow, serving
from tests.api.client import expect
from tests.services import subtyper


def first_example() -> float:
    """From starting the server to the first example's result."""
    started = time.perf_counter()
    with serving("embedded") as (_, user):
        example = expect(200, user.get("/examples"))[0]
        dataset = expect(201, user.post(f"/examples/{example['name']}"))
        follow(user, user.submit(dataset, example["spec"]))
        return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        os.environ["NUMBA_CACHE_DIR"] = name
        times = {"First example, nothing compiled": first_example()}
        # A server that stays up compiles the rest in the background.
        subprocess.run([sys.executable, "-c", "import subtyper.analysis.pipeline as p; p.warm_up()"], check=True)
        times["First example, on later starts"] = first_example()
        times["`subtyper --help`"] = seconds(
            lambda: subprocess.run(subtyper("--help"), check=True, capture_output=True)
        )
    print_table(["Wait", "Time"], [[wait, f"{elapsed:.2f} s"] for wait, elapsed in times.items()])


if __name__ == "__main__":
    main()
