"""Stacks of years, files and tables, through a real server."""

import asyncio
import io
import json
import random
import re
import zipfile

import openpyxl
import pytest
import shapely
from starlette.responses import Response

from app.demo.samples import csv_file, workbook_file
from app.tables.dating import dated
from tests.harness import loopback_portal, server

PEOPLE = {"dataset_id": "einwohner-lor-2024", "years": [2001, 2024]}
MITTE, PANKOW = shapely.Point(390_000, 5_820_500), shapely.Point(393_500, 5_828_500)

# By title, with {} for the year: the table of each year.
SERIES = {
    "Herkunft {}": {
        2012: "Ort;HK_EU27;Einwohnr;STRASSE;E_M\nA;1;10;x;5\nB;2;20;y;6",
        2013: "Ort;HK_EU28;Einwohner;Straße;E_W\nA;3;30;x;7\nB;4;40;y;8",
    },
    "Ausgaben {}": {
        2018: "Angaben in 1000 Euro\n\nZweck;Ansatz\nSchule;5\nSport;2",
        2019: "Angaben in TEUR\n\nZweck;Ansatz\nSchule;6\nSport;3",
        2020: "Angaben in Euro\n\nZweck;Ansatz\nSchule;7000\nSport;4000",
    },
    "Zellen {}": {
        2019: "Zelle;Wert;Tag\n101;1;01.02.2019\n1102;2;02.02.2019",
        2020: "Zelle;Wert;Tag\n0101;1,5;01.02.2020 08:30\n1102;2,25;02.02.2020 09:00",
    },
    "Stufen {}": {2019: "Ort;Stufe\nA;1\nB;2", 2020: "Ort;Stufe\nA;hoch\nB;tief"},
    "Fälle {}": {
        2019: "Ort;Fälle\nA;10\nB;20\nC;5\nSumme;35",
        2020: "Ort;Fälle\nA;11\nB;21\nC;•",
        2021: "Ort;Fälle\nA;12\nB;22\nC;•",
    },
    "Eigenes Jahr {}": {2019: "year;Ort;n\n2019;A;1\n2019;B;2", 2020: "year;Ort;n\n2020;A;3\n2020;B;4"},
    "Brücken {}": {2019: "Name;Year;n\nA;1961;1\nB;1990;2", 2020: "Name;Year;n\nA;1961;3\nB;1990;4"},
    "Doppelplan {}": {
        "2018/2019": "Zweck;Jahr;Betrag\nA;2018;1\nA;2019;2",
        "2019/2020": "Zweck;Jahr;Betrag\nA;2019;20\nA;2020;30",
    },
    "Schulen {}": {"2016/17": "Ort;n\nA;1\nB;2", "2017/18": "Ort;n\nA;3\nB;4"},
    "Bestand am {}": {
        "31.12.2018": "Ort;n\nA;1\nB;0",
        "30.06.2019": "Ort;n\nA;100\nB;0",
        "31.12.2019": "Ort;n\nA;2\nB;0",
        "30.06.2020": "Ort;n\nA;200\nB;0",
    },
    "Abschluss {}": {2018: "Konto;Soll\nA;1\nB;2", 2019: "Baum;Höhe\nA;9\nB;9", 2020: "Konto;Soll\nA;3\nB;4"},
    "Hunde {}": {2019: "Bezirk;Hunde\n01;1\n03;2", 2020: "Bezirk;Hunde\nMitte;3\nPankow;4"},
    "Notizen {}": {year: f"Stand der Liste: Fassung {year}\n\nOrt;n\nA;{year}\nB;1" for year in range(2001, 2013)},
    "Bußen 1. Halbjahr {}": {2019: "Ort;n\nA;1\nB;2", 2020: "Ort;n\nA;3\nB;4"},
    "Katzen {}": {2019: "Bezirk;n\nMitte;1\nNeukoelln;2", 2020: "Bezirk;n\nMitte;3\nNeukölln;4"},
    "Kopie {}": {2019: "Ort;n\nA;1\nB;2", 2020: "Ort;n\nB;2\nA;1"},
}


def name_of(title):
    return "".join(sign if sign.isascii() and sign.isalnum() else "-" for sign in title.lower())


def ref(title, first, last, **more):
    return {"dataset_id": name_of(title), "years": [first, last]} | more


def publish(portal, title, *resources, name=None, **fields):
    portal.data.publish(name or name_of(title), title, *resources, **fields)


def named(portal, name, content, suffix="csv"):
    return portal.file(content, suffix) | {"name": name}


def dead(portal):
    return {"url": f"{portal.url}/files/gone.csv", "format": "CSV"}


def fill(portal):
    for title, editions in SERIES.items():
        for year, content in editions.items():
            publish(portal, title.format(year), portal.file(content))
    for year, resource in ((2015, portal.file("Ort;n\nA;1\nB;1")), (2016, dead(portal)), (2018, dead(portal))):
        publish(portal, f"Lücken {year}", resource)
    publish(portal, "Lücken 2015", portal.file("Ort;n\nA;1\nB;1"), name="again-2015")
    publish(portal, "Lücken 2018", portal.file("Ort;n\nA;2\nB;2"), name="again-2018", date_updated="2020-01-01")
    publish(portal, "Bänke 2019", portal.file("Ort;n\nA;1\nB;1"), author="Bezirksamt Pankow")
    publish(portal, "Bänke 2020", portal.file("Ort;n\nA;2\nB;2"), author="Bezirksamt Spandau")
    publish(portal, "Bilanz 2019", portal.file("Ort;n\nA;1\nB;1"), author="Wasserbetriebe")
    publish(portal, "Bilanz 2020", portal.file("Ort;n\nA;2\nB;2"), author="Zoo AG", license_title="CC BY")
    for year, kind in ((2019, "typ"), (2020, "art")):
        features = [({kind: "Park", f"ew{year}": year}, MITTE), ({kind: "Wald", f"ew{year}": 1}, PANKOW)]
        layer = portal.data.layer(f"dichte{year}:dichte{year}", "Dichte", features, **{kind: "Nutzung"})
        publish(portal, f"Dichte {year} - [WFS]", layer, name=f"dichte-{year}")
        publish(portal, f"Dichte {year} - [WMS]", {"url": f"{portal.url}/wms", "format": "WMS"})
        sheets = {"Daten": [("Ort", "n"), ("A", 0), ("B", 0)], f"Kosten {year}": [("Ort", "n"), ("A", year), ("B", 1)]}
        publish(portal, f"Bericht {year}", portal.file(workbook_file(sheets), "xlsx"))
        votes = [
            named(portal, f"{vote} {year}", f"Ort;n\nA;{n + year}\nB;0")
            for n, vote in enumerate(("Erststimmen", "Zweitstimmen"))
        ]
        publish(portal, f"Wahl {year}", *(votes if year == 2020 else votes[::-1]))


@pytest.fixture(scope="module")
async def shelf():
    """A series is found in the server's copy of the catalogue, so it is published before that starts."""
    async with loopback_portal() as portal:
        fill(portal)
        yield portal


@pytest.fixture(scope="module")
async def stacks(shelf, tmp_path_factory):
    async with server(**shelf.settings(tmp_path_factory.mktemp("stacks"))) as endpoint:
        yield endpoint


async def by_year(endpoint, table, measure="sum(n)"):
    reply = await endpoint.sql(f"SELECT year, {measure} FROM t GROUP BY 1 ORDER BY 1", t=table)
    return {int(year): value for year, value in reply.rows}, reply


@pytest.mark.parametrize(
    ("name", "subject", "years", "within_year"),
    [
        ("Einwohner am 31.12.2020", "einwohner am", (2020,), "31.12."),
        ("EWR_Ortsteile_2011-12-31", "ewr ortsteile", (2011,), "31.12."),
        ("Schulen 2016/17", "schulen", (2016, 2017), ""),
        ("Unfälle März 2021", "unfalle", (2021,), "03"),
        ("Daten 2019 (Stand 01.03.2021)", "daten", (2019,), ""),
        ("Luftbilder 1969, Maßstab 1:2000", "luftbilder massstab 1", (1969,), ""),
        ("Anträge 2. Quartal 2021", "antrage", (2021,), "04–06"),
        ("antraege_2021_Q4", "antrage", (2021,), "10–12"),
        ("Halbjahr 2 2021 (vorläufig)", "", (2021,), "07–12"),
        ("Kasse Januar bis März 2021", "kasse", (2021,), "01–03"),
        ("Wasserstoff H3 2021", "wasserstoff h3", (2021,), ""),
        ("antraege_2021_03", "antrage", (2021,), "03"),
        ("Anträge 03/2021", "antrage", (2021,), "03"),
        ("Anträge Okt. 2021", "antrage", (2021,), "10"),
        ("Plan 2011_12", "plan", (2011, 2012), ""),
        ("Mai-Demo", "mai demo", (), ""),
    ],
)
def test_the_date_in_a_name(name, subject, years, within_year):
    date = dated(name)
    assert (date.subject, date.years, date.within_year) == (subject, years, within_year)


async def test_each_year_of_a_stack_is_its_edition(stacks):
    found, reply = await by_year(stacks, PEOPLE, "sum(E_EU1)")
    assert list(found) == list(range(2001, 2025)) and reply.warnings == []
    assert '2001–2013 are lined up under their newest names: "E_U1" as "E_EU1"' in reply.text
    for year, column in ((2001, "E_U1"), (2014, "E_EU1"), (2024, "E_EU1")):
        assert (await stacks.sql(f"SELECT sum({column}) FROM t", t=f"einwohner-lor-{year}")).rows == [[found[year]]]
    assert (await by_year(stacks, PEOPLE, "sum(E_U1)"))[0] == found


async def test_stocks_stay_stocks_and_only_fine_keys_are_warned_of_the_reform(stacks):
    async def warned(sql, first=2001):
        return " ".join((await stacks.sql(sql, e=PEOPLE | {"years": [first, 2024]})).warnings)

    assert '"year"' in await warned("SELECT BEZ, sum(E_E) FROM e GROUP BY 1")
    assert await warned("SELECT BEZ, year, sum(E_E) FROM e GROUP BY ALL") == ""
    by_area = "SELECT RAUMID, max(E_E) - min(E_E) FROM e GROUP BY 1"
    assert "lor_crosswalk(plr_id_2019, plr_id_2021, resident_share, area_share)" in await warned(by_area)
    assert await warned(by_area, first=2021) == ""


@pytest.mark.parametrize("year", [2019, 2024])
async def test_a_year_on_either_side_of_the_reform_can_be_mapped(stacks, year):
    sql = f"SELECT RAUMID, E_E FROM e WHERE year = {year}"
    reply = await stacks.call("create_chart", sql=sql, tables={"e": PEOPLE}, kind="map", x="RAUMID", y="E_E")
    assert ("2021" in reply.line("Areas")) == (year == 2024)


@pytest.mark.parametrize("tool", ["fetch_dataset_data", "get_schema"])
async def test_one_edition_says_how_to_get_all(stacks, tool):
    for dataset_id, years in (("einwohner-lor-2019", "[2001, 2024]"), ("kriminalitaetsatlas", "[2020, 2024]")):
        reply = await stacks.call(tool, dataset_id=dataset_id)
        assert f'{tool}(dataset_id="{dataset_id}", years={years})' in reply.text
    whole = await stacks.call(tool, **PEOPLE)
    assert whole.line("Rows") == str(24 * 48) and "31.12. 2001–2024" in whole.text and "All years" not in whole.text
    assert "years=" not in (await stacks.call(tool, dataset_id="kitas")).text


async def test_a_link_gives_the_stack_and_its_name_says_so(stacks):
    asking = PEOPLE | {"years": [2019, 2021], "where": {"BEZ": "03", "year": [2019, 2021]}}
    reply = await stacks.call("download_dataset", **asking, format="json", delivery="link")
    assert [row["year"] for row in (await reply.file()).json()] == [2019] * 4 + [2021] * 4
    assert reply.line("Link").endswith("-2019-2021.json")
    result = await stacks.call("query_data", sql="SELECT count(*) AS n FROM e", tables={"e": PEOPLE}, format="json")
    assert (await result.file()).json() == [{"n": 24 * 48}]
    book = await (await stacks.call("download_dataset", **ref("Lücken 2015", 2015, 2018), format="xlsx")).file()
    assert "2016" in str(list(openpyxl.load_workbook(io.BytesIO(book.content)).worksheets[-1].values))


async def test_editions_are_cached_singly(stacks, shelf):
    await by_year(stacks, PEOPLE | {"years": [2003, 2005]}, "count(*)")
    await by_year(stacks, PEOPLE | {"years": [2004, 2007]}, "count(*)")
    assert "from the cache" in (await stacks.call("get_schema", dataset_id="einwohner-lor-2006")).line("Resource")
    assert {shelf.requests[f"/files/einwohner-{year}.csv"] for year in range(2003, 2008)} == {1}


@pytest.mark.parametrize(("max_loads", "most_at_once"), [(32, 4), (2, 2)])
async def test_editions_load_side_by_side_within_the_limit(own_portal, tmp_path, max_loads, most_at_once):
    open_now, seen, is_full = set(), [], asyncio.Event()

    async def held(request):
        open_now.add(request.url.path)
        seen.append(len(open_now))
        if len(open_now) == most_at_once:
            is_full.set()
        await asyncio.wait_for(is_full.wait(), 20)
        open_now.discard(request.url.path)

    own_portal.overrides["/files/einwohner-"] = held
    async with server(**own_portal.settings(tmp_path), max_loads=max_loads, connections_per_host=16) as own:
        found, _ = await by_year(own, PEOPLE | {"years": [2011, 2020]}, "count(*)")
    assert (len(found), max(seen)) == (10, most_at_once)


async def test_a_silent_host_is_waited_for_once(own_portal, tmp_path):
    async def silent(_request):
        await asyncio.sleep(10)
        return Response("")

    own_portal.overrides["/files/einwohner-2020"] = silent
    async with server(**own_portal.settings(tmp_path), request_seconds=3.5) as own:
        for _ in range(2):
            found, reply = await by_year(own, PEOPLE | {"years": [2019, 2021]}, "count(*)")
            assert list(found) == [2019, 2021] and "2020" in reply.warnings[0]
    assert own_portal.requests["/files/einwohner-2020.csv"] == 1


async def test_twice_listed_dead_and_missing_years(stacks):
    found, reply = await by_year(stacks, ref("Lücken 2018", 2015, 2018))
    assert found == {2015: "2", 2018: "4"}
    [lost] = reply.warnings
    assert "2016" in lost and "404" in lost and "2018" not in lost
    assert "Nothing was found for 2017," in reply.text and "counts once" in reply.text


async def test_what_has_no_such_years_is_refused(stacks):
    async def refusal(kind, table):
        return await stacks.refusal(kind, "get_schema", **table)

    assert "2001–2024" in await refusal("not_found", PEOPLE | {"years": [1990, 1995]})
    assert "2020–2024" in await refusal("not_found", {"dataset_id": "kriminalitaetsatlas", "years": [1990, 1995]})
    assert "404" in await refusal("upstream", ref("Lücken 2015", 2016, 2016))
    assert "no series" in await refusal("validation", {"dataset_id": "kitas", "years": [2020, 2024]})
    assert "pflanzjahr" in await refusal("validation", {"dataset_id": "strassenbaeume-wfs", "years": [2020, 2024]})
    assert "[2001, 2024]" in await refusal("validation", PEOPLE | {"years": [2024, 2001]})
    assert "no geometry" in await refusal("validation", PEOPLE | {"bbox": [13, 52, 14, 53]})
    assert "E_E" in await refusal("validation", PEOPLE | {"where": {"E_EX": 1}})


async def test_columns_line_up_only_on_evidence(stacks):
    table = ref("Herkunft 2013", 2012, 2013)
    reply = await stacks.call("fetch_dataset_data", **table)
    assert reply.table[0] == ["year", "Ort", "HK_EU28", "Einwohner", "Straße", "E_W", "HK_EU27", "E_M"]
    assert reply.rows[0] == ["2012", "A", "", "10", "x", "", "1", "5"]
    assert '"Einwohnr" as "Einwohner"' in reply.text
    found, reply = await by_year(stacks, table, "sum(HK_EU28)")
    assert found == {2012: "", 2013: "7"} and "missing in 2012" in reply.warnings[0] and "HK_EU27" in reply.text
    assert (await by_year(stacks, table, "sum(Einwohner)"))[1].warnings == []


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("Betrag in EUR", "Betrag in €", True),
        ("Anlage", "Anlagen", True),
        ("Ausgaben", "Aufgaben", False),
        ("Arbeitslos", "Arbeitslosenzahl", False),
        ("Alter 1_5", "Alter 15", False),
        ("Alter <6", "Alter >6", False),
        ("Betrag in TEUR", "Betrag in EUR", False),
    ],
)
async def test_names_in_the_same_position(stacks, shelf, old, new, is_same):
    files = (named(shelf, f"Liste {y}", f"\ufeffOrt;{name}\nA;{y}\nB;7") for y, name in ((2019, old), (2020, new)))
    reply = await stacks.call("fetch_dataset_data", dataset_id=shelf.dataset(*files), years=[2019, 2020])
    assert reply.rows[0] == (["2019", "A", "2019"] if is_same else ["2019", "A", "", "2019"])


async def test_keys_line_up_by_their_kind_and_codes_by_their_meaning(stacks, shelf):
    old = "RAUMID;UJAHR;UMONAT;UART;STRZUSTAND\n01011101;2020;1;1;2\n01011102;2020;2;1;2"
    new = "PLR_ID;UJAHR;UMONAT;UART;USTRZUSTAND\n01100101;2021;1;1;0\n01100102;2021;2;1;1"
    name = shelf.dataset(named(shelf, "Unfälle 2020", old), named(shelf, "Unfälle 2021", new))
    table = {"dataset_id": name, "years": [2020, 2021]}
    found, reply = await by_year(stacks, table, "min(PLR_ID) || '/' || max(USTRZUSTAND)")
    assert found == {2020: "01011101/2", 2021: "01100101/1"}
    assert len(reply.warnings) == 1 and "lor_crosswalk" in reply.warnings[0]


async def test_rates_and_counts_under_one_name_are_warned_of(stacks, shelf):
    sheets = {
        "Fälle": [("Fallzahlen",), (), ("Ort", "Raub"), ("A", 10), ("B", 20)],
        "HZ": [("Häufigkeitszahlen je 100.000 Einwohner",), (), ("Ort", "Raub"), ("A", 1.5), ("B", 2.5)],
    }
    table = {"dataset_id": shelf.table(workbook_file(sheets), "xlsx"), "table": "*"}
    assert 'a rate or mean in "HZ"' in " ".join((await stacks.sql("SELECT sum(Raub) FROM t", t=table)).warnings)


@pytest.mark.parametrize(("last", "expected"), [(780, [["12", "780"]]), (781, [["13", "1561"]])])
async def test_a_sum_left_under_one_column_is_no_row(stacks, shelf, last, expected):
    rows = [("Ort", "a", "b", "c", "n"), *((f"O{n}", 7, 8, 9, 10 * n) for n in range(1, 13)), ("", "", "", "", last)]
    assert (await stacks.sql("SELECT count(*), sum(n) FROM t", t=shelf.table(csv_file(rows)))).rows == expected


async def test_a_filter_that_finds_nothing_in_some_layers(stacks):
    table = {"dataset_id": "dichte-2020", "years": [2019, 2020]}
    assert (await by_year(stacks, table | {"where": {"ew2020": 2019}}, "count(*)"))[0] == {2019: "1"}
    trees = {"dataset_id": "strassenbaeume-wfs", "table": "*", "where": {"art": "Palme"}}
    reply = await stacks.sql("SELECT count(*) FROM t", t=trees)
    assert reply.rows == [["0"]] and "No feature matches" in reply.warnings[0]
    assert (await by_year(stacks, table | {"bbox": [13.0, 52.3, 13.1, 52.35]}, "count(*)"))[0] == {}


async def test_each_unit_has_a_column(stacks):
    table = ref("Ausgaben 2020", 2018, 2020)
    found, reply = await by_year(stacks, table, "sum(Ansatz)")
    assert found == {2018: "", 2019: "", 2020: "11000"} and '"Ansatz (TEUR)" has 2018, 2019' in reply.warnings[0]
    assert (await by_year(stacks, table, 'sum("Ansatz (TEUR)")'))[0] == {2018: "7", 2019: "9", 2020: ""}
    found, reply = await by_year(stacks, table | {"years": [2018, 2019]}, "sum(Ansatz)")
    assert (found, reply.warnings) == ({2018: "7", 2019: "9"}, [])


async def test_types_widen_and_keys_get_their_zero_back(stacks):
    sql = "SELECT Zelle, sum(Wert), min(Tag)::DATE, hour(max(Tag)) FROM t GROUP BY 1 ORDER BY 1"
    reply = await stacks.sql(sql, t=ref("Zellen 2020", 2019, 2020))
    assert reply.rows == [["0101", "2.5", "2019-02-01", "8"], ["1102", "4.25", "2019-02-02", "9"]]
    assert reply.warnings == []
    found, reply = await by_year(stacks, ref("Stufen 2020", 2019, 2020), "min(Stufe)")
    assert found == {2019: "1", 2020: "hoch"} and "text" in reply.warnings[0]


async def test_totals_and_secret_values_of_some_editions(stacks):
    table = ref("Fälle 2020", 2019, 2021)
    reply = await stacks.sql('SELECT sum("Fälle") FROM t WHERE NOT is_total', t=table)
    assert reply.rows == [["101"]] and "2 of" in reply.warnings[0]
    assert "is_total" in (await stacks.sql('SELECT sum("Fälle") FROM t', t=table)).warnings[0]


@pytest.mark.parametrize(
    ("table", "measure", "expected", "warning"),
    [
        (ref("Eigenes Jahr 2020", 2019, 2020), "sum(n)", {2019: "3", 2020: "7"}, None),
        (ref("Brücken 2020", 2019, 2020), "min(year_source)", {2019: "1961", 2020: "1961"}, "other years"),
        (ref("Doppelplan 2018/2019", 2018, 2020), "sum(Betrag)", {2018: "1", 2019: "20", 2020: "30"}, None),
        (ref("Schulen 2016/17", 2016, 2018), "sum(n)", {2016: "3", 2017: "7"}, "under the first"),
        (ref("Bestand am 31.12.2019", 2018, 2020), "sum(n)", {2018: "1", 2019: "2"}, None),
        (ref("Bestand am 30.06.2019", 2018, 2020), "sum(n)", {2019: "100", 2020: "200"}, None),
        (ref("Abschluss 2020", 2018, 2020), "count(*)", {2018: "2", 2020: "2"}, "another kind of table: 2019"),
        (ref("Hunde 2020", 2019, 2020), "count(*) FILTER (Bezirk = 'Mitte')", {2019: "0", 2020: "1"}, '"01"'),
        (ref("Schulen 2016/17", 2018, 2018), "sum(n)", {2018: "7"}, "under the first"),
        (ref("Bußen 1. Halbjahr 2020", 2019, 2020), "sum(n)", {2019: "3", 2020: "7"}, "6 of its months"),
        (ref("Katzen 2020", 2019, 2020), "count(*) FILTER (Bezirk = 'Neukölln')", {2019: "0", 2020: "1"}, "Neukoelln"),
        (ref("Kopie 2020", 2019, 2020), "sum(n)", {2019: "3", 2020: "3"}, "very same rows"),
        (ref("Bänke 2020", 2019, 2020), "sum(n)", {2020: "4"}, None),
        (ref("Bilanz 2020", 2019, 2020), "sum(n)", {2019: "2", 2020: "4"}, "different publishers"),
        (ref("Bericht 2020", 2019, 2020, table="Kosten 2020"), "sum(n)", {2019: "2020", 2020: "2021"}, None),
        (ref("Wahl 2020", 2019, 2020, resource_id="wahl-2020-2"), "sum(n)", {2019: "2020", 2020: "2021"}, None),
        (ref("Wahl 2020", 2019, 2020), "sum(n)", {2019: "2019", 2020: "2020"}, '"Zweitstimmen 20'),
        (ref("Wahl 2020", 2019, 2020, resource_id="*"), "count(DISTINCT resource_name)", {2019: "2", 2020: "2"}, ""),
    ],
)
async def test_which_rows_a_year_has(stacks, table, measure, expected, warning):
    found, reply = await by_year(stacks, table, measure)
    assert found == expected
    assert reply.warnings == [] if warning is None else warning in " ".join(reply.warnings)


async def test_the_credit_names_every_publisher_and_licence(stacks):
    source = (await stacks.call("get_schema", **ref("Bilanz 2020", 2019, 2020))).line("Source")
    assert all(word in source for word in ("Wasserbetriebe", "Zoo AG", "CC0", "CC BY"))


async def test_the_remarks_of_many_editions_take_a_few_lines(stacks):
    text = (await stacks.call("fetch_dataset_data", **ref("Notizen 2012", 2001, 2012))).text
    assert text.count("Fassung") == 3 and "In 2012: " in text and "Likewise in 2001–2009." in text


async def test_a_series_of_layers_is_filtered_and_keeps_its_places(stacks):
    table = {"dataset_id": "dichte-2020", "years": [2019, 2020]}
    found, reply = await by_year(stacks, table, "sum(ew2020)")
    assert (found, reply.warnings) == ({2019: "2020", 2020: "2021"}, []) and '"ew2019" as "ew2020"' in reply.text
    assert (await by_year(stacks, table | {"where": {"art": "Wald"}}, "min(geo_bezirk_id)"))[0] == {
        2019: "03",
        2020: "03",
    }
    file = await (await stacks.call("download_dataset", **table, bbox=[13.3, 52.5, 13.45, 52.55])).file()
    assert [(f["properties"]["year"], f["properties"]["art"]) for f in file.json()["features"]] == [
        (2019, "Park"),
        (2020, "Park"),
    ]


async def test_a_series_in_sheets(stacks):
    atlas = {"dataset_id": "kriminalitaetsatlas"}
    sql = "SELECT sum(Raub) FROM t WHERE NOT is_total"
    expected = {
        year: (await stacks.sql(sql, t=atlas | {"table": f"Fallzahlen_{year}"})).rows[0][0] for year in (2021, 2022)
    }
    for table in ({}, {"table": "Fallzahlen_2024"}, {"table": "Fallzahlen_*"}, {"table": "*"}):
        found, reply = await by_year(stacks, atlas | table | {"years": [2021, 2022]}, "sum(Raub) FILTER (NOT is_total)")
        assert (found, reply.warnings) == (expected, [])


async def test_sheets_of_two_kinds_are_not_mixed(stacks, shelf):
    sheets = {
        f"{place} {year}": [("Ort", "n"), ("A", n + year), ("B", 0)]
        for n, place in enumerate(("Nordkreis", "Südkreis"))
        for year in (2019, 2020)
    }
    table = {"dataset_id": shelf.table(workbook_file(sheets), "xlsx"), "years": [2019, 2020]}
    found, reply = await by_year(stacks, table)
    assert found == {2019: "2019", 2020: "2020"} and 'table="*"' in reply.warnings[0]
    assert (await by_year(stacks, table | {"table": "Südkreis 2019"}))[0] == {2019: "2020", 2020: "2021"}


async def test_a_series_in_files_and_in_rows(stacks, shelf):
    name = shelf.dataset(
        named(shelf, "Verbrauch 2019 (CSV)", "Haus;n\nA;1\nB;2"),
        dead(shelf) | {"name": "Verbrauch 2020 (CSV)"},
        named(shelf, "Verbrauch 2020 (JSON)", '[{"Haus": "A", "n": 5}]', "json"),
        named(shelf, "Verbrauch 2021 (CSV)", "Haus;n\nA;7\nB;8"),
    )
    found, reply = await by_year(stacks, {"dataset_id": name, "years": [2019, 2020]})
    assert (found, reply.warnings) == ({2019: "3", 2020: "5"}, [])
    assert "years=[2019, 2021]" in (await stacks.call("get_schema", dataset_id=name)).text
    rows = shelf.table("Jahr;n\n2018;1\n2019;2\n2019;3\n2020;4", title="Lange Reihe 2020")
    found, reply = await by_year(stacks, {"dataset_id": rows, "years": [2019, 2021]})
    assert found == {2019: "5", 2020: "4"} and "Nothing was found for 2021" in reply.text


async def test_files_of_one_kind_count_once_each(stacks, shelf):
    name = shelf.dataset(
        named(shelf, "Mitte (CSV)", "Name;Anzahl\nAda;1\nBen;2"),
        named(shelf, "Mitte (XLSX)", workbook_file({"a": [("Name", "Anzahl"), ("Ada", 1), ("Ben", 2)]}), "xlsx"),
        named(shelf, "Pankow", "name;anzahl\nAda;10\nCem;20"),
        named(shelf, "Export", json.dumps([{"Name": "Cem", "Anzahl": 20}, {"Name": "Ada", "Anzahl": 10}]), "json"),
        named(shelf, "Standesämter", "Amt;Telefon\nA;030 1\nB;030 2"),
        named(shelf, "Datensatzbeschreibung", "Name;Anzahl\nx;1000\ny;1000"),
        dead(shelf) | {"name": "Spandau"},
    )
    assert 'resource_id="*"' in (await stacks.sql("SELECT count(*) FROM t", t=name)).warnings[0]
    table = {"dataset_id": name, "resource_id": "*"}
    reply = await stacks.sql("SELECT resource_name, sum(Anzahl) FROM t GROUP BY 1 ORDER BY 1", t=table)
    assert reply.rows == [["Mitte (CSV)", "3"], ["Pankow", "30"]]
    assert len(reply.warnings) == 2 and "Spandau" in reply.warnings[0] and "Standesämter" in reply.warnings[1]
    assert len(await stacks.records(name, resource_id="*", where={"resource_name": "Pankow"})) == 2


async def test_files_without_names_are_told_apart_by_their_links(stacks, shelf):
    files = [
        shelf.data.file(f"teil_{part}.{suffix}", content)
        for part, n in (("a", 1), ("b", 2))
        for suffix, content in (("csv", csv_file([("Ort", "n"), ("A", n), ("B", n)])), ("json", b'[{"n": 99}]'))
    ]
    table = {"dataset_id": shelf.dataset(*files), "resource_id": "*"}
    reply = await stacks.sql("SELECT resource_name, sum(n) FROM t GROUP BY 1 ORDER BY 1", t=table)
    assert (reply.rows, reply.warnings) == ([["teil_a.csv", "2"], ["teil_b.csv", "4"]], [])


@pytest.mark.parametrize(("whole", "is_marked"), [(30, True), (77, False)])
async def test_a_file_for_the_whole_city_is_a_total(stacks, shelf, whole, is_marked):
    parts = {"Mitte": 10, "Pankow": 20, "Berlin gesamt": whole}
    name = shelf.dataset(*(named(shelf, part, f"Name;Anzahl\nAda;{n}\nBen;{n}") for part, n in parts.items()))
    table = {"dataset_id": name, "resource_id": "*"}
    [warning] = (await stacks.sql("SELECT sum(Anzahl) FROM t", t=table)).warnings
    assert ("is_total" if is_marked else "may add up the others") in warning
    if is_marked:
        assert (await stacks.sql("SELECT sum(Anzahl) FROM t WHERE NOT is_total", t=table)).rows == [["60"]]


@pytest.mark.parametrize(
    ("names", "overlap"),
    [
        (("Liste 2015-2019", "Liste 2015-2020"), True),
        (("Liste 2020", "Liste Mai 2020"), True),
        (("Liste 2016/17", "Liste 2017/18"), False),
        (("Liste 2020", "Liste 2020 (korrigiert)"), True),
        (("Liste Januar 2020", "Liste Januar bis März 2020"), True),
        (("Liste 1. Halbjahr 2020", "Liste 2. Halbjahr 2020"), False),
        (("Liste April 2020", "Liste Mai 2020"), False),
    ],
)
async def test_files_of_overlapping_periods_are_warned_of(stacks, shelf, names, overlap):
    name = shelf.dataset(*(named(shelf, name, f"Ort;n\nA;{n}\nB;5") for n, name in enumerate(names)))
    reply = await stacks.sql("SELECT sum(n) FROM t", t={"dataset_id": name, "resource_id": "*"})
    assert (reply.rows, ["overlap" in warning for warning in reply.warnings]) == ([["11"]], [True] * overlap)


async def test_the_first_query_on_a_stack_of_years_goes_by_year(stacks):
    sql = json.loads(re.search(r"query_data\(sql=(.*), tables=", (await stacks.call("get_schema", **PEOPLE)).text)[1])
    reply = await stacks.sql(sql, t=PEOPLE)
    assert (reply.table[0], len(reply.rows), reply.warnings) == (["year", "anzahl", "summe"], 24, [])


async def test_stocks_in_yearly_files_are_not_summed_unwarned(stacks, shelf):
    files = (named(shelf, f"Stand {year}", f"Ort;Einwohner\nA;{year}\nB;5") for year in (2019, 2020))
    table = {"dataset_id": shelf.dataset(*files), "resource_id": "*"}
    assert "resource_name" in (await stacks.sql("SELECT sum(Einwohner) FROM t", t=table)).warnings[0]


async def test_all_layers_of_a_service(stacks):
    table = {"dataset_id": "strassenbaeume-wfs", "table": "*"}
    reply = await stacks.sql("SELECT table_name, count(geo_bezirk_id) FROM t GROUP BY 1 ORDER BY 1", t=table)
    assert reply.rows == [["baumbestand:anlagenbaeume", "60"], ["baumbestand:strassenbaeume", "2400"]]
    limes = await stacks.sql("SELECT count(*) FROM t WHERE art = 'Linde'", t=table)
    assert (await stacks.sql("SELECT count(*) FROM t", t=table | {"where": {"art": "Linde"}})).rows == limes.rows
    assert reply.warnings == limes.warnings == []


async def test_all_tables_of_a_file_but_its_cover(stacks, shelf):
    sheets = {"Titel": [("Bericht",), ("Amt",)], "Nord": [("Ort", "n"), ("A", 1), ("B", 2)], "Leer": []}
    book = workbook_file(sheets | {"Süd": [("ORT", "n"), ("C", 3), ("D", 4)]})
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr("nord.csv", "Ort;n\nA;1\nB;2")
        members.writestr("tief/sued.csv", "Ort;n\nC;3\nD;4")
    for name in (shelf.table(book, "xlsx"), shelf.table(archive.getvalue(), "zip")):
        sql = "SELECT count(DISTINCT table_name), count(Ort), sum(n) FROM t"
        reply = await stacks.sql(sql, t={"dataset_id": name, "table": "*"})
        assert (reply.rows, reply.warnings) == ([["2", "4", "10"]], [])


@pytest.mark.parametrize("seed", range(5))
async def test_no_value_lands_in_another_column(stacks, shelf, seed):
    chance = random.Random(seed)
    names = ["E_EM", "E_EW", "Zuzüge", "Umzüge", "gültig", "ungültig", "u18", "u25", "Schüler", "Schülerin", "ab 6 +"]
    tables = {
        year: {name: chance.randrange(100, 900) for name in chance.sample(names, chance.randint(8, 10))}
        for year in range(2016, 2021)
    }
    files = (
        named(shelf, f"Zahlen {year}", csv_file([("Ort", *row), ("A", *row.values()), ("B", *row.values())]))
        for year, row in tables.items()
    )
    records = await stacks.records(shelf.dataset(*files), years=[2016, 2020], where={"Ort": "A"})
    assert {row["year"]: {name: row[name] for name in names if row.get(name)} for row in records} == tables


async def test_a_year_that_lacks_a_quarter_is_warned_of(stacks, shelf):
    quarters = [(2022, 1), (2022, 2), (2022, 3), (2022, 4), (2023, 1), (2023, 2), (2023, 3)]
    files = [named(shelf, f"Anträge {q}. Quartal {year}", f"Ort;n\nA;{q}\nB;{year}") for year, q in quarters]
    table = {"dataset_id": shelf.dataset(*files), "resource_id": "*", "years": [2022, 2023]}
    found, reply = await by_year(stacks, table, "count(*)")
    assert found == {2022: "8", 2023: "6"}
    assert ["2023 has only 9 months" in warning for warning in reply.warnings] == [True]


def offered(warning):
    return json.loads(re.search(r'`sql=(".*")`', warning)[1])


@pytest.mark.parametrize("years", [[2023, 2024], None])
async def test_a_year_of_one_monthly_file_is_warned_of_where_years_are_compared(stacks, shelf, years):
    months = [*((2023, month) for month in range(1, 13)), (2024, 1)]
    files = [named(shelf, f"antraege_{y}_{m:02}", f"Ort;n\nA;{m}\nB;{y - 2000}") for y, m in months]
    table = {"dataset_id": shelf.dataset(*files), "resource_id": "*"} | ({"years": years} if years else {})
    year = "year" if years else "resource_name[10:13]::INT"
    [warning] = (await stacks.sql(f"SELECT {year}, sum(n) FROM t GROUP BY 1 ORDER BY 1", t=table)).warnings
    assert "2024 has only 1 month" in warning
    mended = await stacks.sql(offered(warning), t=table)
    assert (mended.rows, mended.warnings) == ([["2023", "24"], ["2024", "25"]], [])
    change = f"SELECT sum(n) FILTER ({year} = 2024) / sum(n) FILTER ({year} = 2023) FROM t"
    assert "2024 has only 1 month" in (await stacks.sql(change, t=table)).warnings[0]
    assert (await stacks.sql("SELECT resource_name, sum(n) FROM t GROUP BY 1", t=table)).warnings == []


@pytest.mark.parametrize(("newest", "is_partial"), [(10, True), (125, False)])
async def test_a_month_beside_whole_years_is_partial_unless_it_is_as_large(stacks, shelf, newest, is_partial):
    sizes = {"2022": 118, "2023": 120, "Januar 2024": newest}
    files = [named(shelf, f"Hilfen {date}", f"Ort;n\nA;{n}\nB;1") for date, n in sizes.items()]
    for more in ({}, {"resource_id": "*"}):
        _, reply = await by_year(stacks, {"dataset_id": shelf.dataset(*files), "years": [2022, 2024]} | more)
        assert ["2024 has only 1 month" in warning for warning in reply.warnings] == [True] * is_partial


async def test_a_running_list_does_not_get_the_year_of_its_name(stacks, shelf):
    name = shelf.dataset(named(shelf, "Funde 2024", "Gefunden am;n\n03.05.2023;1\n09.11.2023;2\n02.01.2024;3"))
    reply = await stacks.attempt("get_schema", dataset_id=name, years=[2023, 2024])
    assert "no series" in reply.text and "Gefunden am" in reply.text


def levels(secret=0):
    keys = [f"{district:02}1001{n:02}" for district in (1, 2) for n in (1, 2, 3, 4)]
    return {
        "Hunde Planungsräume": [("PLR_ID", "Hunde"), *((key, 10 + at) for at, key in enumerate(keys))],
        "Hunde Prognoseräume": [("PGR_ID", "Hunde"), ("0110", 46), ("0210", 30), ("0220", 32 + secret)],
        "Hunde Bezirke": [("Bezirk", "Hunde"), ("Mitte", 46), ("Friedrichshain-Kreuzberg", 62 + secret)],
    }


@pytest.mark.parametrize(("pattern", "secret"), [("*", 0), ("*", 7), ("Hunde*", 7)])
async def test_sheets_of_several_area_levels_are_not_taken_together_unwarned(stacks, shelf, pattern, secret):
    table = {"dataset_id": shelf.table(workbook_file(levels(secret)), "xlsx"), "table": pattern}
    for sql, true in (("sum(Hunde) FROM t", "108"), ("count(*) FROM t", "8"), ("Hunde FROM t ORDER BY 1 DESC", "17")):
        [warning] = (await stacks.sql(f"SELECT {sql}", t=table)).warnings
        mended = await stacks.sql(offered(warning), t=table)
        assert "the same figures" in warning and (mended.rows[0], mended.warnings) == ([true], [])
    for sql in (
        "table_name, sum(Hunde) FROM t GROUP BY 1",
        "sum(Hunde) FROM t WHERE table_name LIKE '%Bezirke'",
        "Hunde FROM t QUALIFY row_number() OVER (PARTITION BY table_name ORDER BY Hunde DESC) = 1",
        "max(n) FROM (SELECT sum(Hunde) AS n FROM t GROUP BY table_name)",
    ):
        assert (await stacks.sql(f"SELECT {sql}", t=table)).warnings == []


async def test_a_look_at_repeating_sheets_says_so(stacks, shelf):
    name = shelf.table(workbook_file(levels()), "xlsx")
    assert "the same figures" in (await stacks.call("get_schema", dataset_id=name, table="*")).warnings[0]


@pytest.mark.parametrize(
    ("names", "is_advised"),
    [
        (("Hundebestand PLR", "Hundebestand Bezirke"), False),
        (("Erststimme", "Zweitstimme"), False),
        (("Einbrüche Anzahl", "Einbrüche Quote"), False),
        (("Bezirk Mitte", "Bezirk Pankow"), True),
        (("Planungsräume Nord", "Planungsräume Süd"), True),
    ],
)
async def test_stacking_is_advised_only_for_parts_of_a_whole(stacks, shelf, names, is_advised):
    book = workbook_file({name: [("Ort", "n"), ("A", at), ("B", 2)] for at, name in enumerate(names)})
    files = [named(shelf, name, f"Ort;n\nA;{at}\nB;2") for at, name in enumerate(names)]
    for name in (shelf.table(book, "xlsx"), shelf.dataset(*files)):
        [warning] = (await stacks.sql("SELECT sum(n) FROM t", t={"dataset_id": name})).warnings
        assert ('="*"' in warning) == is_advised


@pytest.mark.parametrize(("where", "is_warned"), [("year = 2013", False), ("year > 2000", True), ("HK_EU28 > 0", True)])
async def test_a_missing_column_is_no_matter_in_the_years_that_have_it(stacks, where, is_warned):
    reply = await stacks.sql(f"SELECT sum(HK_EU28) FROM t WHERE {where}", t=ref("Herkunft 2013", 2012, 2013))
    assert (reply.rows, ["missing in 2012" in warning for warning in reply.warnings]) == ([["7"]], [True] * is_warned)
