"""What the server's benchmarks share. Each starts its own servers on loopback: `python -m benchmarks.server_NAME`."""

import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.api.client import User
from tests.services import deployment, embedded

RUNNERS = ("embedded", "Celery")


@contextmanager
def serving(runner, workers=1, **settings):
    """A site and a user of it. Celery means nginx, the API, workers, Redis and PostgreSQL."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        servers = embedded(folder, **settings) if runner == "embedded" else deployment(folder, workers, **settings)
        with servers as site, User(site) as user:
            yield site, user


def follow(user, job):
    """Wait on the event stream, as the page does."""
    assert '"done"' in user.get(f"/analyses/{job['id']}/events").text.strip().splitlines()[-1], user.status(job)


def computing(site):
    """The API's and the workers' processes, with their children."""
    return [process for service in (site.api, *site.workers) for process in service.family()]
