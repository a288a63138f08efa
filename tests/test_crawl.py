"""The crawler in a running server, and its command."""

import asyncio
import shutil

import pytest
import shapely
from starlette.responses import HTMLResponse, RedirectResponse, Response, StreamingResponse

from app import Settings
from tests.crawling import asked_for, crawled, crawling, emptied, find, progress, until_crawled
from tests.harness import COMMAND, environment, eventually, http, server, server_process

HIVES = "Ort;Bienenvölker\nNord;4\nSüd;7"


@pytest.fixture
def bare(own_portal):
    return emptied(own_portal)


def answering(portal, make):
    async def handler(_request):
        return make()

    return portal.route(handler)


def held(portal, released, content=HIVES):
    async def handler(_request):
        await released.wait()
        return Response(content)

    return portal.route(handler)


def publish(portal, name, *resources, day=1, **fields):
    """The crawler starts with the latest day."""
    portal.data.publish(name, f"Liste {name}", *resources, date_updated=f"2025-06-{day:02}", **fields)


def test_only_a_public_server_crawls_unasked():
    public = {"public_url": "https://daten.example"}
    asked = ({}, public, public | {"crawl": False}, {"crawl": True}, {"public_url": "http://localhost:3000"})
    assert [Settings(**settings).crawls for settings in asked] == [False, True, False, True, False]


async def test_health_has_no_crawl_without_a_crawler(demo):
    assert "crawl" not in (await http("GET", f"{demo.url}/health")).json()


async def test_a_dataset_is_read_again_only_when_it_changes_or_its_card_is_old(bare, tmp_path):
    steady, changing = bare.file("Ort;Storchennester\nNord;1"), bare.file(HIVES)
    publish(bare, "steady", steady)
    publish(bare, "changing", changing)
    async with crawled(bare, tmp_path, catalog_refresh_seconds=0.2) as site:
        assert (await find(site, "Bienenvölker")).ids == ["changing"]
        bare.data.files[changing["url"].rpartition("/")[2]] = b"Ort;Wespennester\nNord;4"
        publish(bare, "changing", changing, day=2)

        async def knows_the_new_column():
            return (await find(site, "Wespennester")).ids[:1] == ["changing"]

        await eventually(knows_the_new_column)
        assert (await find(site, "Bienenvölker")).ids == []
    async with crawled(bare, tmp_path) as site:
        assert (await find(site, "Storchennester")).ids[0] == "steady"
    assert (asked_for(bare, steady), asked_for(bare, changing)) == (1, 2)
    async with crawled(bare, tmp_path, crawl_again_seconds=0.01):
        assert (asked_for(bare, steady), asked_for(bare, changing)) == (2, 3)


async def test_it_goes_on_where_a_killed_server_stopped(bare, tmp_path):
    released = asyncio.Event()
    first, second = bare.file("Ort;Storchennester\nNord;1"), held(bare, released)
    publish(bare, "first", first, day=2)
    publish(bare, "second", second)
    async with server_process(**bare.settings(tmp_path), crawl=True, crawl_pause_seconds=0) as (site, process):
        await eventually(lambda: asked_for(bare, second))
        assert await progress(site) == {"done": 1, "pending": 1}
        process.kill()
    released.set()
    async with crawled(bare, tmp_path) as site:
        assert [(await find(site, word)).ids for word in ("Storchennester", "Bienenvölker")] == [["first"], ["second"]]
    assert (asked_for(bare, first), asked_for(bare, second)) == (1, 2)


async def test_it_waits_while_a_user_loads_and_a_user_never_waits_for_it(bare, tmp_path):
    crawler_may_go, user_may_go = asyncio.Event(), asyncio.Event()
    first, second = held(bare, crawler_may_go), bare.file(HIVES)
    publish(bare, "first", first, day=2)
    publish(bare, "second", second)
    async with crawling(bare, tmp_path, max_loads=1, load_workers=1, connections_per_host=1) as site:
        await eventually(lambda: asked_for(bare, first))
        assert await site.records(bare.table("a;b\nx;1")) == [{"a": "x", "b": 1}]
        slow = held(bare, user_may_go)
        loading = asyncio.create_task(site.call("get_schema", dataset_id=bare.dataset(slow)))
        await eventually(lambda: asked_for(bare, slow))
        crawler_may_go.set()
        await asyncio.sleep(3)
        assert not asked_for(bare, second) and not (await progress(site))["done"]
        user_may_go.set()
        await loading
        await until_crawled(site, 2)
    assert asked_for(bare, second) == 1


async def test_it_evicts_no_table_of_a_user_and_leaves_no_file(bare, tmp_path):
    released, wanted = asyncio.Event(), bare.file("a;b\nx;1")
    publish(bare, "gate", held(bare, released), day=9)
    for number in range(3):
        publish(bare, f"large-{number}", bare.file(f"Text;Zahl{number}\n" + f"{'y' * 100};1\n" * 8_000))
    async with crawling(bare, tmp_path, cache_mb=1) as site:
        await site.call("get_schema", dataset_id=(name := bare.dataset(wanted)))
        kept = {file for file in tmp_path.glob("*/tables-*/*") if file.is_file()}
        released.set()
        await until_crawled(site, 4)
        assert "**Known to open**: 4" in (await site.call("get_portal_stats")).text
        assert kept and set(tmp_path.glob("*/tables-*/*")) == kept
        assert "from the cache" in (await site.call("get_schema", dataset_id=name)).text
    assert asked_for(bare, wanted) == 1


async def test_of_a_layer_it_takes_only_a_sample(bare, tmp_path):
    features = [({"nr": n, "gattung": "Ginkgo"}, shapely.Point(390_000 + n, 5_820_000)) for n in range(300)]
    publish(bare, "layer", bare.data.layer("gehoelze:alle", "Gehölze", features))
    counts = []

    async def counting(request):
        query = {name.lower(): value for name, value in request.query_params.items()}
        if query.get("request") == "GetFeature" and query.get("resulttype") != "hits":
            counts.append(int(query["count"]))

    bare.overrides["/services/wfs/gehoelze"] = counting
    async with crawled(bare, tmp_path, crawl_features=20) as site:
        assert '"Ginkgo" in column "gattung" (300 rows' in (await find(site, "Ginkgo")).line("Found in")
    assert max(counts) == 20 and len(counts) <= 2


async def test_a_link_that_looked_dead_during_maintenance_is_tried_again(bare, tmp_path):
    answers = [HTMLResponse("<!DOCTYPE html><title>Wartung</title>"), Response(HIVES)]
    publish(bare, "hives", resource := answering(bare, lambda: answers.pop(0)))
    async with crawling(bare, tmp_path, crawl_retry_seconds=0.5) as site:

        async def is_found():
            return (await find(site, "Bienenvölker")).ids == ["hives"]

        await eventually(is_found)
        assert (await find(site, "hives")).line("Access").startswith("opened on")
    assert asked_for(bare, resource) == 2


async def test_it_starts_again_when_the_cache_folder_is_deleted(bare, tmp_path):
    publish(bare, "hives", file := bare.file(HIVES))
    async with crawled(bare, tmp_path / "cache", crawl_retry_seconds=0.2) as site:
        shutil.rmtree(tmp_path / "cache")
        await eventually(lambda: asked_for(bare, file) == 2)
        await until_crawled(site)
    async with server(**bare.settings(tmp_path / "cache")) as site:

        async def is_found():
            return (await find(site, "Bienenvölker")).ids == ["hives"]

        await eventually(is_found)


async def endless():
    while True:
        yield b"1;2\n" * 10_000
        await asyncio.sleep(0)


async def stalled():
    yield b"a;b\n"
    await asyncio.Event().wait()


def publish_faults(portal):
    faults = {
        "dead": lambda: Response(None, 404),
        "page": lambda: HTMLResponse("<!DOCTYPE html><title>Willkommen</title>"),
        "empty": Response,
        "broken": lambda: Response(None, 500),
        "cut-off": lambda: Response("a;b\n1;2", headers={"content-length": "500"}),
        "endless": lambda: StreamingResponse(endless()),
        "stalled": lambda: StreamingResponse(stalled()),
        "circle": lambda: RedirectResponse("."),
        "garbage": lambda: Response(b"PK\x03\x04" + bytes(range(256))),
    }
    for name, make in faults.items():
        publish(portal, name, answering(portal, make), day=5, author="Pannenamt")
    publish(portal, "no-link", {"url": "ftp://127.0.0.1/a.csv", "format": "CSV"}, day=5, author="Pannenamt")
    publish(portal, "second-works", answering(portal, faults["dead"]), portal.file(HIVES), author="Imkeramt")
    publish(portal, "picture", {"url": f"{portal.url}/wms", "format": "WMS"})


async def run_command(portal, cache, *options):
    limits = {"request_seconds": 2, "crawl_max_file_mb": 1}
    process = await asyncio.create_subprocess_exec(
        *(*COMMAND, "crawl", "--pause", "0", *options),
        env=environment(**portal.settings(cache), **limits),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    report, said = await process.communicate()
    return process.returncode, report.decode(), said.decode()


async def test_the_command_survives_every_fault_and_reports_by_cause_and_publisher(bare, tmp_path):
    publish_faults(bare)
    status, report, said = await run_command(bare, tmp_path)
    assert status == 0 and "11 of 11 datasets done" in said and "Traceback" not in said
    assert report.startswith("1 of 11 datasets opened.")
    causes, formats, publishers = (
        [[cell.strip() for cell in line.split("|")[1:-1]] for line in block.splitlines()[2:]]
        for block in report.split("\n\n")[1:]
    )
    assert {code: cause for cause, code, _ in causes}.items() >= {
        "link-dead": "dead link",
        "too-many-redirects": "dead link",
        "http-error": "host failed",
        "answer-broke-off": "host failed",
        "host-too-slow": "host failed",
        "file-too-large": "too large",
    }.items()
    assert sum(int(count) for _, _, count in causes) == 10 and formats[0][:3] == ["CSV", "11", "1"]
    assert [row[:4] for row in publishers] == [["Pannenamt", "10", "0", "0%"], ["Imkeramt", "1", "1", "100%"]]
    assert "web page or nothing in place of data: 2" in publishers[0][4] and "cannot be read: 1" in publishers[0][4]

    before = bare.requests.total()
    assert (await run_command(bare, tmp_path))[1] == report and bare.requests.total() == before
    async with server(**bare.settings(tmp_path)) as site:
        stats = await site.call("get_portal_stats")
        assert stats.line("Known to fail") == "dead links 5; host failed 3; cannot be read 1"
        assert stats.line("No table").startswith("map pictures 1")
        assert 'resource_id="second-works-2"' in (await find(site, "second works", limit=1)).line("Open it")


async def test_the_command_can_take_a_part_and_says_what_is_wrong(bare, tmp_path):
    files = {name: bare.file(HIVES) for name in ("nord-1", "nord-2", "sued")}
    for name, file in files.items():
        publish(bare, name, file)
    assert (await run_command(bare, tmp_path, "--only", "^nord", "--sample", "1"))[1].startswith("1 of 1 ")
    assert sorted(asked_for(bare, file) for file in files.values()) == [0, 0, 1] and not asked_for(bare, files["sued"])
    status, _, said = await run_command(bare, tmp_path, "--only", "(")
    assert status == 2 and "--only" in said
    bare.data.packages.clear()
    status, _, said = await run_command(bare, tmp_path / "other")
    assert status == 1 and "catalogue could not be fetched" in said and "Traceback" not in said
