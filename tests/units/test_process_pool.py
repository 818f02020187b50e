import asyncio
import os

import pytest

from core.i18n import speaking
from core.process_pool import ProcessPool, WorkerFailed
from tests.process.harness import eventually


@pytest.fixture
def pool():
    yield (pool := ProcessPool(size=2, idle_seconds=60))
    pool.end_idle_workers()


def has_ended(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return True
    return False


async def test_many_jobs_share_a_few_workers(pool):
    assert 1 <= len(set(await asyncio.gather(*(pool.run("os:getpid", seconds=30) for _ in range(12))))) <= 2


async def test_a_job_that_runs_too_long_is_killed_and_no_other(pool):
    endless = pool.run("math:factorial", 10**8, seconds=0.2)
    stopped, result = await asyncio.gather(endless, pool.run("math:factorial", 5, seconds=30), return_exceptions=True)
    assert (type(stopped), result) == (TimeoutError, 120)


async def test_a_cancelled_job_s_worker_is_killed(pool, tmp_path):
    pid, started = await pool.run("os:getpid", seconds=30), tmp_path / "started"
    job = asyncio.create_task(pool.run("builtins:exec", f"open({str(started)!r}, 'w')\nwhile True: 0", {}, seconds=60))
    await asyncio.to_thread(eventually, started.exists, "the job to start")
    job.cancel()
    assert await asyncio.to_thread(eventually, lambda: has_ended(pid), "the worker to end")


@pytest.mark.parametrize(("function", "argument"), [("builtins:int", "secret"), ("os:_exit", 1)])
async def test_a_failure_quotes_nothing_and_the_pool_goes_on(pool, function, argument):
    with pytest.raises(WorkerFailed) as failure:
        await pool.run(function, argument, seconds=30)
    assert ("secret" in str(failure.value), await pool.run("builtins:abs", -1, seconds=30)) == (False, 1)


async def test_a_job_runs_in_its_caller_s_language(pool):
    with speaking("de"):
        assert await pool.run("core.i18n:current_language", seconds=30) == "de"
    assert await pool.run("core.i18n:current_language", seconds=30) == "en"


async def test_an_idle_worker_ends():
    pid = await ProcessPool(size=1, idle_seconds=0.05).run("os:getpid", seconds=30)
    assert await asyncio.to_thread(eventually, lambda: has_ended(pid), "the worker to end")
