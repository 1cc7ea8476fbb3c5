import tarfile
from pathlib import Path

import pytest


@pytest.fixture
def saved(tmp_path):
    """A folder of what release 0.1.0 saved. See save_results.py."""
    with tarfile.open(Path(__file__).parent / "0.1.0/results.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path
