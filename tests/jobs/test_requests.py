"""Callers take turns at the children that answer requests, and work stops when its client has left."""

import os
import time
from functools import partial

import anyio
import psutil
import pytest

from subtyper.jobs.failures import Failure
from subtyper.jobs.requests import runner
from tests.api.client import alive


def hold(gate, name):
    """Says that it has started, and works until the gate is opened."""
    (gate / f"{name}.new").write_text(str(os.getpid()))
    (gate / f"{name}.new").rename(gate / f"{name}.started")
    while not (gate / "open").exists():
        time.sleep(0.01)


async def started(gate, count):
    while len(found := list(gate.glob("*.started"))) < count:
        await anyio.sleep(0.01)
    return found


@pytest.fixture
def requests(monkeypatch):
    monkeypatch.setattr(runner, "warm_up", os.getpid)
    monkeypatch.setattr(runner, "_WORTH_STOPPING_SECONDS", 0)
    requests = runner.RequestRunner(10**9)
    yield requests
    requests.close()


@pytest.mark.parametrize(("slow", "at_once"), [(False, 2), (True, 1)])
def test_one_callers_backlog_holds_up_nobody_else(requests, tmp_path, slow, at_once):
    async def scenario():
        with anyio.fail_after(120):
            async with anyio.create_task_group() as tasks:
                for number in range(6):
                    tasks.start_soon(requests.run, partial(hold, tmp_path, number), "busy", slow, anyio.sleep_forever)
                await started(tmp_path, at_once)
                assert await requests.run(partial(abs, -1), "other", slow, anyio.sleep_forever) == 1
                assert len(await started(tmp_path, 0)) == at_once
                (tmp_path / "open").touch()
        assert len(await started(tmp_path, 0)) == 6

    anyio.run(scenario)


def test_work_that_is_abandoned_stops_or_never_starts(requests, tmp_path):
    async def scenario():
        left = anyio.Event()

        async def ask(number):
            with pytest.raises(Failure, match="client left"):
                await requests.run(partial(hold, tmp_path, number), "caller", False, left.wait)

        with anyio.fail_after(120):
            async with anyio.create_task_group() as tasks:
                for number in range(4):
                    tasks.start_soon(ask, number)
                children = [psutil.Process(int(path.read_text())) for path in await started(tmp_path, 2)]
                left.set()
            assert not alive(children)
            assert len(await started(tmp_path, 0)) == 2
            assert await requests.run(partial(abs, -1), "caller", False, anyio.sleep_forever) == 1

    anyio.run(scenario)
