from collections.abc import AsyncIterator
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Form
from fastapi.concurrency import contextmanager_in_threadpool, run_in_threadpool

from subtyper import examples
from subtyper.api.access import Caller, Identity, Writer, find
from subtyper.api.computing import Compute
from subtyper.api.schemas.common import Rename
from subtyper.api.schemas.datasets import Dataset, DatasetSummary, NewDataset, RereadingForm, UploadForm
from subtyper.api.services import Server, Services
from subtyper.api.shown import shown_dataset, shown_item
from subtyper.jobs.requests import intake
from subtyper.jobs.requests.intake import Upload, file_name
from subtyper.options.spec import Spec
from subtyper.prepare.preview import Grouping
from subtyper.store.tables import DatasetRow

router = APIRouter(tags=["datasets"])

MULTIPART = Form(media_type="multipart/form-data")
_OPTIONAL_BODY = {"requestBody": {"required": False}}


async def _draft(server: Server) -> AsyncIterator[Path]:
    async with contextmanager_in_threadpool(server.store.folders.draft()) as folder:
        yield folder


def _dataset(id: str, server: Server) -> DatasetRow:
    return find(server.store.datasets, id, "dataset")


Draft = Annotated[Path, Depends(_draft, scope="function")]
Found = Annotated[DatasetRow, Depends(_dataset)]


def receive(server: Services, caller: Identity, form: UploadForm | RereadingForm, draft: Path) -> None:
    """Put a form's files in the draft."""
    server.store.quotas.check_upload(caller.owner, sum(part.size or 0 for part in [*form.file, *form.annotations]))
    upload = Upload(draft)
    for part in form.file:
        name = part.filename or ""
        upload.add_file(name if len(form.file) > 1 or upload.files() else file_name(name), part.file)
    for part in form.annotations:
        upload.add_annotations(part.filename or "", part.file)


class Intake:
    """Makes a dataset of the files that are put in a draft."""

    def __init__(self, server: Server, writer: Writer, compute: Compute, draft: Draft) -> None:
        self._server, self._writer, self._compute, self._draft = server, writer, compute, draft
        self.upload = Upload(draft)

    async def receive(self, form: UploadForm | RereadingForm) -> None:
        await run_in_threadpool(receive, self._server, self._writer, form, self._draft)

    async def keep(self, options: dict[str, Any], **columns: Any) -> NewDataset:
        store, writer = self._server.store, self._writer
        preview = await self._compute.slow(intake.read_dataset, self._draft, options)

        def add() -> NewDataset:
            shape: dict[str, Any] = {"n_samples": preview.n_samples, "n_features": preview.n_features}
            row = store.datasets.add(self._draft, owner=writer.owner, **shape, **columns)
            return NewDataset.model_validate(shown_dataset(store, writer, row) | {"token": writer.token})

        return await run_in_threadpool(add)

    async def reread(self, row: DatasetRow, form: RereadingForm, replacing: DatasetRow | None = None) -> NewDataset:
        earlier = Upload(self._server.store.datasets.folder(row.key))
        await run_in_threadpool(self.upload.copy_upload, earlier, form.remove_files, form.remove_annotations)
        await self.receive(form)
        example = None if form.file or form.remove_files else row.example
        return await self.keep(form.read_options(), name=row.name, example=example, replacing=replacing)


New = Annotated[Intake, Depends()]


@router.get("/examples")
async def list_examples() -> list[examples.Example]:
    """The built-in data sets. The first has clear groups."""
    return list(examples.EXAMPLES.values())


@router.post("/examples/{name}", status_code=201)
async def load_example(name: str, new: New) -> NewDataset:
    """Make a dataset of an example."""
    await run_in_threadpool(new.upload.copy_files, *examples.files(name))
    return await new.keep({}, name=examples.EXAMPLES[name].title, example=name)


@router.post("/datasets", status_code=201)
async def upload_dataset(form: Annotated[UploadForm, MULTIPART], new: New) -> NewDataset:
    """Upload a table, and learn how it was read."""
    await new.receive(form)
    return await new.keep(form.read_options(), name=await run_in_threadpool(new.upload.name))


@router.post("/datasets/{id}/reading", status_code=201, openapi_extra=_OPTIONAL_BODY)
async def reread_dataset(form: Annotated[RereadingForm, MULTIPART], row: Found, new: New) -> NewDataset:
    """Read the same files as a new dataset, with these options in place of the old, and files added or removed."""
    return await new.reread(row, form)


@router.put("/datasets/{id}/reading", openapi_extra=_OPTIONAL_BODY)
async def correct_reading(
    form: Annotated[RereadingForm, MULTIPART], row: Found, caller: Caller, new: New
) -> NewDataset:
    """The same, but in this dataset's place and under its id. Earlier analyses keep the reading that they used."""
    return await new.reread(row, form, replacing=caller.must_own(row))


@router.post("/datasets/{id}/replicates")
async def preview_replicates(spec: Spec, row: Found, server: Server, compute: Compute) -> Grouping | None:
    """The specimens that these options would group the samples into, or null. Nothing is stored."""
    return await compute.quick(intake.replicates, server.store.datasets.folder(row.key), spec)


@router.get("/datasets")
def list_datasets(server: Server, caller: Caller) -> list[DatasetSummary]:
    """The caller's own, newest first."""
    rows = server.store.datasets.owned_by(caller.owner)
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
