"""The application: the API under /api/v1, metrics, and the page."""

import base64
import hashlib
import mimetypes
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Response
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST

from subtyper.api import access, errors
from subtyper.api.gate import CONTENT_POLICY, Gate
from subtyper.api.routes import additions, analyses, comparisons, datasets, gene_sets, health, layers, results, session
from subtyper.api.services import Server, Services
from subtyper.version import __version__

PAGE = Path(__file__).parents[1] / "static"
_PREFIX = "/api/v1"
_OPENAPI = f"{_PREFIX}/openapi.json"
_SWAGGER = "/swagger"
_PAGE_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html", ".svg": "image/svg+xml"}


def describe_api() -> FastAPI:
    """The routes alone, which is all that the OpenAPI document needs."""
    app = FastAPIOffline(
        title="Subtyper",
        version=__version__,
        summary="Upload a table, submit an analysis, poll its status, fetch its result.",
        openapi_url=_OPENAPI,
        docs_url=None,
        redoc_url=None,
        static_url=_SWAGGER,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        # Traces would carry paths, which hold secret ids.
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    for module in (health, session, datasets, layers, analyses, results, gene_sets, additions, comparisons):
        app.include_router(module.router, prefix=_PREFIX, responses=errors.RESPONSES)
    app.openapi = partial(_with_optional_credentials, app.openapi)  # type: ignore[method-assign]
    return app


def _with_optional_credentials(generate: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """FastAPI's own security dependencies would describe them as required."""
    document = generate()
    document["components"]["securitySchemes"] = access.SCHEMES
    return document | {"security": [{}, *({name: []} for name in access.SCHEMES)]}


def create_app(services: Services) -> FastAPI:
    # Hosts differ, and some have no table of types. Browsers and nginx go by these.
    for suffix, media_type in _PAGE_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = describe_api()
    app.state.services = services
    errors.install(app)
    app.add_middleware(Gate, services=services)
    app.get("/metrics", include_in_schema=False)(get_metrics)
    app.get(f"{_PREFIX}/docs", include_in_schema=False)(get_docs)
    # The page's routes are in the fragment, so an unknown path is simply not found.
    if PAGE.is_dir():
        app.frontend("/", directory=PAGE, fallback=None)
    return app


def get_metrics(server: Server) -> Response:
    return Response(server.metrics.render(), media_type=CONTENT_TYPE_LATEST)


def get_docs() -> Response:
    """Swagger UI, from this origin. The policy lets its one inline script run."""
    page = get_swagger_ui_html(
        openapi_url=_OPENAPI,
        title="Subtyper API",
        swagger_js_url=f"{_SWAGGER}/swagger-ui-bundle.js",
        swagger_css_url=f"{_SWAGGER}/swagger-ui.css",
        swagger_favicon_url=f"{_SWAGGER}/favicon.png",
    )
    (script,) = re.findall(rb"<script>(.*?)</script>", page.body, re.DOTALL)
    digest = base64.b64encode(hashlib.sha256(script).digest()).decode()
    page.headers["Content-Security-Policy"] = f"{CONTENT_POLICY}; script-src 'self' 'sha256-{digest}'"
    return page
