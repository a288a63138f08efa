"""Fixtures that start a server or a browser."""

import os

import pytest
from playwright.async_api import async_playwright

from app.net.browser import find_chromium
from tests.harness import loopback_portal, program, server
from tests.reader import Reader


@pytest.fixture(scope="session")
async def demo(tmp_path_factory):
    async with server(demo=True, cache_dir=tmp_path_factory.mktemp("demo"), rate_limit=0) as endpoint:
        yield endpoint


@pytest.fixture(scope="session")
async def portal():
    async with loopback_portal() as shared:
        yield shared


@pytest.fixture(scope="session")
async def site(portal, tmp_path_factory):
    """A server over `portal`, with limits small enough to reach."""
    limits = {
        "max_file_mb": 2,
        "max_features": 5_000,
        "max_inline_features": 100,
        "query_seconds": 60,
        "browser_seconds": 6,
    }
    async with server(**portal.settings(tmp_path_factory.mktemp("site")), **limits) as endpoint:
        yield endpoint


@pytest.fixture
async def own_portal():
    """For a test that breaks the portal."""
    async with loopback_portal() as own:
        yield own


@pytest.fixture(scope="session")
async def playwright():
    async with async_playwright() as driver:
        yield driver


@pytest.fixture(scope="session")
def chromium(playwright):
    own = playwright.chromium.executable_path
    return program("chromium", find_chromium() or (own if os.access(own, os.X_OK) else None))


@pytest.fixture(scope="session")
async def browser(playwright, chromium):
    loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    launched = await playwright.chromium.launch(executable_path=chromium, args=[loopback_only, "--disable-quic"])
    yield launched
    await launched.close()


@pytest.fixture
async def page(browser):
    """An English page, on which a script error or a blocked resource fails the test."""
    context = await browser.new_context(locale="en-GB", permissions=["clipboard-read", "clipboard-write"])
    context.set_default_timeout(30_000)
    opened, problems = await context.new_page(), []
    opened.on("pageerror", lambda error: problems.append(str(error)))
    opened.on("console", lambda message: "Content Security Policy" in message.text and problems.append(message.text))
    yield opened
    await context.close()
    assert problems == []


@pytest.fixture(params=["en", "de"])
def reader(request, page, demo):
    return Reader(page, demo.url, request.param)
