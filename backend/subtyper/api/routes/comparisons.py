from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, Response

from subtyper.api.access import Caller
from subtyper.api.downloads import DOWNLOAD, download
from subtyper.api.routes.jobs import find_job, job_router, result_folder
from subtyper.api.schemas.common import Rename
from subtyper.api.schemas.jobs import Comparison, ComparisonRequest, NewComparison
from subtyper.api.schemas.results import ComparisonResult
from subtyper.api.services import Server
from subtyper.api.shown import shown_job
from subtyper.api.submission import Queue, find_datasets
from subtyper.errors import InputError, listed
from subtyper.store.tables import JobRow

router = job_router("comparison", "comparisons", Comparison)


def _comparison(id: str, server: Server) -> JobRow:
    return find_job(server, "comparison", id)


Found = Annotated[JobRow, Depends(_comparison)]


async def _folder(row: Found, server: Server) -> Path:
    return result_folder(server, row)


Folder = Annotated[Path, Depends(_folder)]


@router.post("", status_code=202)
async def submit_comparison(body: ComparisonRequest, server: Server, queue: Queue) -> NewComparison:
    """Queue a grid of specs on one or more datasets."""
    datasets = await find_datasets(server.store, body.dataset_ids, body.dataset_names)
    name = body.name or listed(body.dataset_names or (row.name for row in datasets.values()), most=2)
    grid = body.grid.model_dump(mode="json")
    return NewComparison.model_validate(await queue.submit("comparison", datasets, grid, name=name))


@router.patch("/{id}", response_model=Comparison)
def rename_comparison(body: Rename, row: Found, server: Server, caller: Caller) -> dict[str, Any]:
    return shown_job(server.store, caller, server.store.jobs.change(caller.must_own(row), name=body.name))


@router.get("/{id}/result")
def get_comparison_result(folder: Folder) -> ComparisonResult:
    return ComparisonResult.model_validate_json((folder / "result.json").read_bytes())


@router.get("/{id}/files/{name}", response_class=Response, responses=DOWNLOAD)
def get_comparison_file(name: str, folder: Folder) -> Response:
    """result.json, or a table as <name>.csv."""
    names = sorted(path.name for path in folder.iterdir())
    if name not in names:
        raise InputError(f"This comparison has no such file. It has {listed(names, 20)}.", "not_found")
    return download(name, (folder / name).read_bytes())
