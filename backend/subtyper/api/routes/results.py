"""What a finished analysis shows. Every route follows its display, so what the owner has hidden is in none."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from subtyper.api.access import Caller
from subtyper.api.computing import Compute
from subtyper.api.downloads import DOWNLOAD, download, made_json
from subtyper.api.forms import MULTIPART, FormRoute, ReceivedFile
from subtyper.api.intake import Drafting
from subtyper.api.routes.analyses import Found, Stored
from subtyper.api.schemas.datasets import PredictionForm
from subtyper.api.schemas.results import Code, Contents, Figure, Prediction, Result, Table
from subtyper.api.shown import shown_options
from subtyper.api.submission import check_layer_names
from subtyper.errors import InputError, Notice
from subtyper.jobs.requests import views
from subtyper.jobs.requests.paging import TableQuery
from subtyper.options.spec import MAX_K
from subtyper.present.view import View

router = APIRouter(prefix="/analyses/{id}", tags=["results"], route_class=FormRoute)

K = Annotated[int | None, Query(ge=1, le=MAX_K, description="By default, best_k.")]
Asked = Annotated[View, Query()]


@router.get("/result", response_model=Result)
async def get_result(analysis: Stored, compute: Compute) -> Response:
    return made_json(await compute.quick(views.summary, analysis))


@router.get("/contents")
async def get_contents(row: Found, analysis: Stored, compute: Compute, caller: Caller) -> Contents:
    """The figures, tables and files that this analysis has, and the annotations that they carry."""
    contents = await compute.quick(views.contents, analysis)
    return Contents.model_validate(contents if caller.owns(row) else contents | {"hidden": [], "identifiers": {}})


@router.get("/findings")
async def get_findings(analysis: Stored, compute: Compute, k: K = None) -> list[Notice]:
    """Signs that the groups follow a batch or the depth of sequencing."""
    return await compute.quick(views.findings, analysis, k)


@router.get("/figures/{name}", response_model=Figure)
async def get_figure(name: str, view: Asked, analysis: Stored, compute: Compute) -> Response:
    """It also takes the `controls` that `contents` lists for it."""
    return made_json(await compute.quick(views.figure, analysis, name, view))


@router.get("/tables/{name}")
async def get_table(name: str, query: Annotated[TableQuery, Query()], analysis: Stored, compute: Compute) -> Table:
    return Table.model_validate(await compute.quick(views.table, analysis, name, query))


@router.get("/files/{name}", response_class=Response, responses=DOWNLOAD)
async def get_file(name: str, view: Asked, analysis: Stored, compute: Compute) -> Response:
    """Such as assignments.csv, report.html or tables.xlsx. `contents` lists them."""
    return download(*await compute.slow(views.file, analysis, name, view))


@router.get("/archive", response_class=Response, responses=DOWNLOAD)
async def get_archive(view: Asked, analysis: Stored, compute: Compute) -> Response:
    """The report, the tables and the spec, in one zip."""
    return download(*await compute.slow(views.archive, analysis, view))


@router.get("/code")
async def get_code(
    row: Found, analysis: Stored, compute: Compute, caller: Caller, request: Request, k: K = None
) -> Code:
    """The Python, command line and curl that repeat the analysis, and save it at k."""
    if k or analysis.display.names:  # names are given at a k
        k = await compute.quick(views.checked_k, analysis, k)
    repeat = replace(shown_options(caller, row, k), agreement=analysis.additions.agreement is not None)
    return Code(python=repeat.python(), cli=repeat.command_line(), curl=repeat.curl(str(request.base_url).rstrip("/")))


@router.post("/predict")
async def predict(
    form: Annotated[PredictionForm, MULTIPART],
    row: Found,
    analysis: Stored,
    compute: Compute,
    caller: Caller,
    drafts: Drafting,
) -> Prediction:
    """Assign new samples to the groups, and keep nothing. `predictions` keeps them with the analysis."""
    files: dict[str | None, list[ReceivedFile]] = {None: form.file}
    if form.layer or row.has_layers:
        check_layer_names(row, form.layer)
        if len(form.layer) != len(form.file):
            raise InputError(f"There are {len(form.file)} files and {len(form.layer)} layers. Give a layer for each.")
        files = {layer: [] for layer in form.layer}
        for layer, part in zip(form.layer, form.file, strict=True):
            files[layer].append(part)
    uploads = {layer: await drafts.new() for layer in files}
    for name, upload in uploads.items():
        await drafts.receive(upload, files[name], form.annotations)
    assigned = await compute.slow(views.predict, analysis, uploads, form.read_options(), form.k, caller.owns(row))
    return Prediction.model_validate(assigned)
