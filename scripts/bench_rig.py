"""What the measuring scripts share: the replay and the server on loopback, and a client that costs next to nothing."""

import asyncio
import itertools
import json
import os
import re
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

MB = 1_000_000
THEFTS = "sample-fahrraddiebstahl-2026-csv"
POPULATION = "sample-ewr-l21-202412e-matrix-csv"
WORKBOOKS = [
    "sample-doppelhaushalt-2020-2021-xlsx",
    "sample-doppelhaushalt-2014-2015-csv",
    "sample-wahl-agh2016-xlsx",
    "sample-kriminalitaetsatlas-2015-2024-xlsx",
]
_SAMPLE_SECONDS = 0.2


def logged_queries(shared: Path) -> list[str]:
    return [
        line.split("\t")[1]
        for line in (shared / "search/logged-queries.tsv").read_text(encoding="utf-8").splitlines()[1:]
    ]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def _listening(command: list[str], port: int, environment: dict[str, str]) -> Iterator[psutil.Process]:
    with subprocess.Popen(command, env=os.environ | environment) as process:
        try:
            while process.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.02)
            yield psutil.Process(process.pid)
        finally:
            process.terminate()


@contextmanager
def replay(shared: Path, *options: str) -> Iterator[str]:
    port = free_port()
    with _listening(
        [sys.executable, str(shared / "portal/replay.py"), "--port", str(port), "--latency", "0.2", "--warm", *options],
        port,
        {},
    ):
        yield f"http://127.0.0.1:{port}"


def settings_for(portal: str, cache: Path) -> dict[str, Any]:
    return {
        "ckan_url": f"{portal}/api/3/action",
        "geo_url": f"{portal}/services/wfs",
        "trusted_hosts": "127.0.0.1",
        "browser_hosts": "127.0.0.1",
        "cache_dir": cache,
        "rate_limit": 0,
        "log_level": "ERROR",
    }


@contextmanager
def server(
    portal: str, cache: Path, python: str = sys.executable, **more: object
) -> Iterator[tuple[int, psutil.Process]]:
    """Of the version that is installed for `python`."""
    port, settings = free_port(), settings_for(portal, cache) | more
    environment = {f"BERLIN_MCP_{name.upper()}": str(value) for name, value in settings.items()}
    with _listening(
        [python, "-P", "-c", "from app.cli import main; main()", "--port", str(port)], port, environment
    ) as process:
        yield port, process


def memory_mb(process: psutil.Process) -> float:
    with suppress(psutil.Error):
        return float(process.memory_info().rss / MB)
    return 0


def peak_mb(process: psutil.Process) -> float:
    return int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / MB


@contextmanager
def memory_samples(process: psutil.Process) -> Iterator[list[float]]:
    """What a server and its workers hold together, with shared pages counted once (PSS)."""
    samples, done = list[float](), threading.Event()

    def sample() -> None:
        while not done.wait(_SAMPLE_SECONDS):
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                samples.append(sum(member.memory_full_info().pss for member in family) / MB)

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield samples
    finally:
        done.set()
        sampler.join()


async def seconds_of(work: Awaitable[object]) -> float:
    started = time.perf_counter()
    await work
    return time.perf_counter() - started


class Session:
    """One MCP session over one connection. A real HTTP client would use more of the two cores than the server does."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._session_header = ""

    @classmethod
    async def open(cls, port: int) -> "Session":
        session = cls(*await asyncio.open_connection("127.0.0.1", port))
        hello = {
            "protocolVersion": "2025-03-26",
            "capabilities": {},
            "clientInfo": {"name": "benchmark", "version": "1"},
        }
        await session.post("initialize", hello)
        await session.post("notifications/initialized", {})
        return session

    def close(self) -> None:
        self._writer.close()

    async def post(self, method: str, params: dict[str, Any]) -> bytes:
        message = {"jsonrpc": "2.0", "method": method, "params": params} | (
            {} if method.startswith("notifications/") else {"id": 1}
        )
        body = json.dumps(message).encode()
        self._writer.write(
            "POST /mcp HTTP/1.1\r\nhost: 127.0.0.1\r\naccept: application/json, "
            f"text/event-stream\r\n{self._session_header}"
            f"content-type: application/json\r\ncontent-length: {len(body)}\r\n\r\n".encode()
            + body
        )
        status, *lines = (await self._reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = dict(line.split(": ", 1) for line in lines)
        if not status.split()[1].startswith("2"):
            raise RuntimeError(status)
        self._session_header = f"mcp-session-id: {headers['mcp-session-id']}\r\n"
        if "content-length" in headers:
            return await self._reader.readexactly(int(headers["content-length"]))
        answer = b""
        while size := int(await self._reader.readline(), 16):
            answer += (await self._reader.readexactly(size + 2))[:-2]
        await self._reader.readline()
        return answer

    async def link(self, tool: str, **arguments: Any) -> str:
        """The address of the file that a call offers."""
        return str(re.findall(r"http://[\w.:]+/files/[\w./~-]+", (await self.call(tool, **arguments)).decode())[0])

    async def call(self, tool: str, expect_error: bool = False, **arguments: Any) -> bytes:
        while b"**Still loading**" in (answer := await self.post("tools/call", {"name": tool, "arguments": arguments})):
            pass
        if b'"result"' not in answer or (b'"isError":true' in answer) != expect_error:
            raise RuntimeError(f"{tool}: {answer[:300]!r}")
        return answer


async def calls_per_second(
    sessions: list[Session], work: Callable[[Session], Awaitable[object]], seconds: float = 2
) -> float:
    started, done = time.perf_counter(), itertools.count()

    async def loop(session: Session) -> None:
        while time.perf_counter() < started + seconds:
            await work(session)
            next(done)

    await asyncio.gather(*map(loop, sessions))
    return next(done) / (time.perf_counter() - started)


def empty_tables(cache: Path) -> None:
    for file in cache.glob("*/tables-*/*"):
        file.unlink()
