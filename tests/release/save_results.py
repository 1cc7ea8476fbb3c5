"""Writes VERSION/results.tar.xz. Run it once for each release, with that release installed: python save_results.py

The cohort is simulated. Beside each folder goes what the release itself answered about it. Plotly's library, which is
nearly all of a report's size, is cut out of the reports.
"""

import json
import tarfile
import tempfile
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd

import subtyper


def cohort():
    random, groups = np.random.default_rng(0), np.repeat([0, 1, 2], [18, 15, 9])
    raised = np.arange(24) % 3 == groups[:, None]
    ids = pd.Index([f"S{number:02}" for number in range(len(groups))], name="sample")
    counts = pd.DataFrame(random.poisson(60 * np.exp(1.5 * raised + random.normal(0, 0.3, raised.shape))), ids)
    mutations = pd.DataFrame(random.random(raised.shape) < np.where(raised, 0.8, 0.05), ids).astype(int)
    clinical = {
        "diagnosis": np.array(list("ABC"))[groups],
        "specimen": [f"P{number // 3:02}" for number in range(len(groups))],
        "os_months": random.exponential(20 + 10 * groups).round(1),
        "os_event": random.integers(0, 2, len(groups)),
    }
    return counts.add_prefix("G"), mutations.add_prefix("G"), pd.DataFrame(clinical, ids)


def answers(result, new):
    predicted = result.predict(new)
    return {
        "labels": {k: result.labels(k).tolist() for k in result.ks},
        "confidence": result.confidence().tolist(),
        "predicted": predicted["cluster"].tolist(),
    }


def save_all(root):
    counts, mutations, clinical = cohort()
    gaps = counts.mask(np.random.default_rng(1).random(counts.shape) < 0.03) / 7
    for method, frame in {"auto": gaps, "pwsc": mutations, "cwfcm": counts, "mwa": counts}.items():
        options = {"replicates": "specimen"} if method == "mwa" else {"replicates": "none"}
        result = subtyper.run(frame, annotations=clinical, method=method, k=(2, 4), resamples=100, **options)
        result.save(root / method)
        frame.to_csv(root / f"{method}.csv")
        (root / f"{method}.json").write_text(json.dumps(answers(result, frame)))
        report, plotly = root / method / "report.html", files("plotly") / "package_data/plotly.min.js"
        report.write_text(report.read_text().replace(plotly.read_text(), ""))
    subtyper.compare(subtyper.read(counts, clinical), labels="diagnosis", replicates="none").save(root / "comparison")


if __name__ == "__main__":
    target = Path(__file__).parent / subtyper.__version__ / "results.tar.xz"
    with tempfile.TemporaryDirectory() as folder, tarfile.open(target, "w:xz") as archive:
        save_all(Path(folder))
        archive.add(folder, ".")
