"""The chart as MCP Apps clients show it."""

import subprocess
from pathlib import Path

import pytest
from mcp.shared.exceptions import MCPError
from playwright.async_api import expect

from tests.reader import node_file

CHART = {"sql": "SELECT bezirk, area_km2 FROM bezirke", "kind": "bar", "x": "bezirk", "y": "area_km2", "title": "Größe"}


def as_json(model):
    return model.model_dump(mode="json", by_alias=True, exclude_none=True)


async def view_uri(client):
    (tool,) = [tool for tool in (await client.list_tools()).tools if tool.name == "create_chart"]
    return tool.meta["ui"]["resourceUri"]


async def shown(client, page, reads_resources):
    async def read(uri):
        return as_json(await client.read_resource(uri))

    bundler = [node_file(".bin/esbuild"), Path(__file__).with_name("mcp_host.js"), "--bundle", "--log-level=error"]
    await page.expose_function("callServer", read)
    await page.add_script_tag(content=subprocess.run(bundler, capture_output=True, check=True, text=True).stdout)
    html = (await read(await view_uri(client)))["contents"][0]["text"]
    result = {"content": as_json(await client.call_tool("create_chart", CHART))["content"]}
    context = {"theme": "dark", "locale": "de-DE"}
    view = {"html": html, "input": CHART, "result": result, "context": context, "readsResources": reads_resources}
    await page.evaluate("view => showView(view)", view)
    return page.frame_locator("iframe")


async def test_the_view_draws_the_chart_and_tells_its_values(demo, page):
    async with demo.client() as client:
        view = await shown(client, page, reads_resources=True)
        await expect(view.get_by_role("heading")).to_have_text("Größe")
        await view.locator(".plot .mark-rect path").first.hover()
        await expect(view.locator(".tip strong")).to_have_text(["Treptow-Köpenick", "167,73"])
        await expect(view.locator("body")).to_have_css("background-color", "rgb(29, 32, 36)")
        await expect(view.get_by_role("button", name="SVG speichern")).to_be_in_viewport(ratio=1)
        await view.get_by_role("button", name="SVG speichern").click()
        (file,) = (await (await page.wait_for_function("() => window.wanted")).json_value())["contents"]
    assert file["resource"]["uri"] == "file:///groesse.svg" and "Spandau" in file["resource"]["text"]


async def test_a_host_that_reads_no_resources_gets_the_picture(demo, page):
    async with demo.client() as client:
        picture = (await shown(client, page, reads_resources=False)).get_by_alt_text("Größe")
        await expect(picture).to_be_visible()
        assert await picture.evaluate("image => image.naturalWidth") > 500


async def test_the_view_reads_only_specs_that_the_server_has_signed(demo):
    png = (await demo.call("create_chart", **CHART)).line("Link")
    async with demo.client() as client:
        for link in (png, f"{demo.url}/files/made-up/spec.vl.json"):
            with pytest.raises(MCPError, match="link"):
                await client.read_resource(f"{await view_uri(client)}?data={link}")
