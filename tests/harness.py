"""Real servers on loopback, and a real MCP client to call them."""

import asyncio
import itertools
import json
import os
import re
import shutil
import socket
import sys
from collections import Counter
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass

import httpx2
import polars as pl
import pytest
import uvicorn
from mcp import Client
from starlette.requests import Request

from app import Settings, create_app
from app.core.remarks import Weight, merged
from app.core.table import TableInfo
from app.demo.samples import sample_portal
from app.readers.meaning.describe import describe
from app.readers.parsed import ReadOptions
from app.readers.read import read_table
from app.wording import word

COMMAND = [sys.executable, "-c", "from app.cli import main; main()"]
_numbers = itertools.count()


@dataclass
class Read:
    """A file's table, with its remarks as a model gets them."""

    frame: pl.DataFrame
    info: TableInfo

    def said(self, *weights, column=None):
        remarks = merged(remark for remark in self.info.remarks if remark.weight in weights)
        return [word(remark) for remark in remarks if column is None or column in remark.columns]

    @property
    def warnings(self):
        return self.said(Weight.WARNING)

    @property
    def notes(self):
        return self.said(Weight.NOTE, Weight.DETAIL)

    def warned_of(self, column):
        return " ".join(self.said(Weight.WARNING, column=column))

    @property
    def name(self):
        return self.info.name

    @property
    def tables(self):
        return [(sibling.name, word(sibling.size)) for sibling in self.info.siblings]


def read(content, table=None, **options):
    parsed = read_table(content.encode() if isinstance(content, str) else content, table, ReadOptions(**options))
    return Read(parsed.frame, describe(parsed))


@contextmanager
def refused(kind, match=""):
    """Like `pytest.raises`, matching the failure as a model gets it."""
    with pytest.raises(kind) as caught:
        yield
    assert re.search(match, word(caught.value)), word(caught.value)


def columns(content, table=None, **options):
    return read(content, table, **options).frame.to_dict(as_series=False)


def program(name, path=None):
    """A program that the test needs. On CI its absence is a failure, never a skip."""
    if found := path or shutil.which(name) or shutil.which(name, path="/usr/sbin"):
        return found
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")


async def eventually(condition, seconds=30):
    async with asyncio.timeout(seconds):
        while True:
            outcome = condition()
            if await outcome if asyncio.iscoroutine(outcome) else outcome:
                return
            await asyncio.sleep(0.03)


def listener(port=0):
    return socket.create_server(("127.0.0.1", port))


def url_of(listening):
    return f"http://127.0.0.1:{listening.getsockname()[1]}"


def free_port():
    with listener() as listening:
        return listening.getsockname()[1]


class _Uvicorn(uvicorn.Server):
    @contextmanager
    def capture_signals(self):
        yield


@asynccontextmanager
async def serving(app, listening=None, lifespan="off"):
    with listening or listener() as listening:
        server = _Uvicorn(
            uvicorn.Config(app, log_config=None, lifespan=lifespan, timeout_graceful_shutdown=0.2, proxy_headers=False)
        )
        task = asyncio.create_task(server.serve([listening]))
        await eventually(lambda: server.started or task.done())
        try:
            yield url_of(listening)
        finally:
            server.should_exit = True
            await task


async def http(method, url, **options):
    async with httpx2.AsyncClient(trust_env=False, timeout=60, verify=False) as client:
        return await client.request(method, url, **options)


@dataclass
class Reply:
    text: str
    failed: bool
    content: list

    def line(self, name):
        return re.search(rf"^\*\*{name}\*\*: (.*)", self.text, re.M)[1]

    @property
    def warnings(self):
        return re.findall(r"^\*\*Warning\*\*: (.*)", self.text, re.M)

    @property
    def ids(self):
        return re.findall(r"\*\*ID\*\*: (\S+)", self.text)

    @property
    def table(self):
        lines = re.search(r"(^\|.*\n?)+", self.text, re.M)[0].splitlines()
        return [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in lines[:1] + lines[2:]]

    @property
    def rows(self):
        return self.table[1:]

    @property
    def payload(self):
        return re.search(r"\[DOWNLOAD:([^:\]]+):([^\]]+)\]\n(.*)", self.text, re.S).groups()

    async def file(self):
        return (await http("GET", self.line("Link"))).raise_for_status()


class Endpoint:
    def __init__(self, url, path="/mcp", app=None):
        self.url, self.mcp, self.app = url, url + path, app

    def client(self):
        return Client(self.mcp)

    async def attempt(self, tool, **arguments):
        async with self.client() as client:
            result = await client.call_tool(tool, arguments)
        return Reply(result.content[0].text, result.is_error, result.content)

    async def call(self, tool, **arguments):
        reply = await self.attempt(tool, **arguments)
        assert not reply.failed, reply.text
        return reply

    async def refusal(self, error, tool, /, **arguments):
        reply = await self.attempt(tool, **arguments)
        assert reply.failed, reply.text
        assert reply.line("Error") == error, reply.text
        return reply.text

    async def sql(self, sql, **tables):
        refs = {alias: {"dataset_id": ref} if isinstance(ref, str) else ref for alias, ref in tables.items()}
        return await self.call("query_data", sql=sql, tables=refs)

    async def records(self, dataset_id, **arguments):
        reply = await self.call("download_dataset", dataset_id=dataset_id, format="json", delivery="link", **arguments)
        return json.loads((await reply.file()).content)


class LoopbackPortal:
    """The demo's portal over real HTTP, with a count of requests and room for misbehaving routes."""

    def __init__(self, url):
        self.url, self.data = url, sample_portal(url)
        self.requests = Counter()
        self.overrides = {}

    async def __call__(self, scope, receive, send):
        self.requests[scope["path"]] += 1
        handler = next(
            (handler for prefix, handler in self.overrides.items() if scope["path"].startswith(prefix)), None
        )
        response = handler and await handler(Request(scope, receive))
        await (response or self.data.app)(scope, receive, send)

    def dataset(self, *resources, title="Testdaten", **fields):
        """Publish a dataset after the server has copied the catalogue; it finds it by asking the portal."""
        name = f"test-{next(_numbers)}"
        self.data.publish(name, title, *resources, **fields)
        return name

    def file(self, content, suffix="csv"):
        return self.data.file(f"{next(_numbers)}.{suffix}", content.encode() if isinstance(content, str) else content)

    def table(self, content, suffix="csv", **fields):
        return self.dataset(self.file(content, suffix), **fields)

    def route(self, handler, format="CSV"):
        path = f"/route/{next(_numbers)}/"
        self.overrides[path] = handler
        return {"url": self.url + path, "format": format}

    def settings(self, cache_dir):
        return {
            "ckan_url": f"{self.url}/api/3/action",
            "geo_url": f"{self.url}/services/wfs",
            "trusted_hosts": "127.0.0.1",
            "browser_hosts": "127.0.0.1",
            "cache_dir": cache_dir,
            "rate_limit": 0,
            "base_map_url": "none",
        }


@asynccontextmanager
async def loopback_portal():
    listening = listener()
    portal = LoopbackPortal(url_of(listening))
    async with serving(portal, listening):
        yield portal


@asynccontextmanager
async def server(port=0, **settings):
    assert settings.get("demo") or settings["ckan_url"].startswith("http://127.0.0.1"), (
        "tests never use the real portal"
    )
    listening = listener(port)
    app = create_app(Settings(port=listening.getsockname()[1], **settings))
    async with serving(app, listening, lifespan="on") as url:
        # Otherwise it is chance whether the copy has what a test publishes next.
        await eventually(app.state.services.catalog.settled.is_set)
        yield Endpoint(url, app=app)


def environment(**settings):
    return os.environ | {f"BERLIN_MCP_{name.upper()}": str(value) for name, value in settings.items()}


@asynccontextmanager
async def running(*command, url, env=None):
    """A process, from when it answers at `url`."""
    process = await asyncio.create_subprocess_exec(*command, env=env, stderr=asyncio.subprocess.PIPE)

    async def answers():
        assert process.returncode is None, await process.stderr.read()
        with suppress(httpx2.TransportError):
            return await http("GET", url)

    try:
        await eventually(answers)
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
        await process.communicate()


@asynccontextmanager
async def server_process(**settings):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    async with running(*COMMAND, "--port", str(port), url=f"{url}/health", env=environment(**settings)) as process:
        yield Endpoint(url), process
