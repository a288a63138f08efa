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
