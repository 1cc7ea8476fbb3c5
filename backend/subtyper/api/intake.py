"""Making datasets of the files that a caller sends."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends
from fastapi.concurrency import contextmanager_in_threadpool, run_in_threadpool

from subtyper.api.access import Caller, Writer
from subtyper.api.computing import Compute
from subtyper.api.forms import ReceivedFile
from subtyper.api.schemas.datasets import NewDataset
from subtyper.api.services import Server
from subtyper.api.shown import shown_dataset
from subtyper.jobs.requests import intake
from subtyper.jobs.requests.intake import Like, Upload, file_name
from subtyper.prepare.preview import Preview
from subtyper.store.tables import DatasetRow


async def _until_the_end() -> AsyncIterator[AsyncExitStack]:
    async with AsyncExitStack() as stack:
        yield stack


class Drafts:
    """Folders for uploads. Each is removed when the request ends, unless it has become a dataset."""

    def __init__(
        self,
        server: Server,
        caller: Caller,
        stack: Annotated[AsyncExitStack, Depends(_until_the_end, scope="function")],
    ) -> None:
        self._store, self._caller, self._stack = server.store, caller, stack

    async def new(self) -> Upload:
        folder: Path = await self._stack.enter_async_context(contextmanager_in_threadpool(self._store.folders.draft()))
        return Upload(folder)

    async def receive(self, upload: Upload, files: list[ReceivedFile], annotations: list[ReceivedFile]) -> None:
        def move() -> None:
            self._store.quotas.check_upload(self._caller.owner, sum(part.size or 0 for part in [*files, *annotations]))
            is_alone = len(files) == 1 and not upload.files()
            for part in files:
                upload.add_file(file_name(str(part.filename)) if is_alone else str(part.filename), part.path)
            for part in annotations:
                upload.add_annotations(str(part.filename), part.path)

        await run_in_threadpool(move)


Drafting = Annotated[Drafts, Depends(scope="function")]


@dataclass(frozen=True)
class Read:
    upload: Upload
    preview: Preview

    @property
    def layer(self) -> str | None:
        reading = self.preview.reading
        return reading.options.sheet if reading.options.sheet in reading.layers else None


class Intake:
    def __init__(self, server: Server, writer: Writer, compute: Compute, drafts: Drafting) -> None:
        self._store, self._writer, self._compute = server.store, writer, compute
        self.drafts = drafts

    async def copy_of(self, row: DatasetRow, but_files: list[str], but_annotations: list[str]) -> Upload:
        upload, earlier = await self.drafts.new(), Upload(self._store.datasets.folder(row.key))
        await run_in_threadpool(upload.copy_upload, earlier, but_files, but_annotations)
        return upload

    async def read(self, upload: Upload, options: dict[str, Any], like: Like | None = None) -> Read:
        return Read(upload, await self._compute.slow(intake.read_dataset, upload, options, like))

    async def keep(self, read: Read, **columns: Any) -> DatasetRow:
        columns |= {"n_samples": read.preview.n_samples, "n_features": read.preview.n_features, "layer": read.layer}
        return await run_in_threadpool(
            self._store.datasets.add, read.upload.dataset, owner=self._writer.owner, **columns
        )

    async def shown(self, row: DatasetRow) -> NewDataset:
        shown = await run_in_threadpool(shown_dataset, self._store, self._writer, row)
        return NewDataset.model_validate(shown | {"token": self._writer.token})


New = Annotated[Intake, Depends(scope="function")]
