"""The questions that the page offers are sound, and their answers right."""

import pytest

from app.demo.samples import workbook_file
from tests.harness import http

HOMES = (
    "PLR_ID;Fall-Nr;Einwohner;Arbeitslose;Arbeitslosenquote in %\n"
    "01100101;1;1000;103;10,3\n01100102;2;3000;63;2,1\n02100101;3;500;27;5,4\n02100102;4;1500;18;1,2\n"
    "03100101;5;2000;146;7,3\n03100102;6;4000;164;4,1\n"
)


async def call(site, name, /, **arguments):
    while (reply := await http("POST", f"{site.url}/api/{name}", json=arguments)).status_code == 202:
        pass
    return reply.raise_for_status().json()


async def asked(site, ref, selection=None, **question):
    """The choices, the answer's rows, and all that is said beside them."""
    ref = {"dataset_id": ref} if isinstance(ref, str) else ref
    plan = await call(site, "ask", ref=ref, selection=selection or {}, question=question)
    result = await call(site, "result", sql=plan["sql"], tables=plan["tables"])
    return plan, result["rows"], [one["text"] for one in plan["said"] + result["said"] if one["weight"] == "warning"]


def offered(plan, name):
    return [value for value, _, _ in plan["choices"][name]["options"]]


async def test_the_first_view_adds_residents_and_no_id_is_a_measure(site, portal):
    plan, rows, _ = await asked(site, portal.table(HOMES), by="area:bezirke")
    assert plan["choices"]["measure"]["chosen"] == "Einwohner" and "Fall-Nr" not in offered(plan, "measure")
    assert rows == [["03", 6000], ["01", 4000], ["02", 2000]]


async def test_a_rate_is_computed_anew_even_if_the_address_asks_for_its_sum(site, portal):
    question = {"measure": "Arbeitslosenquote in %", "how": "sum", "by": "area:bezirke", "per": "km2"}
    plan, rows, warnings = await asked(site, portal.table(HOMES), **question)
    assert offered(plan, "how") == ["ratio", "max", "min"] and offered(plan, "per") == []
    assert dict(rows) == pytest.approx({"01": 166 / 40, "02": 45 / 20, "03": 310 / 60}) and warnings == []


async def test_a_stock_is_not_added_over_its_years(site, portal):
    name = portal.table("Jahr;Bezirk;Einwohner\n2022;Mitte;10\n2022;Pankow;20\n2023;Mitte;11\n2023;Pankow;23\n")
    plan, rows, _ = await asked(site, name, by="none")
    assert rows == [[34]] and [pin["choice"]["chosen"] for pin in plan["pins"]] == ["2023"]
    plan, rows, _ = await asked(site, name, by="area:bezirke", pins={"Jahr": "2022"})
    assert rows == [["03", 20], ["01", 10]] and "2022" in plan["drawing"]["subtitle"]


async def test_a_stock_is_first_shown_for_its_last_quarter(site, portal):
    name = portal.table("Quartal;Einwohner\nQ3 2023;10\nQ4 2023;11\nQ1 2024;12\n")
    plan, rows, _ = await asked(site, name, by="none")
    assert rows == [[12]] and [pin["choice"]["chosen"] for pin in plan["pins"]] == ["Q1 2024"]


async def test_total_rows_are_left_out_and_a_filter_is_named_in_the_subtitle(site, portal):
    name = portal.table("Art;Anzahl\nLinde;50\nAhorn;30\nD'Eiche;7\nInsgesamt;87\n")
    assert (await asked(site, name, by="none"))[1] == [[87]]
    plan, rows, _ = await asked(site, name, {"where": {"Art": {"values": ["D'Eiche", "Insgesamt"]}}})
    assert rows == [["D'Eiche", 7]] and "Art: D'Eiche" in plan["drawing"]["subtitle"]


async def test_a_stack_of_counts_and_rates_offers_no_sum(site, portal):
    def sheet(title):
        return [(title,), (), ("Bezirk", "Raub"), ("Mitte", 12), ("Pankow", 7), ("Spandau", 3)]

    sheets = {"Fallzahlen": sheet("Fallzahlen"), "HZ": sheet("Häufigkeitszahl je 100.000 Einwohner")}
    ref = {"dataset_id": portal.table(workbook_file(sheets), "xlsx"), "table": "*"}
    plan, _, warnings = await asked(site, ref, measure="Raub", by="none")
    assert "sum" not in offered(plan, "how") and "rate" in " ".join(warnings)


async def test_places_are_counted_in_every_level_of_area_and_per_square_kilometre(demo):
    plan, _, _ = await asked(demo, "kitas")
    levels = [by for by in offered(plan, "by") if by.startswith("area:")]
    assert {"area:bezirke", "area:planungsraeume", "area:ortsteile", "area:postleitzahlen"} <= set(levels)
    for by in levels:
        assert sum(count for _, count in (await asked(demo, "kitas", by=by))[1]) == 240, by
    _, rows, warnings = await asked(demo, "kitas", by="area:bezirke", per="km2")
    count, size, density = next(row[1:] for row in rows if row[0] == "08")
    assert (size, density, warnings) == (44.93, pytest.approx(count / 44.93), [])


async def test_votes_that_add_up_to_the_valid_ones_are_summed_even_those_of_a_small_party(site, portal):
    votes = [(200 + 7 * at, 300 - 2 * at, at % 3) for at in range(40)]
    lines = (f"{('Mitte', 'Pankow')[at % 2]};{sum(own)};{';'.join(map(str, own))}\n" for at, own in enumerate(votes))
    name = portal.table("Bezirk;Gueltig;P01;P02;P03\n" + "".join(lines))
    for at, party in enumerate(("P01", "P02", "P03")):
        _, rows, warnings = await asked(site, name, measure=party, by="none")
        assert (rows, warnings) == ([[sum(own[at] for own in votes)]], [])


async def test_years_under_any_header_are_not_added_over(site, portal):
    name = portal.table("Saison;Anzahl Kinos\n2019;90\n2020;95\n2021;93\n2022;91\n2023;92\n")
    assert (await asked(site, name, by="none"))[1] == [[92]]
    assert (await asked(site, name))[0]["drawing"]["kind"] == "line"


async def test_named_months_keep_their_order(site, portal):
    months = ["Januar", "Februar", "März", "April", "Mai", "Juni"]
    name = portal.table("Monat;Anzahl\n" + "".join(f"{month};{at * 37 % 11 + 1}\n" for at, month in enumerate(months)))
    plan, rows, _ = await asked(site, name, by="column:Monat")
    bars = await call(site, "chart", sql=plan["sql"], tables=plan["tables"], kind="bar", x="Monat", y="Anzahl")
    assert [row[0] for row in rows] == [bar["x"] for bar in bars["spec"]["vconcat"][0]["data"]["values"]] == months


async def test_of_yearly_columns_the_newest_is_shown_first(site, portal):
    name = portal.table("Art;Anzahl 2022;Anzahl 2024;Anzahl 2023\nLinde;5;9;6\nAhorn;3;4;2\n")
    assert (await asked(site, name))[1] == [["Linde", 9], ["Ahorn", 4]]


async def test_the_number_of_rows_does_not_pass_for_what_they_count(site, portal):
    name = portal.table("Vorname;Geschlecht;Anzahl\nAda;w;50\nEva;w;31\nIda;w;7\nUdo;m;4\n")
    plan, rows, (warning,) = await asked(site, name, measure="#rows", by="column:Geschlecht")
    assert rows == [["w", 3], ["m", 1]] and '"Anzahl"' in warning
    assert plan["drawing"]["title"].endswith("Number of table rows by Geschlecht")


async def test_a_part_of_an_area_is_not_divided_by_the_whole_area(demo):
    around = {"near": {"lon": 13.4, "lat": 52.5, "metres": 5_000}}
    plan, rows, (warning,) = await asked(demo, "kitas", around, by="area:bezirke", per="km2")
    assert offered(plan, "per") == [] and len(rows[0]) == 2 and "absolute" in warning
    _, ((key, _), *_), _ = await asked(demo, "fahrraddiebstahl", by="area:planungsraeume")
    one = {"where": {"LOR": {"values": [key]}}}
    for by, pers in {"area:bezirke": [], "area:planungsraeume": ["residents", "km2"]}.items():
        assert offered((await asked(demo, "fahrraddiebstahl", one, by=by))[0], "per") == pers


async def test_readings_have_a_mean_but_the_medians_of_areas_only_their_extremes(site, portal):
    name = portal.table("Datum;Ozon in µg/m³\n01.03.2024;10\n02.03.2024;30\n01.04.2024;7\n02.04.2024;8\n")
    assert (await asked(site, name, by="month:Datum"))[1:] == ([["2024-03-01", 20], ["2024-04-01", 7.5]], [])
    name = portal.table("PLR_ID;Medianeinkommen\n01100101;3000\n01100102;4000\n02100101;3500\n")
    _, rows, (warning,) = await asked(site, name, by="area:bezirke")
    assert rows == [["01", 4000], ["02", 3500]] and "not the value of the whole group" in warning


async def test_a_year_of_construction_does_not_pass_for_the_period_of_the_data(site, portal):
    async def subtitle(*years):
        lines = (f"Brunnen {at};{'AB'[at % 2]};{year}\n" for at, year in enumerate(years))
        plan, _, _ = await asked(site, portal.table("Name;Typ;Baujahr\n" + "".join(lines)), by="column:Typ")
        return plan["drawing"]["subtitle"]

    assert "Baujahr: 1985 to 2020" in await subtitle(1985, 1999, 2004, 2020)
    assert "1985" not in await subtitle(1985, "", 2004, 2020)
