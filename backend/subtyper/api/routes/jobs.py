"""The routes that all kinds of job have in common."""

import asyncio
import time
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Annotated, Any

from anyio import to_thread
from fastapi import APIRouter, Depends
from fastapi.sse import EventSourceResponse
from sqlalchemy.exc import SQLAlchemyError

from subtyper.api.access import Caller, Identity, find, not_found
from subtyper.api.schemas.jobs import Job
from subtyper.api.services import Server, Services
from subtyper.api.shown import shown_job, shown_jobs
from subtyper.jobs.failures import Failure
from subtyper.store.tables import ACTIVE, JobRow


def find_job(server: Services, noun: str, id: str) -> JobRow:
    row = find(server.store.jobs, id, noun)
    if row.noun != noun:
        raise not_found(noun)
    return row


def result_folder(server: Services, row: JobRow) -> Path:
    if row.status in ACTIVE:
        raise Failure("not_finished", f"The {row.kind} is still {row.status}. Ask again when its status is done.", 409)
    if row.status != "done":
        reason = row.error["message"] if row.error else "It was cancelled."
        raise Failure("no_result", f"The {row.kind} has no result. {reason}", 409)
    return server.store.jobs.folder(row.key)


def job_router(noun: str, plural: str, model: type[Job], stands_alone: bool = True) -> APIRouter:
    """A job that `stands_alone` has a list and a link of its own."""
    router = APIRouter(prefix=f"/{plural}", tags=[plural])

    def found(id: str, server: Server) -> JobRow:
        return find_job(server, noun, id)

    def owned(id: str, server: Server, caller: Caller) -> JobRow:
        return caller.must_own(find_job(server, noun, id))

    def show(server: Services, caller: Identity, row: JobRow) -> Job:
        return model.model_validate(shown_job(server.store, caller, row))

    @router.get("/{id}", name=f"get_{noun}", response_model=model)
    async def get(id: str, server: Server, caller: Caller) -> Job:
        """Status and progress."""
        return await to_thread.run_sync(lambda: show(server, caller, found(id, server)), limiter=server.polls)

    @router.get("/{id}/events", name=f"watch_{noun}", response_class=EventSourceResponse, response_model=None)
    async def watch(
        row: Annotated[JobRow, Depends(found)], server: Server, caller: Caller
    ) -> AsyncIterator[dict[str, Any]]:
        """The same as server-sent events: one at once and one for each change. The stream ends with the job."""
        started, last = time.monotonic(), None
        while not server.stopping.is_set():
            try:
                job = await get(row.id, server, caller)
            except (Failure, SQLAlchemyError):
                return  # the client connects again, and is told why
            if job != last:
                yield job.model_dump(mode="json")
            if job.status not in ACTIVE:
                return
            last = job
            # Most jobs end within a second, and the longer one has taken the less a delay matters.
            await asyncio.sleep(min(0.02 + (time.monotonic() - started) / 20, 0.5))

    @router.post("/{id}/cancel", name=f"cancel_{noun}", response_model=model)
    def cancel(row: Annotated[JobRow, Depends(owned)], server: Server, caller: Caller) -> Job:
        """Stop it. One that has already ended stays as it is."""
        return show(server, caller, server.store.jobs.cancel(row))

    @router.delete("/{id}", name=f"delete_{noun}", status_code=204)
    def delete(row: Annotated[JobRow, Depends(owned)], server: Server) -> None:
        """Stop it if it is running, and delete it with its files."""
        server.store.jobs.delete(row.key)

    if not stands_alone:
        return router

    @router.get("", name=f"list_{plural}", response_model=list[model])  # type: ignore[valid-type]
    def list_own(server: Server, caller: Caller) -> list[dict[str, Any]]:
        """The caller's own, newest first."""
        rows = server.store.jobs.where(JobRow.owner == caller.owner, JobRow.kind == noun)
        return shown_jobs(server.store, caller, rows)

    @router.post("/{id}/link", name=f"withdraw_{noun}_link", response_model=model)
    def withdraw_link(row: Annotated[JobRow, Depends(owned)], server: Server, caller: Caller) -> Job:
        """Give it a new id. The old link stops working."""
        return show(server, caller, server.store.jobs.withdraw_link(row))

    return router
