from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field

from subtyper.api.schemas.common import Body, Item, Name, Problem, WithToken
from subtyper.options.display import Display
from subtyper.options.grid import Grid
from subtyper.options.spec import MAX_K, Spec
from subtyper.store.tables import Status


class Job(Item):
    status: Status
    progress: float = Field(description="From 0 to 1.")
    step: str = Field(description="What is being done now.")
    error: Problem | None = Field(description="Why it failed.")
    finished_at: datetime | None


class Summary(BaseModel):
    verdict: str
    outcome: str | None = None
    k: int
    sizes: list[int] = Field(description="Of the k groups.")
    n_samples: int
    n_features: int


class JobOnDatasets(Job):
    dataset_ids: list[str] = Field(description="Given to the owner only: those that still exist.")
    dataset_names: list[str]


class Analysis(JobOnDatasets):
    dataset_id: str | None = Field(description="Given to the owner only, and only while the dataset exists.")
    dataset_name: str
    spec: Spec
    changed_options: dict[str, Any] = Field(description="The options that are not at their defaults.")
    display: Display
    summary: Summary | None = Field(description="Given to the owner only, once the analysis is done.")


class NewAnalysis(Analysis, WithToken):
    pass


class AnalysisRequest(Body):
    dataset_id: str
    spec: Spec = Spec()
    display: Display | None = None
    rerun_of: str | None = Field(None, description="An analysis of the caller's, whose name and display it takes over.")
    name: Name | None = None


class AnalysisChange(Body):
    name: Name | None = None
    display: Display | None = Field(None, description="Its fields that are left out stay as they are.")


class ReclusterRequest(Body):
    k: int = Field(ge=2, le=MAX_K)
    cluster: int = Field(ge=1, le=MAX_K)


class Comparison(JobOnDatasets):
    grid: Grid


class NewComparison(Comparison, WithToken):
    pass


class ComparisonRequest(Body):
    dataset_ids: list[str] = Field(min_length=1, max_length=50)
    dataset_names: list[Name] | None = Field(None, description="What the tables call each. By default its own name.")
    grid: Grid = Grid.parse({})
    name: Name | None = None
