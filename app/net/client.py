"""The one HTTP client: guarded addresses, capped sizes, deadlines, polite retries."""

import asyncio
import io
from collections import defaultdict
from collections.abc import Mapping
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from http.cookiejar import CookieJar, DefaultCookiePolicy
from pathlib import Path
from typing import BinaryIO

import httpx2
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type, stop_after_attempt, stop_before_delay
from tenacity import wait_random_exponential as backoff

from app.core.failures import Busy, TimedOut, TooLarge, Upstream
from app.core.settings import MEGABYTE, Settings
from app.core.version import NAME, VERSION
from app.net.guard import GuardedTransport
from app.net.waits import Waits, asked_wait, told_to_wait

USER_AGENT = f"{NAME}/{VERSION} (reads open data on behalf of a user)"
MAX_REDIRECTS = 8
_ERROR_BODY_BYTES = 65_536
PASSING_FAULTS = {429, 500, 502, 503, 504}
_REPEATABLE_METHODS = {"GET", "HEAD", "PUT", "OPTIONS"}
# A pause that takes more of the deadline leaves no time for the answer.
_SHARE_FOR_PAUSES = 0.8


@dataclass(frozen=True)
class Request:
    url: httpx2.URL
    method: str = "GET"
    headers: Mapping[str, str] = field(default_factory=dict)
    """For the first host only, since they may hold a token."""
    body: bytes | None = None
    to: Path | None = None
    """The file that takes a successful reply."""
    retry_empty: bool = False
    follows_redirects: bool = True

    def redirected(self, status: int, location: str) -> "Request":
        url = parse_url(str(self.url.join(location)))
        stays = (url.scheme, url.netloc) == (self.url.scheme, self.url.netloc)
        moved = replace(self, url=url, headers=self.headers if stays else {})
        becomes_get = status == 303 or (status in (301, 302) and self.method == "POST")
        return replace(moved, method="GET", body=None) if becomes_get else moved


@dataclass(frozen=True)
class Reply:
    url: str
    status: int
    headers: httpx2.Headers
    body: bytes
    """Empty when a successful reply went to a file."""

    @property
    def host(self) -> str:
        return httpx2.URL(self.url).host

    @property
    def wait(self) -> float:
        return asked_wait(self.status, self.headers)

    def checked(self) -> "Reply":
        if self.wait:
            raise told_to_wait(self.host, self.wait)
        if self.status == 429:
            raise Busy("host-asks-for-fewer", host=self.host)
        if self.status in (404, 410):
            raise Upstream("link-dead", status=self.status)
        if self.status >= 400:
            raise Upstream("http-error", host=self.host, status=self.status)
        return self


class _Again(Exception):
    """A reply that may be better the next time."""

    def __init__(self, reply: Reply) -> None:
        self.reply = reply


def _pause(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = error.reply.wait if isinstance(error, _Again) else 0
    return max(asked, backoff(multiplier=0.4, min=0.1, max=4)(state))


def parse_url(url: str) -> httpx2.URL:
    try:
        parsed = httpx2.URL(url.strip())
    except httpx2.InvalidURL:
        raise Upstream("link-invalid") from None
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise Upstream("link-not-http")
    return parsed


class HttpClient:
    def __init__(
        self, settings: Settings, transport: httpx2.AsyncBaseTransport | None = None, user_agent: str = USER_AGENT
    ) -> None:
        self.user_agent = user_agent
        self._settings = settings
        self._client = httpx2.AsyncClient(
            transport=transport or GuardedTransport(settings.trusted_hosts),
            headers={"user-agent": user_agent, "accept-encoding": "gzip, deflate"},
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
            trust_env=False,
        )
        self._turns: defaultdict[str, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(settings.connections_per_host)
        )
        self.waits = Waits()

    async def close(self) -> None:
        await self._client.aclose()

    async def get(
        self,
        url: str,
        params: Mapping[str, str | int] | None = None,
        *,
        headers: Mapping[str, str] | None = None,
        to: Path | None = None,
        retry_empty: bool = False,
    ) -> Reply:
        target = parse_url(url).copy_merge_params(dict(params)) if params else parse_url(url)
        return await self.send(Request(target, headers=headers or {}, to=to, retry_empty=retry_empty))

    async def send(self, request: Request, silence: float | None = None) -> Reply:
        """Send a request, again if it meets a passing fault, under one deadline. An HTTP error status is returned.

        With `silence`, it is also given up when the host sends nothing for so many seconds.
        """
        seconds, host = self._settings.request_seconds, request.url.host
        most = self._settings.request_attempts if request.method in _REPEATABLE_METHODS else 1
        attempts = AsyncRetrying(
            retry=retry_if_exception_type((_Again, httpx2.TransportError)),
            wait=_pause,
            stop=stop_after_attempt(most) | stop_before_delay(seconds * _SHARE_FOR_PAUSES),
            reraise=True,
        )

        async def attempt() -> Reply:
            try:
                reply = await self._follow(request, silence)
            except httpx2.ReadTimeout:
                raise TimedOut("host-silent", host=host, seconds=silence or seconds) from None
            is_empty = request.retry_empty and reply.status == 200 and not reply.body.strip()
            if reply.status in PASSING_FAULTS or is_empty:
                raise _Again(reply)
            return reply

        try:
            # The turn is taken first: a request's time must not run out while it waits behind others of ours.
            async with self._turns[host], asyncio.timeout(seconds):
                return await attempts(attempt)
        except _Again as last:
            return last.reply
        except TimeoutError:
            raise TimedOut("host-too-slow", host=host, seconds=seconds) from None
        except httpx2.ConnectTimeout:
            raise TimedOut("host-not-accepting", host=host) from None
        except httpx2.ConnectError as error:
            raise Upstream("host-unreachable", host=host, exception=str(error)) from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise Upstream("answer-broke-off", host=host, exception=type(error).__name__) from None

    async def _follow(self, request: Request, silence: float | None) -> Reply:
        timeout = httpx2.Timeout(None, connect=self._settings.connect_seconds, read=silence)
        for _ in range(MAX_REDIRECTS):
            await self._keep_to_wait(request.url)
            async with self._client.stream(
                request.method, request.url, headers=request.headers, content=request.body, timeout=timeout
            ) as response:
                self.waits.note(request.url, asked_wait(response.status_code, response.headers))
                if response.has_redirect_location and request.follows_redirects:
                    request = request.redirected(response.status_code, response.headers["location"])
                    continue
                buffer = io.BytesIO()
                if request.to and response.is_success:
                    with request.to.open("wb") as file:
                        await self._receive(response, file)
                else:
                    await self._receive(response, buffer)
                return Reply(str(request.url), response.status_code, response.headers, buffer.getvalue())
        raise Upstream("too-many-redirects", most=MAX_REDIRECTS)

    async def _keep_to_wait(self, url: httpx2.URL) -> None:
        wait = self.waits.remaining(url)
        if wait > self._settings.request_seconds * _SHARE_FOR_PAUSES:
            raise told_to_wait(url.host, wait)
        if wait:
            await asyncio.sleep(wait)

    async def _receive(self, response: httpx2.Response, sink: BinaryIO) -> None:
        most = self._settings.max_file_mb
        refusal = TooLarge("file-too-large", megabytes=most)
        announced = response.headers.get("content-length", "")
        if response.is_success and announced.isdigit() and int(announced) > most * MEGABYTE:
            raise refusal
        size = 0
        async with aclosing(response.aiter_bytes()) as chunks:
            async for chunk in chunks:
                size += len(chunk)
                if size > most * MEGABYTE:
                    raise refusal
                sink.write(chunk)
                if not response.is_success and size > _ERROR_BODY_BYTES:
                    return
