from datetime import datetime
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, StrictBool, field_validator, model_validator

from subtyper.api.schemas.common import Body, Item, Name, Problem, WithToken
from subtyper.evidence.judgement import Outcome
from subtyper.layers.info import MOST_LAYERS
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
    outcome: Outcome
    k: int
    sizes: list[int] = Field(description="Of the k groups.")
    n_samples: int
    n_features: int


class JobOnDatasets(Job):
    dataset_ids: list[str] = Field(description="Given to the owner only: those that still exist.")
    dataset_names: list[str] = Field(description="Where the datasets are layers, the layers' names.")


class GeneSets(BaseModel):
    name: str
    file: str
    n_sets: int


class Analysis(JobOnDatasets):
    dataset_id: str | None = Field(
        description="Given to the owner only, and while the dataset exists. Layers have none."
    )
    dataset_name: str
    spec: Spec
    changed_options: dict[str, Any] = Field(description="The options that are not at their defaults.")
    display: Display
    gene_sets: list[GeneSets]
    summary: Summary | None = Field(description="Given to the owner only, once the analysis is done.")


class NewAnalysis(Analysis, WithToken):
    pass


class OnDatasets(Body):
    dataset_id: str | None = None
    dataset_ids: list[str] = Field([], max_length=MOST_LAYERS, description="In its place: a dataset for each layer.")
    layer_names: list[Name] = Field([], description="One for each dataset. By default each one's `layer_name`.")

    @model_validator(mode="after")
    def _names_its_data(self) -> Self:
        if (self.dataset_id is None) == (not self.dataset_ids):
            raise ValueError("give dataset_id, or dataset_ids for several layers")
        return self


class _WithDisplay(Body):
    display: Display | None = Field(None, description="Its fields that are left out stay as they are.")

    @field_validator("display")
    @classmethod
    def _has_no_gene_sets(cls, display: Display | None) -> Display | None:
        if display and display.gene_sets:
            raise ValueError("gene sets are sent as a GMT file, to /analyses/{id}/gene-sets")
        return display


class AnalysisRequest(OnDatasets, _WithDisplay):
    spec: Spec = Spec()
    rerun_of: str | None = Field(None, description="An analysis of the caller's, whose name and display it takes over.")
    name: Name | None = None


class AnalysisChange(_WithDisplay):
    name: Name | None = None


class ReclusterRequest(Body):
    k: int = Field(ge=2, le=MAX_K)
    cluster: int = Field(ge=1, le=MAX_K)


class Addition(JobOnDatasets):
    kind: Literal["agreement", "prediction", "validation"]
    k: int | None = Field(description="The split that the new samples are assigned to.")
    shared: bool = Field(
        description="Whether the analysis's link shows it. A new cohort is not shown until you say so."
    )


class CohortRequest(OnDatasets):
    k: int | None = Field(None, ge=2, le=MAX_K, description="By default, best_k.")
    name: Name | None = None


class AdditionChange(Body):
    name: Name | None = None
    shared: StrictBool | None = None


class Comparison(JobOnDatasets):
    grid: Grid


class NewComparison(Comparison, WithToken):
    pass


class ComparisonRequest(Body):
    dataset_ids: list[str] = Field(min_length=1, max_length=50)
    dataset_names: list[Name] | None = Field(None, description="What the tables call each. By default its own name.")
    grid: Grid = Grid.parse({})
    name: Name | None = None
