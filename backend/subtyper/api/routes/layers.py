"""Several omics layers. Each is a dataset of its own."""

from typing import Any

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool

from subtyper.api.access import Caller
from subtyper.api.computing import Compute
from subtyper.api.intake import Intake, New, Read
from subtyper.api.routes.datasets import Found
from subtyper.api.schemas.datasets import LayersRequest, NewDataset
from subtyper.api.schemas.jobs import OnDatasets
from subtyper.api.services import Server
from subtyper.api.shown import reading_of
from subtyper.api.submission import find_layers, folders_of
from subtyper.errors import InputError, listed
from subtyper.jobs.failures import Failure
from subtyper.jobs.inputs import Inputs
from subtyper.jobs.requests import intake
from subtyper.layers.info import Overlap
from subtyper.store.tables import DatasetRow

router = APIRouter(tags=["layers"])

# The other options name the rows and columns of one table.
_FOR_EVERY_TABLE = {"samples_in", "missing", "decimal", "encoding"}


@router.post("/datasets/{id}/layers", status_code=201)
async def take_layers(
    row: Found, server: Server, caller: Caller, new: New, body: LayersRequest | None = None
) -> list[NewDataset]:
    """Make a dataset of each layer that a study, a MuData or a folder offers in `preview.reading.layers`.

    Without `options`, a layer that the caller has taken before is given again.
    """
    body, reading = body or LayersRequest(), await run_in_threadpool(reading_of, server.store, row)
    names = list(dict.fromkeys(body.names or reading.layers))
    if not names:
        raise InputError("This dataset has only one matrix. Upload each of the other layers as a dataset.", "no_layers")
    if unknown := [name for name in names if name not in reading.layers]:
        raise InputError(f"There is no layer '{unknown[0]}'. There are: {listed(reading.layers, 20) or 'none'}.")
    options = reading.options.model_dump(include=_FOR_EVERY_TABLE, exclude_defaults=True) | body.options.given()
    owned = [] if body.options.given() else await run_in_threadpool(server.store.datasets.owned_by, caller.owner)
    taken = {each.layer: each for each in reversed(owned) if each.taken_from == row.key}
    reads = {name: await _read_layer(new, row, name, options) for name in names if name not in taken}
    for name, read in reads.items():
        taken[name] = await new.keep(read, name=row.name_for(name), example=row.example, taken_from=row.key)
    return [await new.shown(taken[name]) for name in names]


async def _read_layer(new: Intake, row: DatasetRow, name: str, options: dict[str, Any]) -> Read:
    try:
        return await new.read(await new.copy_of(row, [], []), options | {"sheet": name})
    except Failure as failure:
        failure.message = f"In the layer {name}: {failure.message}"
        raise


@router.post("/overlap")
async def get_overlap(body: OnDatasets, server: Server, compute: Compute) -> Overlap:
    """Which samples the layers share. Nothing is stored."""
    return await compute.quick(
        intake.overlap, Inputs({}, folders_of(server.store, await find_layers(server.store, body)))
    )
