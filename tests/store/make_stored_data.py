"""Keep a data folder made by this release: `python -m tests.store.make_stored_data`.

Run it once for each release that changes what is stored, and never change a released archive. The data are simulated.
"""

import json
import shutil
import tempfile
from pathlib import Path

import pandas as pd

from subtyper import __version__
from tests.api.client import QUICK, User, expect, three_groups
from tests.services import embedded

ARCHIVES = Path(__file__).with_name("stored_data")
SPECS = {
    "consensus": QUICK | {"nulls": 19},
    "weighted": QUICK | {"method": "pwsc", "transform": "presence"},
    "fuzzy, with replicates": {"method": "mwa", "replicates": "specimen", "k": [2, 4], "nulls": 0},
}


def fill(user):
    frame = three_groups(36, 8).add(30).round(1)
    frame = frame.mask(frame < 27, 0)
    clinical = pd.DataFrame({"specimen": [f"s{number % 12}" for number in range(36)]}, frame.index)
    files = {"file": ("table.csv", frame.to_csv()), "annotations": ("clinical.csv", clinical.to_csv())}
    dataset = expect(201, user.post("/datasets", files=files))
    jobs = [user.submit(dataset, {"replicates": "none"} | spec) for spec in SPECS.values()]
    request = {"dataset_ids": [dataset["id"]], "grid": {"specs": {"one": QUICK}}}
    assert user.wait(expect(202, user.post("/comparisons", json=request)), "comparisons")["status"] == "done"
    return {
        "token": dataset["token"],
        "new": frame.to_csv(),
        "outcomes": {job["id"]: user.outcome(job) for job in jobs},
    }


def main():
    with tempfile.TemporaryDirectory() as folder:
        with embedded(Path(folder)) as site, User(site) as user:
            expected = fill(user)
        (site.data_dir / "expected.json").write_text(json.dumps(expected))
        print(shutil.make_archive(str(ARCHIVES / __version__), "zip", site.data_dir))


if __name__ == "__main__":
    main()
