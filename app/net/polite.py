"""The crawler's HTTP client: a guest that nobody has asked in."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

import httpx2
from cachetools import TTLCache

from app.core.failures import Busy, Upstream
from app.core.settings import LOOPBACK, Settings
from app.core.version import NAME, VERSION
from app.net.client import MAX_REDIRECTS, PASSING_FAULTS, HttpClient, Reply, Request
from app.net.robots import Robots, read_robots
from app.net.waits import Waits, told_to_wait

# A host that asks for more is left for a later round.
LONGEST_WAIT_SECONDS = 120
_ATTEMPTS = 3
_ROBOTS_SECONDS, _WITHOUT_ROBOTS_SECONDS = 86_400, 600
_REDIRECTS = {301, 302, 303, 307, 308}
# A fault makes the next pause so many times as long, and a 429 that names no time so many.
_PAUSES_AFTER_FAULT, _PAUSES_AFTER_REFUSAL = 4, 30


class KeptOut(Upstream):
    """The crawler does not ask for this, though a user may."""


@dataclass
class _Host:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    reading_robots: asyncio.Lock = field(default_factory=asyncio.Lock)
    answered_at: float = float("-inf")
    delay: float = 0


class PoliteClient(HttpClient):
    """Each request, a redirect's and a repeated one too, waits for its turn, for the pause, and for the users."""

    def __init__(
        self,
        settings: Settings,
        transport: httpx2.AsyncBaseTransport | None,
        told_to_users: Waits,
        users_are_done: Callable[[], Awaitable[None]],
    ) -> None:
        contact = f"; +{settings.base_url}" if settings.is_public else ""
        limits = {"request_attempts": 1, "max_file_mb": min(settings.max_file_mb, settings.crawl_max_file_mb)}
        super().__init__(settings.model_copy(update=limits), transport, f"{NAME}/{VERSION} (crawler{contact})")
        self._told_to_users = told_to_users
        self._users_are_done = users_are_done
        self._hosts: defaultdict[str, _Host] = defaultdict(_Host)
        self._robots: TTLCache[httpx2.URL, Robots] = TTLCache(1_000, _ROBOTS_SECONDS)
        # A catalogue on this machine is a stand-in, whose links may still be the real ones.
        self._stays_on_loopback = urlsplit(settings.ckan_url).hostname in LOOPBACK

    def asked_to_wait(self, url: httpx2.URL) -> float:
        """By Retry-After, to the crawler or to a user, or by the Crawl-delay of its robots.txt."""
        host = self._hosts[url.host]
        delayed = host.answered_at + host.delay - time.monotonic()
        return max(self.waits.remaining(url), self._told_to_users.remaining(url), delayed)

    async def send(self, request: Request, silence: float | None = None) -> Reply:
        return await self._followed(request, silence, minds_robots=True)

    async def _followed(self, request: Request, silence: float | None, minds_robots: bool) -> Reply:
        for _ in range(MAX_REDIRECTS):
            url = request.url
            if self._stays_on_loopback and url.host not in LOOPBACK:
                raise KeptOut("crawl-stays-on-loopback")
            if minds_robots and not (await self._robots_of(url)).allows(url.raw_path.decode()):
                raise KeptOut("robots-forbid", host=url.host)
            reply = await self._repeated(replace(request, follows_redirects=False), silence)
            if reply.status not in _REDIRECTS or "location" not in reply.headers:
                return reply
            try:
                request = request.redirected(reply.status, reply.headers["location"])
            except httpx2.InvalidURL:
                raise Upstream("link-invalid") from None
        raise Upstream("too-many-redirects", most=MAX_REDIRECTS)

    async def _robots_of(self, url: httpx2.URL) -> Robots:
        """While a host fails to give its rules, nothing else is asked of it."""
        address, host = url.join("/robots.txt"), self._hosts[url.host]
        async with host.reading_robots:
            if (robots := self._robots.get(address)) is None:
                reply = await self._followed(Request(address), None, minds_robots=False)
                if reply.status >= 500 or reply.status == 429:
                    self.waits.note(url, _WITHOUT_ROBOTS_SECONDS)
                    raise Busy("robots-unavailable", host=url.host)
                text = reply.body.decode("utf-8-sig", "replace") if reply.status == 200 else ""
                robots = self._robots[address] = read_robots(text, NAME)
                host.delay = robots.delay
        return robots

    async def _repeated(self, request: Request, silence: float | None) -> Reply:
        """A connection that was reset once must not mark a dataset as failing."""
        pause = self._settings.crawl_pause_seconds
        for attempts_left in reversed(range(_ATTEMPTS if request.method == "GET" else 1)):
            try:
                reply = await self._in_turn(request, silence)
            except Upstream as failure:
                if failure.code != "answer-broke-off" or not attempts_left:
                    raise
                self.waits.note(request.url, _PAUSES_AFTER_FAULT * pause)
                continue
            if reply.status not in PASSING_FAULTS:
                break
            pauses = _PAUSES_AFTER_REFUSAL if reply.status == 429 else _PAUSES_AFTER_FAULT
            self.waits.note(request.url, reply.wait or pauses * pause)
        return reply

    async def _in_turn(self, request: Request, silence: float | None) -> Reply:
        host = self._hosts[request.url.host]
        async with host.turn:
            await asyncio.sleep(host.answered_at + self._settings.crawl_pause_seconds - time.monotonic())
            await self._users_are_done()
            while wait := self.asked_to_wait(request.url):
                if wait > LONGEST_WAIT_SECONDS:
                    raise told_to_wait(request.url.host, wait)
                await asyncio.sleep(wait)
                await self._users_are_done()
            try:
                return await super().send(request, silence)
            finally:
                host.answered_at = time.monotonic()
