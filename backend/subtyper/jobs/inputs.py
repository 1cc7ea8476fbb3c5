"""What a job works on. Imports are inside the methods, so that only children pay for them."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from subtyper.analysis.result import Result
    from subtyper.formats import Dataset


@dataclass(frozen=True)
class Inputs:
    options: dict[str, Any]
    datasets: dict[str, Path]
    """The folder of each dataset or layer, by name."""
    analysis: Path | None = None
    """The folder of the result that the job adds to."""

    def load(self, name: str) -> "Dataset":
        from subtyper.formats import Dataset

        return Dataset.load(self.datasets[name] / "data", mapped=True)

    def load_all(self) -> "dict[str, Dataset]":
        return {name: self.load(name) for name in self.datasets}

    def load_data(self) -> "Dataset | dict[str, Dataset]":
        """The one dataset, or the layers."""
        return self.load_all() if len(self.datasets) > 1 else self.load(next(iter(self.datasets)))

    def load_analysis(self) -> "Result":
        from subtyper.analysis.result import load

        return load(str(self.analysis))
