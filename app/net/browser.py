"""Finds the file behind a page that reveals it only by script, as the statistics office's pages do."""

import asyncio
import shutil
from contextlib import suppress
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from app.core.failures import Failure, NoData, Unreadable, Upstream
from app.core.settings import Settings
from app.net.client import HttpClient, Reply, Request, parse_url

if TYPE_CHECKING:
    from playwright.async_api import Browser, Playwright, Route
    from playwright.async_api import Request as PageRequest

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_DATA_SUFFIXES = {".csv", ".xlsx", ".xls", ".ods", ".zip", ".geojson"}
_NEEDLESS = {"image", "font", "media", "stylesheet"}
_MAX_REQUESTS = 200
# These describe one connection, and the guarded client makes its own.
_CONNECTION_HEADERS = {
    "host", "connection", "keep-alive", "content-length", "transfer-encoding", "accept-encoding", "content-encoding",
}  # fmt: skip
_FLAGS = [
    # Chromium reaches nothing by itself: each request of a page is answered by the guarded client.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--no-proxy-server",
    "--disable-quic",
    "--disable-gpu",
]


def find_chromium(configured: Path | None = None) -> str | None:
    return str(configured) if configured else next(filter(None, map(shutil.which, _PROGRAMS)), None)


def _is_the_file(url: str, page_url: str) -> bool:
    path, wanted = (PurePosixPath(parse_url(link).path.lower()) for link in (url, page_url))
    if parse_url(url) == parse_url(page_url):
        return False
    # The app loads JSON and XML of its own, so those count only under the very name asked for.
    same_name = bool(wanted.suffix) and path.name == wanted.name
    return same_name or (path.suffix in _DATA_SUFFIXES and wanted.suffix in (path.suffix, "", ".html"))


async def _as_made(request: "PageRequest") -> Request:
    headers = {
        name: value
        for name, value in (await request.all_headers()).items()
        if name not in _CONNECTION_HEADERS and value.isascii()
    }
    return Request(parse_url(request.url), request.method, headers, request.post_data_buffer)


def _headers_for_page(reply: Reply, request: "PageRequest") -> dict[str, str]:
    headers = {name: value for name, value in reply.headers.items() if name not in _CONNECTION_HEADERS}
    if cookies := reply.headers.get_list("set-cookie"):
        headers["set-cookie"] = "\n".join(cookies)
    # After a redirect to another host, the reply was made without knowing the page's origin.
    return headers | {
        "access-control-allow-origin": request.headers.get("origin", "*"),
        "access-control-allow-credentials": "true",
    }


class PageBrowser:
    """One Chromium, started on demand and closed when idle."""

    def __init__(self, settings: Settings, http: HttpClient) -> None:
        self._settings = settings
        self._http = http
        self._pages = asyncio.Semaphore(settings.browser_pages)
        self._lock = asyncio.Lock()
        self._driver: Playwright | None = None
        self._browser: Browser | None = None
        self._visitors = 0
        self._idle: asyncio.Task[None] | None = None

    def handles(self, url: str) -> bool:
        try:
            host = parse_url(url).host
        except Upstream:
            return False
        return any(host == known or host.endswith(f".{known}") for known in self._settings.browser_hosts)

    async def find_file(self, page_url: str) -> str | None:
        """The URL of the file that the page fetches or goes to; None if it does neither in time."""
        # The first import takes half a second, in which nobody else would be answered.
        await asyncio.to_thread(import_module, "playwright.async_api")
        from playwright.async_api import Error

        self._visitors += 1
        try:
            async with self._pages, asyncio.timeout(self._settings.browser_seconds):
                return await self._visit(await self._started(), page_url)
        except TimeoutError:
            return None
        except Error:
            raise Upstream("browser-failed") from None
        finally:
            self._visitors -= 1
            if not self._visitors:
                if self._idle:
                    self._idle.cancel()
                self._idle = asyncio.create_task(self._close_when_idle())

    async def version(self) -> str:
        """Starts the browser, to see that it can."""
        from playwright.async_api import Error

        try:
            return (await self._started()).version
        except Error as error:
            raise Upstream("browser-does-not-start", exception=error.message.splitlines()[0]) from None

    async def close(self) -> None:
        if self._idle:
            self._idle.cancel()
        await self._stop()

    async def _close_when_idle(self) -> None:
        await asyncio.sleep(self._settings.browser_idle_seconds)
        if not self._visitors:
            await asyncio.shield(self._stop())

    async def _stop(self) -> None:
        async with self._lock:
            await self._release()

    async def _release(self) -> None:
        browser, driver, self._browser, self._driver = self._browser, self._driver, None, None
        # Either process may be dead already, and Playwright has no one exception for that.
        with suppress(Exception):
            if browser:
                await asyncio.wait_for(browser.close(), 5)
        with suppress(Exception):
            if driver:
                await asyncio.wait_for(driver.stop(), 5)

    async def _started(self) -> "Browser":
        from playwright.async_api import async_playwright

        async with self._lock:
            if self._browser and self._browser.is_connected():
                return self._browser
            await self._release()
            self._driver = await async_playwright().start()
            program = find_chromium(self._settings.chromium_path) or self._driver.chromium.executable_path
            if not Path(program).is_file():
                raise Unreadable("no-browser")
            self._browser = await self._driver.chromium.launch(executable_path=program, args=_FLAGS, env={})
            return self._browser

    async def _visit(self, browser: "Browser", page_url: str) -> str:
        from playwright.async_api import Error

        found: asyncio.Future[str | Failure] = asyncio.get_running_loop().create_future()
        requests = 0

        def finish(outcome: str | Failure) -> None:
            if not found.done():
                found.set_result(outcome)

        async def answer(route: "Route") -> None:
            nonlocal requests
            requests += 1
            request = route.request
            with suppress(Error):
                try:
                    if _is_the_file(request.url, page_url):
                        finish(request.url)
                    elif requests > _MAX_REQUESTS:
                        finish(NoData("page-keeps-loading"))
                    if found.done() or request.resource_type in _NEEDLESS:
                        return await route.abort()
                    reply = await self._http.send(await _as_made(request))
                except Failure:
                    return await route.abort()
                if "attachment" in reply.headers.get("content-disposition", ""):
                    finish(reply.url)
                    return await route.abort()
                await route.fulfill(status=reply.status, headers=_headers_for_page(reply, request), body=reply.body)

        context = await browser.new_context(
            user_agent=self._http.user_agent, service_workers="block", accept_downloads=False
        )
        try:
            await context.route("**/*", answer)
            page = await context.new_page()
            crashed = Upstream("browser-failed")
            page.on("crash", lambda _: finish(crashed))
            context.on("close", lambda _: finish(crashed))
            # Navigating on to the file interrupts the first navigation.
            with suppress(Error):
                await page.goto(page_url, wait_until="commit")
            outcome = await found
        finally:
            with suppress(Error):
                await context.close()
        if isinstance(outcome, Failure):
            raise outcome
        return outcome
