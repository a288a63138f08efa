import asyncio
import os
import signal
import subprocess
from contextlib import suppress

import httpx2
import pytest
from starlette.responses import HTMLResponse, Response, StreamingResponse

from tests.harness import eventually, http, server, server_process

SUM = "SELECT count(*), sum(SCHADENSHOEHE) FROM t"
ENDLESS = "SELECT sum(hash(range)) FROM range(1000000000000)"


@pytest.fixture(scope="module")
async def truth(demo):
    return (await demo.sql(SUM, t="fahrraddiebstahl")).rows


def entries(folder):
    return [file for file in folder.glob("*/tables-*/*") if file.is_file()]


async def test_a_killed_worker_is_replaced(portal, tmp_path, truth):
    async with server(**portal.settings(tmp_path), query_seconds=60) as own:
        services = own.app.state.services
        await own.sql(SUM, t="fahrraddiebstahl")
        running = asyncio.create_task(own.attempt("query_data", sql=ENDLESS))

        def has_ended():
            for pid in services.query_workers.pids + services.load_workers.pids:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            return running.done()

        await eventually(has_ended)
        assert "worker process died" in (await running).text
        assert (await own.sql(SUM, t="fahrraddiebstahl")).rows == truth
        assert len(await own.records("badestellen")) == 12


async def test_idle_workers_are_released(portal, tmp_path, truth):
    async with server(**portal.settings(tmp_path), worker_idle_seconds=0.5) as own:
        services = own.app.state.services
        await own.sql(SUM, t="fahrraddiebstahl")
        await eventually(lambda: not services.query_workers.pids + services.load_workers.pids)
        assert (await own.sql(SUM, t="fahrraddiebstahl")).rows == truth


async def test_an_unwritable_cache_folder_does_not_stop_the_server(portal, tmp_path, truth):
    (tmp_path / "file").write_text("")
    async with server(**portal.settings(tmp_path / "file" / "cache")) as own:
        assert (await own.sql(SUM, t="fahrraddiebstahl")).rows == truth
        assert len(await own.records("badestellen")) == 12


@pytest.mark.parametrize("fault", ["full", "read-only"])
async def test_a_disk_that_fails_later_does_not_either(portal, tmp_path, truth, fault):
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64k", "tmpfs", tmp_path], capture_output=True).returncode:
        pytest.skip("mounting a small file system needs root")
    try:
        async with server(**portal.settings(tmp_path)) as own:
            await own.call("get_schema", dataset_id="badestellen")
            if fault == "read-only":
                subprocess.run(["mount", "-o", "remount,ro", tmp_path], check=True)
            assert (await own.sql(SUM, t="fahrraddiebstahl")).rows == truth
    finally:
        subprocess.run(["umount", "-l", tmp_path], check=True)


@pytest.mark.parametrize("damage", ["flipped", "halved", "garbage in the entry"])
async def test_a_damaged_entry_is_rebuilt(portal, tmp_path, truth, damage):
    settings = portal.settings(tmp_path)
    async with server(**settings) as own:
        records = await own.records("fahrraddiebstahl")
    for file in entries(tmp_path):
        data = bytearray(file.read_bytes())
        if (file.suffix == ".json") == (damage == "garbage in the entry"):
            data[len(data) // 2] ^= 1
            file.write_bytes(data if damage == "flipped" else data[: len(data) // 2])
    async with server(**settings) as own:
        assert (await own.sql(SUM, t="fahrraddiebstahl")).rows == truth
        assert await own.records("fahrraddiebstahl") == records


async def test_kill_9_in_mid_load_then_a_restart(portal, tmp_path):
    killed = asyncio.Event()

    async def halves():
        yield b"a;b\n" + b"x;1\n" * 50_000
        await killed.wait()
        yield b"x;1\n" * 50_000

    async def handler(_request):
        return StreamingResponse(halves())

    name = portal.dataset(portal.route(handler))
    async with server_process(**portal.settings(tmp_path)) as (own, process):
        call = {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": "get_schema", "arguments": {"dataset_id": name}},
        }
        loading = asyncio.create_task(http("POST", own.mcp, json=call))
        await eventually(lambda: any(file.stat().st_size for file in tmp_path.glob("*/tables-*/*/source")))
        process.kill()
        with pytest.raises(httpx2.TransportError):
            await loading
    killed.set()
    async with server(**portal.settings(tmp_path)) as own:
        assert (await own.sql("SELECT sum(b) FROM t", t=name)).rows == [["100000"]]


async def test_files_are_revalidated_and_served_stale_when_the_source_fails(own_portal, tmp_path):
    async def maintenance(_request):
        return HTMLResponse("<html><title>Wartung</title>")

    resource = own_portal.file("a;b\nx;1")
    name = own_portal.dataset(resource)
    async with server(**own_portal.settings(tmp_path), file_fresh_seconds=0.001, wfs_fresh_seconds=0.001) as own:
        await own.call("get_schema", dataset_id=name)
        assert "from the cache" in (await own.call("get_schema", dataset_id=name)).text
        own_portal.data.files[resource["url"].rpartition("/")[2]] = b"a;b\nx;2"
        assert (await own.sql("SELECT b FROM t", t=name)).rows == [["2"]]
        await own.sql("SELECT 1", g="gruenanlagen-wfs")
        own_portal.overrides["/"] = maintenance
        stale = await own.sql("SELECT b, (SELECT count(*) FROM g) FROM t", t=name, g="gruenanlagen-wfs")
    assert stale.rows == [["2", "144"]] and len(stale.warnings) == 2
    assert all(" old" in warning and "Wartung" in warning for warning in stale.warnings)


async def test_the_cache_is_bounded_and_eviction_spoils_no_download(portal, tmp_path):
    def large(mark):
        return portal.table("text;n\n" + "".join(f"{mark}{n:x}{'y' * 200};{n}\n" for n in range(60_000)))

    async with (
        server(**portal.settings(tmp_path), cache_mb=30) as own,
        httpx2.AsyncClient(trust_env=False, timeout=60) as client,
    ):
        link = (await own.call("download_dataset", dataset_id=large("a"))).line("Link")
        async with client.stream("GET", link) as download:
            before = entries(tmp_path)
            for mark in "bcd":
                await own.call("get_schema", dataset_id=large(mark))
            assert not any(file.exists() for file in before)
            assert sum(file.stat().st_size for file in entries(tmp_path)) <= 30_000_000
            content = await download.aread()
        assert content.count(b"\n") == 60_001 and (await client.get(link)).content == content


async def test_forged_and_expired_links(demo, tmp_path):
    link = (await demo.call("download_dataset", dataset_id="badestellen")).line("Link")
    base, token, _ = link.rsplit("/", 2)
    assert (await http("GET", f"{base}/{token[:9]}x{token[9:]}/a.json")).status_code == 404
    renamed = await http("GET", f"{base}/{token}/virus.exe")
    assert renamed.headers["content-disposition"] == 'attachment; filename="liste-der-badestellen.json"'
    async with server(demo=True, cache_dir=tmp_path, link_seconds=1, rate_limit=0) as other:
        assert (await http("GET", link.replace(demo.url, other.url))).status_code == 404
        brief = (await other.call("download_dataset", dataset_id="badestellen")).line("Link")

        async def expired():
            return (await http("GET", brief)).status_code == 410

        await eventually(expired)


@pytest.mark.parametrize("proxied", [True, False])
async def test_each_client_has_its_own_rate_but_only_a_proxy_can_name_it(tmp_path, proxied):
    async with server(demo=True, cache_dir=tmp_path, rate_limit=2, trust_proxy=proxied) as own:

        async def outcome(client):
            call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "get_portal_stats"}}
            answer = await http("POST", own.mcp, json=call, headers={"x-real-ip": client})
            return answer.status_code if answer.is_error else "rate_limit" in answer.text

        assert [await outcome("192.0.2.1") for _ in range(5)] == [False, False, True, True, 429]
        assert await outcome("192.0.2.2") == (False if proxied else 429)
        assert (await http("GET", f"{own.url}/health")).status_code == 200


async def test_overload_is_refused_at_once_and_starves_no_search_or_query(portal, tmp_path):
    released = asyncio.Event()

    async def held(_request):
        await released.wait()
        return Response("a;b\nx;1")

    stuck = portal.route(held)
    async with server(
        **portal.settings(tmp_path), max_loads=1, query_workers=1, max_queued_queries=1, query_seconds=3
    ) as own:
        await own.sql(SUM, t="fahrraddiebstahl")
        loading = asyncio.create_task(own.call("get_schema", dataset_id=portal.dataset(stuck)))
        await eventually(lambda: portal.requests[stuck["url"].removeprefix(portal.url)])
        assert "busy" in await own.refusal("rate_limit", "get_schema", dataset_id="badestellen")
        assert (await own.call("search_berlin_datasets", query="Kita")).ids == ["kitas"]
        assert (await own.sql("SELECT count(*) FROM t", t="fahrraddiebstahl")).rows == [["1500"]]
        released.set()
        await loading
        crowd = [asyncio.create_task(own.attempt("query_data", sql=ENDLESS)) for _ in range(3)]
        assert (await next(asyncio.as_completed(crowd))).line("Error") == "rate_limit"
        await asyncio.gather(*crowd)
