from typing import Any, TypeAlias

from pydantic import BaseModel, ConfigDict, Field

from subtyper.describe.info import Offers
from subtyper.errors import Notice
from subtyper.evidence.judgement import Outcome
from subtyper.options.spec import Spec
from subtyper.present.info import FigureInfo, TableInfo
from subtyper.present.sections import Section

Row: TypeAlias = dict[str, Any]


class Result(BaseModel):
    """result.json."""

    model_config = ConfigDict(extra="allow")

    format: int
    outcome: Outcome
    k: int = Field(description="1 where the data show no groups.")
    best_k: int = Field(description="The strongest split into 2 or more, whatever the verdict.")
    p_value: float | None
    verdict: str
    ks: list[int]
    supported: list[int]
    outliers: list[str]
    sizes: dict[str, list[int]] = Field(description="The groups' sizes, for each k.")
    evidence: dict[str, str] = Field(description="The evidence for each k, in words.")
    layers: list[str] = Field([], description="Their names, if there are several.")
    table: list[Row] = Field(description="A row for each k.")
    steps: list[str]
    warnings: list[Notice]
    spec: Spec
    recipe: Spec = Field(description="The spec with every automatic choice made.")
    kind: str
    is_fuzzy: bool
    n_samples: int
    n_features: int
    effective_features: float
    provenance: dict[str, Any]


class Contents(BaseModel):
    sections: list[Section]
    figures: list[FigureInfo]
    tables: list[TableInfo]
    files: list[str]
    annotations: list[str] = Field(description="The values for a figure's `annotation`.")
    endpoints: list[str] = Field(description="The values for a figure's `survival`.")
    offers: Offers = Field(description="What can be chosen for the display's `survival` and `adjust_for`.")
    carried: list[str] = Field(description="Every annotation that the link, the report and the files carry.")
    hidden: list[str] = Field(description="For the owner only: those that have been taken out.")
    identifiers: dict[str, str] = Field(description="For the owner only: those that look like identifiers, and why.")


class Figure(BaseModel):
    """Plotly's JSON."""

    data: list[dict[str, Any]]
    layout: dict[str, Any]


class Table(BaseModel):
    columns: list[str]
    headings: dict[str, str] = Field(description="The words that a reader sees for each column.")
    rows: list[Row] = Field(description="Each maps a column to its value. Undefined values are null.")
    total: int = Field(description="The number of rows on all pages.")


class Prediction(Table):
    warnings: list[Notice]
    csv: str = Field(description="The same table, ready to save.")


class Code(BaseModel):
    python: str
    cli: str
    curl: str


class ComparisonTable(BaseModel):
    name: str = Field(description="It downloads as files/<name>.csv.")
    title: str
    caption: str
    columns: list[str]
    headings: dict[str, str] = Field({}, description="The words that a reader sees for a column.")
    words: dict[str, str] = Field({}, description="The same for the names of the methods in its cells.")
    rows: list[Row]


class ComparisonResult(BaseModel):
    model_config = ConfigDict(extra="allow")

    tables: list[ComparisonTable]
    warnings: list[Notice]
