"""Several omics layers. Each is a dataset of its own."""

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool

from subtyper.api.computing import Compute
from subtyper.api.intake import New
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

router = APIRouter(tags=["layers"])

# The other options name the rows and columns of one table.
_FOR_EVERY_TABLE = {"samples_in", "missing", "decimal", "encoding"}


@router.post("/datasets/{id}/layers", status_code=201)
async def take_layers(row: Found, server: Server, new: New, body: LayersRequest | None = None) -> list[NewDataset]:
    """Make a dataset of each layer that a study, a MuData or a folder offers in `preview.reading.layers`."""
    body, reading = body or LayersRequest(), await run_in_threadpool(reading_of, server.store, row)
    names = list(dict.fromkeys(body.names or reading.layers))
    if not names:
        raise InputError("This dataset has only one matrix. Upload each of the other layers as a dataset.", "no_layers")
    if unknown := [name for name in names if name not in reading.layers]:
        raise InputError(f"There is no layer '{unknown[0]}'. There are: {listed(reading.layers, 20) or 'none'}.")
    options = reading.options.model_dump(include=_FOR_EVERY_TABLE, exclude_defaults=True) | body.options.given()
    layers = {}
    for name in names:
        try:
            layers[name] = await new.read(await new.copy_of(row, [], []), options | {"sheet": name})
        except Failure as failure:
            failure.message = f"In the layer {name}: {failure.message}"
            raise
    return [await new.keep(read, name=row.name_for(layer), example=row.example) for layer, read in layers.items()]


@router.post("/overlap")
async def get_overlap(body: OnDatasets, server: Server, compute: Compute) -> Overlap:
    """Which samples the layers share. Nothing is stored."""
    return await compute.quick(
        intake.overlap, Inputs({}, folders_of(server.store, await find_layers(server.store, body)))
    )
