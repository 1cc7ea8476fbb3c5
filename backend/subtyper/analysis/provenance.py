"""What someone needs to repeat an analysis: the versions, the seed, and which input was read how."""

import hashlib
import platform
from typing import Any

import numba
import numpy as np
import pandas as pd
import scipy

import subtyper
from subtyper.formats import Dataset
from subtyper.options.spec import Spec


def provenance(dataset: Dataset, spec: Spec) -> dict[str, Any]:
    versions = {module.__name__: module.__version__ for module in (subtyper, np, scipy, pd, numba)}
    return {
        "versions": versions | {"python": platform.python_version()},
        "seed": spec.seed,
        "input_sha256": dataset.reading.sha256 or _hash_of_values(dataset),
        "reading": dataset.reading.model_dump(mode="json"),
    }


def _hash_of_values(dataset: Dataset) -> str:
    return hashlib.sha256(np.ascontiguousarray(dataset.matrix.to_numpy()).data).hexdigest()
