"""Multipart forms whose files go straight to the data folder.

Starlette's parser holds every file open, or in memory, until the request ends. A drop can have thousands.
"""

import io
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any, BinaryIO

from fastapi import Form, Request, Response, UploadFile
from fastapi.concurrency import contextmanager_in_threadpool, run_in_threadpool
from fastapi.routing import APIRoute
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.datastructures import FormData

from subtyper.formats.limits import MAX_FILES
from subtyper.jobs.failures import Failure

MULTIPART = Form(media_type="multipart/form-data")

_MOST_TEXT_BYTES = 8 * 2**20  # of all the headers and plain fields together


class ReceivedFile(UploadFile):
    """It lies at `path` until the request ends."""

    def __init__(self, filename: str, path: Path) -> None:
        super().__init__(io.BytesIO(), size=0, filename=filename)
        self.path = path


class FormRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_with_files(request: Request) -> Response:
            async with AsyncExitStack() as afterwards:
                return await handle(_FormRequest(request, afterwards))

        return handle_with_files


class _FormRequest(Request):
    def __init__(self, request: Request, afterwards: AsyncExitStack) -> None:
        super().__init__(request.scope, request.receive)
        self._afterwards = afterwards

    async def form(self, **limits: Any) -> FormData:  # type: ignore[override]
        media_type, options = parse_options_header(self.headers.get("content-type"))
        if media_type != b"multipart/form-data":
            return await super().form(**limits)
        draft = self.app.state.services.store.folders.draft()
        parts = _Parts(await self._afterwards.enter_async_context(contextmanager_in_threadpool(draft)))
        n_bytes = 0
        try:
            parser = parts.parser(options.get(b"boundary", b""))
            async for chunk in self.stream():
                n_bytes += await run_in_threadpool(parser.write, chunk)
        except FormParserError:
            raise _malformed() from None
        finally:
            parts.close()
        if n_bytes and not parts.is_whole:
            raise _malformed()
        return FormData(parts.items)


class _Parts:
    """What the parser calls as a body arrives."""

    def __init__(self, folder: Path) -> None:
        self.items: list[tuple[str, Any]] = []
        self.is_whole = False
        self._folder = folder
        self._n_files = self._text_bytes = 0
        self._headers = bytearray()
        self._name = ""
        self._file: ReceivedFile | None = None
        self._content: BinaryIO | None = None

    def parser(self, boundary: bytes) -> MultipartParser:
        return MultipartParser(
            boundary,
            {
                "on_header_field": self._add_to_headers,
                "on_header_value": self._add_to_headers,
                "on_header_end": lambda: self._headers.extend(b"\n"),
                "on_headers_finished": self._begin,
                "on_part_data": self._add,
                "on_part_end": self._end,
                "on_end": lambda: setattr(self, "is_whole", True),
            },
        )

    def close(self) -> None:
        if self._content:
            self._content.close()

    def _add_to_headers(self, data: bytes, start: int, end: int) -> None:
        self._count_text(end - start)
        self._headers += data[start:end]

    def _begin(self) -> None:
        wanted = b"content-disposition"
        lines = [line[len(wanted) :] for line in self._headers.split(b"\n") if line.lower().startswith(wanted)]
        options = parse_options_header(bytes(lines[0]))[1] if lines else {}
        if b"name" not in options:
            raise _malformed()
        self._headers.clear()
        self._name, self._file, self._content = _text(options[b"name"]), None, io.BytesIO()
        if b"filename" in options:
            self._n_files += 1
            if self._n_files > MAX_FILES:
                raise Failure("too_large", f"The upload is past the limit of {MAX_FILES:,} files.", 413)
            self._file = ReceivedFile(_text(options[b"filename"]), self._folder / str(self._n_files))
            self._content = self._file.path.open("wb")

    def _add(self, data: bytes, start: int, end: int) -> None:
        if self._file is None:
            self._count_text(end - start)
        if self._content:
            self._content.write(data[start:end])

    def _end(self) -> None:
        if isinstance(self._content, io.BytesIO):
            self.items.append((self._name, _text(self._content.getvalue())))
        elif self._file and self._content:
            self._file.size = self._content.tell()
            self.items.append((self._name, self._file))
        self.close()

    def _count_text(self, more: int) -> None:
        self._text_bytes += more
        if self._text_bytes > _MOST_TEXT_BYTES:
            raise Failure("too_large", f"The form's fields are past the limit of {_MOST_TEXT_BYTES:,} bytes.", 413)


def _text(given: bytes) -> str:
    return given.decode(errors="replace")


def _malformed() -> Failure:
    return Failure("bad_request", "The body is not a whole multipart form. Send it as `curl -F file=@NAME` does.", 400)
