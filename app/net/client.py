"""The one HTTP client: guarded addresses, capped sizes, one deadline, polite retries."""

import asyncio
import io
import time
from collections import defaultdict
from collections.abc import Mapping
from contextlib import aclosing
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from http.cookiejar import CookieJar, DefaultCookiePolicy
from pathlib import Path
from typing import BinaryIO

import httpx2
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type, stop_after_attempt, stop_before_delay
from tenacity import wait_random_exponential as backoff

from app.errors import Busy, TimedOut, TooLarge, Upstream
from app.net.guard import GuardedTransport
from app.settings import MEGABYTE, Settings
from app.version import NAME, VERSION

USER_AGENT = f"{NAME}/{VERSION} (reads open data on behalf of a user)"
_MAX_REDIRECTS = 8
_ERROR_BODY_BYTES = 65_536
_PASSING_FAULTS = {429, 500, 502, 503, 504}


@dataclass(frozen=True)
class Reply:
    url: str
    status: int
    headers: httpx2.Headers
    body: bytes
    """Empty when a successful reply went to a file."""

    def checked(self) -> "Reply":
        host = httpx2.URL(self.url).host
        if self.status == 429:
            raise Busy(f"{host} asks for fewer requests (HTTP 429). Try again in a minute.")
        if self.status in (404, 410):
            raise Upstream(f"The link is dead (HTTP {self.status}).")
        if self.status >= 400:
            raise Upstream(f"{host} answered HTTP {self.status}.")
        return self


class _Again(Exception):
    """A reply that may be better the next time."""

    def __init__(self, reply: Reply) -> None:
        self.reply = reply


def _retry_after(headers: httpx2.Headers) -> float:
    value = headers.get("retry-after", "0")
    try:
        return float(value) if value.isdigit() else parsedate_to_datetime(value).timestamp() - time.time()
    except ValueError:
        return 0


def _pause(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = _retry_after(error.reply.headers) if isinstance(error, _Again) else 0
    return max(asked, backoff(multiplier=0.4, min=0.1, max=4)(state))


def parse_url(url: str) -> httpx2.URL:
    try:
        parsed = httpx2.URL(url.strip())
    except httpx2.InvalidURL:
        raise Upstream("The link is not a valid URL.") from None
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise Upstream("The link is not an http or https URL, so it was not followed.")
    return parsed


class HttpClient:
    def __init__(self, settings: Settings, transport: httpx2.AsyncBaseTransport | None = None) -> None:
        self._settings = settings
        self._client = httpx2.AsyncClient(
            transport=transport or GuardedTransport(settings.trusted_hosts),
            headers={"user-agent": USER_AGENT, "accept-encoding": "gzip, deflate"},
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
            timeout=None,
            trust_env=False,
        )
        self._turns: defaultdict[str, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(settings.connections_per_host)
        )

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
        json: object = None,
    ) -> Reply:
        """Fetch a URL, into the file `to` if given; with `json`, ask by POST. An HTTP error status is returned.

        `headers` go to the first host only, since they may hold a token.
        """
        target = parse_url(url)
        if params:
            target = target.copy_merge_params(dict(params))
        seconds = self._settings.request_seconds
        attempts = AsyncRetrying(
            retry=retry_if_exception_type((_Again, httpx2.TransportError)),
            wait=_pause,
            stop=stop_after_attempt(self._settings.request_attempts) | stop_before_delay(seconds * 0.8),
            reraise=True,
        )

        async def attempt() -> Reply:
            reply = await self._follow(target, headers or {}, to, json)
            if reply.status in _PASSING_FAULTS or (retry_empty and reply.status == 200 and not reply.body.strip()):
                raise _Again(reply)
            return reply

        try:
            # The turn is taken first: a request's time must not run out while it waits behind others of ours.
            async with self._turns[target.host], asyncio.timeout(seconds):
                return await attempts(attempt)
        except _Again as last:
            return last.reply
        except TimeoutError:
            raise TimedOut(f"{target.host} did not finish its answer within {seconds:g} s. Try again later.") from None
        except httpx2.ConnectError as error:
            raise Upstream(f"{target.host} could not be reached ({error}).") from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise Upstream(f"The answer of {target.host} broke off or was damaged ({type(error).__name__}).") from None

    async def _follow(self, url: httpx2.URL, headers: Mapping[str, str], to: Path | None, json: object) -> Reply:
        origin = (url.scheme, url.netloc)
        for _ in range(_MAX_REDIRECTS):
            own = headers if (url.scheme, url.netloc) == origin else None
            async with self._client.stream("GET" if json is None else "POST", url, headers=own, json=json) as response:
                if response.has_redirect_location:
                    url = parse_url(str(url.join(response.headers["location"])))
                    continue
                buffer = io.BytesIO()
                if to and response.is_success:
                    with to.open("wb") as file:
                        await self._receive(response, file)
                else:
                    await self._receive(response, buffer)
                return Reply(str(url), response.status_code, response.headers, buffer.getvalue())
        raise Upstream(f"The link redirects more than {_MAX_REDIRECTS} times.")

    async def _receive(self, response: httpx2.Response, sink: BinaryIO) -> None:
        most = self._settings.max_file_mb
        refusal = TooLarge(f"The file is larger than {most:g} MB, the most that this server reads.")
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
