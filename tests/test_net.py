import asyncio
import gzip
import time
from contextlib import aclosing

import pytest
from starlette.responses import JSONResponse, RedirectResponse, Response, StreamingResponse

from app import Settings
from app.core.failures import Busy, TimedOut, TooLarge, Upstream
from app.net.client import HttpClient, Request, parse_url
from app.net.guard import is_public
from tests.harness import refused


async def get(url, headers=None, **settings):
    client = HttpClient(Settings(**{"trusted_hosts": "127.0.0.1"} | settings))
    try:
        return (await client.get(url, headers=headers)).checked()
    finally:
        await client.close()


def answering(portal, *responses):
    """A URL that gives these responses in turn, the last one for good."""
    left = list(responses)

    async def handler(_request):
        return left.pop(0) if len(left) > 1 else left[0]

    return portal.route(handler)["url"]


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.1.2.3",
        "192.168.0.1",
        "169.254.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "fd00::1",
        "::ffff:10.0.0.1",
        "64:ff9b::7f00:1",
        "2002:7f00:1::",
    ],
)
def test_private_addresses_are_known(address):
    assert not is_public(address)


def test_public_addresses_are_known():
    assert is_public("141.15.4.17") and is_public("2a02:1::1")


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433"])
async def test_untrusted_private_hosts_are_never_contacted(own_portal, host):
    with refused(Upstream, "private"):
        await get(own_portal.url.replace("127.0.0.1", host), trusted_hosts="")
    assert not own_portal.requests


async def test_every_redirect_is_checked(portal):
    target = answering(portal, Response("secret"))
    assert (await get(answering(portal, RedirectResponse(target)))).body == b"secret"
    with refused(Upstream, "private"):
        await get(answering(portal, RedirectResponse(target.replace("127.0.0.1", "localhost"))))
    assert portal.requests[target.removeprefix(portal.url)] == 1


async def test_only_http_is_followed(portal, tmp_path):
    for url in (tmp_path.as_uri(), answering(portal, RedirectResponse(tmp_path.as_uri())), "no url"):
        with refused(Upstream, r"http or https|valid URL|damaged"):
            await get(url)


async def test_a_redirect_loop_ends(portal):
    with refused(Upstream, "redirects"):
        await get(answering(portal, RedirectResponse("./")))


async def test_headers_stay_with_the_first_host(portal, own_portal):
    async def echo(request):
        return JSONResponse(dict(request.headers))

    direct = own_portal.route(echo)["url"]
    assert b"sesame" in (await get(direct, {"x-token": "sesame"})).body
    redirected = (await get(answering(portal, RedirectResponse(direct)), {"x-token": "sesame"})).body
    assert b"sesame" not in redirected and b"berlin-open-data-mcp/" in redirected


async def test_size_counts_after_decompression(portal):
    bomb = Response(gzip.compress(b"0" * 3_000_000), headers={"content-encoding": "gzip"})
    with refused(TooLarge, "1 MB"):
        await get(answering(portal, bomb), max_file_mb=1)


async def test_one_deadline_covers_a_trickle_and_is_not_retried(portal):
    async def trickle():
        for _ in range(100):
            yield b"1"
            await asyncio.sleep(0.1)

    async with aclosing(trickle()) as body:
        url = answering(portal, StreamingResponse(body))
        with pytest.raises(TimedOut):
            await get(url, request_seconds=0.5)
        await asyncio.sleep(0.2)
    assert portal.requests[url.removeprefix(portal.url)] == 1


async def test_passing_faults_are_retried_after_the_time_asked(portal):
    url = answering(
        portal, Response(status_code=503), Response(status_code=429, headers={"retry-after": "1"}), Response("ok")
    )
    started = time.monotonic()
    assert (await get(url)).body == b"ok"
    assert time.monotonic() - started >= 1


@pytest.mark.parametrize("status", [429, 503])
async def test_a_long_wait_is_stated_and_kept_to_for_the_whole_host(portal, own_portal, status):
    url = answering(own_portal, Response(status_code=status, headers={"retry-after": "3600"}))
    client = HttpClient(Settings(trusted_hosts="127.0.0.1"))
    for asked in (url, url, answering(own_portal, Response("other"))):
        with refused(Busy, "in 60 minutes"):
            (await client.get(asked)).checked()
    assert (await client.get(answering(portal, Response("elsewhere")))).body == b"elsewhere"
    await client.close()
    assert own_portal.requests.total() == 1


@pytest.mark.parametrize(("status", "arrives"), [(302, b"GET "), (303, b"GET "), (307, b"POST a=1")])
async def test_a_redirect_changes_the_method_as_a_browser_would(portal, status, arrives):
    async def echo(request):
        return Response(f"{request.method} ".encode() + await request.body())

    url = answering(portal, RedirectResponse(portal.route(echo)["url"], status))
    client = HttpClient(Settings(trusted_hosts="127.0.0.1"))
    assert (await client.send(Request(parse_url(url), "POST", body=b"a=1"))).body == arrives
    await client.close()


async def test_a_cut_off_answer_is_retried_and_never_passed_on(portal):
    def cut():
        return StreamingResponse(iter([b"a;b\n"]), headers={"content-length": "500"})

    assert (await get(answering(portal, cut(), Response("whole")))).body == b"whole"
    with refused(Upstream, "broke off"):
        await get(answering(portal, cut()), request_attempts=1)


async def test_few_connections_to_a_host(portal):
    open_now = most = 0

    async def count(_request):
        nonlocal open_now, most
        open_now += 1
        most = max(most, open_now)
        await asyncio.sleep(0.05)
        open_now -= 1
        return Response("ok")

    client, url = HttpClient(Settings(trusted_hosts="127.0.0.1", connections_per_host=2)), portal.route(count)["url"]
    await asyncio.gather(*(client.get(url) for _ in range(8)))
    await client.close()
    assert most == 2
