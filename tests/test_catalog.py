import pytest
from starlette.responses import HTMLResponse, JSONResponse, Response

from app.catalog.formats import format_name
from app.catalog.models import dataset_from_ckan, years_in
from app.demo.samples import DEMO_URL, sample_portal
from tests.harness import eventually, http, server


async def maintenance(_request):
    return HTMLResponse("<!DOCTYPE html><title>Wartungsarbeiten</title>")


@pytest.mark.parametrize(
    ("label", "url", "name"),
    [
        (".csv", "", "CSV"),
        (".xlxs", "", "XLSX"),
        ("GEOJSON-Datei", "", "GeoJSON"),
        ("zip:SHP", "", "SHP"),
        ("zip:DXF", "", "DXF"),
        ("kml, kmz", "", "KML"),
        (None, "http://h/index.php/index/all.csv?q=", "CSV"),
        ("", "http://h/x?SERVICE=WFS", "WFS"),
        ("", "http://h/page", "unknown"),
        ("", "http://h/data/dgm/atom/", "Atom"),
        ("HTML", "http://h/liste.csv", "CSV"),
        ("HTML", "http://h/services/wfs/x", "HTML"),
    ],
)
def test_format_spellings(label, url, name):
    assert format_name(label, url) == name


def test_years_in_titles():
    assert years_in("Schulen 2019/20, Stand 01.01.2024, Karte 1:2000") == {2019, 2020, 2024}
    assert years_in("Atlas 2015-2017") == {2015, 2016, 2017}


def test_any_field_may_be_missing_or_null():
    dataset = dataset_from_ckan(
        {"name": "x", "title": None, "tags": None, "resources": [{"url": None}, None], "notes": "![Bild](a.png) Text"}
    )
    assert (dataset.title, dataset.notes, dataset.readable, len(dataset.resources)) == ("x", "Text", False, 1)


async def test_details_by_name_id_or_page(site, portal):
    for reference in ("kitas", portal.data.packages["kitas"]["id"], "https://daten.berlin.de/datensaetze/kitas/?x=1"):
        reply = await site.call("get_dataset_details", dataset_id=reference)
        assert (reply.ids, reply.rows[0][:4]) == (["kitas"], ["kitas-1", "", "XLSX", "yes"])


async def test_details_leave_out_staff_accounts(site, portal):
    name = portal.dataset(username="konto17", author_email="post@amt.example", maintainer="Referat 3")
    text = (await site.call("get_dataset_details", dataset_id=name)).text
    assert "Referat 3" in text and "konto17" not in text and "amt.example" not in text


async def test_a_wrong_id_suggests_the_nearest(demo):
    assert '"fahrraddiebstahl"' in await demo.refusal(
        "not_found", "get_dataset_details", dataset_id="fahraddiebstahl-berlin"
    )


async def test_pages_of_the_list_cover_the_catalogue(demo):
    names = sample_portal(DEMO_URL).packages.keys()
    pages = [await demo.call("list_all_datasets", offset=offset, limit=15) for offset in range(0, len(names), 15)]
    assert [row[0] for page in pages for row in page.rows] == sorted(names)
    assert "offset=15" in pages[0].text and "Next page" not in pages[-1].text
    assert [row[0] for row in (await demo.call("list_all_datasets", category="wohnen")).rows] == [
        "mietspiegel-2021",
        "mietspiegel-2023",
    ]


async def test_a_large_catalogue_is_paged_and_empty_replies_retried(own_portal, tmp_path):
    while len(own_portal.data.packages) < 1_114:
        own_portal.dataset()

    async def sometimes_empty(request):
        return Response() if own_portal.requests[request.url.path] == 2 else None

    own_portal.overrides["/api"] = sometimes_empty
    async with server(**own_portal.settings(tmp_path)) as own:
        assert (await own.call("get_portal_stats")).line("Datasets").startswith("1,114")
        assert len((await own.call("list_all_datasets", limit=1_000)).text) <= 20_000
        assert (await http("GET", f"{own.url}/health")).json()["catalog"]["datasets"] == 1_114


async def test_without_portal_or_copy_tools_say_why_until_it_returns(own_portal, tmp_path):
    own_portal.overrides["/api"] = maintenance
    async with server(**own_portal.settings(tmp_path), catalog_refresh_seconds=0.3) as own:
        assert (await http("GET", f"{own.url}/health")).status_code == 200
        assert "Wartungsarbeiten" in await own.refusal("upstream", "search_berlin_datasets", query="Kita")
        own_portal.overrides.clear()

        async def recovered():
            return (await own.attempt("search_berlin_datasets", query="Kita")).ids == ["kitas"]

        await eventually(recovered)


async def test_a_saved_copy_is_served_with_its_age_and_never_replaced_by_a_part(own_portal, tmp_path):
    async with server(**own_portal.settings(tmp_path)) as own:
        await own.call("get_portal_stats")

    async def incomplete(request):
        first = request.query_params["start"] == "0"
        return JSONResponse({"result": {"count": 14, "results": [own_portal.data.packages["kitas"]] * first}})

    own_portal.overrides["/api"] = incomplete
    async with server(**own_portal.settings(tmp_path), catalog_refresh_seconds=0.1) as own:

        async def warned():
            return "1 of its 14" in "".join((await own.call("get_portal_stats")).warnings)

        await eventually(warned)
        reply = await own.call("search_berlin_datasets", query="Fahrraddiebstahl")
    assert reply.ids[0] == "fahrraddiebstahl" and " old" in reply.warnings[0]


async def test_a_refresh_brings_changes_into_the_search(own_portal, tmp_path):
    async with server(**own_portal.settings(tmp_path), catalog_refresh_seconds=0.2) as own:
        assert (await own.call("search_berlin_datasets", query="Imker")).ids == []
        own_portal.data.packages["kitas"]["title"] = "Imker"

        async def found():
            return (await own.call("search_berlin_datasets", query="Imker")).ids == ["kitas"]

        await eventually(found)


async def test_the_demo_and_a_portal_share_no_cache(own_portal, tmp_path):
    async with server(**own_portal.settings(tmp_path), demo=True) as sample:
        await sample.call("get_portal_stats")
    own_portal.overrides["/api"] = maintenance
    async with server(**own_portal.settings(tmp_path)) as own:
        assert "no saved copy" in await own.refusal("upstream", "get_portal_stats")


async def test_a_record_that_the_portal_counts_but_skips_costs_only_itself(own_portal, tmp_path):
    while len(own_portal.data.packages) < 614:
        own_portal.dataset()

    async def skipping(request):
        start, rows = (int(request.query_params[name]) for name in ("start", "rows"))
        packages = own_portal.data.packages
        page = [packages[name] for name in sorted(packages)[start : start + rows] if name != "badestellen"]
        return JSONResponse({"result": {"count": len(packages), "results": page}})

    own_portal.overrides["/api/3/action/package_search"] = skipping
    async with server(**own_portal.settings(tmp_path)) as own:
        assert (await own.call("get_portal_stats")).line("Datasets").startswith("613")
        assert len(await own.records("badestellen")) == 12


async def test_only_the_portal_itself_can_say_that_there_is_no_such_dataset(own_portal, tmp_path):
    answers = [
        JSONResponse({"success": False, "error": {"__type": "Authorization Error"}}, 403),
        HTMLResponse("<title>Access denied</title>", 403),
    ]

    async def refusing(_request):
        return answers.pop(0)

    own_portal.overrides["/api/3/action/package_show"] = refusing
    async with server(**own_portal.settings(tmp_path)) as own:
        assert "There is no dataset" in await own.refusal("not_found", "get_dataset_details", dataset_id="neu")
        said = await own.refusal("upstream", "get_dataset_details", dataset_id="neu")
    assert "HTTP 403" in said and "There is no dataset" not in said


async def test_a_feed_is_no_table(site, portal):
    feed = '<feed xmlns="http://www.w3.org/2005/Atom"><link rel="self" href="a"/><link rel="up" href="b"/></feed>'
    name = portal.dataset(portal.file(feed, "bin") | {"format": ""})
    assert "Atom feed" in await site.refusal("unreadable", "fetch_dataset_data", dataset_id=name)


async def test_documentation_is_read_only_when_it_is_asked_for(site, portal):
    legend = portal.file("Feld;Inhalt\nn;Anzahl\nm;Menge") | {"internal_function": "documentation", "id": "legend"}
    name = portal.dataset(legend, portal.file('[{"n": 7}]', "json"))
    assert await site.records(name) == [{"n": 7}]
    assert len(await site.records(name, resource_id="legend")) == 2
    assert "nothing that can be read" in await site.refusal(
        "unreadable", "get_schema", dataset_id=portal.dataset(legend)
    )


@pytest.mark.parametrize("suffix", ["csv", "php"])
async def test_a_table_labelled_html_is_read(site, portal, suffix):
    page = portal.file("<html><title>Über die Daten</title>", "html")
    name = portal.dataset(page, portal.file("Ort;n\nMitte;7", suffix) | {"format": "HTML"})
    assert await site.records(name) == [{"Ort": "Mitte", "n": 7}]
    assert "nothing that can be read" in await site.refusal("unreadable", "get_schema", dataset_id=portal.dataset(page))


async def test_map_pictures_point_to_their_data_under_another_title(own_portal, tmp_path):
    wms = {"url": f"{own_portal.url}/services/wms/baumbestand?service=WMS", "format": "WMS", "id": "wms"}
    name = own_portal.dataset(wms, title="Gehölzkarte - [WMS]")
    async with server(**own_portal.settings(tmp_path)) as own:
        replies = [
            await own.refusal("unreadable", "fetch_dataset_data", dataset_id=name),
            await own.refusal("unreadable", "fetch_dataset_data", dataset_id=name, resource_id="wms"),
            (await own.call("get_dataset_details", dataset_id=name)).text,
            (await own.call("search_berlin_datasets", query="Gehölzkarte", limit=1)).text,
        ]
    assert all("strassenbaeume-wfs" in reply for reply in replies)
