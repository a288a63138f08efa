"""Rules on means, seasons, blocks of rates and columns that overlap: queries that mislead, and sound ones."""

from datetime import date, timedelta

import pytest

from app.berlin.districts import DISTRICTS
from tests.asking import ask, assert_warned, csv

MONTHS = [
    "Januar",
    "Februar",
    "März",
    "April",
    "Mai",
    "Juni",
    "Juli",
    "August",
    "September",
    "Oktober",
    "November",
    "Dezember",
]
REGIONS = ("Region Mittlerer Oberrhein", "Region Stuttgart")


def days(first, last):
    return [first + timedelta(n) for n in range((last - first).days + 1)]


def seasonal(day):
    return 10 if day.month in (1, 2, 3) else 50


def readings(first, last):
    return csv("Datum;Ozon;Lärm", [(day, seasonal(day), 60 + day.day % 3) for day in days(first, last)])


TABLES = {
    "air": readings(date(2022, 1, 1), date(2023, 3, 15)),
    "late": readings(date(2022, 4, 1), date(2023, 3, 15)),
    "overlap": csv("Datum;Einsätze", [(day, 1) for day in days(date(2022, 3, 1), date(2023, 3, 10))]),
    "three": csv("Datum;Einsätze", [(day, 1) for day in days(date(2021, 3, 1), date(2023, 3, 10))]),
    "cases": csv(
        "Datum;Art",
        [(day, "Rad") for day in days(date(2022, 1, 1), date(2023, 2, 10)) for _ in range(seasonal(day) // 10)],
    ),
    "people": csv(
        "Bezirk;Pass;Altersgruppe;Anzahl",
        [
            (d.name, kind, age, count)
            for d in DISTRICTS[:3]
            for kind, count in (("A", 10), ("D", 90))
            for age in ("jung", "mittel", "alt")
        ],
    ),
    "pupils": csv(
        "Bezirk;Träger;Schulart;Schüler",
        [(d.name, by, kind, 300) for d in DISTRICTS[:3] for by in ("frei", "Land") for kind in ("A", "B", "C")],
    ),
    "votes": csv("Lokal;Gültige;Partei;Kosten", [("A", 100, 50, 700), ("B", 900, 90, 800)]),
    "crimes": csv(
        "Ort;Raub;Straßenraub;Diebstahl -insgesamt-;Brand;Fahrrad- diebstahl;Schulen;Hochschulen;Häuser;Nichthäuser",
        [("A", 9, 4, 90, 3, 20, 8, 1, 9, 2), ("B", 7, 1, 70, 2, 30, 6, 2, 8, 3)],
    ),
    "origins": csv(
        "Ort;EU;darunter Polen;darunter Italien;Asien;darunter Vietnam",
        [("A", 90, 20, 9, 50, 8), ("B", 70, 9, 5, 30, 6)],
    ),
    "wide": csv(
        "Ort;Einwohner 2022;Einwohner 2023;Geburten 2022;Geburten 2023", [("A", 90, 95, 2, 3), ("B", 7, 9, 1, 0)]
    ),
    "cars": csv(
        "Merkmal;Antrieb;Wert",
        [
            *(("Anzahl", kind, count) for kind, count in (("Benzin", 600), ("Diesel", 300), ("Strom", 100))),
            *(("Anteil in %", kind, share) for kind, share in (("Benzin", 60), ("Diesel", 30), ("Strom", 10))),
            *(("Veränderung in %", kind, rate) for kind, rate in (("Benzin", -2), ("Diesel", -1), ("Strom", 45))),
        ],
    ),
    "regions": csv("Merkmal;Kreis;Einwohner", [(r, f"K{r[-1]}{n}", 11 + n * n) for r in REGIONS for n in range(2)]),
    "wells": csv(
        "Name;Hinweis", [("A", "zur Zeit defekt"), ("B", "nur im Sommer"), *((f"N{n}", None) for n in range(5))]
    ),
    "germs": csv("See;Keime", [*((f"S{n}", "<15") for n in range(6)), ("A", 94), ("B", 1200)]),
    "firms": csv("Monat;Tätige Personen", [(month, 100 + at) for at, month in enumerate(MONTHS)]),
    "toilets": csv("Ort;Benutzer Ø Tag;Arbeitslose im Jahresdurchschnitt", [("A", "40,5", 300), ("B", "12,25", 200)]),
    "budget": csv(
        "Kapitel;Titelart;Ansatz",
        [("A", "Einnahmetitel", 5), ("A", "Ausgabetitel", 7), ("B", "Einnahmetitel", 1_000), ("C", "Ausgabetitel", 20)],
    ),
}
BY_YEAR = "GROUP BY 1 ORDER BY 1"
DAILY = "WITH d AS (SELECT Datum AS tag, max(Ozon) AS m FROM air GROUP BY 1)"


def asked(sql):
    return ask(sql, **{name: table for name, table in TABLES.items() if f"FROM {name}" in sql})


MISLEADING = [
    (f"SELECT year(Datum), avg(Ozon) FROM air {BY_YEAR}", "season-averaged", [(2022, 10), (2023, 10)]),
    ("SELECT avg(Ozon) FROM air WHERE year(Datum) = 2023", "season-averaged", None),
    ("SELECT avg(Ozon) FROM late WHERE year(Datum) = 2023", "season-averaged", None),
    (
        f"SELECT year(Datum), count(*) / count(DISTINCT Datum) FROM cases {BY_YEAR}",
        "season-averaged",
        [(2022, 1), (2023, 1)],
    ),
    (
        f"{DAILY} SELECT year(tag), count(*) FILTER (m > 20) FROM d {BY_YEAR}",
        "period-incomplete",
        [(2022, 0), (2023, 0)],
    ),
    ("SELECT avg(CASE WHEN Pass = 'A' THEN 1.0 ELSE 0 END) AS share FROM people", "tally-rows-averaged", [(0.1,)]),
    ("SELECT avg(100 * Partei / Gültige) FROM votes", "quotient-aggregated", [(14,)]),
    ("SELECT sum(Raub + Straßenraub) FROM crimes", "whole-added-to-part", None),
    ('SELECT sum("Diebstahl -insgesamt-") + sum("Fahrrad- diebstahl") FROM crimes', "whole-added-to-part", None),
    ('SELECT sum(EU + "darunter Italien") FROM origins', "whole-added-to-part", None),
    ('SELECT "Einwohner 2022" + "Einwohner 2023" FROM wide', "stock-over-columns", None),
    ("SELECT sum(Wert) FROM cars WHERE Merkmal = 'Veränderung in %'", "block-of-rates", None),
    ("SELECT avg(Wert) FROM cars WHERE Merkmal = 'Anteil in %'", "block-of-rates", None),
    ("SELECT count(*) FROM wells WHERE Hinweis NOT LIKE '%defekt%'", "nulls-not-unequal", [(6,)]),
    ("SELECT count(*) FROM wells WHERE NOT (Hinweis ILIKE '%defekt%')", "nulls-not-unequal", [(6,)]),
    ("SELECT count(*) FROM wells WHERE Hinweis NOT IN ('zur Zeit defekt')", "nulls-not-unequal", [(6,)]),
    ("SELECT See FROM germs ORDER BY Keime DESC LIMIT 1", "text-ranked-without-twin", None),
    ('SELECT sum("Tätige Personen") FROM firms', "stock-over-time", [(111,)]),
]
SOUND = [
    f"SELECT year(Datum), avg(Lärm) FROM air {BY_YEAR}",
    f"SELECT year(Datum), avg(Ozon) FROM air WHERE month(Datum) <= 2 {BY_YEAR}",
    "SELECT avg(Ozon) FROM air WHERE year(Datum) = 2022",
    "SELECT avg(Ozon) FROM air WHERE year(Datum) = 2023 AND month(Datum) = 1",
    f"SELECT date_trunc('month', Datum), avg(Ozon) FROM air {BY_YEAR}",
    "SELECT y, count(*) FROM (SELECT year(Datum) AS y, Lärm FROM air GROUP BY ALL) GROUP BY 1",
    "SELECT avg(Anzahl) FROM people",
    "SELECT avg(Kosten / Gültige) FROM votes",
    'SELECT sum(Raub + Brand), sum(Brand + "Diebstahl -insgesamt-") FROM crimes',
    "SELECT sum(Schulen + Hochschulen), sum(Häuser + Nichthäuser) FROM crimes",
    'SELECT sum(EU + Asien), sum(EU + "darunter Vietnam"), sum("darunter Polen" + "darunter Italien") FROM origins',
    'SELECT ("Einwohner 2022" + "Einwohner 2023") / 2, "Geburten 2022" + "Geburten 2023" FROM wide',
    "SELECT sum(Wert) FROM cars WHERE Merkmal = 'Anteil in %' AND Antrieb <> 'Strom'",
    "SELECT sum(Wert) FROM cars WHERE Merkmal = 'Anzahl'",
    "SELECT sum(Einwohner) FROM regions",
    "SELECT Hinweis, count(*) FROM wells WHERE Hinweis NOT LIKE '%defekt%' GROUP BY 1",
    "SELECT count(*) FROM wells WHERE Hinweis NOT LIKE '%defekt%' OR Hinweis IS NULL",
    "SELECT See FROM germs ORDER BY try_cast(Keime AS INT) DESC LIMIT 1",
    'SELECT sum("Benutzer Ø Tag"), avg("Benutzer Ø Tag"), sum("Arbeitslose im Jahresdurchschnitt") FROM toilets',
]


@pytest.mark.parametrize(("sql", "code", "true"), MISLEADING)
def test_a_misleading_query_is_warned_of_and_mended(sql, code, true):
    assert_warned(asked(sql), code, true)


@pytest.mark.parametrize("sql", SOUND)
def test_a_sound_query_draws_no_warning(sql):
    answer = asked(sql)
    assert not answer.warnings, answer.said


@pytest.mark.parametrize(
    ("table", "true"), [("overlap", [(2022, 10), (2023, 10)]), ("three", [(2022, 69), (2023, 69)])]
)
def test_the_same_days_are_those_that_every_year_has(table, true):
    assert asked(f"SELECT year(Datum), sum(Einsätze) FROM {table} {BY_YEAR}").mended() == true


def test_years_without_a_day_in_common_are_offered_no_query():
    answer = asked(f"SELECT year(Datum), count(*) FROM late {BY_YEAR}")
    assert [remark.fix for remark in answer.warnings] == [None, None]
    assert "same days" not in answer.said


@pytest.mark.parametrize(("alias", "is_offered"), [("n", True), ("schuelerzahl", True), ("schulen", False)])
def test_a_sum_is_not_offered_under_the_name_of_something_else(alias, is_offered):
    (remark,) = asked(f"SELECT Schulart, count(*) AS {alias} FROM pupils GROUP BY 1").warnings
    assert bool(remark.fix) == is_offered


def test_income_and_spending_are_given_for_all_groups():
    said = asked("SELECT Kapitel, sum(Ansatz) FROM budget GROUP BY 1").said
    assert '"Einnahmetitel" 1,005, "Ausgabetitel" 27' in said
