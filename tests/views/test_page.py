"""Finding, ways out of dead ends, and what holds for every screen."""

import asyncio
import json

import pytest
from playwright.async_api import expect
from starlette.responses import Response

from tests.harness import http, server
from tests.reader import HOSTILE, Reader, serious_faults, settled

BY_DISTRICT = "SELECT left(LOR, 2) AS bezirk, count(*) AS anzahl FROM t GROUP BY 1"
SCREENS = [
    {},
    {"q": "Kita", "readable": "true"},
    {"view": "connect"},
    {"dataset": "kitas", "spot": {"lon": 13.4, "lat": 52.5, "metres": 9_000}},
    {"dataset": "kriminalitaetsatlas", "find": "a"},
    {"dataset": "fahrraddiebstahl", "tab": "ask"},
    {"dataset": "fahrraddiebstahl", "tab": "analysis", "sql": BY_DISTRICT},
    {"dataset": "fahrraddiebstahl", "tab": "schema"},
    {"dataset": "nichts"},
]


async def test_from_the_start_page_through_filters_to_a_table(reader):
    await reader.open()
    await reader.page.get_by_role("link", name="XLSX 2").click()
    await expect(reader.page.locator(".hit")).to_have_count(2)
    await reader.click("Clear all filters", "Alle Filter entfernen")
    await expect(reader.page.locator(".hit")).to_have_count(10)
    await reader.enter("bike theft", "Search datasets", "Datensätze suchen")
    await reader.follow("Fahrraddiebstahl in Berlin")
    await reader.sees("1 to 25 of 1,500", "1 bis 25 von 1.500")
    await expect(reader.page).to_have_title("Fahrraddiebstahl in Berlin · Berlin Open Data")


async def test_dead_ends_have_a_way_on(reader):
    await reader.open(dataset="fahrraddiebstahl", offset=99_999)
    await reader.sees("1,476 to 1,500 of 1,500", "1.476 bis 1.500 von 1.500")
    await reader.open(dataset="kriminalitaetsatlas", table="Nirgends")
    await expect(reader.page.get_by_role("alert")).to_contain_text("Nirgends")
    await reader.follow("Open the main table", "Haupttabelle öffnen")
    await reader.sees("Raub")
    await reader.open(q="Kita", format="Papyrus", offset=500)
    await reader.follow("Search without filters", "Ohne Filter suchen")
    await reader.sees("Kindertagesstätten in Berlin")
    await reader.open(q="xqzzy")
    await reader.follow("Browse by topic", "Nach Thema stöbern")
    await reader.sees("By what opens", "Was sich öffnen lässt")
    await reader.open(dataset="fahrraddiebstahl", where={"SCHADENSHOEHE": {"least": "viel"}})
    await reader.click("Show all rows", "Alle Zeilen zeigen")
    await reader.sees("1 to 25 of", "1 bis 25 von")


async def test_addresses_of_the_released_page_open_whole(demo, page):
    reader = Reader(page, demo.url)
    drawing = {"kind": "bar", "x": "LOR", "y": "n", "title": "Meine Überschrift"}
    await reader.open(
        dataset="fahrraddiebstahl", tab="analysis", sql="SELECT LOR, count(*) n FROM t GROUP BY 1", **drawing
    )
    await expect(reader.role("heading", "Meine Überschrift")).to_be_in_viewport()
    await expect(page.locator(".plot .mark-rect path")).to_have_count(len(await reader.column(1)))
    await reader.open(dataset="kitas", tab="preview", offset=25)
    await reader.sees("26 to 50 of 240")
    await reader.open(dataset="kriminalitaetsatlas", table="Fallzahlen_2021", tab="schema")
    await expect(page.get_by_role("cell", name="Planungsraum key, LOR 2021")).to_be_visible()
    await expect(reader.field("Sheet or layer")).to_have_value("Fallzahlen_2021")
    await reader.open(q="*", format="XLSX", sort="title")
    await expect(page.locator(".hit h2")).to_contain_text(["Kindertagesstätten", "Kriminalitätsatlas"])


async def test_back_returns_to_where_the_reader_was(demo, page):
    await Reader(page, demo.url).open(q="*")
    last = page.locator(".hit h2 a").last
    await last.scroll_into_view_if_needed()
    position = await page.evaluate("scrollY")
    await last.click()
    await page.reload()
    await settled(page)
    await page.go_back()
    await expect(last).to_be_in_viewport()
    assert await page.evaluate("scrollY") == position > 0


async def test_the_german_page_speaks_german(site, portal, page):
    reader = Reader(page, site.url, "de")
    await reader.open(dataset=portal.table("Ort;Miete\nMitte;1.234\nPankow;5.678"))
    await expect(page.locator(".warning")).to_contain_text("Werte wie „1.234“ wurden als 1234 und nicht als 1.234")
    await reader.open(dataset=portal.dataset({"url": f"{portal.url}/files/gone.csv", "format": "CSV"}))
    await expect(page.get_by_role("alert").locator("p")).to_have_text("Der Link führt ins Leere (HTTP 404).")
    await expect(reader.role("link", "Ähnliche Datensätze suchen")).to_be_visible()
    await expect(reader.role("button", "Erneut versuchen")).to_have_count(0)


@pytest.mark.parametrize(("language", "width", "scheme"), [("de", 360, "dark"), ("en", 1280, "light")])
async def test_every_screen_fits_and_has_no_serious_fault(demo, page, language, width, scheme):
    reader = Reader(page, demo.url, language)
    await page.set_viewport_size({"width": width, "height": 700})
    await page.emulate_media(color_scheme=scheme)
    for state in SCREENS:
        await reader.open(**state)
        assert await page.evaluate("document.documentElement.scrollWidth") <= width, state
        assert await serious_faults(page) == [], state
    await reader.open(dataset="fahrraddiebstahl")
    await reader.click("Filter", "Filtern")
    assert await serious_faults(page) == []


async def test_the_keyboard_skips_to_the_content(reader):
    await reader.open(view="connect")
    for key in ("Tab", "Enter", "Tab", "Enter"):
        await reader.page.keyboard.press(key)
    await reader.sees("Copied", "Kopiert")
    assert await reader.copied() == f"{reader.url}/mcp"


async def test_hostile_titles_cells_tooltips_and_links_stay_text(own_portal, page, tmp_path):
    file = own_portal.file(json.dumps([{HOSTILE: HOSTILE, "n": 2}, {HOSTILE: "b", "n": 1}]), "json")
    own_portal.dataset(file, {"url": "javascript:alert(3)", "name": "Link"}, title=f"Bienen {HOSTILE}", author=HOSTILE)
    async with server(**own_portal.settings(tmp_path)) as own:
        reader = Reader(page, own.url)
        await reader.open(q="Bienen")
        await page.get_by_role("link", name=HOSTILE).click()
        await expect(page.get_by_role("cell", name=HOSTILE)).to_be_visible()
        await expect(page.get_by_role("heading", name=HOSTILE)).to_be_visible()
        await reader.follow("Analyse")
        await page.locator(".plot .mark-rect path").first.hover()
        await expect(page.locator(".tip strong").first).to_have_text(HOSTILE)
        assert await page.locator("main img, main script, a[href^=javascript]").count() == 0


async def test_a_long_load_shows_its_progress(site, portal, page):
    released = asyncio.Event()

    async def held(_request):
        await released.wait()
        return Response("Ort;Zahl\nMitte;1")

    await page.goto(f"{site.url}/?dataset={portal.dataset(portal.route(held))}")
    await expect(page.get_by_text("downloading from")).to_be_visible()
    released.set()
    await expect(page.get_by_role("cell", name="Mitte")).to_be_visible()


async def test_the_policy_allows_no_other_host_and_no_inline_code_and_frames_only_a_chart(demo):
    policy = (await http("GET", demo.url)).headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy and "http" not in policy
    embedded = (await http("GET", f"{demo.url}/embed")).headers["content-security-policy"]
    assert policy == f"{embedded}; frame-ancestors 'none'"


async def test_without_a_key_there_is_no_chat(demo, page):
    await page.goto(f"{demo.url}/?view=chat")
    await expect(page.get_by_role("searchbox")).to_be_visible()
    await expect(page.get_by_role("link", name="Chat")).to_have_count(0)
