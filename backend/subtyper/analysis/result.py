"""A finished analysis, as scripts and notebooks use it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from subtyper.analysis import storage
from subtyper.describe.markers import markers
from subtyper.findings import Findings
from subtyper.formats import Dataset
from subtyper.predict.prediction import predict
from subtyper.present import exports, figures
from subtyper.present.catalogue import View
from subtyper.present.notebook import as_html


@dataclass(frozen=True, eq=False, repr=False)
class Result(Findings):
    """Samples are in the order of the input. Without a k, `labels` uses `k` and everything else `best_k`."""

    def markers(self, k: int | None = None) -> pd.DataFrame:
        """A row for each group and feature, by group and then by effect. One group has no rest, and so no rows."""
        return self.markers().iloc[:0] if k == 1 else markers(self.grouping(k))

    def predict(self, new_samples: str | Path | Dataset | pd.DataFrame, k: int | None = None) -> pd.DataFrame:
        return predict(self, new_samples, k)

    def figure(self, name: str, k: int | None = None, **view: Any) -> Any:
        """A plotly Figure."""
        from plotly.graph_objects import Figure

        return Figure(figures.figure(self, name, View.parse({"k": k, **view})))

    def save(self, folder: str | Path) -> None:
        """Write the tables and the report, and what `subtyper.load` needs."""
        exports.save(self, Path(folder), storage.store)

    def __repr__(self) -> str:
        return f"<Result: {self.verdict}>"

    def _repr_html_(self) -> str:
        return as_html(self)


def load(folder: str | Path) -> Result:
    """The analysis that `Result.save` or `subtyper run --out` wrote to this folder."""
    return Result(**vars(storage.load(Path(folder))))
