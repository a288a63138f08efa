"""Questions, SQL and charts, in a browser."""

import asyncio
import re
from xml.etree import ElementTree

from playwright.async_api import expect
from starlette.responses import HTMLResponse

from tests.reader import Reader, settled

BY_KIND = "SELECT ART_DES_FAHRRADS AS art, count(*) AS anzahl FROM t GROUP BY 1"


async def run(reader, sql):
    await reader.field("SQL").fill(sql)
    await reader.click("Run", "Ausführen")


async def test_from_a_question_to_its_map_and_its_sql(reader, demo):
    page, tables = reader.page, {"t": "fahrraddiebstahl", "e": "einwohner-lor-2024"}
    ((rate,),) = (
        await demo.sql(
            "SELECT round(1000 * (SELECT count(*) FROM t WHERE LOR LIKE '08%') / sum(E_E), 3) FROM e WHERE BEZ = '08'",
            **tables,
        )
    ).rows
    await reader.open(dataset="fahrraddiebstahl", tab="ask")
    await reader.choose("residents", "Relative to", "Bezogen auf")
    await expect(page.locator("figure h2")).to_contain_text(reader.says("per 1,000 residents", "je 1.000 Einwohner"))
    shown = await page.get_by_role("row", name="Neukölln").locator("td").last.inner_text()
    assert abs(float(shown.replace(",", ".")) - float(rate)) < 0.006

    await reader.click("See and edit the SQL", "SQL ansehen und ändern")
    await expect(page.locator("figure h2")).to_contain_text(reader.says("per 1,000 residents", "je 1.000 Einwohner"))
    await run(reader, "SELECT BEZ, sum(E_E) AS Menschen FROM e GROUP BY 1")
    await expect(page.locator("figure h2")).to_have_text(reader.says("Menschen by Bezirk", "Menschen nach Bezirk"))


async def test_all_years_of_a_series_are_a_line(reader):
    await reader.open(dataset="einwohner-lor-2024", tab="ask")
    await reader.role("checkbox", "All years (2001–2024)", "Alle Jahre (2001–2024)").check()
    await expect(reader.page.locator(".plot .mark-line")).to_have_count(1)
    assert await reader.column(1) == [str(year) for year in range(2001, 2025)]


async def test_a_chart_tells_its_values_and_is_saved(reader):
    page, sql = reader.page, "FROM (VALUES ('Ahorn', 1234.5), ('Linde', 99)) v(Art, Anzahl)"
    await reader.open(dataset="kitas", tab="analysis", sql=sql)
    await page.locator(".plot .mark-rect path").last.hover()
    await expect(page.locator(".tip")).to_have_text("Art: LindeAnzahl: 99")
    await page.locator(".plot").press("Home")
    await expect(page.locator(".tip")).to_contain_text(reader.says("1,234.5", "1.234,5"))
    name, picture = await reader.saves("Save PNG", "PNG speichern")
    assert name.endswith("-art.png") and picture.startswith(b"\x89PNG") and len(picture) > 10_000
    _, picture = await reader.saves("Save SVG", "SVG speichern")
    texts = set(ElementTree.fromstring(picture).itertext())
    assert {"Linde", reader.says("Anzahl by Art", "Anzahl nach Art")} <= texts


async def test_a_tap_tells_the_value_of_every_kind_of_chart(demo, browser):
    context = await browser.new_context(has_touch=True, viewport={"width": 360, "height": 700})
    reader = Reader(await context.new_page(), demo.url)
    series, districts = "FROM (VALUES (2021, 7), (2022, 7), (2023, 7)) v(a, b)", "SELECT bezirk a, 7 b FROM bezirke"
    marks = {"line": "symbol", "area": "area", "scatter": "symbol", "histogram": "rect", "pie": "arc", "map": "shape"}
    for kind, mark in marks.items():
        sql = districts if kind == "map" else series
        await reader.open(dataset="kitas", tab="analysis", sql=sql, kind=kind, x="a", y="b")
        shape = reader.page.locator(f".plot .mark-{mark}.role-mark path").first
        await shape.tap(force=True, position={"x": 3, "y": 3} if kind == "area" else None)
        await expect(reader.page.locator(".tip"), kind).to_contain_text("B: 7")
    await context.close()


async def test_a_chart_is_embedded_in_another_site(reader, portal):
    await reader.open(dataset="fahrraddiebstahl", tab="ask", headline='Mein "Titel"')
    await reader.click("Copy embed code", "Einbettungscode kopieren")
    code = await reader.copied()

    async def article(_request):
        return HTMLResponse(code)

    await reader.page.goto(portal.route(article)["url"])
    frame = reader.page.frame_locator("iframe")
    await expect(frame.get_by_role("heading")).to_have_text('Mein "Titel"')
    await expect(frame.locator(".plot svg")).to_be_visible()
    await expect(frame.get_by_text(reader.says("Source: Beispielpolizei", "Quelle: Beispielpolizei"))).to_be_visible()


async def test_a_mistake_in_sql_shows_where_it_is(reader):
    await reader.open(dataset="kitas", tab="analysis", sql="SELECT nichts FROM t")
    await expect(reader.page.get_by_role("alert").locator("mark")).to_have_text("nichts")
    await run(reader, "SELECT * FORM t")
    await expect(reader.page.get_by_role("alert").locator("mark")).to_have_text("FORM")
    await reader.click("Correct it and run", "Korrigieren und ausführen")
    await expect(reader.field("SQL")).to_have_value("SELECT * FROM t")
    await reader.sees("of 240 rows", "von 240 Zeilen")


async def test_a_warning_has_its_fix_as_a_button(reader):
    await reader.open(
        dataset="kriminalitaetsatlas", table="Fallzahlen_2024", tab="analysis", sql="SELECT sum(Raub) FROM t"
    )
    await expect(reader.page.locator(".warning")).to_contain_text(reader.says("Warning", "Achtung"))
    doubled = await reader.page.locator(".single b").inner_text()
    await reader.click("Use the corrected query", "Korrigierte Abfrage verwenden")
    await expect(reader.page.locator(".warning")).to_have_count(0)
    right = await reader.page.locator(".single b").inner_text()
    assert int(re.sub(r"\D", "", doubled)) == 2 * int(re.sub(r"\D", "", right))


async def test_a_second_table_is_added_by_search(reader):
    await reader.open(dataset="fahrraddiebstahl", tab="analysis")
    await reader.click("Add a table", "Tabelle hinzufügen")
    await reader.enter("Kita", "Search datasets", "Datensätze suchen")
    await reader.page.get_by_role("button", name="Kindertagesstätten").click()
    await run(reader, "SELECT (SELECT count(*) FROM t) + count(*) FROM u")
    await reader.page.reload()
    await expect(reader.page.locator(".single b")).to_have_text(reader.says("1,740", "1.740"))


async def test_what_was_typed_survives_another_tab_sheet_and_language(demo, page):
    reader, draft = Reader(page, demo.url), "SELECT Raub -- noch nicht fertig"
    await reader.open(dataset="kriminalitaetsatlas", tab="analysis")
    await reader.field("SQL").fill(draft)
    await reader.follow("Table")
    await reader.choose("Fallzahlen_2021", "Sheet or layer")
    await reader.click("Deutsch")
    await reader.follow("SQL")
    await page.reload()
    await expect(reader.field("SQL")).to_have_value(draft)


async def test_an_old_headline_does_not_stay_on_a_new_query(demo, page):
    reader = Reader(page, demo.url)
    await reader.open(dataset="fahrraddiebstahl", tab="analysis", sql=BY_KIND)
    await reader.enter("Alle Diebstähle", "Headline")
    await expect(page.locator("figure h2")).to_have_text("Alle Diebstähle")
    await run(reader, BY_KIND.replace("FROM t", "FROM t WHERE SCHADENSHOEHE > 999"))
    await settled(page)
    await expect(page.locator("figure h2")).to_have_text("Anzahl by Art")


async def test_a_chart_of_another_sheet_does_not_keep_the_old_ones_words(reader):
    await reader.open(dataset="kriminalitaetsatlas", table="Fallzahlen_2024", tab="ask")
    await reader.click("See and edit the SQL", "SQL ansehen und ändern")
    await expect(reader.page.locator("figcaption")).to_contain_text("Fallzahlen 2024")
    await reader.choose("Fallzahlen_2021", "Sheet or layer", "Blatt oder Ebene")
    await expect(reader.page.locator("figcaption")).not_to_contain_text("Fallzahlen 2024")


async def test_a_choice_that_is_made_while_the_last_one_loads_keeps_both(demo, page):
    reader, released = Reader(page, demo.url), asyncio.Event()

    async def held(route):
        await released.wait()
        await route.continue_()

    await reader.open(dataset="fahrraddiebstahl", tab="ask")
    await page.route("**/api/ask", held)
    await reader.field("Measure").select_option("SCHADENSHOEHE")
    await reader.field("Group by").select_option("column:ART_DES_FAHRRADS")
    await expect(reader.field("Measure")).to_have_value("SCHADENSHOEHE")
    released.set()
    await expect(page.locator("figure h2")).to_have_text("Schadenshoehe by Art des Fahrrads")


async def test_a_result_names_its_months_and_the_group_of_empty_cells(reader):
    sql = "FROM (VALUES (DATE '2024-03-01', 5), (NULL, 2)) v(Monat, Anzahl)"
    await reader.open(dataset="kitas", tab="analysis", sql=sql, kind="none")
    assert await reader.column(1) == [
        reader.says("March 2024", "März 2024"),
        reader.says("(no value)", "(ohne Angabe)"),
    ]


async def test_codes_show_their_names_in_the_table_and_in_a_result(reader, site, portal):
    reader.url, killed = site.url, reader.says("killed 1", "Getötete 1")
    name = portal.table("UKATEGORIE;UART;UTYP1;UJAHR\n1;2;3;2020\n1;5;3;2020\n3;2;6;2020\n")
    for state in ({}, {"tab": "ask", "by": "column:UKATEGORIE"}):
        await reader.open(dataset=name, **state)
        assert (await reader.column(1))[0] == killed
