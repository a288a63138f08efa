import asyncio
import json
import signal
from contextlib import AsyncExitStack

import psutil
import pytest
from mcp import Client, MCPError, StdioServerParameters
from starlette.responses import Response

import app
from app.companions.capacity.settings import load_settings
from app.demo.samples import sample_portal
from tests.harness import COMMAND, Reply, environment, eventually, free_port, http, server, server_process

STREAMING = {"accept": "application/json, text/event-stream"}
HELLO = {"protocolVersion": "2025-03-26", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
TABLE = ["dataset_id", "resource_id", "table", "where", "bbox", "years"]
DATASETS = f"**Datasets**: {len(sample_portal().packages)}"


def rpc(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


async def open_session(url):
    opened = await http("POST", url, json=rpc("initialize", **HELLO), headers=STREAMING)
    return STREAMING | {"mcp-session-id": opened.headers["mcp-session-id"]}


def test_public_python_names():
    assert sorted(app.__all__) == ["Settings", "create_app"]
    assert all(callable(getattr(app, name)) for name in app.__all__)


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_tools_keep_their_contract(demo, mode):
    async with Client(demo.mcp, mode=mode) as client:
        tools = (await client.list_tools()).tools
        assert "query_data" in client.instructions
    promised = {
        "get_portal_stats": set(),
        "list_all_datasets": {"offset", "limit", "category", "organization"},
        "search_berlin_datasets": {
            "query",
            "limit",
            "offset",
            "category",
            "organization",
            "tag",
            "format",
            "year",
            "modified_since",
            "sort",
        },
        "get_dataset_details": {"dataset_id"},
        "fetch_dataset_data": {*TABLE, "full_data", "columns", "offset", "limit"},
        "get_schema": {*TABLE},
        "get_documentation": {"dataset_id", "resource_id", "find", "offset"},
        "query_data": {"sql", "tables", "format"},
        "create_chart": {
            "sql",
            "tables",
            "kind",
            "x",
            "y",
            "color",
            "title",
            "subtitle",
            "colors",
            "classes",
            "labels",
            "trend",
        },
        "download_dataset": {*TABLE, "format", "delivery"},
        "find_place": {"query", "limit"},
    }
    offered = {tool.name: set(tool.input_schema["properties"]) for tool in tools}
    assert {name: arguments & offered[name] for name, arguments in promised.items()} == promised
    for tool in tools:
        assert tool.annotations.read_only_hint
        assert all(argument.get("description") for argument in tool.input_schema["properties"].values()), tool.name


async def test_a_deleted_session_is_gone(demo):
    headers = await open_session(demo.mcp)
    assert (await http("POST", demo.mcp, json=rpc("ping"), headers=headers)).status_code == 200
    assert (await http("DELETE", demo.mcp, headers=headers)).is_success
    assert (await http("POST", demo.mcp, json=rpc("ping"), headers=headers)).status_code == 404


async def test_a_session_goes_on_after_a_restart_unless_it_was_ended(tmp_path):
    async def status(own, headers, method="POST"):
        call = rpc("tools/call", name="get_portal_stats") if method == "POST" else None
        answer = await http(method, own.mcp, json=call, headers=headers)
        assert answer.is_error or not call or DATASETS in answer.text
        return answer.status_code

    async with server(demo=True, cache_dir=tmp_path) as own:
        kept, ended, ended_later = [await open_session(own.mcp) for _ in range(3)]
        await status(own, ended, "DELETE")
    async with server(demo=True, cache_dir=tmp_path) as own:
        assert await status(own, ended_later, "DELETE") == 200
        forged = kept | {"mcp-session-id": "0" + kept["mcp-session-id"]}
        assert [await status(own, headers) for headers in (kept, ended, ended_later, forged)] == [200, 404, 404, 404]
    async with server(demo=True, cache_dir=tmp_path, secret="another") as own:
        assert await status(own, kept) == 404


async def test_a_real_client_does_not_notice_a_deployment(tmp_path):
    port = free_port()
    async with AsyncExitStack() as old:
        own = await old.enter_async_context(server(demo=True, cache_dir=tmp_path / "old", secret="s", port=port))
        async with Client(own.mcp, mode="legacy") as client:
            # The client ends its handshake in the background; an answer shows that it is through.
            assert DATASETS in (await client.call_tool("get_portal_stats")).content[0].text
            await old.aclose()
            async with server(demo=True, cache_dir=tmp_path / "new", secret="s", port=port):
                assert DATASETS in (await client.call_tool("get_portal_stats")).content[0].text


async def test_what_particular_clients_need(demo):
    async with Client(demo.mcp + "/") as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert (await client.list_resource_templates()).resource_templates == []
    assert (await http("POST", demo.mcp + "/", json=rpc("ping"))).status_code == 200
    assert "$ref" not in json.dumps([tool.input_schema for tool in tools.values()])
    assert "dataset_id" in json.dumps(tools["query_data"].input_schema["properties"]["tables"]["anyOf"])
    assert tools["fetch_dataset_data"].meta == {"anthropic/maxResultSizeChars": 100_000}


@pytest.mark.parametrize(
    ("public_url", "status"), [("https://berlin.example", 200), ("http://localhost:3000", 403), (None, 403)]
)
async def test_assistants_origins_may_call_mcp_on_a_public_server_only(tmp_path, public_url, status):
    async with server(demo=True, cache_dir=tmp_path, public_url=public_url) as own:
        for origin in ("https://claude.ai", "https://chatgpt.com"):
            assert (await http("POST", own.mcp, json=rpc("ping"), headers={"origin": origin})).status_code == status
            assert (await http("POST", f"{own.url}/api/about", json={}, headers={"origin": origin})).status_code == 403


def test_settings_come_from_a_dotenv_file_unless_the_environment_has_them(tmp_path, monkeypatch):
    lines = [
        "BERLIN_MCP_RATE_LIMIT=7",
        "PORT=4000",
        "BERLIN_MCP_TRUSTED_HOSTS=a,b",
        "BERLIN_MCP_CAPACITY_TOKEN=t",
        "X=1",
    ]
    (tmp_path / ".env").write_text("\r\n".join(lines), encoding="utf-8-sig")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PORT", "5000")
    settings = app.Settings()
    assert (settings.rate_limit, settings.port, settings.trusted_hosts) == (7, 5000, ("a", "b"))
    assert load_settings().token.get_secret_value() == "t"


async def test_idle_sessions_end_and_make_room(tmp_path):
    async with server(demo=True, cache_dir=tmp_path, session_idle_seconds=1, max_sessions=1, rate_limit=0) as own:
        headers = await open_session(own.mcp)

        async def has_room():
            return (await http("POST", own.mcp, json=rpc("initialize", **HELLO), headers=STREAMING)).status_code == 200

        await eventually(has_room)
        assert (await http("POST", own.mcp, json=rpc("ping"), headers=headers)).status_code == 404


@pytest.mark.parametrize("accept", ["application/json", "*/*"])
async def test_one_line_of_curl_gets_plain_json(demo, accept):
    answer = await http("POST", demo.mcp, json=rpc("tools/call", name="get_portal_stats"), headers={"accept": accept})
    assert DATASETS in answer.json()["result"]["content"][0]["text"]
    assert "mcp-session-id" not in answer.headers


async def test_hosts_and_origins(tmp_path):
    settings = {"railway_public_domain": "berlin.example", "allowed_origins": "https://friend.example"}
    async with server(demo=True, cache_dir=tmp_path, **settings) as own:

        async def status(**headers):
            return (await http("POST", own.mcp, json=rpc("ping"), headers=headers)).status_code

        assert await status(host="berlin.example") == await status(host="localhost:1") == 200
        assert await status(host="evil.example") == await status(host="berlin.example.evil.example") == 421
        assert await status(origin="https://evil.example") == await status(origin="null") == 403
        assert (await http("GET", f"{own.url}/health", headers={"host": "healthcheck.railway.app"})).status_code == 200
        asking = {
            "origin": "https://friend.example",
            "access-control-request-method": "POST",
            "access-control-request-headers": "mcp-session-id",
        }
        assert (await http("OPTIONS", own.mcp, headers=asking)).headers[
            "access-control-allow-origin"
        ] == "https://friend.example"
        assert (
            (await own.call("download_dataset", dataset_id="kitas"))
            .line("Link")
            .startswith("https://berlin.example/files/")
        )


async def test_oauth_probes_find_nothing(demo):
    assert (await http("GET", f"{demo.url}/.well-known/oauth-authorization-server")).status_code == 404


async def test_bad_arguments_are_named(demo):
    assert 'Did you mean "year"' in await demo.refusal("validation", "search_berlin_datasets", query="Kita", yaer=2020)
    assert "500" in await demo.refusal("validation", "search_berlin_datasets", query="a " * 300)
    assert "limit" in await demo.refusal("validation", "fetch_dataset_data", dataset_id="kitas", limit=0)
    assert "latitude first" in await demo.refusal(
        "validation", "get_schema", dataset_id="kitas", bbox=[52.4, 13.3, 52.5, 13.4]
    )
    assert "tables.t.sheet" in await demo.refusal(
        "validation", "query_data", sql="SELECT 1", tables={"t": {"dataset_id": "kitas", "sheet": "1"}}
    )
    assert "get_schema" in await demo.refusal("validation", "get_shema")


async def test_objects_may_come_as_json_text(demo):
    reply = await demo.call("query_data", sql="SELECT count(*) FROM k", tables='{"k": {"dataset_id": "kitas"}}')
    assert reply.rows == [["240"]]


async def test_every_demo_reply_says_so(demo):
    for dataset_id in ("badestellen", "unknown"):
        assert (
            "Sample data"
            in (await demo.attempt("download_dataset", dataset_id=dataset_id)).text.partition("[DOWNLOAD")[0]
        )


async def test_prompts(demo):
    async with demo.client() as client:
        assert {"explore_topic", "compare_districts"} <= {
            prompt.name for prompt in (await client.list_prompts()).prompts
        }
        assert (
            "{Kitas}" in (await client.get_prompt("compare_districts", {"measure": "{Kitas}"})).messages[0].content.text
        )
        with pytest.raises(MCPError, match="measure"):
            await client.get_prompt("compare_districts")


async def test_a_long_load_reports_progress(site, portal):
    heard = asyncio.Event()

    async def slow(_request):
        await heard.wait()
        return Response("a;b\nx;2\n")

    async def on_progress(progress, total, message):
        assert "downloading" in message
        heard.set()

    async with Client(site.mcp, mode="legacy") as client:
        result = await client.call_tool(
            "get_schema", {"dataset_id": portal.dataset(portal.route(slow))}, progress_callback=on_progress
        )
    assert "**Rows**: 1" in result.content[0].text


async def test_stdio_serves_tools_and_their_links(tmp_path):
    process = StdioServerParameters(
        command=COMMAND[0], args=[*COMMAND[1:], "--stdio", "--demo"], env=environment(cache_dir=tmp_path)
    )
    async with Client(process) as client:
        result = await client.call_tool("download_dataset", {"dataset_id": "bezirksflaechen"})
        assert "Neukölln,44.93" in (await Reply(result.content[0].text, False, []).file()).text


async def test_logs_metrics_and_a_clean_end(tmp_path):
    async with server_process(demo=True, cache_dir=tmp_path, metrics=True, secret="sesame") as (own, process):
        link = (await own.call("download_dataset", dataset_id="badestellen")).line("Link")
        await own.call("get_schema", dataset_id="badestellen")
        await http("GET", link)
        metrics = (await http("GET", f"{own.url}/metrics")).text
        workers = psutil.Process(process.pid).children()
        async with Client(own.mcp, mode="legacy"):
            process.send_signal(signal.SIGTERM)
            log = (await asyncio.wait_for(process.stderr.read(), 20)).decode()
    assert 'berlin_mcp_calls_total{outcome="ok",tool="get_schema"} 1.0' in metrics
    calls = [line for line in map(json.loads, log.splitlines()) if "tool" in line]
    assert [(call["tool"], call["outcome"], call["cache_hit"]) for call in calls] == [
        ("download_dataset", "ok", False),
        ("get_schema", "ok", True),
        ("files", "ok", False),
    ]
    assert "sesame" not in log and link.split("/")[-2] not in log and "traceback" not in log
    assert workers and not any(worker.is_running() for worker in workers)


async def test_metrics_are_off_by_default(demo):
    assert (await http("GET", f"{demo.url}/metrics")).status_code == 404


async def test_stateless_without_a_secret_does_not_start():
    process = await asyncio.create_subprocess_exec(
        *COMMAND, "--demo", env=environment(stateless=True), stderr=asyncio.subprocess.PIPE
    )
    _, said = await process.communicate()
    assert process.returncode == 1 and b"BERLIN_MCP_SECRET" in said and b"Traceback" not in said
