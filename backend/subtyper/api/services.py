"""What the routes work with."""

import threading
from typing import Annotated

from anyio import CapacityLimiter
from fastapi import Depends, Request

from subtyper.api.metrics import Metrics
from subtyper.jobs import brokers
from subtyper.jobs.reconciler import Reconciler
from subtyper.jobs.requests.runner import RequestRunner
from subtyper.store.settings import Settings
from subtyper.store.store import Store


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.store = Store(settings)
        self.broker = brokers.connect(self.store)
        self.reconciler = Reconciler(self.store, self.broker)
        self.requests = RequestRunner(settings.request_memory)
        self.metrics = Metrics(self.store)
        # Status requests have threads of their own, so uploads cannot hold them up. More would only fight for the GIL.
        self.polls = CapacityLimiter(4)
        self.stopping = threading.Event()

    def close(self) -> None:
        self.reconciler.close()
        self.broker.close()
        self.requests.close()
        self.store.close()


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


Server = Annotated[Services, Depends(_services)]
