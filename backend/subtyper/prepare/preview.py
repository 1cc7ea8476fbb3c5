"""How a dataset was read, in a form small enough to show before a run."""

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field

from subtyper.formats import Dataset, Reading
from subtyper.options.kinds import value_kind
from subtyper.options.spec import Spec
from subtyper.prepare.replicates.specimens import find_specimens
from subtyper.prepare.selection import level_names, select

_CORNER = 8
_MOST_LEVELS = 30


class _Model(BaseModel):
    model_config = ConfigDict(frozen=True)


class Level(_Model):
    value: str
    count: int


class Annotation(_Model):
    name: str
    numeric: bool
    n_missing: int
    n_levels: int
    levels: list[Level] = Field(description=f"The commonest values, {_MOST_LEVELS} at most.")


class Corner(_Model):
    """The first samples and features."""

    samples: list[str]
    features: list[str]
    values: list[list[float | None]]


class Specimen(_Model):
    name: str
    samples: list[str]


class Grouping(_Model):
    """The replicates that a run would reduce."""

    source: str
    n_specimens: int
    specimens: list[Specimen] = Field(description=f"The first {_MOST_LEVELS}.")


class Preview(_Model):
    n_samples: int
    n_features: int
    reading: Reading
    kind: str = Field(description="The kind of values.")
    corner: Corner
    annotations: list[Annotation]
    feature_annotations: list[Annotation]
    n_missing: int = Field(description="Cells without a value.")
    n_constant: int = Field(description="Features that have one value, or none.")
    n_repeated: int = Field(description="Samples whose values are all those of an earlier sample.")
    controls: list[str]
    replicates: Grouping | None


def preview(dataset: Dataset) -> Preview:
    values = dataset.matrix.to_numpy()
    corner = dataset.matrix.iloc[:_CORNER, :_CORNER]
    return Preview(
        n_samples=values.shape[0],
        n_features=values.shape[1],
        reading=dataset.reading,
        kind=value_kind(values),
        corner=Corner(
            samples=corner.index.tolist(),
            features=dataset.feature_names.iloc[:_CORNER].tolist(),
            values=[[None if np.isnan(value) else value for value in row] for row in corner.to_numpy().tolist()],
        ),
        annotations=_annotations(dataset.annotations),
        feature_annotations=_annotations(dataset.features),
        n_missing=int(np.isnan(values).sum()),
        n_constant=int(np.sum(~(np.fmax.reduce(values) > np.fmin.reduce(values)))),
        n_repeated=len(values) - len({hash(row.tobytes()) for row in values}),
        controls=dataset.controls,
        replicates=grouping(dataset, Spec()) if len(dataset.controls) < len(values) else None,
    )


def _annotations(table: pd.DataFrame) -> list[Annotation]:
    described = []
    for name, column in table.items():
        counts = column.value_counts()
        common = counts.iloc[:_MOST_LEVELS]
        names = level_names(common.index.to_series())
        described.append(
            Annotation(
                name=str(name),
                numeric=pd.api.types.is_numeric_dtype(column),
                n_missing=int(column.isna().sum()),
                n_levels=len(counts),
                levels=[Level(value=value, count=count) for value, count in zip(names, common, strict=True)],
            )
        )
    return described


def grouping(dataset: Dataset, spec: Spec) -> Grouping | None:
    found = find_specimens(select(dataset, spec)[0], spec)
    if found is None:
        return None
    names = found.by_sample.unique()
    specimens = [
        Specimen(name=str(name), samples=found.by_sample.index[found.by_sample == name].tolist())
        for name in names[:_MOST_LEVELS]
    ]
    return Grouping(source=found.source, n_specimens=len(names), specimens=specimens)
