from collections.abc import AsyncIterator
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form
from fastapi.concurrency import contextmanager_in_threadpool, run_in_threadpool

from subtyper import examples
from subtyper.api.access import Caller, Identity, Writer, find
from subtyper.api.schemas.common import Rename
from subtyper.api.schemas.datasets import Dataset, DatasetSummary, NewDataset, ReadingForm, UploadForm
from subtyper.api.services import Server, Services
from subtyper.api.shown import shown_dataset, shown_item
from subtyper.errors import listed
from subtyper.jobs import plans
from subtyper.jobs.intake import Upload, file_name, read_dataset
from subtyper.options.spec import Spec
from subtyper.prepare.preview import Grouping
from subtyper.store.tables import DatasetRow

router = APIRouter(tags=["datasets"])

MULTIPART = Form(media_type="multipart/form-data")


async def _draft(server: Server) -> AsyncIterator[Path]:
    async with contextmanager_in_threadpool(server.store.folders.draft()) as folder:
        yield folder


def _dataset(id: str, server: Server) -> DatasetRow:
    return find(server.store.datasets, id, "dataset")


Draft = Annotated[Path, Depends(_draft, scope="function")]
Found = Annotated[DatasetRow, Depends(_dataset)]


def receive(server: Services, caller: Identity, form: ReadingForm, draft: Path) -> None:
    """Put a form's files in the draft."""
    files = form.file if isinstance(form, UploadForm) else []
    server.store.quotas.check_upload(caller.owner, sum(part.size or 0 for part in [*files, *form.annotations]))
    upload = Upload(draft)
    for part in files:
        upload.add_file(part.filename or "", part.file)
    for part in form.annotations:
        upload.add_annotations(part.filename or "", part.file)


async def _keep(
    server: Services, writer: Identity, draft: Path, options: dict[str, Any], **columns: str | None
) -> NewDataset:
    preview = await server.errands.slow(partial(read_dataset, draft, options))

    def add() -> NewDataset:
        shape = {"n_samples": preview.n_samples, "n_features": preview.n_features}
        row = server.store.datasets.add(draft, owner=writer.owner, **shape, **columns)
        return NewDataset.model_validate(shown_dataset(server.store, writer, row) | {"token": writer.token})

    return await run_in_threadpool(add)


@router.get("/examples")
async def list_examples() -> list[examples.Example]:
    """The built-in data sets. The first has clear groups."""
    return list(examples.EXAMPLES.values())


@router.post("/examples/{name}", status_code=201)
async def load_example(name: str, server: Server, writer: Writer, draft: Draft) -> NewDataset:
    """Make a dataset of an example."""
    matrix, annotations = examples.files(name)
    await run_in_threadpool(Upload(draft).copy_files, matrix, annotations)
    return await _keep(server, writer, draft, {}, name=examples.EXAMPLES[name].title, example=name)


@router.post("/datasets", status_code=201)
async def upload_dataset(
    form: Annotated[UploadForm, MULTIPART], server: Server, writer: Writer, draft: Draft
) -> NewDataset:
    """Upload a table, and learn how it was read."""
    await run_in_threadpool(receive, server, writer, form, draft)
    largest_first = sorted(form.file, key=lambda part: part.size or 0, reverse=True)
    name = listed((file_name(part.filename or "") for part in largest_first), most=1)
    return await _keep(server, writer, draft, form.read_options(), name=name)


@router.post("/datasets/{id}/reading", status_code=201, openapi_extra={"requestBody": {"required": False}})
async def reread_dataset(
    form: Annotated[ReadingForm, MULTIPART], row: Found, server: Server, writer: Writer, draft: Draft
) -> NewDataset:
    """Read the same files with these options in place of the old ones, and any more annotations, as a new dataset."""
    await run_in_threadpool(Upload(draft).copy_upload, Upload(server.store.datasets.folder(row.key)))
    await run_in_threadpool(receive, server, writer, form, draft)
    return await _keep(server, writer, draft, form.read_options(), name=row.name)


@router.post("/datasets/{id}/replicates")
async def preview_replicates(spec: Spec, row: Found, server: Server) -> Grouping | None:
    """The specimens that these options would group the samples into, or null. Nothing is stored."""
    return await server.errands.quick(partial(plans.replicates, server.store.datasets.folder(row.key), spec))


@router.get("/datasets")
def list_datasets(server: Server, caller: Caller) -> list[DatasetSummary]:
    """The caller's own, newest first."""
    rows = server.store.datasets.where(DatasetRow.owner == caller.owner)
    return [DatasetSummary.model_validate(shown_item(caller, row)) for row in rows]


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
