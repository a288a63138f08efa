import psutil
import pytest
from starlette.responses import HTMLResponse, JSONResponse, Response

from tests.harness import eventually, server

DATA = "Ort;Zahl\nMitte;7\n"


def app_page(portal, script):
    """A link that gives a single-page app, which knows the file's address as `url`."""
    state = {"url": portal.file(DATA)["url"], "visits": 0}

    async def handler(request):
        if request.url.path.endswith("content"):
            return Response(state["url"])
        state["visits"] += 1
        return HTMLResponse(
            "<!DOCTYPE html><title>Statistik</title><script type=module>const url = await (await "
            f"fetch('content')).text(); {script}</script>"
        )

    resource = portal.route(handler)
    return portal.dataset(resource | {"url": resource["url"] + "daten.csv"}), state


def server_browsers():
    """Only the server's own Chromium is started with no proxy."""
    found = []
    for process in psutil.Process().children(recursive=True):
        try:
            if "--no-proxy-server" in process.cmdline():
                found.append(process)
        except psutil.Error:
            continue
    return found


@pytest.mark.parametrize("script", ["await fetch(url)", "location.href = url"])
async def test_the_file_behind_the_page_is_found(site, portal, chromium, script):
    assert await site.records(app_page(portal, script)[0]) == [{"Ort": "Mitte", "Zahl": 7}]


async def test_requests_go_out_as_the_page_made_them(site, portal, own_portal, chromium):
    url, seen = portal.file(DATA)["url"], []

    async def content_system(request):
        seen.append((request.method, request.headers.get("x-client"), await request.body()))
        if request.headers.get("authorization") == "Solved 12":
            return JSONResponse({"file": url})
        return Response(status_code=401, headers={"x-puzzle": "6", "access-control-expose-headers": "x-puzzle"})

    script = f"""
        const ask = (more) => fetch('{own_portal.route(content_system)["url"]}',
            {{method: 'PUT', body: 'not json', headers: {{'x-client': 'app', ...more}}}});
        const puzzle = (await ask({{}})).headers.get('x-puzzle');
        await fetch((await (await ask({{authorization: `Solved ${{2 * puzzle}}`}})).json()).file)"""
    assert await site.records(app_page(portal, script)[0]) == [{"Ort": "Mitte", "Zahl": 7}]
    assert seen == [("PUT", "app", b"not json")] * 2


async def test_the_page_is_under_the_address_guard(site, portal, own_portal, chromium):
    private = own_portal.url.replace("127.0.0.1", "localhost")
    tries = f"""
        new WebSocket('{own_portal.url.replace("http", "ws")}/socket'); navigator.sendBeacon('{private}/beacon');
        await fetch('{private}/secret').catch(() => {{}}); await fetch('{private}/files/flaechen.csv')"""
    assert "private" in await site.refusal("upstream", "get_schema", dataset_id=app_page(portal, tries)[0])
    assert not own_portal.requests


async def test_a_page_that_reveals_nothing_is_named(site, portal, chromium):
    said = await site.refusal("unreadable", "get_schema", dataset_id=app_page(portal, "")[0])
    assert "Statistik" in said and "revealed no file" in said


async def test_the_address_is_kept_until_stale_and_a_killed_browser_replaced(portal, chromium, tmp_path):
    name, state = app_page(portal, "await fetch(url)")
    others = server_browsers()

    def own_browsers():
        return [process for process in server_browsers() if process not in others]

    async with server(**portal.settings(tmp_path), file_fresh_seconds=0.001, browser_idle_seconds=3) as own:
        await own.call("get_schema", dataset_id=name)
        (first,) = own_browsers()
        first.kill()
        visits = state["visits"]
        await own.call("get_schema", dataset_id=name)
        assert state["visits"] == visits
        del portal.data.files[state["url"].rpartition("/")[2]]
        state["url"] = portal.file("Ort;Zahl\nPankow;8\n")["url"]
        assert (await own.call("fetch_dataset_data", dataset_id=name)).rows == [["Pankow", "8"]]
        assert own_browsers()
        await eventually(lambda: not own_browsers())


async def test_without_a_browser_the_way_to_install_one_is_told(portal, tmp_path):
    async with server(**portal.settings(tmp_path), chromium_path=tmp_path / "none") as own:
        assert "install chromium" in await own.refusal("unreadable", "get_schema", dataset_id=app_page(portal, "")[0])
