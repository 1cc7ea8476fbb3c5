"""What a finished analysis shows."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from subtyper.api.access import Caller
from subtyper.api.downloads import DOWNLOAD, download, stored_json
from subtyper.api.routes.analyses import Found
from subtyper.api.routes.datasets import MULTIPART, Draft, receive
from subtyper.api.routes.jobs import result_folder
from subtyper.api.schemas.datasets import PredictionForm
from subtyper.api.schemas.results import Code, Contents, Figure, Prediction, Result, Table
from subtyper.api.services import Server
from subtyper.errors import Notice
from subtyper.formats import Reading
from subtyper.jobs import views
from subtyper.jobs.intake import Upload
from subtyper.options.spec import MAX_K, Spec
from subtyper.present.code import snippets
from subtyper.present.figures import View
from subtyper.store.tables import DatasetRow

router = APIRouter(prefix="/analyses/{id}", tags=["results"])


async def _folder(row: Found, server: Server) -> Path:
    return result_folder(server, row)


Folder = Annotated[Path, Depends(_folder)]
K = Annotated[int | None, Query(ge=1, le=MAX_K, description="By default, best_k.")]


@router.get("/result", response_model=Result)
def get_result(folder: Folder) -> Response:
    return stored_json(folder / "result.json")


@router.get("/contents")
async def get_contents(folder: Folder, server: Server) -> Contents:
    """The figures, tables and files that this analysis has."""
    return Contents.model_validate(await server.errands.quick(partial(views.contents, folder)))


@router.get("/findings")
async def get_findings(folder: Folder, server: Server, k: K = None) -> list[Notice]:
    """Signs that the groups follow a batch or the depth of sequencing."""
    return await server.errands.quick(partial(views.findings, folder, k))


@router.get("/figures/{name}", response_model=Figure)
async def get_figure(name: str, view: Annotated[View, Query()], folder: Folder, server: Server) -> Response:
    drawn = await server.errands.quick(partial(views.figure, folder, name, view))
    return Response(drawn, media_type="application/json")


@router.get("/tables/{name}")
async def get_table(name: str, query: Annotated[views.TableQuery, Query()], folder: Folder, server: Server) -> Table:
    return Table.model_validate(await server.errands.quick(partial(views.table, folder, name, query)))


@router.get("/files/{name}", response_class=Response, responses=DOWNLOAD)
async def get_file(name: str, folder: Folder, server: Server, k: K = None) -> Response:
    """Such as assignments.csv, report.html or tables.xlsx. `contents` lists them."""
    return download(name, await server.errands.slow(partial(views.file, folder, name, k)))


@router.get("/archive", response_class=Response, responses=DOWNLOAD)
async def get_archive(folder: Folder, server: Server) -> Response:
    """The report, the tables and the spec, in one zip."""
    return download("subtyper.zip", await server.errands.slow(partial(views.archive, folder)))


@router.get("/code")
def get_code(row: Found, folder: Folder, server: Server, request: Request) -> Code:
    """The Python, command line and curl that repeat the analysis."""
    reading = Reading.model_validate(json.loads((folder / "result.json").read_bytes())["provenance"]["reading"])
    datasets = server.store.datasets.where(DatasetRow.key.in_(row.dataset_keys))
    code = snippets(
        Spec.parse(row.options),
        file=reading.file or row.dataset_names[0],
        parts=Upload(server.store.datasets.folder(row.dataset_keys[0])).file_names(),
        annotations=reading.annotation_files,
        reading=reading.options.given(),
        example=datasets[0].example if datasets else None,
        base_url=str(request.base_url).rstrip("/"),
    )
    return Code.model_validate(code)


@router.post("/predict")
async def predict(
    form: Annotated[PredictionForm, MULTIPART], folder: Folder, server: Server, caller: Caller, draft: Draft
) -> Prediction:
    """Assign new samples to the groups. Their file is not kept."""
    await run_in_threadpool(receive, server, caller, form, draft)
    assigned = await server.errands.slow(partial(views.predict, folder, draft, form.read_options(), form.k))
    return Prediction.model_validate(assigned)
