"""A table's rows and its map, in a browser."""

import asyncio
import json
import re

from playwright.async_api import expect
from starlette.responses import Response

from tests.harness import server
from tests.reader import Reader, settled

ADDRESS = "Musterstraße 12"
TREES = "Bezirk;Art;Gepflanzt;Kosten in EUR\n" + "".join(
    f"{number % 2 + 1:02};{'Ahorn' if number % 3 else 'Linde'};{number % 28 + 1:02}.03.2024;{number * 100},5\n"
    for number in range(1, 61)
)


def points(*places):
    features = [
        {"type": "Feature", "geometry": {"type": "Point", "coordinates": [lon, lat]}, "properties": {"name": name}}
        for name, lon, lat in places
    ]
    return json.dumps({"type": "FeatureCollection", "features": features})


async def test_sorting_and_filters_go_over_all_rows_and_a_download_takes_what_is_shown(reader, site, portal):
    reader.url, page = site.url, reader.page
    await reader.open(dataset=portal.table(TREES))
    await reader.click("Kosten in EUR")
    first = page.locator("tbody tr").first.locator("td")
    await expect(first).to_have_text(
        ["Mitte 01", "Linde", reader.says("5 Mar 2024", "05.03.2024"), reader.says("6,000.5", "6.000,5")]
    )
    await reader.enter("kreuzberg", "Search all rows", "In allen Zeilen suchen")
    await reader.sees("30 of 60 rows", "30 von 60 Zeilen")
    await reader.click("Filter Art", "Art filtern")
    await reader.role("checkbox", "Linde 10").check()
    await reader.choose("Kosten in EUR", "Column", "Spalte")
    await reader.enter("3000", "From", "Von")
    await reader.choose("Gepflanzt", "Column", "Spalte")
    await reader.enter("2024-03-15", "To", "Bis")
    await reader.click("Done", "Fertig")
    await expect(reader.role("button", "Filter Art", "Art filtern")).to_be_focused()

    await reader.click("Copy link", "Link kopieren")
    await page.goto(await reader.copied())
    await reader.sees("3 of 60 rows", "3 von 60 Zeilen")
    _, content = await reader.saves("CSV")
    assert [line.split(",")[1::3] for line in content.decode().splitlines()[1:]] == [
        ["Friedrichshain-Kreuzberg", cost] for cost in ("5700.5", "3900.5", "3300.5")
    ]
    _, content = await reader.saves("CSV for German Excel", "CSV für Excel")
    assert ";Linde;02.03.2024;5700,5\r\n" in content.decode()


async def test_totals_stand_out_helpers_hide_and_the_first_column_stays_on_a_phone(reader):
    page = reader.page
    await page.set_viewport_size({"width": 360, "height": 700})
    await reader.open(dataset="kriminalitaetsatlas", order="Raub", descending="true", offset=9_999)
    await expect(page.locator("tbody tr").last).to_contain_text("Berlin (gesamt)")
    await expect(page.locator("tbody tr").last.locator("td").last).to_have_css("font-weight", "700")
    await expect(page.locator("th")).to_have_count(4)
    await page.locator("th").last.scroll_into_view_if_needed()
    await expect(page.locator("th").first).to_be_in_viewport(ratio=1)
    await reader.role("checkbox", "Show helper columns", "Hilfsspalten zeigen").check()
    await expect(page.locator("th[title^=is_total]")).to_have_count(1)


async def test_paging_and_choosers_keep_the_focus(reader):
    await reader.open(dataset="kitas", tab="preview", offset=200)
    await reader.role("button", "Next", "Weiter").press("Enter")
    await reader.sees("226 to 240", "226 bis 240")
    await expect(reader.role("button", "Next", "Weiter")).to_be_focused()
    await reader.open(dataset="kriminalitaetsatlas", table="Fallzahlen_2021")
    await reader.field("Sheet or layer", "Blatt oder Ebene").press("ArrowDown")
    await expect(reader.page).to_have_url(re.compile("table=Fallzahlen_2022"))
    await settled(reader.page)
    await expect(reader.field("Sheet or layer", "Blatt oder Ebene")).to_be_focused()


async def test_a_download_goes_on_while_the_reader_pages(demo, page):
    reader, released = Reader(page, demo.url), asyncio.Event()

    async def held(route):
        await released.wait()
        await route.continue_()

    await page.route("**/api/download", held)
    await reader.open(dataset="fahrraddiebstahl")
    async with page.expect_download() as saving:
        await reader.role("button", "CSV").click()
        await reader.role("button", "Next").click()
        await reader.sees("26 to 50")
        released.set()
    assert (await (await saving.value).path()).read_text().count("\n") == 1_501


async def test_a_workbook_says_that_it_lacks_the_outlines(reader, site, portal):
    line = [[13.3 + step / 30_011, 52.5 + step % 7 / 9_973] for step in range(3_000)]
    feature = {"type": "Feature", "geometry": {"type": "LineString", "coordinates": line}, "properties": {"a": "b"}}
    reader.url = site.url
    await reader.open(dataset=portal.table(json.dumps({"type": "FeatureCollection", "features": [feature]}), "geojson"))
    await reader.saves("XLSX")
    await expect(reader.page.locator(".toasts .warning")).to_contain_text("GeoJSON")


async def test_geodata_opens_on_a_map_that_zooms_and_tells_attributes(reader, site, portal):
    places = points(("Westen", 13.3, 52.45), ("Zentrum", 13.4, 52.5), ("Osten", 13.5, 52.55))
    reader.url, page = site.url, reader.page
    await reader.open(dataset=portal.table(places, "geojson"))
    await reader.sees("Features in view: 3", "Objekte im Ausschnitt: 3")
    await page.locator("#map").click()
    await expect(page.locator(".picked dd").first).to_have_text("Zentrum")
    await reader.click("Close", "Schließen")
    await page.locator("#map").press("+")
    await reader.sees("Features in view: 1", "Objekte im Ausschnitt: 1")
    await page.reload()
    await reader.sees("Features in view: 1", "Objekte im Ausschnitt: 1")
    await page.locator("#map").press("Enter")
    await expect(page.locator(".picked dd").first).to_have_text("Zentrum")


async def test_an_address_and_a_radius_narrow_the_table_and_its_questions(reader, site, portal):
    header, place, *_ = (await site.call("find_place", query=ADDRESS)).table
    lon, lat = (float(place[header.index(name)]) for name in ("lon", "lat"))
    north = {"Fern": 1_500, "Mittel": 700, "Nah": 200}
    reader.url = site.url
    name = portal.table(points(*((own, lon, lat + metres / 111_280) for own, metres in north.items())), "geojson")
    await reader.open(dataset=name, tab="preview")
    await reader.enter(ADDRESS, "Address or place", "Adresse oder Ort")
    await reader.sees("2 of 3 rows", "2 von 3 Zeilen")
    assert await reader.column(1) == ["Nah", "Mittel"]
    assert [round(int(metres), -1) for metres in await reader.column(2)] == [200, 700]
    await reader.choose("500", "Radius", "Umkreis")
    await reader.follow("Analyse", "Auswerten")
    await reader.choose("none", "Group by", "Gruppiert nach")
    await expect(reader.page.locator(".single b")).to_have_text("1")


async def test_the_base_map_comes_from_its_setting(own_portal, page, tmp_path):
    asked = asyncio.Event()

    async def tile(request):
        if re.fullmatch(r"/tiles/\d+/\d+/\d+\.png", request.url.path):
            asked.set()
        return Response(status_code=404)

    own_portal.overrides["/tiles/"] = tile
    tiles = {"base_map_url": own_portal.url + "/tiles/{z}/{x}/{y}.png", "base_map_credit": "© Kachelamt"}
    async with server(**own_portal.settings(tmp_path) | tiles) as own:
        reader = Reader(page, own.url)
        await reader.open(dataset="kitas")
        await asyncio.wait_for(asked.wait(), 30)
        await reader.sees("© Kachelamt")
        await reader.sees("Features in view: 240")
