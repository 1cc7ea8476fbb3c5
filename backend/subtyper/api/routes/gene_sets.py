"""Users' GMT files, kept with an analysis."""

from typing import Annotated

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool

from subtyper.api.access import Caller
from subtyper.api.computing import Compute
from subtyper.api.forms import MULTIPART, FormRoute
from subtyper.api.routes.analyses import Owned, Stored
from subtyper.api.schemas.datasets import GeneSetsForm
from subtyper.api.schemas.jobs import Analysis
from subtyper.api.services import Server
from subtyper.api.shown import shown_job
from subtyper.jobs.requests import views
from subtyper.jobs.requests.intake import file_name, stem

router = APIRouter(prefix="/analyses/{id}/gene-sets", tags=["analyses"], route_class=FormRoute)


@router.post("")
async def add_gene_sets(
    form: Annotated[GeneSetsForm, MULTIPART],
    row: Owned,
    analysis: Stored,
    server: Server,
    caller: Caller,
    compute: Compute,
) -> Analysis:
    """Test these sets too. Each collection is named after its file, and replaces one of the same name."""
    names = [file_name(str(part.filename)) for part in form.file]
    counts = [await compute.slow(views.count_gene_sets, analysis, part.path) for part in form.file]

    def keep() -> Analysis:
        changed = row
        for part, name, n_sets in zip(form.file, names, counts, strict=True):
            changed = server.store.jobs.attach(row, stem(name), part.path, file=name, n_sets=n_sets)
        return Analysis.model_validate(shown_job(server.store, caller, changed))

    return await run_in_threadpool(keep)


@router.delete("/{name}")
def remove_gene_sets(name: str, row: Owned, server: Server, caller: Caller) -> Analysis:
    return Analysis.model_validate(shown_job(server.store, caller, server.store.jobs.detach(row, name)))
