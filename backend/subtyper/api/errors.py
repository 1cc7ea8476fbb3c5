"""Every error has one shape: {"error": {"code", "message"}}."""

import json
import reprlib
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from sqlalchemy.exc import DBAPIError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from starlette.exceptions import HTTPException
from starlette.routing import compile_path

from subtyper.api.schemas.common import ErrorResponse
from subtyper.errors import InputError
from subtyper.jobs.failures import Failure, as_failure, disk_full
from subtyper.jobs.logs import log
from subtyper.store.quotas import OverQuota

# Spelt out, as FastAPI would otherwise give errors the media type of the route's stream or file.
_BODY = {
    "model": ErrorResponse,
    "content": {"application/json": {"schema": {"$ref": "#/components/schemas/ErrorResponse"}}},
}
RESPONSES: dict[int | str, dict[str, Any]] = {
    "4XX": _BODY | {"description": "The request was refused. 429 comes with Retry-After."},
    "5XX": _BODY | {"description": "503 while the database is away; 507 when the disk is full."},
}


def install(app: FastAPI) -> None:
    """FastAPI has its own answers to these two. All other exceptions reach the gate."""

    async def handle(request: Request, error: Exception) -> Response:
        response = error_response(error)
        if response.status_code == 405 and (methods := _methods_at(app, request.scope["path"])):
            response.headers["Allow"] = ", ".join(methods)
        return response

    app.add_exception_handler(HTTPException, handle)
    app.add_exception_handler(RequestValidationError, handle)


def _methods_at(app: FastAPI, path: str) -> list[str]:
    """The router names only those of the first route on the path."""
    documented = app.openapi()["paths"].items()
    return [
        method.upper() for pattern, methods in documented if compile_path(pattern)[0].match(path) for method in methods
    ]


def error_response(error: BaseException) -> Response:
    if isinstance(error, HTTPException):
        # FastAPI wraps whatever goes wrong while it reads a body.
        if isinstance(error.__cause__, Failure | OSError):
            return error_response(error.__cause__)
        code = HTTPStatus(error.status_code).name.lower()
        message = f"{str(error.detail).rstrip('.')}. The API is described at /api/v1/docs."
        return _response(Failure(code, message, error.status_code), error.headers)
    if isinstance(error, RequestValidationError):
        return _response(_invalid(error.errors()))
    if isinstance(error, OverQuota):
        return _response(Failure(error.code, str(error), 429), {"Retry-After": str(error.retry_after)})
    failure = _from_database(error) if _is_outage(error) else as_failure(error)
    return _response(failure, {503: {"Retry-After": "2"}, 401: {"WWW-Authenticate": "Bearer"}}.get(failure.status))


def _is_outage(error: BaseException) -> bool:
    # A session that PostgreSQL ends for holding the lock too long raises InternalError.
    cut_off = isinstance(error, DBAPIError) and error.connection_invalidated
    return cut_off or isinstance(error, OperationalError | PoolTimeout)


def _from_database(error: BaseException) -> Failure:
    if getattr(error.__cause__, "sqlite_errorname", None) == "SQLITE_FULL":
        return disk_full()
    log.exception("database unavailable")
    return Failure("unavailable", "The database is not answering. Try again in a moment.", 503)


def _response(failure: Failure, headers: Mapping[str, str] | None = None) -> Response:
    answers = {"answers": failure.answers} if failure.answers else {}
    body = json.dumps({"error": {"code": failure.code, "message": failure.message, **answers}})
    return Response(body, failure.status, headers, media_type="application/json")


def _invalid(problems: Sequence[Mapping[str, Any]]) -> Failure:
    """One sentence for each wrong field."""
    sentences: dict[str, str] = {}
    code = "bad_request"
    for problem in problems:
        place = [part for part in problem["loc"][1:] if isinstance(part, str)]
        if place[:1] in (["spec"], ["grid"]):
            code, place = "bad_option", place[1:] or place
        name = place[0] if place else "The body"
        reason = problem["msg"].removeprefix("Value error, ").rstrip(".")
        sentence = {
            "extra_forbidden": f"There is no option '{name}'.",
            "missing": f"{name} is missing.",
            "json_invalid": "The body is not valid JSON.",
        }.get(problem["type"], f"{name} is {reprlib.repr(problem.get('input'))}: {reason}.")
        if isinstance(cause := problem.get("ctx", {}).get("error"), InputError):
            sentence = cause.message
        elif not place and isinstance(problem.get("input"), bytes):
            sentence = "Send the body as JSON, with 'Content-Type: application/json'."
        # A value that fits no member of a union fails once for each; a complaint about its type says least.
        if name not in sentences or not problem["type"].endswith("_type"):
            sentences[name] = sentence
    return Failure(code, " ".join(list(sentences.values())[:10]))
