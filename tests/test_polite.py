"""The crawler's client, against a host that notes how it is treated."""

import asyncio
import time
from contextlib import aclosing
from itertools import pairwise

import pytest
from starlette.responses import RedirectResponse, Response

from app import Settings
from app.core.failures import Busy, TooLarge, Upstream
from app.net.client import parse_url
from app.net.polite import KeptOut, PoliteClient
from app.net.robots import read_robots
from app.net.waits import Waits
from tests.crawling import asked_for
from tests.harness import refused


class Guest(PoliteClient):
    aclose = PoliteClient.close


def guest(portal, waits=None, users_are_done=lambda: asyncio.sleep(0), **settings):
    own = {"ckan_url": portal.url, "trusted_hosts": "127.0.0.1", "crawl_pause_seconds": 0} | settings
    return aclosing(Guest(Settings(**own), None, waits or Waits(), users_are_done))


def robots(portal, text, status=200):
    async def handler(_request):
        return Response(text, status)

    portal.overrides["/robots.txt"] = handler


def noting(portal, visits, *responses):
    """A route that notes when each request came and went, and gives these responses in turn, then a table."""
    left = list(responses)

    async def handler(request):
        came = time.monotonic()
        await asyncio.sleep(0.02)
        visits.append((came, time.monotonic(), request.headers["user-agent"]))
        return left.pop(0) if left else Response("a;b\nx;1")

    return portal.route(handler)["url"]


def gaps(visits):
    return [later[0] - earlier[1] for earlier, later in pairwise(sorted(visits))]


async def test_one_request_at_a_time_with_a_pause_and_a_name(own_portal):
    visits = []
    url = noting(own_portal, visits)
    moved = noting(own_portal, visits, RedirectResponse(url))
    async with guest(own_portal, crawl_pause_seconds=0.1, public_url="https://daten.example") as client:
        await asyncio.gather(client.get(moved), client.get(url), client.get(url))
    assert len(visits) == 4 and min(gaps(visits)) >= 0.1
    assert own_portal.requests["/robots.txt"] == 1
    (agent,) = {agent for _, _, agent in visits}
    assert agent.startswith("berlin-open-data-mcp/") and "crawler; +https://daten.example" in agent


@pytest.mark.parametrize(
    ("text", "allowed", "forbidden"),
    [
        ("User-agent: *\nDisallow: /intern", "/daten/intern", "/intern/a.csv"),
        ("User-agent: *\nDisallow: /\nAllow: /offen/", "/offen/a.csv", "/a.csv"),
        ("User-agent: *\nDisallow: /*.xls$", "/a.xlsx", "/b/a.xls"),
        ("User-agent: *\nDisallow: /*?q=", "/aXq=", "/all.csv?q="),
        ("user-agent: *\r\ndisallow: /b%C3%A4ume # alt", "/baum", "/bäume.csv"),
        ("User-agent: *\nDisallow: /a\n\nUser-agent: Other\nUser-agent: OUR-BOT\nDisallow: /b", "/a", "/b"),
        ("User-agent: other\nDisallow: /\nUser-agent: *\nDisallow:\nDisallow: /b", "/a", "/b"),
    ],
)
def test_rules_of_robots_txt(text, allowed, forbidden):
    rules = read_robots(text, "our-bot")
    assert rules.allows(allowed) and not rules.allows(forbidden)


async def test_a_forbidden_link_is_not_asked_for_even_after_a_redirect(own_portal):
    robots(own_portal, "User-agent: berlin-open-data-mcp\nDisallow: /files/")
    file = own_portal.file("a;b\nx;1")
    async with guest(own_portal) as client:
        for url in (file["url"], noting(own_portal, [], RedirectResponse(file["url"]))):
            with refused(KeptOut, "robots.txt"):
                await client.get(url)
    assert not asked_for(own_portal, file)


async def test_a_host_that_fails_to_give_its_rules_is_left_alone(own_portal):
    robots(own_portal, "", 500)
    file = own_portal.file("a;b\nx;1")
    async with guest(own_portal) as client:
        with refused(Busy, "did not give its robots.txt"):
            await client.get(file["url"])
        before = own_portal.requests.total()
        with refused(Busy, "pause"):
            await client.get(file["url"])
    assert own_portal.requests.total() == before and not asked_for(own_portal, file)


async def test_crawl_delay_and_retry_after_are_kept(own_portal):
    robots(own_portal, "User-agent: *\nCrawl-delay: 0.2")
    visits = []
    url = noting(own_portal, visits, Response(None, 429, {"retry-after": "1"}))
    async with guest(own_portal) as client:
        assert [(await client.get(url)).status for _ in range(2)] == [200, 200]
    after_refusal, after_answer = gaps(visits)
    assert after_refusal >= 1 and after_answer >= 0.2


@pytest.mark.parametrize("told", ["the crawler", "a user", "robots.txt"])
async def test_a_long_wait_is_not_sat_out(own_portal, told):
    visits, waits = [], Waits()
    url = noting(own_portal, visits, Response(None, 503, {"retry-after": "3600"}))
    if told == "a user":
        waits.note(parse_url(url), 3600)
    if told == "robots.txt":
        robots(own_portal, "User-agent: *\nCrawl-delay: 3600")
    async with guest(own_portal, waits) as client:
        for _ in range(2):
            with refused(Busy, "pause"):
                await client.get(url)
    assert len(visits) == (told == "the crawler")


async def test_an_answer_that_broke_off_is_asked_for_again_but_not_for_ever(own_portal):
    def cut():
        return Response("a;b", headers={"content-length": "500"})

    visits = []
    async with guest(own_portal) as client:
        assert (await client.get(noting(own_portal, [], cut()))).body == b"a;b\nx;1"
        with refused(Upstream, "broke off"):
            await client.get(noting(own_portal, visits, *(cut() for _ in range(9))))
    assert len(visits) == 3


async def test_the_crawler_has_a_lower_size_limit(own_portal):
    async with guest(own_portal, crawl_max_file_mb=0.01) as client:
        with refused(TooLarge):
            await client.get(own_portal.file("x" * 20_000)["url"])


async def test_a_catalogue_on_loopback_keeps_the_crawler_there(own_portal):
    """The address is this test's own portal, under a spelling that is not known as loopback."""
    async with guest(own_portal) as client:
        with refused(KeptOut, "no link that leaves it"):
            await client.get(own_portal.url.replace("127.0.0.1", "2130706433"))
    assert not own_portal.requests
