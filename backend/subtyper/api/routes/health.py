from fastapi import APIRouter

from subtyper.api.schemas.common import Health
from subtyper.api.services import Server
from subtyper.jobs.failures import Failure
from subtyper.version import __version__

router = APIRouter(tags=["health"])


@router.get("/health")
async def get_health() -> Health:
    """The server is running."""
    return Health(status="ok", version=__version__)


@router.get("/ready")
def get_readiness(server: Server) -> Health:
    """The database and the broker answer, and the data folder can be written."""

    def write_a_draft() -> None:
        server.store.folders.check_room()
        with server.store.folders.draft():
            pass

    checks = {"database": server.store.leases.waiting, "broker": server.broker.backlog, "data folder": write_a_draft}
    for name, check in checks.items():
        try:
            check()
        except Exception as error:
            raise Failure("not_ready", f"The {name} cannot be used ({type(error).__name__}).", 503) from None
    return Health(status="ok", version=__version__)
