"""How a dataset was read, in a form small enough to show before a run."""

from itertools import pairwise

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field

from subtyper.formats import Dataset, Reading
from subtyper.formats.matching import short_names
from subtyper.formats.picture import Picture
from subtyper.options.census import Census
from subtyper.options.kinds import kind_of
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
    short_ids: list[str] = Field(default=[], description="The corner's samples, by what differs in their ids.")
    picture: Picture | None = Field(default=None, description="None where the file is no table of rows and columns.")
    annotations: list[Annotation]
    feature_annotations: list[Annotation]
    n_missing: int = Field(description="Cells without a value.")
    n_constant: int = Field(description="Features that have one value, or none.")
    n_repeated: int = Field(description="Samples whose values are all those of an earlier sample.")
    controls: list[str]
    blanks: list[str] = Field(default=[], description="Those controls that hold no specimen.")
    replicates: Grouping | None


def preview(dataset: Dataset) -> Preview:
    values, ids = dataset.values, dataset.matrix.index.tolist()
    corner = dataset.matrix.iloc[:_CORNER, :_CORNER]
    census = Census.of(values, features=dataset.matrix.columns)
    return Preview(
        n_samples=values.shape[0],
        n_features=values.shape[1],
        reading=dataset.reading,
        kind="distances" if dataset.reading.is_distances else kind_of(census),
        corner=Corner(
            samples=corner.index.tolist(),
            features=dataset.feature_names.iloc[:_CORNER].tolist(),
            values=[[None if np.isnan(value) else value for value in row] for row in corner.to_numpy().tolist()],
        ),
        short_ids=short_names(ids)[:_CORNER],
        picture=dataset.picture,
        annotations=_annotations(dataset.annotations),
        feature_annotations=_annotations(dataset.features),
        n_missing=int(census.tally.n_gaps.sum()),
        n_constant=int(np.sum(census.tally.highest <= census.tally.lowest)),
        n_repeated=len(ids) - _n_distinct(dataset),
        controls=dataset.controls,
        blanks=dataset.blanks,
        replicates=grouping(dataset, Spec()) if len(dataset.controls) < len(ids) else None,
    )


def _n_distinct(dataset: Dataset) -> int:
    if not dataset.is_sparse:
        return len({hash(row.tobytes()) for row in dataset.values})
    rows = dataset.values.tocsr()
    stored = (slice(start, end) for start, end in pairwise(rows.indptr))
    return len({hash((rows.indices[cells].tobytes(), rows.data[cells].tobytes())) for cells in stored})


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
