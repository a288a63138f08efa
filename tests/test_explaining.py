"""What a reply tells about the data beside its numbers: documentation, meaning, source and warnings in every form."""

import io
import re

import openpyxl
import shapely

from tests.asking import csv, geojson
from tests.test_audit import TABLES


def pdf(*lines):
    """A page of text. Readers rebuild the table of offsets that it lacks."""
    text = "BT /F1 9 Tf 12 TL 20 800 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F1 {font}>>>>>>",
        f"<</Length {len(text)}>>\nstream\n{text}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{one}\nendobj\n" for number, one in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R/Size 5>>\nstartxref\n0\n%%EOF".encode()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


ROWS = [["OBJECTID", "Schwere", "K07"], *([n, n % 2 + 1, 3 * n] for n in range(1, 30))]
LEGEND = [["Spalte", "Bedeutung"], ["Schwere", "Folgen: 1 = leicht; 2 = schwer"], ["K07", "Verletzte Personen"]]


async def test_a_pdf_is_read_searched_and_pointed_to(site, portal):
    filler = [f"Zeile {n}" for n in range(30)]
    guide = portal.file(pdf("ULICHT", "2 = Dunkelheit", *filler, "UART", "5 = Abbiegen"), "pdf")
    dataset = portal.dataset(portal.file(TABLES["plain"]), guide)
    whole = await site.call("get_documentation", dataset_id=dataset)
    assert "2 = Dunkelheit" in whole.text and "5 = Abbiegen" in whole.text
    for narrowing in ({"find": "uart"}, {"offset": 30}):
        part = await site.call("get_documentation", dataset_id=dataset, **narrowing)
        assert "5 = Abbiegen" in part.text and "Dunkelheit" not in part.text
    assert "get_documentation" in (await site.call("get_schema", dataset_id=dataset)).text


async def test_a_damaged_pdf_is_named_and_no_documentation_is_said(site, portal):
    damaged = portal.dataset(portal.file(b"%PDF-1.4\nnothing more", "pdf"))
    assert "PDF" in await site.refusal("unreadable", "get_documentation", dataset_id=damaged)
    bare = await site.call("get_documentation", dataset_id=portal.table(TABLES["plain"]))
    assert "has no PDF" in bare.text


async def test_a_legend_sheet_describes_columns_and_codes(site, portal):
    dataset = portal.table(workbook(Daten=ROWS, Legende=LEGEND), "xlsx")
    schema = (await site.call("get_schema", dataset_id=dataset)).text
    assert "Verletzte Personen" in schema and re.search(r"2\W+schwer", schema)
    assert not re.search(r"sum\(\W*OBJECTID", schema)
    assert "Verletzte Personen" in (await site.call("get_documentation", dataset_id=dataset, find="K07")).text


async def test_a_schema_folds_columns_that_are_all_zero(site, portal):
    header = ";".join(["Name", *(f"Fälle {n}" for n in range(50))])
    schema = await site.call("get_schema", dataset_id=portal.table(csv(header, [(name, *[0] * 50) for name in "ABC"])))
    assert len(schema.rows) < 5


async def test_a_file_carries_its_source_and_warnings(site, portal):
    dataset = portal.table(TABLES["totals"], title="Fälle im Test", license_id="dl-de-by-2.0", license_title=None)
    arguments = {"sql": "SELECT sum(Fälle) FROM t", "tables": {"t": {"dataset_id": dataset}}}
    reply = await site.call("query_data", **arguments, format="xlsx")
    assert re.search(r"2\.0.*retrieved \d{4}-\d\d-\d\d", reply.text)
    about = openpyxl.load_workbook(io.BytesIO((await reply.file()).content)).worksheets[-1]
    text = " ".join(str(cell) for row in about.values for cell in row)
    assert "Fälle im Test" in text and "Berlin insgesamt" in text


async def test_two_sheets_download_under_two_names(site, portal):
    dataset = portal.table(workbook(Nord=ROWS, Süd=ROWS), "xlsx")
    replies = [await site.call("download_dataset", dataset_id=dataset, table=sheet) for sheet in ("Nord", "Süd")]
    assert len({reply.payload[0] for reply in replies}) == 2


async def test_a_default_that_is_one_of_its_kind_is_warned_of(site, portal):
    dataset = portal.table(workbook(Bestand_Straßen=ROWS, Bestand_Parks=ROWS), "xlsx")
    assert "Parks" in " ".join((await site.sql("SELECT count(*) FROM t", t=dataset)).warnings)
    assert not (await site.sql("SELECT count(*) FROM t", t={"dataset_id": dataset, "table": "Bestand_Parks"})).warnings


async def test_charts_are_audited_and_a_line_owns_up_to_a_gap(site, portal):
    async def warnings(table, sql, kind):
        tables = {"t": {"dataset_id": portal.table(table)}}
        return " ".join((await site.call("create_chart", sql=sql, tables=tables, kind=kind, x="x", y="y")).warnings)

    assert "Berlin insgesamt" in await warnings(TABLES["totals"], "SELECT Bezirk AS x, Fälle AS y FROM t", "pie")
    rates = 'SELECT Bezirk AS x, "je 1000 Einwohner" AS y FROM t'
    assert "pie" in await warnings(TABLES["plain"], rates, "pie")
    years = csv("Jahr;Fälle", [(year, 5) for year in (2010, 2011, 2012, 2013, 2017, 2018, 2019)])
    assert "2013" in await warnings(years, "SELECT Jahr AS x, Fälle AS y FROM t", "line")


async def centres(site):
    rows = (await site.sql("SELECT bezirk, ST_X(ST_Centroid(geom)), ST_Y(ST_Centroid(geom)) FROM bezirke")).rows
    return {name: shapely.Point(float(lon), float(lat)) for name, lon, lat in rows}


async def test_only_a_query_on_positions_is_told_of_misplaced_rows(site, portal):
    places = await centres(site)
    dataset = portal.table(geojson([*places.values(), places["Spandau"]], Bezirk=[*places, "Pankow"]), "geojson")
    assert not (await site.sql("SELECT Bezirk, count(*) FROM t GROUP BY 1", t=dataset)).warnings
    near = await site.sql("SELECT min(distance_m(lon, lat, 13.4, 52.5)) FROM t", t=dataset)
    assert "1 row lies" in near.warnings[0]


async def test_lengths_by_district_are_pointed_to_the_cut_at_its_border(site, portal):
    places = await centres(site)
    by_district = "SELECT geo_bezirk_id, sum(length_m) FROM t GROUP BY 1"
    start = places["Mitte"]
    inside = portal.table(geojson([shapely.LineString([start, (start.x + 0.001, start.y)])]), "geojson")
    assert not (await site.sql(by_district, t=inside)).warnings
    across = portal.table(geojson([shapely.LineString([start, places["Pankow"]])]), "geojson")
    whole = await site.sql(by_district, t=across)
    assert "ST_Intersection" in " ".join(whole.warnings), whole.text
    cut = await site.sql(re.search(r"SELECT a\.bezirk_id.*DESC", whole.text)[0], t=across)
    assert len(whole.rows) == 1 < len(cut.rows) and not cut.warnings
    assert round(sum(float(row[1]) for row in cut.rows) - float(whole.rows[0][1]), -1) == 0
