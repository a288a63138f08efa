"""Real worker processes under a memory budget, and who waits for whom."""

import asyncio
import os
import signal
import time
from contextlib import asynccontextmanager
from pathlib import Path

import httpx2
import pytest

from app import Settings
from app.core.failures import TooLarge
from app.workers.budget import Budget
from app.workers.memory import used_mb
from app.workers.pool import Lane, WorkerPool
from tests import jobs
from tests.harness import eventually, http, refused, server

ENDLESS = "SELECT sum(hash(range)) FROM range(1000000000000)"
COUNT = "SELECT count(*) FROM t"
MAP = {"sql": "SELECT bezirk_id, area_km2 FROM bezirke", "kind": "map", "x": "bezirk_id", "y": "area_km2"}


@asynccontextmanager
async def pool_of(size, room_mb=100_000, cap_mb=1_500):
    """`room_mb` is what the budget leaves beside this process."""
    budget = Budget(max((needed := used_mb([os.getpid()]) + room_mb) / 0.88, needed + 75))
    pool = WorkerPool(Lane(size, 60, cap_mb, 60, jobs.nothing), budget)
    try:
        yield pool
    finally:
        await pool.close()


@pytest.fixture(autouse=True)
def jobs_are_importable(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]))


async def test_a_job_does_not_fail_by_what_its_worker_ran_before():
    async with pool_of(1, cap_mb=700) as pool:
        first = await pool.run(jobs.keep, 400)
        assert await pool.run(jobs.keep, 400) != first
        with refused(TooLarge, "700"):
            await pool.run(jobs.keep, 800)


async def test_jobs_that_fit_only_one_at_a_time_all_finish():
    async with pool_of(3, room_mb=450) as pool:
        assert await asyncio.gather(*(pool.run(jobs.hold, 250, 0.5) for _ in range(3))) == [250] * 3


async def test_a_job_beyond_the_budget_is_refused_by_name_and_harms_no_other():
    async with pool_of(2, room_mb=400) as pool:
        small = asyncio.create_task(pool.run(jobs.hold, 20, 1))
        with refused(TooLarge, "MEMORY_MB"):
            await pool.run(jobs.hold, 900, 30)
        assert await small == 20


async def test_a_job_that_runs_by_itself_may_take_some_of_the_reserve():
    async with pool_of(1, room_mb=1_500, cap_mb=3_000) as pool:
        assert await pool.run(jobs.hold, 1_520, 0.2) == 1_520


async def test_a_light_job_passes_heavy_ones():
    async with pool_of(1) as pool:
        heavy = [asyncio.create_task(pool.run(time.sleep, 50)) for _ in range(2)]
        await eventually(lambda: pool.pids)
        assert await pool.run_light(abs, -1) == 1
        assert not any(task.done() for task in heavy)
        for task in heavy:
            task.cancel()


async def test_maps_and_large_joins_take_turns_in_small_workers(portal, tmp_path):
    join = "WITH t AS (SELECT range::VARCHAR AS s FROM range(3000000)) SELECT count(*) FROM t a JOIN t b USING (s)"
    async with server(**portal.settings(tmp_path), worker_memory_mb=800, query_workers=1, query_seconds=60) as own:
        for _ in range(2):
            assert (await own.sql(join)).rows == [["3000000"]]
            assert (await own.call("create_chart", **MAP)).content[1].type == "image"


@pytest.mark.parametrize("door", ["mcp", "page"])
async def test_a_query_whose_client_has_left_gives_up_its_worker(portal, tmp_path, door):
    async with server(**portal.settings(tmp_path), query_workers=1, query_seconds=300) as own:
        workers = own.app.state.services.query_workers
        await own.sql(COUNT, t="kitas")
        [pid] = workers.pids
        if door == "page":
            asking = http("POST", f"{own.url}/api/result", json={"sql": ENDLESS, "tables": {}}, timeout=1)
        else:
            call = {"name": "query_data", "arguments": {"sql": ENDLESS}}
            message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
            headers = {"accept": "application/json, text/event-stream"} | await session_header(own)
            asking = http("POST", own.mcp, json=message, headers=headers, timeout=1)
        with pytest.raises(httpx2.ReadTimeout):
            await asking
        await eventually(lambda: pid not in workers.pids)
        assert (await own.sql(COUNT, t="kitas")).rows == [["240"]]


async def session_header(own):
    hello = {"protocolVersion": "2025-03-26", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    message = {"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello}
    headers = {"accept": "application/json, text/event-stream"}
    session = {"mcp-session-id": (await http("POST", own.mcp, json=message, headers=headers)).headers["mcp-session-id"]}
    await http(
        "POST", own.mcp, json={"jsonrpc": "2.0", "method": "notifications/initialized"}, headers=headers | session
    )
    return session


async def test_reads_and_queries_do_not_wait_for_exports(portal, tmp_path):
    async with server(**portal.settings(tmp_path), load_workers=1, query_workers=1) as own:
        link = (await own.call("query_data", sql=COUNT, tables={"t": {"dataset_id": "kitas"}}, format="xlsx")).line(
            "Link"
        )
        long_export = asyncio.create_task(own.app.state.services.export_workers.run(time.sleep, 100))
        waiting = asyncio.create_task(http("GET", link))
        assert (await own.sql(COUNT, t=portal.table("a;b\nx;1\ny;2"))).rows == [["2"]]
        assert not waiting.done()
        long_export.cancel()
        assert (await waiting).content.startswith(b"PK")


def test_limits_follow_from_the_memory_unless_they_are_set():
    small, large, own = Settings(memory_mb=512), Settings(memory_mb=8_000), Settings(memory_mb=512, max_file_mb=40)
    assert (small.query_workers, small.max_file_mb, small.max_cells, round(small.cache_mb)) == (1, 13, 4_050_000, 307)
    assert (large.query_workers, large.max_file_mb, large.cache_mb) == (2, 50, 2_000)
    assert own.max_file_mb == 40


async def test_a_job_takes_the_worker_that_is_being_warmed():
    async with pool_of(2) as pool:
        pool.warm()
        assert [await pool.run(os.getpid)] == pool.pids


async def test_a_recalled_result_needs_no_worker():
    async with pool_of(1) as pool:
        first = await pool.recall(jobs.keep, 1)
        os.kill(first, signal.SIGKILL)
        assert await pool.recall(jobs.keep, 1) == first != await pool.recall(jobs.keep, 2)
