"""A second cohort, assigned to the groups of an analysis: what is kept of it, and how."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from subtyper.describe.associations import associations
from subtyper.describe.grouping import Cohort, Grouping
from subtyper.describe.survival.comparison import survival
from subtyper.describe.survival.selection import asked_endpoints, usable_choices
from subtyper.errors import Notice, listed
from subtyper.numerics.arrays import Ints
from subtyper.options.choices import Choices, SurvivalColumns
from subtyper.options.display import Display

_FILE, _KEPT = "validation.json", "new_samples.json"
_FRAMES = "groups", "assignments", "effects", "markers", "annotations"


@dataclass(frozen=True, eq=False, repr=False)
class Validation:
    """What `Result.validate` returns. `Result.with_validations` puts it into the figures, the report and the folder."""

    groups: pd.DataFrame
    """A row for each group: n, in_group_proportion, marker_agreement, marker_strength, p_value, replicates and note."""
    assignments: pd.DataFrame
    """As from `Result.predict`."""
    effects: pd.DataFrame
    """Each group less the rest, in SDs, for each feature that was compared: in the first cohort and in the second."""
    markers: pd.DataFrame
    """Its samples x the groups' best markers, as z-scores of the first cohort."""
    annotations: pd.DataFrame
    units: Ints
    n_features: int
    """How many of the clustered features it has."""
    aligned: bool
    """Whether it came from another platform."""
    choices: Choices = field(default_factory=Choices)

    @property
    def k(self) -> int:
        return len(self.groups)

    @property
    def warnings(self) -> list[Notice]:
        return list(self.assignments.attrs["warnings"])

    @property
    def verdict(self) -> str:
        """Which groups replicate, in a sentence."""
        held, where = self.groups.index[self.groups["replicates"]], f"in these {len(self.assignments):,} samples"
        if len(held) == self.k:
            return f"{'Both' if self.k == 2 else f'All {self.k}'} groups replicate {where}."
        if held.empty:
            return f"{'Neither' if self.k == 2 else 'None'} of the {self.k} groups replicates {where}."
        others = _named(self.groups.index.difference(held), "does", "do")
        return f"Of the {self.k} groups, {_named(held, 'replicates', 'replicate')} {where}, and {others} not."

    def associations(self) -> pd.DataFrame:
        """As `Result.associations`, in this cohort."""
        return associations(self.grouping).copy()

    def survival(self, time: Any = None, event: str | None = None, event_value: Any = None) -> pd.DataFrame:
        """As `Result.survival`, in this cohort."""
        columns = SurvivalColumns.parse({"time": time, "event": event, "event_value": event_value})
        return survival(self.grouping, asked_endpoints(self.cohort, columns))

    @cached_property
    def cohort(self) -> Cohort:
        features, measured = self.markers.columns, self.markers.notna().to_numpy()
        names, about = features.to_series(), pd.DataFrame(index=features)
        return Cohort(
            self.markers, self.annotations, names, about, measured, ~measured, False, self.units, self.choices
        )

    @cached_property
    def grouping(self) -> Grouping:
        return Grouping(self.cohort, self.assignments["cluster"].to_numpy() - 1)

    def shown(self, display: Display) -> Self:
        """Without the hidden annotations, and with the choices for survival that suit this cohort."""
        assignments, annotations = (
            self.assignments.copy(),
            self.annotations.drop(columns=display.hidden, errors="ignore"),
        )
        assignments.attrs["warnings"] = [
            notice for notice in self.warnings if not any(f"'{name}'" in notice.message for name in display.hidden)
        ]
        bare = replace(self, assignments=assignments, annotations=annotations)
        return replace(bare, choices=usable_choices(bare.cohort, display, self.choices))

    def store(self, folder: str | Path) -> None:
        """For `Validation.load`, which does not need the cohort's own file."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        (Path(folder) / _FILE).write_text(json.dumps(self._as_json()), encoding="utf-8")

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        """What `store` wrote."""
        return cls._from_json(json.loads((Path(folder) / _FILE).read_bytes()))

    def _as_json(self) -> dict[str, Any]:
        frames = {name: _frame_as_json(getattr(self, name)) for name in _FRAMES}
        plain = {"n_features": self.n_features, "aligned": self.aligned}
        return {"frames": frames, "plain": plain, "units": self.units.tolist(), "choices": self.choices.model_dump()}

    @classmethod
    def _from_json(cls, record: dict[str, Any]) -> Self:
        frames: dict[str, Any] = {name: _frame_from_json(each) for name, each in record["frames"].items()}
        return cls(**frames, **record["plain"], units=np.array(record["units"]), choices=Choices(**record["choices"]))

    def __repr__(self) -> str:
        return f"<Validation: {self.verdict}>"


def store_kept(validations: Mapping[str, Validation], predictions: Mapping[str, pd.DataFrame], folder: Path) -> None:
    """Those of an analysis, in one file, since their names are the user's."""
    if validations or predictions:
        record = {
            "validations": {name: check._as_json() for name, check in validations.items()},
            "predictions": {name: _frame_as_json(table) for name, table in predictions.items()},
        }
        (folder / _KEPT).write_text(json.dumps(record), encoding="utf-8")


def load_kept(folder: Path) -> dict[str, Any]:
    """The `validations` and `predictions` that `store_kept` wrote, if any."""
    if not (folder / _KEPT).exists():
        return {}
    record = json.loads((folder / _KEPT).read_bytes())
    return {
        "validations": {name: Validation._from_json(each) for name, each in record["validations"].items()},
        "predictions": {name: _frame_from_json(each) for name, each in record["predictions"].items()},
    }


def _named(groups: pd.Index, singular: str, plural: str) -> str:
    return f"group {groups[0]} {singular}" if len(groups) == 1 else f"groups {listed(groups, len(groups))} {plural}"


def _frame_as_json(frame: pd.DataFrame) -> dict[str, Any]:
    return {
        "index": [frame.index.name, frame.index.tolist()],
        "columns": {name: [str(column.dtype), column.tolist()] for name, column in frame.items()},
        "attrs": frame.attrs and {"k": frame.attrs["k"], "warnings": list(map(asdict, frame.attrs["warnings"]))},
    }


def _frame_from_json(record: dict[str, Any]) -> pd.DataFrame:
    index = pd.Index(record["index"][1], name=record["index"][0])
    columns = {name: pd.Series(values, index, dtype) for name, (dtype, values) in record["columns"].items()}
    frame, attrs = pd.DataFrame(columns, index), record["attrs"]
    frame.attrs = attrs and attrs | {"warnings": [Notice(**each) for each in attrs["warnings"]]}
    return frame
