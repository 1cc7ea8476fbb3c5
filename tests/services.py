"""Real servers on loopback, for tests and benchmarks.

    with embedded(tmp_path) as site:      # `subtyper serve` on SQLite
    with deployment(tmp_path) as site:    # nginx, the API, Celery workers, Redis and PostgreSQL, as in compose
        httpx.get(f"{site.url}/api/v1/health")

Keyword arguments are settings: `lease_seconds=2` sets SUBTYPER_LEASE_SECONDS.
"""

import os
import random
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import httpx
import psutil
import pytest

ROOT = Path(__file__).parents[1]
PASSWORD = "not-for-any-log"
_USUAL_PLACES = ("usr/sbin", "usr/local/sbin", "usr/lib/postgresql/*/bin", "usr/pgsql-*/bin", "opt/homebrew/opt/*/bin")
_ports_given = set()


def missing(what):
    """Skip the test, or fail it in CI, where everything should be installed."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(what)


def program(name):
    places = [str(folder) for pattern in _USUAL_PLACES for folder in sorted(Path("/").glob(pattern), reverse=True)]
    path = shutil.which(name, path=os.pathsep.join([os.environ.get("PATH", ""), *places]))
    return path or missing(f"{name} is not installed")


def free_port():
    """Below the range of outgoing connections, which could take the port while its server restarts."""
    while True:
        port = random.SystemRandom().randrange(10_000, 32_768)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            if port not in _ports_given:
                _ports_given.add(port)
                return port


def wait_for(condition, seconds=180, pause=0.05):
    """The condition's first true value. The default is long enough to compile the kernels on a busy machine."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s in vain"
        time.sleep(pause)
    return value


@dataclass
class Service:
    """A process that can be killed and started again. It is ready once it has written `ready` to its log."""

    command: list
    log: Path
    ready: str
    options: dict = field(default_factory=dict)
    stop_signal: int = signal.SIGTERM
    process: psutil.Popen = None

    def start(self, wait=True):
        with self.log.open("ab") as log:
            self._log_start = log.tell()
            self.process = psutil.Popen(
                list(map(str, self.command)), stdin=subprocess.DEVNULL, stdout=log, stderr=log, **self.options
            )
        return self.wait() if wait else self

    def wait(self):
        def is_ready():
            assert self.process.poll() is None, self.log.read_text()
            return self.ready.encode() in self.log.read_bytes()[self._log_start :]

        wait_for(is_ready)
        return self

    def family(self):
        return [self.process, *self.process.children(recursive=True)]

    def kill(self):
        """kill -9 of the main process alone. Returns what had been its descendants."""
        descendants = self.family()[1:]
        self.process.kill()
        self.process.wait()
        return descendants

    def stop(self):
        if self.process.poll() is None:
            self.process.resume()
            self.process.send_signal(self.stop_signal)
            try:
                self.process.wait(60)
            except psutil.TimeoutExpired:
                self.kill()
                raise

    def __enter__(self):
        return self.start(wait=False)

    def __exit__(self, *error):
        self.stop()


@dataclass
class Site:
    url: str
    data_dir: Path
    env: dict
    api: Service
    api_url: str
    workers: list = field(default_factory=list)
    redis: Service = None
    postgres: Service = None
    nginx: Service = None

    def logs(self):
        return "".join(path.read_text() for path in sorted(self.api.log.parent.glob("*.log")))


def subtyper(*arguments):
    return [sys.executable, "-m", "subtyper", *map(str, arguments)]


def _site(folder, settings):
    folder.mkdir(parents=True, exist_ok=True)
    settings = {"data_dir": folder / "data"} | settings
    env = {name: value for name, value in os.environ.items() if not name.startswith("SUBTYPER_")}
    env |= {f"SUBTYPER_{name.upper()}": str(value) for name, value in settings.items()}
    port = free_port()
    api = Service(subtyper("serve", "--port", port), folder / "api.log", "Subtyper is at", {"env": env})
    url = f"http://127.0.0.1:{port}"
    return Site(url, Path(settings["data_dir"]), env, api, url)


@contextmanager
def embedded(folder, wrapper=(), **settings):
    """`wrapper` is a command that the server's own is appended to."""
    site = _site(folder, settings)
    site.api.command[:0] = wrapper
    with site.api:
        site.api.wait()
        yield site


@contextmanager
def deployment(folder, workers=1, **settings):
    with ExitStack() as stack:
        folder.mkdir(parents=True, exist_ok=True)
        redis, broker_url = stack.enter_context(redis_server(folder))
        postgres, database_url = stack.enter_context(postgresql(folder))
        site = _site(folder, {"broker_url": broker_url, "database_url": database_url} | settings)
        site.redis, site.postgres = redis, postgres
        stack.enter_context(site.api)
        for number in range(workers):
            worker = Service(subtyper("worker"), folder / f"worker-{number}.log", "worker ready", {"env": site.env})
            site.workers.append(stack.enter_context(worker))
        home, options = stack.enter_context(unprivileged_folder())
        site.nginx, site.url = stack.enter_context(nginx(folder, site.api_url, home, options))
        for service in (site.api, *site.workers):
            service.wait()
        wait_for(lambda: answers(f"{site.url}/api/v1/ready"))
        yield site


def answers(url):
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False).status_code == 200
    return False


@contextmanager
def redis_server(folder, *options):
    """The service, and its URL."""
    port = free_port()
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", "", "--requirepass", PASSWORD]
    with Service([*command, *options], folder / "redis.log", "Ready to accept", {"cwd": folder}) as redis:
        yield redis.wait(), f"redis://:{PASSWORD}@127.0.0.1:{port}/0"


@contextmanager
def unprivileged_folder():
    """A folder, and Popen's options for a user who owns it. PostgreSQL refuses to run as root."""
    with tempfile.TemporaryDirectory(prefix="subtyper-test-") as name:
        options = {"cwd": name}
        if os.geteuid() == 0:
            shutil.chown(name, "nobody")
            options["user"] = "nobody"
        yield Path(name), options


@contextmanager
def postgresql(folder):
    """The service, and its URL."""
    initdb, port = Path(program("initdb")).resolve(), free_port()
    with unprivileged_folder() as (home, options):
        create = [initdb, "-D", home, "-U", "subtyper", "--auth=trust", "--no-sync", "--no-locale", "-E", "UTF8"]
        subprocess.run(create, check=True, capture_output=True, **options)
        command = [initdb.with_name("postgres"), "-D", home, "-h", "127.0.0.1", "-p", port, "-k", ""]
        with Service(command, folder / "postgres.log", "ready to accept", options, signal.SIGINT) as postgres:
            yield postgres.wait(), f"postgresql+psycopg://subtyper:{PASSWORD}@127.0.0.1:{port}/postgres"


@contextmanager
def nginx(folder, api_url, home, options):
    """The shipped configuration, with only its addresses and paths changed. As in its image, it is not root."""
    port, log = free_port(), folder / "nginx.log"
    text = (ROOT / "nginx/nginx.conf").read_text().replace("/tmp/", f"{home}/").replace("/etc/nginx", str(home))
    text = text.replace("listen 8080", f"listen 127.0.0.1:{port}").replace("processes auto", "processes 1")
    (home / "nginx.conf").write_text(text.replace("api:8000", api_url.removeprefix("http://")))
    log.touch()
    log.chmod(0o666)  # it opens its standard output again, by name
    command = [program("nginx"), "-e", "stderr", "-p", home, "-c", home / "nginx.conf", "-g", "daemon off;"]
    with Service(command, log, "", options) as service:
        yield service, f"http://127.0.0.1:{port}"


def certificate_in(folder):
    """A self-signed certificate for loopback, and its key."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    request = shlex.split("req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1")
    subprocess.run([program("openssl"), *request, "-out", certificate, "-keyout", key], check=True, capture_output=True)
    return certificate, key
