from typing import Any

from fastapi import UploadFile
from pydantic import Field

from subtyper.api.schemas.common import Item, WithToken
from subtyper.formats import ReadOptions
from subtyper.options.spec import MAX_K
from subtyper.prepare.preview import Preview


class ReadingForm(ReadOptions):
    annotations: list[UploadFile] = Field([], description="Tables that describe the samples or the features.")

    def read_options(self) -> dict[str, Any]:
        return self.model_dump(include=set(ReadOptions.model_fields), exclude_defaults=True)


class UploadForm(ReadingForm):
    file: list[UploadFile] = Field(min_length=1, description="The table. Repeat it for the files of one study.")


class RereadingForm(ReadingForm):
    file: list[UploadFile] = Field([], description="More files of the study.")
    remove_files: list[str] = Field([], description="Names from the dataset's `files`.")
    remove_annotations: list[str] = Field([], description="Names from the dataset's `annotation_files`.")


class PredictionForm(UploadForm):
    k: int | None = Field(None, ge=1, le=MAX_K, description="The split to assign to.")


class DatasetSummary(Item):
    n_samples: int
    n_features: int
    example: str | None = Field(description="The example that it came from.")


class Dataset(DatasetSummary):
    preview: Preview
    spec: dict[str, Any] = Field(description="The example's preset options. Empty for an upload.")
    files: list[str]
    annotation_files: list[str]


class NewDataset(Dataset, WithToken):
    pass
