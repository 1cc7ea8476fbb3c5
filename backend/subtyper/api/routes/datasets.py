from typing import Annotated

from fastapi import APIRouter, Depends
from fastapi.concurrency import run_in_threadpool

from subtyper import examples
from subtyper.api.access import Caller, Identity, find
from subtyper.api.computing import Compute
from subtyper.api.forms import MULTIPART, FormRoute
from subtyper.api.intake import Intake, New
from subtyper.api.routes.analyses import stored
from subtyper.api.routes.jobs import find_job
from subtyper.api.schemas.common import Rename
from subtyper.api.schemas.datasets import Dataset, DatasetSummary, NewDataset, RereadingForm, UploadForm
from subtyper.api.services import Server, Services
from subtyper.api.shown import listed_dataset, shown_dataset
from subtyper.api.submission import check_layer_names
from subtyper.jobs.requests import intake
from subtyper.options.spec import Spec
from subtyper.prepare.preview import Grouping
from subtyper.store.tables import DatasetRow

router = APIRouter(tags=["datasets"], route_class=FormRoute)

_OPTIONAL_BODY = {"requestBody": {"required": False}}


def _dataset(id: str, server: Server) -> DatasetRow:
    return find(server.store.datasets, id, "dataset")


Found = Annotated[DatasetRow, Depends(_dataset)]


def _like(server: Services, caller: Identity, form: UploadForm) -> intake.Like | None:
    if not form.like:
        return None
    row = caller.must_own(find_job(server, "analysis", form.like))
    if form.layer or row.has_layers:
        check_layer_names(row, [form.layer] if form.layer else [])
    return intake.Like(stored(row, server, caller), form.layer)


async def _reread(new: Intake, row: DatasetRow, form: RereadingForm, replacing: DatasetRow | None = None) -> NewDataset:
    upload = await new.copy_of(row, form.remove_files, form.remove_annotations)
    await new.drafts.receive(upload, form.file, form.annotations)
    read = await new.read(upload, ({"sheet": row.layer} if row.layer else {}) | form.read_options())
    example = None if form.file or form.remove_files else row.example
    name = row.name if read.layer == row.layer else row.name_for(read.layer)
    return await new.shown(await new.keep(read, name=name, example=example, replacing=replacing))


@router.get("/examples")
async def list_examples() -> list[examples.Example]:
    """The built-in data sets. The first has clear groups."""
    return list(examples.EXAMPLES.values())


@router.post("/examples/{name}", status_code=201)
async def load_example(name: str, new: New) -> NewDataset:
    """Make a dataset of an example."""
    upload = await new.drafts.new()
    await run_in_threadpool(upload.copy_example, name)
    read = await new.read(upload, {})
    return await new.shown(await new.keep(read, name=examples.EXAMPLES[name].title, example=name))


@router.post("/datasets", status_code=201)
async def upload_dataset(
    form: Annotated[UploadForm, MULTIPART], server: Server, caller: Caller, new: New
) -> NewDataset:
    """Upload a table, and learn how it was read."""
    like, upload = await run_in_threadpool(_like, server, caller, form), await new.drafts.new()
    await new.drafts.receive(upload, form.file, form.annotations)
    read = await new.read(upload, form.read_options(), like)
    return await new.shown(await new.keep(read, name=await run_in_threadpool(upload.name)))


@router.post("/datasets/{id}/reading", status_code=201, openapi_extra=_OPTIONAL_BODY)
async def reread_dataset(form: Annotated[RereadingForm, MULTIPART], row: Found, new: New) -> NewDataset:
    """Read the same files as a new dataset, with these options in place of the old, and files added or removed."""
    return await _reread(new, row, form)


@router.put("/datasets/{id}/reading", openapi_extra=_OPTIONAL_BODY)
async def correct_reading(
    form: Annotated[RereadingForm, MULTIPART], row: Found, caller: Caller, new: New
) -> NewDataset:
    """The same, but in this dataset's place and under its id. Earlier analyses keep the reading that they used."""
    return await _reread(new, row, form, replacing=caller.must_own(row))


@router.post("/datasets/{id}/replicates")
async def preview_replicates(spec: Spec, row: Found, server: Server, compute: Compute) -> Grouping | None:
    """The specimens that these options would group the samples into, or null. Nothing is stored."""
    return await compute.quick(intake.replicates, server.store.datasets.folder(row.key), spec)


@router.get("/datasets")
def list_datasets(server: Server, caller: Caller) -> list[DatasetSummary]:
    """The caller's own, newest first."""
    rows = server.store.datasets.owned_by(caller.owner)
    return [DatasetSummary.model_validate(listed_dataset(caller, row)) for row in rows]


@router.get("/datasets/{id}")
def get_dataset(row: Found, server: Server, caller: Caller) -> Dataset:
    return Dataset.model_validate(shown_dataset(server.store, caller, row))


@router.patch("/datasets/{id}")
def rename_dataset(body: Rename, row: Found, server: Server, caller: Caller) -> Dataset:
    return get_dataset(server.store.datasets.change(caller.must_own(row), name=body.name), server, caller)


@router.delete("/datasets/{id}", status_code=204)
def delete_dataset(row: Found, server: Server, caller: Caller) -> None:
    """Delete it and its files. Unfinished jobs on it fail. Finished ones keep their own copy of what they used."""
    server.store.datasets.delete(caller.must_own(row).key)
