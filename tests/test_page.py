import asyncio
import json
import re

from playwright.async_api import expect
from starlette.responses import Response

from tests.harness import http, server

expect.set_options(timeout=30_000)
HOSTILE = "<img src=x onerror=alert(1)><script>alert(2)</script>"


async def test_from_a_search_to_a_chart_and_a_saved_file(demo, page):
    await page.goto(demo.url)
    await page.get_by_role("searchbox").fill("bike theft")
    await page.keyboard.press("Enter")
    await page.get_by_role("link", name="Fahrraddiebstahl in Berlin").click()
    await expect(page.get_by_text("1 to 25 of 1,500")).to_be_visible()
    async with page.expect_download() as saving:
        await page.get_by_role("button", name="CSV", exact=True).click()
    download = await saving.value
    assert download.suggested_filename == "fahrraddiebstahl-in-berlin.csv"
    assert (await download.path()).read_text().count("\n") == 1_501

    await page.get_by_role("link", name="Analyse").click()
    await page.get_by_label("SQL").fill("SELECT left(LOR, 2) AS bezirk, count(*) AS anzahl FROM t GROUP BY 1")
    await page.keyboard.press("Control+Enter")
    await expect(page.get_by_text("12 of 12 rows")).to_be_visible()
    await page.get_by_label("Kind").select_option("map")
    await page.get_by_role("button", name="Draw").click()
    await expect(page.get_by_alt_text("Anzahl nach Bezirk")).to_be_visible()

    await page.goto(page.url)
    await expect(page.get_by_alt_text("Anzahl nach Bezirk")).to_be_visible()
    assert await page.locator("img.chart").evaluate("image => image.naturalWidth") > 500


async def test_filters_sheets_and_the_schema(demo, page):
    await page.goto(f"{demo.url}/?q=*")
    await page.get_by_label("Format").select_option("XLSX")
    await expect(page.locator(".hit")).to_have_count(2)
    await page.get_by_role("link", name="Kriminalitätsatlas").click()
    await page.get_by_label("Sheet or layer").select_option("Fallzahlen_2021")
    await expect(page).to_have_url(re.compile("table=Fallzahlen_2021"))
    await page.get_by_role("link", name="Columns").click()
    await expect(page.get_by_role("cell", name="Planungsraum key, LOR 2021")).to_be_visible()
    await expect(page.get_by_label("Sheet or layer")).to_have_value("Fallzahlen_2021")


async def test_a_failure_is_shown(demo, page):
    await page.goto(f"{demo.url}/?dataset=kitas&tab=analysis&sql=SELECT+nichts+FROM+t")
    await expect(page.get_by_role("alert")).to_contain_text('no column "nichts"')


async def test_the_german_page_speaks_german(site, portal, page):
    doubtful = portal.table("Ort;Miete\nMitte;1.234\nPankow;5.678")
    await page.goto(f"{site.url}/?lang=de&dataset={doubtful}")
    await expect(page.locator(".warning")).to_contain_text("Werte wie „1.234“ wurden als 1234 und nicht als 1.234")
    dead = portal.dataset({"url": f"{portal.url}/files/gone.csv", "format": "CSV"})
    await page.goto(f"{site.url}/?lang=de&dataset={dead}")
    await expect(page.get_by_role("alert").locator("p")).to_have_text("Der Link führt ins Leere (HTTP 404).")


async def test_german_on_a_phone_by_keyboard(demo, page):
    await page.set_viewport_size({"width": 360, "height": 700})
    for view in ("", "q=Kita", "dataset=kitas", "view=connect"):
        await page.goto(f"{demo.url}/?lang=de&{view}")
        await expect(page.get_by_role("link", name="Entdecken")).to_be_visible()
        await expect(page.locator("progress")).to_have_count(0)
        assert await page.evaluate("document.documentElement.scrollWidth") <= 360
    for key in ("Tab", "Enter", "Tab", "Enter"):
        await page.keyboard.press(key)
    await expect(page.get_by_text("Kopiert")).to_be_visible()
    assert await page.evaluate("navigator.clipboard.readText()") == demo.mcp


async def test_hostile_titles_cells_and_links_stay_text(own_portal, page, tmp_path):
    file = own_portal.file(json.dumps([{HOSTILE: HOSTILE, "n": 1}]), "json")
    own_portal.dataset(file, {"url": "javascript:alert(3)", "name": "Link"}, title=f"Bienen {HOSTILE}", author=HOSTILE)
    async with server(**own_portal.settings(tmp_path)) as own:
        await page.goto(f"{own.url}/?q=Bienen")
        await page.get_by_role("link", name=HOSTILE).click()
        await expect(page.get_by_role("cell", name=HOSTILE)).to_be_visible()
        await expect(page.get_by_role("heading", name=HOSTILE)).to_be_visible()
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


async def test_the_policy_allows_no_other_host_and_no_inline_code(demo):
    policy = (await http("GET", demo.url)).headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy and "http" not in policy


async def test_without_a_key_there_is_no_chat(demo, page):
    await page.goto(f"{demo.url}/?view=chat")
    await expect(page.get_by_role("searchbox")).to_be_visible()
    await expect(page.get_by_role("link", name="Chat")).to_have_count(0)
