from typing import Any

from pydantic import BaseModel, Field

from subtyper.api.forms import ReceivedFile
from subtyper.api.schemas.common import Body, Item, WithToken
from subtyper.formats import ReadOptions
from subtyper.options.spec import MAX_K
from subtyper.prepare.preview import Preview


class ReadingForm(ReadOptions):
    annotations: list[ReceivedFile] = Field([], description="Tables that describe the samples or the features.")

    def read_options(self) -> dict[str, Any]:
        return self.model_dump(include=set(ReadOptions.model_fields), exclude_defaults=True)


class FilesForm(ReadingForm):
    file: list[ReceivedFile] = Field(min_length=1, description="The table. Repeat it for the files of one study.")


class UploadForm(FilesForm):
    like: str | None = Field(
        None, description="For new samples: the analysis whose features tell which way round it is."
    )
    layer: str | None = Field(None, description="Which layer of that analysis it is.")


class RereadingForm(ReadingForm):
    file: list[ReceivedFile] = Field([], description="More files of the study.")
    remove_files: list[str] = Field([], description="Names from the dataset's `files`.")
    remove_annotations: list[str] = Field([], description="Names from the dataset's `annotation_files`.")


class PredictionForm(FilesForm):
    k: int | None = Field(None, ge=1, le=MAX_K, description="The split to assign to.")
    layer: list[str] = Field([], description="For an analysis of layers: which one each `file` is.")


class GeneSetsForm(BaseModel):
    file: list[ReceivedFile] = Field(min_length=1, max_length=20, description="A GMT file. It may be repeated.")


class LayersRequest(Body):
    names: list[str] = Field([], description="By default all.")
    options: ReadOptions = Field(ReadOptions(), description="For each of them, such as the answer to a question.")


class DatasetSummary(Item):
    n_samples: int
    n_features: int
    example: str | None = Field(description="The example that it came from.")
    layer: str | None = Field(description="Which layer it is, if its files hold several.")
    layer_name: str = Field(description="What it is called as a layer, unless `layer_names` says otherwise.")


class Dataset(DatasetSummary):
    preview: Preview
    spec: dict[str, Any] = Field(description="The example's preset options. Empty for an upload.")
    files: list[str]
    annotation_files: list[str]


class NewDataset(Dataset, WithToken):
    pass
