"""A server whose folder is taken away, or that is told to end."""

import asyncio
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress

import httpx2
import pytest

from tests.harness import eventually, http, server, server_process

LINES = 100_000


async def test_after_the_cache_is_deleted_calls_work_and_links_outlive_a_restart(own_portal, tmp_path):
    cache = tmp_path / "cache"
    async with server(**own_portal.settings(cache)) as first:
        await first.records("badestellen")
        shutil.rmtree(cache)
        assert len(await first.records("badestellen")) == 12
        reply = await first.call("download_dataset", dataset_id="kitas", format="csv", delivery="link")
        content = (await reply.file()).content
        await eventually(lambda: any(cache.glob("*/secret")) and any(cache.glob("*/catalog-*.json")))
    asked = own_portal.requests["/api/3/action/package_search"]
    async with server(**own_portal.settings(cache)) as second:
        assert (await http("GET", reply.line("Link").replace(first.url, second.url))).content == content
    assert own_portal.requests["/api/3/action/package_search"] == asked


@contextmanager
def own_disk(folder):
    """Yields the function that makes it read-only."""
    if subprocess.run(["mount", "-t", "tmpfs", "tmpfs", folder], capture_output=True).returncode:
        pytest.skip("mounting a file system needs root")
    try:
        yield lambda: subprocess.run(["mount", "-o", "remount,ro", folder], check=True)
    finally:
        subprocess.run(["umount", "-l", folder], check=True)


async def test_with_nowhere_to_write_a_call_names_the_cause(portal, tmp_path, monkeypatch):
    (blocked := tmp_path / "file").write_text("")
    monkeypatch.setattr(tempfile, "tempdir", str(blocked / "temporary"))
    async with server(**portal.settings(blocked / "cache")) as own:
        assert "nor a temporary one can be written" in await own.refusal("upstream", "get_schema", dataset_id="kitas")
        assert (await own.call("search_berlin_datasets", query="Kita")).ids[0] == "kitas"


async def test_a_temporary_folder_that_turns_read_only_gives_no_recursion(portal, tmp_path, monkeypatch):
    with own_disk(tmp_path) as make_read_only:
        (tmp_path / "file").write_text("")
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
        async with server(**portal.settings(tmp_path / "file" / "cache")) as own:
            await own.call("get_schema", dataset_id="badestellen")
            make_read_only()
            assert "Read-only" in await own.refusal("upstream", "get_schema", dataset_id="kitas")


async def download_across_sigterm(portal, cache, waits_for_the_end, **settings):
    """The file is larger than what the sockets hold, so that the server still has to send after the signal."""
    name = portal.table("text;n\n" + "".join(f"{n:x}{'y' * 300};{n}\n" for n in range(LINES)))
    async with (
        server_process(**portal.settings(cache), **settings) as (own, process),
        httpx2.AsyncClient(trust_env=False, timeout=60, headers={"accept-encoding": "identity"}) as client,
    ):
        link = (await own.call("download_dataset", dataset_id=name, format="csv")).line("Link")
        async with client.stream("GET", link) as download:
            process.terminate()
            with suppress(TimeoutError):
                await asyncio.wait_for(process.wait(), waits_for_the_end)
            had_ended = process.returncode is not None
            with pytest.raises(httpx2.ConnectError):
                await http("GET", f"{own.url}/health")
            lines = None
            with suppress(httpx2.TransportError):
                lines = (await download.aread()).count(b"\n") - 1
        await asyncio.wait_for(process.wait(), 20)
    return had_ended, lines


async def test_sigterm_lets_a_slow_download_finish(portal, tmp_path):
    assert await download_across_sigterm(portal, tmp_path, 7) == (False, LINES)


async def test_but_only_for_the_stated_time(portal, tmp_path):
    assert await download_across_sigterm(portal, tmp_path, 30, shutdown_seconds=1) == (True, None)
