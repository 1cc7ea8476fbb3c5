"""Responses whose bytes are already made."""

from pathlib import PurePath
from typing import Any
from urllib.parse import quote

from fastapi import Response

_TYPES = {
    ".csv": "text/csv",
    ".html": "text/html",
    ".json": "application/json",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".zip": "application/zip",
}
DOWNLOAD: dict[int | str, dict[str, Any]] = {
    200: {"description": "The file.", "content": {media_type: {} for media_type in _TYPES.values()}}
}


def download(name: str, content: bytes) -> Response:
    """Always an attachment: a report holds users' text, and must not run as a page of this origin."""
    encoded = quote(name)
    parameter = f'filename="{name}"' if encoded == name else f"filename*=utf-8''{encoded}"
    headers = {"Content-Disposition": f"attachment; {parameter}"}
    return Response(content, headers=headers, media_type=_TYPES.get(PurePath(name).suffix, "application/octet-stream"))


def made_json(content: bytes) -> Response:
    return Response(content, media_type="application/json")
