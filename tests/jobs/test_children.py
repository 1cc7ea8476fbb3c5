import os
import time
from contextlib import closing
from functools import partial

import pytest

from subtyper.jobs.failures import Failure
from subtyper.jobs.processes.child import Crashed, report
from subtyper.jobs.processes.pool import Pool


class Enough(Exception):
    pass


def carry_on(done, step):
    pass


def stop_once_started(done, step):
    if step:
        raise Enough


def hoard():
    held = b"x" * 600_000_000
    time.sleep(60)
    return len(held)


def work(reports):
    report(0.5, "started")
    while True:
        time.sleep(0.01)
        if reports:
            report(0.5, "going")


def call(pool, function, watch=carry_on):
    with pool.borrow() as child:
        return child.call(function, watch, memory_limit=400_000_000)


@pytest.fixture(scope="module")
def pool():
    pool = Pool(os.getpid, size=1)
    yield pool
    pool.close()


def test_a_child_that_heeds_a_stop_stays_warm_and_one_that_does_not_is_killed(pool):
    first = call(pool, os.getpid)
    with pytest.raises(Enough):
        call(pool, partial(work, reports=True), stop_once_started)
    assert call(pool, os.getpid) == first
    with pytest.raises(Enough):
        call(pool, partial(work, reports=False), stop_once_started)
    assert call(pool, os.getpid) != first


def test_a_child_past_its_memory_is_stopped_with_the_limit_named(pool):
    with pytest.raises(Failure, match=r"limit of 400\.0 MB") as stopped:
        call(pool, hoard)
    assert stopped.value.code == "too_large"


def test_a_crash_is_told_from_an_exception_whose_text_is_withheld(pool):
    with pytest.raises(Failure, match="ValueError") as raised:
        call(pool, partial(float, "patient 7"))
    assert "patient" not in raised.value.message
    with pytest.raises(Crashed):
        call(pool, partial(os._exit, 1))


def test_a_child_that_yields_is_kept_for_large_work_and_gets_no_other():
    pool = Pool(os.getpid, size=2)
    with closing(pool):
        with pool.borrow(may_yield=True) as large:
            large.yield_to_others()
        assert large.pid not in [call(pool, os.getpid) for _ in range(3)]
        with pool.borrow(may_yield=True) as again:
            assert again is large
            assert again.call(partial(os.nice, 0), carry_on) >= 15
