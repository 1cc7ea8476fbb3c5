"""How a route has something computed: in a child, in the caller's turn, and only while the client waits."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, ParamSpec, TypeVar

from fastapi import Depends, Request

from subtyper.api.access import Caller
from subtyper.api.services import Server
from subtyper.jobs.requests.runner import RequestRunner

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


class Computer:
    def __init__(self, runner: RequestRunner, request: Request, caller: str) -> None:
        self._runner = runner
        self._request = request
        self._caller = caller

    async def quick(
        self, function: Callable[Arguments, Value], *arguments: Arguments.args, **keywords: Arguments.kwargs
    ) -> Value:
        return await self._runner.run(partial(function, *arguments, **keywords), self._caller, False, self._client_left)

    async def slow(
        self, function: Callable[Arguments, Value], *arguments: Arguments.args, **keywords: Arguments.kwargs
    ) -> Value:
        """For reading files and building exports."""
        return await self._runner.run(partial(function, *arguments, **keywords), self._caller, True, self._client_left)

    async def _client_left(self) -> None:
        while (await self._request.receive())["type"] != "http.disconnect":
            pass


async def _computer(server: Server, caller: Caller, request: Request) -> Computer:
    # Callers without a token share a turn with those who ask for the same item.
    return Computer(server.requests, request, caller.owner or request.path_params.get("id", ""))


Compute = Annotated[Computer, Depends(_computer)]
