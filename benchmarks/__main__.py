"""Runs every timing, in about an hour, and prints the full tables: python -m benchmarks > timings.md"""

import os
import platform
import subprocess
import sys

INTRODUCTION = """\
# Timings

Measured on {machine}. It needs the `test` and `benchmarks` extras, Chromium, the servers of a deployment, and R with
ConsensusClusterPlus, NMF, e1071 and pcaPP. The data are simulated, peers are timed in the same run, and compilation is
left out unless a row says otherwise. Times vary by about a tenth from run to run.
"""
SECTIONS = {
    "release": ("Beside release 0.1.0", "A default analysis of counts and its saving, and the command line."),
    "consensus ward": (
        "Ward consensus",
        """The whole of `subtyper.run` for k = 2 to 15 with `nulls=0`. The script is the fastest that we could assemble
from libraries, and does the same work: distances once by BLAS, fastcluster for each draw, one float32 product for each
k, then PAC, the final tree and two indices. It cuts each tree with code of its own; most scripts would call SciPy's
`fcluster` for each k.""",
    ),
    "width": (
        "Everything, on four inputs",
        """Seconds, and in brackets how many times longer the peer takes.

- A consensus is 1,000 resamples for k = 2 to 15, on the values as given. Its peer is the script above, with the named
  library clustering each draw. Times over about a second are extended along a line from fewer resamples.
- In ConsensusClusterPlus, fuzzy c-means is e1071's, stopped at 50 iterations, which go as far as ours.
- A method's peer starts from our prepared matrix. A fuzzy one is also given our fuzzifiers, and computes no indices:
  its time is that of an iteration, times the iterations of our final fit, times the starts.
- Default analyses include reading the file and the test for groups, which no peer has.""",
    ),
    "consensus scale": (
        "Large cohorts",
        "Default analyses of 50 features. The time of an exact analysis grows in proportion to the resamples.",
    ),
    "large": ("Wide and sparse tables", "A default analysis and its saving, with the whole process's peak memory."),
    "algorithms": ("NMF and spectral clustering", "The consensus beside its peers, each on one thread."),
    "layers time": ("Layers", "A default analysis of three layers, beside that of the largest alone."),
    "describing speed": ("Pathways, Cox models and a second cohort", "Beside the default analysis of the same table."),
    "fuzzy": (
        "An iteration of fuzzy c-means",
        """Milliseconds at m = 2, and the ratio to the faster peer. e1071 has no Canberra distance, so its Euclidean
time stands in. Memory is the engine's, with its input.""",
    ),
    "reading": ("Reading", "Tab-separated genes x samples tables."),
    "figures": ("Markers and figures of a cohort", "Of results that have remembered nothing yet."),
    "page": ("The page on a cohort", "From the user's action until everything in the open tab is painted."),
    "startup": ("Starting", "From starting the server or the command."),
    "server_overhead": ("REST", "A 331 x 69 consensus on a running server, and the cancelling of a long one."),
    "server_workers": (
        "Two workers",
        "Each has one thread. nginx, the API, Redis and PostgreSQL run on the same cores as they do.",
    ),
    "server_load": ("Load", "Status requests while both cores compute, then the servers' memory over 1,000 jobs."),
    "server_fairness": ("Fairness", "One owner's figure and small job, as multiples of their times on an idle server."),
    "server_kills": ("Random faults", "On Celery, with faults at random while the jobs run."),
}


def main() -> None:
    print(INTRODUCTION.format(machine=f"{os.cpu_count()} {platform.machine()} cores under {platform.system()}"))
    for command, (title, method) in SECTIONS.items():
        print(f"## {title}\n\n{method}\n\n`python -m benchmarks.{command}`\n", flush=True)
        subprocess.run([sys.executable, "-m", *f"benchmarks.{command}".split()], check=True)


if __name__ == "__main__":
    main()
