import os
import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import settings
from hypothesis.internal.conjecture import providers

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("quick")
# Hypothesis also draws constants from whichever modules are loaded, so its examples would change with the tests' order.
providers._get_local_constants = lambda: providers._local_constants


@pytest.fixture
def r(tmp_path):
    """Evaluates R code, which sees each array as a variable, and returns its numbers."""
    if not shutil.which("Rscript") and os.environ.get("CI") != "true":
        pytest.skip("Rscript is not installed")

    def evaluate(code, **arrays):
        lines = []
        for name, values in arrays.items():
            np.savetxt(tmp_path / name, np.asarray(values, dtype=float))
            lines.append(f"{name} <- drop(as.matrix(read.table('{name}')))")
        lines.append(f"writeLines(sprintf('%.17g', suppressWarnings({{{code}}})))")
        (tmp_path / "script.R").write_text("\n".join(lines))
        done = subprocess.run(["Rscript", "script.R"], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return np.array(done.stdout.replace("NA", "nan").split(), dtype=float)

    return evaluate
