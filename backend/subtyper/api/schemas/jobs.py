from datetime import datetime

from pydantic import Field

from subtyper.api.schemas.common import Body, Item, Name, Problem, WithToken
from subtyper.options.grid import Grid
from subtyper.options.spec import MAX_K, Spec
from subtyper.store.tables import Status


class Job(Item):
    status: Status
    progress: float = Field(description="From 0 to 1.")
    step: str = Field(description="What is being done now.")
    error: Problem | None = Field(description="Why it failed.")
    finished_at: datetime | None


class Analysis(Job):
    dataset_id: str | None = Field(description="Given to the owner only, and only while the dataset exists.")
    dataset_name: str
    spec: Spec


class NewAnalysis(Analysis, WithToken):
    pass


class AnalysisRequest(Body):
    dataset_id: str
    spec: Spec = Spec()
    name: Name | None = None


class ReclusterRequest(Body):
    k: int = Field(ge=2, le=MAX_K)
    cluster: int = Field(ge=1, le=MAX_K)


class Comparison(Job):
    dataset_ids: list[str] = Field(description="Given to the owner only: those that still exist.")
    dataset_names: list[str]
    grid: Grid


class NewComparison(Comparison, WithToken):
    pass


class ComparisonRequest(Body):
    dataset_ids: list[str] = Field(min_length=1, max_length=50)
    grid: Grid = Grid.parse({})
    name: Name | None = None
