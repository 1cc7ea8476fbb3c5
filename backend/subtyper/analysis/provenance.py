"""What someone needs to repeat an analysis: the versions, the seed, and which input was read how."""

import hashlib
import platform
from typing import Any

import numba
import numpy as np
import pandas as pd
import scipy

from subtyper.formats import Dataset
from subtyper.layers.inputs import Data
from subtyper.layers.overlap import joint_reading
from subtyper.options.spec import Spec
from subtyper.version import __version__


def provenance(data: Data, spec: Spec) -> dict[str, Any]:
    libraries = {module.__name__: module.__version__ for module in (np, scipy, pd, numba)}
    versions = {"subtyper": __version__, **libraries, "python": platform.python_version()}
    return {"versions": versions, "seed": spec.seed} | _origin(data)


def _origin(data: Data) -> dict[str, Any]:
    if isinstance(data, Dataset):
        return {"input_sha256": data.reading.sha256 or data.digest(), "reading": data.reading.model_dump(mode="json")}
    layers = {name: _origin(dataset) for name, dataset in data.items()}
    digest = hashlib.sha256("".join(layer["input_sha256"] for layer in layers.values()).encode()).hexdigest()
    return {"input_sha256": digest, "reading": joint_reading(data).model_dump(mode="json"), "layers": layers}
