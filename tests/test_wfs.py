import asyncio
import itertools
import json

import pytest
import shapely
from starlette.responses import HTMLResponse, JSONResponse, Response

from app.demo import wfs
from tests.harness import eventually, http, server

COUNT = 620
_services = itertools.count()


def service(portal, quirk=None, count=COUNT, query="", kinds=("Linde", "O'Brien <&>")):
    """A layer of points. `quirk` gets a request's parameters, and may change them or answer by itself."""
    name = f"s{next(_services):03}:punkte"
    features = [
        ({"nr": n, "art": kinds[n % len(kinds)]}, shapely.Point(385_000 + 10 * n, 5_820_000)) for n in range(count)
    ]
    resource = portal.data.layer(name, "Punkte", features)
    seen = []

    async def handler(request):
        parameters = {key.lower(): value for key, value in request.query_params.items()}
        if len(str(request.url)) > 8_192:
            return HTMLResponse("<html><title>Request-URI Too Long</title>", 414)
        if "count" in parameters:
            seen.append(parameters)
        own = quirk and quirk(parameters)
        return (await own if asyncio.iscoroutine(own) else own) or wfs.answer(
            {name: portal.data.layers[name]}, parameters
        )

    portal.overrides[resource["url"].removeprefix(portal.url)] = handler
    return portal.dataset(resource | {"url": resource["url"] + query}, title="Punkte - [WFS]"), seen


def capped(parameters):
    if "count" in parameters:
        parameters["count"] = str(min(100, int(parameters["count"])))


def needs_sort(parameters):
    if "startindex" in parameters and "sortby" not in parameters:
        return wfs.exception_report("Cannot do natural order without a primary key")
    return capped(parameters)


def unsteady_until_sorted(parameters):
    if int(parameters.get("startindex", 0)) and "sortby" not in parameters:
        parameters["startindex"] = str(int(parameters["startindex"]) - 1)
    return capped(parameters)


def count_unknown(parameters):
    return (
        Response('<FeatureCollection numberMatched="unknown"/>') if "resulttype" in parameters else capped(parameters)
    )


def needs_node(parameters):
    return None if parameters.get("nodeid") == "7" else Response(status_code=404)


def schema_elsewhere(parameters):
    if parameters["request"] == "DescribeFeatureType":
        return Response('<schema><include schemaLocation="other.xsd"/></schema>')


def no_schema_and_no_key(parameters):
    if parameters["request"] == "DescribeFeatureType":
        return wfs.exception_report("No schema")
    return needs_sort(parameters)


def in_key_order_only_with_a_start(parameters):
    if "count" in parameters and "startindex" not in parameters:
        parameters["startindex"] = "520"
    return capped(parameters)


@pytest.mark.parametrize(
    "quirk",
    [
        capped,
        needs_sort,
        unsteady_until_sorted,
        count_unknown,
        needs_node,
        schema_elsewhere,
        no_schema_and_no_key,
    ],
)
async def test_every_feature_comes_once(site, portal, quirk):
    name, _ = service(portal, quirk, query="?nodeId=7&REQUEST=GetCapabilities&SERVICE=wfs")
    assert [row["nr"] for row in await site.records(name)] == list(range(COUNT))


async def test_the_first_page_is_asked_for_like_the_others(site, portal):
    name, pages = service(portal, in_key_order_only_with_a_start)
    assert [row["nr"] for row in await site.records(name)] == list(range(COUNT)) and len(pages) == 7


def counts_up_to(portal, cap, stated):
    """A service whose counts, like its pages, stop at `cap`."""

    def quirk(parameters):
        layers = {name: layer for name, layer in portal.data.layers.items() if name == made}
        if parameters["request"] == "GetCapabilities":
            limit = f'<Constraint name="CountDefault"><DefaultValue>{cap}</DefaultValue></Constraint>' * stated
            return Response(
                wfs.answer(layers, parameters).body.decode().replace("<FeatureTypeList>", limit + "<FeatureTypeList>")
            )
        if "resulttype" in parameters:
            return Response(f'<FeatureCollection numberMatched="{cap}"/>')
        if "count" in parameters:
            page = wfs.answer(layers, parameters | {"count": min(cap, int(parameters["count"]))})
            return JSONResponse(json.loads(page.body) | {"numberMatched": cap})

    name, _ = service(portal, quirk)
    made = list(portal.data.layers)[-1]
    return name


@pytest.mark.parametrize(("cap", "stated"), [(250, True), (200, False), (COUNT, True)])
async def test_a_count_that_stops_at_a_cap_is_not_believed(site, portal, cap, stated):
    name = counts_up_to(portal, cap, stated)
    assert (await site.call("fetch_dataset_data", dataset_id=name)).line("Rows") == str(COUNT)
    assert [row["nr"] for row in await site.records(name)] == list(range(COUNT))


async def test_a_preview_of_a_large_uncounted_layer_says_so(portal, tmp_path):
    async with server(**portal.settings(tmp_path), wfs_page_size=20) as own:
        reply = await own.call("fetch_dataset_data", dataset_id=counts_up_to(portal, 250, True))
    assert "at least 251" in reply.warnings[0]


async def test_a_page_that_hangs_is_asked_for_again_and_a_broken_load_goes_on(portal, tmp_path):
    hangs = {"200": 1, "600": 2}

    async def hanging(parameters):
        if hangs.get(start := parameters.get("startindex")):
            hangs[start] -= 1
            await asyncio.sleep(3)
        capped(parameters)

    name, pages = service(portal, hanging)
    limits = {"wfs_silence_seconds": 0.5, "request_attempts": 2, "wfs_parallel_pages": 1}
    async with server(**portal.settings(tmp_path), **limits) as own:
        assert "sent nothing" in await own.refusal("timeout", "get_schema", dataset_id=name)
        assert [row["nr"] for row in await own.records(name)] == list(range(COUNT))
        assert not list(tmp_path.glob("*/tables-*/*/"))
    assert [int(page["startindex"]) for page in pages] == [0, 100, 200, 200, 300, 400, 500, 600, 600, 600]


async def test_a_where_too_long_for_one_url_takes_several_requests(site, portal):
    name, _ = service(portal, count=1_240, kinds=[f"Art Nummer {n}" for n in range(124)])
    where = {"art": [f"Art Nummer {n}" for n in (*range(99), 0)]}
    preview = await site.call("fetch_dataset_data", dataset_id=name, where=where, offset=235, limit=30)
    rows = await site.records(name, where=where)
    assert sorted(row["nr"] for row in rows) == [n for n in range(1_240) if n % 124 < 99]
    assert (preview.line("Rows"), [int(row[0]) for row in preview.rows]) == (
        "990 (matching where)",
        [r["nr"] for r in rows[235:265]],
    )
    endless = {column: [f"{n}{'x' * 400}" for n in range(100)] for column in ("art", "nr")}
    assert "fewer values" in await site.refusal("too_large", "get_schema", dataset_id=name, where=endless)


@pytest.mark.parametrize("quirk", [None, schema_elsewhere])
async def test_null_in_where_finds_all_that_is_shown_as_null(site, portal, quirk):
    name, _ = service(portal, quirk, count=40, kinds=("Linde", None, "", " "))
    shown = [row["nr"] for row in await site.records(name) if row["art"] is None]
    assert len(shown) == 30 and [row["nr"] for row in await site.records(name, where={"art": None})] == shown
    assert '"nr", "art"' in await site.refusal("validation", "get_schema", dataset_id=name, where={"x": 1})


async def test_areas_without_their_name_attribute_still_have_keys(own_portal, tmp_path):
    for properties, _ in own_portal.data.layers["lor_2021:a_lor_plr_2021"].features:
        del properties["plr_name"]
    async with server(**own_portal.settings(tmp_path)) as own:
        reply = await own.sql("SELECT count(plr_id) > 0, count(plr_name), count(bzr_name) > 0 FROM planungsraeume")
    assert reply.rows == [["true", "0", "true"]]


def ignores_start(parameters):
    parameters.pop("startindex", None)
    return capped(parameters)


def loses_a_page(parameters):
    return (
        JSONResponse({"type": "FeatureCollection", "features": []})
        if parameters.get("startindex") == "200"
        else capped(parameters)
    )


def goes_into_maintenance(parameters):
    return HTMLResponse("<html><title>Wartung</title>") if "startindex" in parameters else capped(parameters)


def behind_a_firewall(parameters):
    return HTMLResponse("<html><title>Blocked</title>", 403) if "count" in parameters else None


def refuses(parameters):
    return wfs.exception_report("Database is down") if "count" in parameters else None


@pytest.mark.parametrize(
    ("quirk", "said"),
    [
        (ignores_start, "twice"),
        (loses_a_page, "sent 520"),
        (goes_into_maintenance, "Wartung"),
        (refuses, "Database is down"),
        (behind_a_firewall, "HTTP 403"),
    ],
)
async def test_anything_else_is_an_error(site, portal, quirk, said):
    assert said in await site.refusal("upstream", "get_schema", dataset_id=service(portal, quirk)[0])


async def test_an_ignored_filter_is_an_error(site, portal):
    name, _ = service(portal, lambda parameters: parameters.pop("filter", None) and None)
    assert "ignored the filter" in await site.refusal("upstream", "get_schema", dataset_id=name, where={"art": "Linde"})


async def test_a_preview_of_a_large_layer_is_one_small_page(site, portal):
    name, pages = service(portal)
    reply = await site.call("fetch_dataset_data", dataset_id=name, offset=300)
    assert (reply.line("Rows"), reply.rows[0][0], [page["count"] for page in pages]) == ("620", "300", ["10"])
    assert "one page of the layer" in reply.text
    assert (await site.sql("SELECT count(*) FROM p", p=name)).rows == [["620"]]


async def test_a_small_layer_is_loaded_once_for_all_tools(site, portal):
    name, pages = service(portal, count=30)
    await site.call("fetch_dataset_data", dataset_id=name)
    assert len(await site.records(name)) == 30 and len(pages) == 1


async def test_where_and_bbox_go_to_the_service(site, portal):
    name, pages = service(portal)
    rows = await site.records(name, where={"ART": ["O'Brien <&>"]}, bbox=[13.32, 52.5, 13.33, 52.53])
    assert rows and all(row["art"] == "O'Brien <&>" and 13.32 <= row["lon"] <= 13.33 for row in rows)
    assert "BBOX" in pages[0]["filter"] and "bbox" not in pages[0]
    assert '"art"' in await site.refusal("validation", "get_schema", dataset_id=name, where={"arte": "Linde"})
    empty = await site.sql("SELECT count(art) FROM p", p={"dataset_id": name, "where": {"art": "linde"}})
    assert empty.rows == [["0"]] and "No feature matches" in empty.warnings[0]


async def test_over_the_limit_nothing_is_loaded(site, portal):
    name, pages = service(portal, count=5_001)
    said = await site.refusal("too_large", "download_dataset", dataset_id=name)
    assert "where=" in said and "bbox=" in said and not pages


async def test_the_layer_that_fits_the_title_is_chosen(demo):
    reply = await demo.call("fetch_dataset_data", dataset_id="strassenbaeume-wfs")
    assert reply.line("Table") == "baumbestand:strassenbaeume" and "anlagenbaeume" in reply.line("All tables")
    stacked = await demo.sql(
        "SELECT table_name, count(*) FROM b GROUP BY 1 ORDER BY 1",
        b={"dataset_id": "strassenbaeume-wfs", "table": "*baeume"},
    )
    assert stacked.rows == [["baumbestand:anlagenbaeume", "60"], ["baumbestand:strassenbaeume", "2400"]]


async def test_where_can_use_a_column_that_the_service_lacks(demo):
    rows = await demo.records("strassenbaeume-wfs", where={"geo_bezirk_id": "03", "art": "Linde"})
    assert {(row["bezirk"], row["art"]) for row in rows} == {("Pankow", "Linde")}


async def test_an_inline_layer_is_cut_and_says_so(site, portal):
    reply = await site.call("download_dataset", dataset_id=service(portal)[0], delivery="inline")
    name, mime, body = reply.payload
    assert (name, mime, len(json.loads(body)["features"])) == ("punkte.geojson", "application/geo+json", 100)
    assert "first 100 of 620" in reply.warnings[0] and len((await reply.file()).json()["features"]) == COUNT


async def test_a_long_load_outlives_its_callers_and_is_shared(portal, tmp_path):
    released = asyncio.Event()

    async def held(parameters):
        if int(parameters.get("startindex", 0)):
            await released.wait()
        capped(parameters)

    name, pages = service(portal, held)
    async with server(**portal.settings(tmp_path), wait_seconds=1.5) as own:
        link = own.app.state.services.links.url({"table": {"dataset_id": name}, "format": "json"}, "a.json")
        await eventually(lambda: own.app.state.services.catalog.snapshot)
        waiting, pending = await asyncio.gather(own.call("get_schema", dataset_id=name), http("GET", link))
        assert waiting.text.startswith("**Still loading**")
        assert (pending.status_code, pending.headers["retry-after"]) == (503, "5")
        released.set()

        async def done():
            return "**Rows**: 620" in (await own.call("get_schema", dataset_id=name)).text

        await eventually(done)
    assert len(pages) == 7
