"""What every request passes before its body is read, and every response on its way out."""

import time

from fastapi import Request
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from subtyper.api.access import KEY_HEADER, has_key
from subtyper.api.errors import error_response
from subtyper.api.services import Services
from subtyper.formats.limits import MAX_BYTES
from subtyper.jobs.failures import Failure
from subtyper.jobs.logs import log
from subtyper.store.settings import Settings

# The page's components and Plotly set styles inline, and draw heatmaps and exports as data: and blob: images.
CONTENT_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": CONTENT_POLICY,
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_READS = ("GET", "HEAD", "OPTIONS")
_METHODS = (*_READS, "POST", "PUT", "PATCH", "DELETE")
_OPEN = ("/api/v1/health", "/api/v1/ready", "/api/v1/session", "/api/v1/openapi.json", "/api/v1/docs")
_JSON_BYTES = 8 * 2**20
_GMT_BYTES = 64 * 2**20  # twice all of MSigDB
_UPLOAD_BYTES = {"gene-sets": _GMT_BYTES} | dict.fromkeys(("datasets", "reading", "predict"), MAX_BYTES + _JSON_BYTES)


class Gate:
    def __init__(self, app: ASGIApp, services: Services) -> None:
        self._app = app
        self._services = services

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        started = time.perf_counter()
        status = None

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                headers.setdefault("Cache-Control", "no-store" if _is_data(request) else "no-cache")
            await send(message)

        try:
            _admit(request, self._services.settings)
            await self._app(scope, _limited(request, receive), send_with_headers)
        except ClientDisconnect:
            return
        except Exception as error:
            response = error_response(error)
            if status is None:
                await response(scope, receive, send_with_headers)
        self._record(request, status, time.perf_counter() - started)

    def _record(self, request: Request, status: int | None, seconds: float) -> None:
        # The route's name, never the path, which holds a secret id.
        route = getattr(request.scope.get("route"), "name", None) or "other"
        method = request.method if request.method in _METHODS else "other"
        self._services.metrics.requests.labels(method, route, status).observe(seconds)
        if method not in _READS or (status or 0) >= 400:
            log.info("request", method=method, route=route, status=status, seconds=round(seconds, 3))


def _is_data(request: Request) -> bool:
    return str(request.scope["path"]).startswith(("/api/", "/metrics"))


def _admit(request: Request, settings: Settings) -> None:
    host = request.headers.get("host", "").lower()
    name, _, port = host.rpartition(":")
    if (name if port.isdigit() else host) not in settings.hosts:
        advice = "The administrator can add it to SUBTYPER_ALLOWED_HOSTS."
        raise Failure("unknown_host", f"This server does not answer to the name in the Host header. {advice}", 400)
    if request.method not in _READS and _is_cross_site(request, host):
        raise Failure("cross_site", "Another site's page sent this request, so it was refused.", 403)
    if _is_data(request) and request.scope["path"] not in _OPEN and not has_key(settings, request):
        raise Failure("access_key_needed", f"This server is closed. Send its access key in {KEY_HEADER}.", 401)


def _is_cross_site(request: Request, host: str) -> bool:
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("origin")
    return origin is not None and origin.lower().partition("://")[2] != host


def _limited(request: Request, receive: Receive) -> Receive:
    """`receive`, refusing a body past the limit: at once if its length is declared, else as it arrives."""
    limit = _UPLOAD_BYTES.get(request.scope["path"].rpartition("/")[2], _JSON_BYTES)
    too_large = Failure("too_large", f"The request is past the limit of {limit:,} bytes.", 413)
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    received = 0

    async def counted() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise too_large
        return message

    return counted
