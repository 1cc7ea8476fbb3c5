"""Compiling takes seconds, so a server that has warmed up must never do it again."""

import os
import subprocess
import sys

SCRIPT = """
import gc
from typing import get_args

import numpy as np
import pandas as pd
from numba.core.registry import CPUDispatcher

import subtyper
from subtyper.options.algorithms import ALGORITHMS
from subtyper.present import exports
from subtyper.analysis.pipeline import warm_up
from subtyper.options.spec import Distance


def compiled():
    kernels = [each for each in gc.get_objects() if isinstance(each, CPUDispatcher)]
    return {f"{kernel.py_func.__name__}{signature}" for kernel in kernels for signature in kernel.signatures}


warm_up()
warm = compiled()
assert warm
x = np.random.default_rng(0).normal(0.7, size=(90, 8)).clip(0)
names = [f"M{row // 3}_r{row % 3}" for row in range(len(x))]
tables = [pd.DataFrame(x), pd.DataFrame(np.rint(x), dtype=np.int32), pd.DataFrame(x[:20, :1]), pd.DataFrame(x.T)]
options = [
    *({"distance": name, "feature_fraction": 0.8} for name in get_args(Distance)),
    *({"distance": name, "method": "fcm", "fuzzifier": 2} for name in ALGORITHMS["fcm"].distances),
    *({"algorithm": name} for name in ALGORITHMS),
    *({"method": name} for name in ("pwsc", "cwfcm")),
]
runs = [(table, each) for table in tables for each in options]
runs += [(pd.DataFrame(x, names), {"method": "mwa"}), (pd.DataFrame(np.vstack([x, x + 1])), {"exact_limit": 100})]
for place, (table, each) in enumerate(runs):
    try:
        result = subtyper.run(table, k=(2, 3), resamples=4, nulls=2, **each)
    except subtyper.InputError:
        assert table is not tables[0]
        continue
    if table is tables[0]:
        exports.build(result, "report.html")
        result.predict(table[:3])
print(*sorted(compiled() - warm), sep="\\n", end="")
"""


def test_nothing_is_compiled_after_warming_up():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout == ""


def test_a_cache_serves_a_new_process_and_one_that_is_damaged_or_unwritable_is_not_fatal(tmp_path):
    script = (
        "import numpy as np; from subtyper.numerics.draws import draw; taken = np.ones((1, 10), bool);"
        "draw(0, 0, 7, taken); print(taken.sum(), len(draw.stats.cache_hits))"
    )

    def drawn_and_hits(cache):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
        done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=environment)
        assert done.stderr == ""
        return done.stdout.split()

    assert drawn_and_hits(tmp_path) == ["7", "0"]
    for pattern, damage in ("*.nbi", b""), ("*.nbc", b"half a file"):
        (path,) = tmp_path.rglob(f"draws.draw-{pattern}")
        path.write_bytes(damage)
        assert drawn_and_hits(tmp_path) == ["7", "0"]
    assert drawn_and_hits(tmp_path) == ["7", "1"]
    assert drawn_and_hits(path / "inside a file") == ["7", "0"]
