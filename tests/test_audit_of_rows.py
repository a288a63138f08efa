"""Rules on which rows a filter, count or quotient really takes: queries that mislead, and sound ones beside them."""

from datetime import date, timedelta

import pytest

from app.berlin.districts import DISTRICTS
from app.core.remarks import Weight
from tests.asking import ask, assert_warned, csv

OFFENCES = ["Kellereinbruch", "Fahrraddiebstahl", "Fahrraddiebstahl", "Diebstahl von Lebensmitteln"]
STREETS = ["Wilhelmstr.", "Mittelweg"]
NAMES = [f"Name {letter}" for letter in "AABBCCDDEF"]
TABLES = {
    # One a day from 1 July 2023 to 30 June 2024, in all districts but the last.
    "cases": csv(
        "Datum;Stunde;Bezirk;Delikt;Versuch;Straße",
        [
            (day, n % 24, f"{n % 11 + 1:02}", OFFENCES[n % 4], ("nein", "Nein", "ja")[n % 3], STREETS[n % 2])
            for n, day in enumerate(date(2023, 7, 1) + timedelta(n) for n in range(366))
        ],
    ),
    "longer": csv("Datum;Einsätze", [(date(2023, 1, 1) + timedelta(n), 1) for n in range(455)]),
    "yearly": csv("Jahr;Geburten", [(year, 10) for year in range(2015, 2021)]),
    "bridges": csv("Name;Baujahr", [("Alte", 1890), ("Neue", 1975)]),
    "harms": csv("Bezirk;Schaden", [(DISTRICTS[n % 11].name, 100 + n) for n in range(22)]),
    "leases": csv("Name;Beginn", [(f"Haus {n}", date(2001 + n, 3, 5 + n)) for n in range(12)]),
    "moments": csv("Datum;Art", [(f"2024-05-0{n} 18:30:00", "Brand") for n in (1, 2, 3)]),
    "quarters": csv(
        "Jahr;Quartal;Ort;Anträge",
        [(2021 + n // 4, 1 + n % 4, place, 10 + n) for n in range(14) for place in ("Nord", "Süd")],
    ),
    "books": csv("Titel;Verboten;Ort", [("A", "ja", "Wien"), ("B", None, None), ("C", None, "Bern")]),
    "firsts": csv("Datum;Geburten", [(date(2023, month, 1), 10) for month in range(1, 13)]),
    "people": csv(
        "Bezirk;Geschlecht;Altersgruppe;Anzahl",
        [
            (d.name, sex, age, 10 + int(d.id))
            for d in DISTRICTS[:3]
            for sex in "mw"
            for age in ("jung", "mittel", "alt")
        ],
    ),
    "names": csv(
        "Vorname;Anzahl;Position",
        [("Adam", 40, 1), ("Marie", 30, 1), ("Marie", 25, 2), *((name, 2, 1 + n % 4) for n, name in enumerate(NAMES))],
    ),
    "homes": csv("Name;Bezirk;Plätze", [(f"Heim {n}", DISTRICTS[n % 3].name, 10 + n) for n in range(15)]),
    "houses": csv("Haus;Gäste;Frauen;Kinder", [("A", 100, 60, 5), ("B", 200, None, 20), ("C", 50, 0, None)]),
    "areas": csv("Gebiet;Lage;Einwohner", [("A", "Nord", 100), ("B", "Nord", 300), ("C", "Süd", 50), ("D", "Süd", 50)]),
    "thefts": csv("Gebiet;Schaden", [(area, 9) for area in "AABCDD"]),
    "calls": csv(
        "Tag;calls_all;calls_ems;calls_ems_critical;calls_ems_other",
        [(f"T{n}", 54 + n, 50 + n, n % 7, 3) for n in range(25)],
    ),
    "rents": csv("Haus;Miete;Miete Garage", [(f"Haus {n}", 500 + n, n % 7) for n in range(25)]),
    "censuses": csv("Stichtag;Ort;Geburten", [(date(2018 + n // 2, 12, 31), "AB"[n % 2], 9 + n) for n in range(8)]),
    "terms": csv("Datum;Geburten", [(date(2023 + n // 4, n % 4 * 3 + 1, 1), 10 + n) for n in range(8)]),
}
COUNT = "SELECT count(*) FROM cases WHERE"
HOMES = "SELECT count(*) FROM homes WHERE"
JOINED = "FROM thefts JOIN areas USING (Gebiet)"


def asked(sql):
    return ask(sql, **{name: table for name, table in TABLES.items() if f" {name}" in sql})


MISLEADING = [
    (f"{COUNT} Bezirk = 'Mitte'", "value-misspelled", [(34,)]),
    (f"{COUNT} Straße = 'Wilhelmstraße'", "value-misspelled", [(183,)]),
    (f"{COUNT} Versuch = 'nein'", "value-spelled-otherwise-too", [(244,)]),
    (f"{COUNT} Versuch <> 'nein'", "value-spelled-otherwise-too", [(122,)]),
    ("SELECT Versuch, count(*) FROM cases GROUP BY 1 ORDER BY 2", "spellings-split", [("ja", 122), ("nein", 244)]),
    (
        "SELECT c.Versuch AS v, count(*) FROM cases c GROUP BY c.Versuch ORDER BY v",
        "spellings-split",
        [("ja", 122), ("nein", 244)],
    ),
    (
        "SELECT Versuch, count(*) FROM cases GROUP BY Versuch ORDER BY Versuch",
        "spellings-split",
        [("ja", 122), ("nein", 244)],
    ),
    ("SELECT max(n) FROM (SELECT count(*) AS n FROM cases GROUP BY Versuch)", "spellings-split", None),
    (f"{HOMES} Plätze > 20 AND Bezirk = 'Mitte' OR Bezirk = 'Pankow'", "or-unbracketed", [(3,)]),
    (f"{HOMES} Bezirk = 'Mitte' OR Bezirk = 'Pankow' AND Plätze > 20", "or-unbracketed", [(3,)]),
    ("SELECT count_if(Plätze > 20 AND Bezirk = 'Mitte' OR Bezirk = 'Pankow') FROM homes", "or-unbracketed", [(3,)]),
    (
        "SELECT count(*) FILTER (Plätze > 20 AND Bezirk = 'Mitte' OR Bezirk = 'Pankow') FROM homes",
        "or-unbracketed",
        [(3,)],
    ),
    (
        "SELECT sum(CASE WHEN Plätze > 20 AND Bezirk = 'Mitte' OR Bezirk = 'Pankow' THEN 1 END) FROM homes",
        "or-unbracketed",
        [(3,)],
    ),
    (f"{HOMES} Plätze > 20 AND Bezirk = 'Mitte' OR Name = 'Mitte' OR Bezirk = 'Mitte'", "or-unbracketed", [(1,)]),
    ("SELECT Vorname FROM names QUALIFY rank() OVER (ORDER BY Anzahl DESC) = 1", "slices-ranked", None),
    (f"{HOMES} Plätze < 12 OR Plätze > 22 AND Bezirk = 'Mitte'", "or-unbracketed", [(1,)]),
    (f"{HOMES} Name LIKE '%1%' OR Bezirk LIKE '%1%' AND Plätze > 20", "or-unbracketed", [(4,)]),
    (f"{COUNT} Delikt LIKE '%keller%'", "pattern-minds-case", [(92,)]),
    (f"{COUNT} Delikt NOT LIKE '%keller%'", "pattern-minds-case", [(274,)]),
    (f"{COUNT} Stunde BETWEEN 22 AND 5", "range-reversed", None),
    ("SELECT count(*) FILTER (Stunde >= 22 AND Stunde < 6) FROM cases", "range-reversed", None),
    ("SELECT count(*) FROM books WHERE Verboten <> 'ja'", "nulls-not-unequal", [(2,)]),
    ("SELECT count(*) FROM books WHERE Ort <> 'Wien' AND Ort <> 'Bern'", "nulls-not-unequal", [(1,)]),
    ("SELECT count(*) FROM moments WHERE Datum > '2024-05-04'", "time-beyond-the-data", None),
    ("SELECT sum(Geburten) FROM terms WHERE Datum BETWEEN '2024-01-01' AND '2025-12-31'", "time-partly-covered", None),
    ("SELECT Jahr, count(Ort) FROM quarters GROUP BY 1", "months-missing", None),
    ("SELECT Bezirk, Anzahl FROM people ORDER BY 2 LIMIT 1", "slices-ranked", [("Mitte", 66)]),
    ("SELECT count(*) FROM names WHERE Vorname = 'Marie'", "tally-rows-counted", [(55,)]),
    (f"{COUNT} strftime(Datum, '%Y') = '2022'", "time-beyond-the-data", None),
    (f"{COUNT} Datum::VARCHAR LIKE '2022%'", "time-beyond-the-data", None),
    (f"{COUNT} Datum >= current_date - INTERVAL 30 DAY", "time-beyond-the-data", None),
    (f"{COUNT} Datum > now() - INTERVAL 1 YEAR", "time-beyond-the-data", None),
    (f"{COUNT} year(Datum) = 2022", "time-beyond-the-data", None),
    (f"{COUNT} Datum >= DATE '2025-01-01'", "time-beyond-the-data", None),
    ("SELECT sum(Geburten) FROM yearly WHERE Jahr = 2021", "time-beyond-the-data", None),
    (f"{COUNT} Datum BETWEEN '2023-01-01' AND '2023-12-31'", "time-partly-covered", None),
    (f"{COUNT} Datum >= '2024-01-01' AND Datum < '2025-01-01'", "time-partly-covered", None),
    ("SELECT sum(Geburten) FROM yearly WHERE Jahr BETWEEN 2011 AND 2020", "time-partly-covered", None),
    ("SELECT quarter(Datum), sum(Einsätze) FROM longer GROUP BY 1", "months-uneven", None),
    ("SELECT count(*) FROM people WHERE Bezirk = 'Mitte'", "tally-rows-counted", [(66,)]),
    ("SELECT count(*) FROM people GROUP BY Geschlecht", "tally-rows-counted", [(108,), (108,)]),
    ("SELECT Vorname, Anzahl FROM names ORDER BY Anzahl DESC LIMIT 2", "slices-ranked", [("Marie", 55), ("Adam", 40)]),
    ("SELECT Vorname FROM names ORDER BY Anzahl DESC LIMIT 1", "slices-ranked", [("Marie",)]),
    ("SELECT Bezirk, Anzahl FROM people ORDER BY 2 DESC LIMIT 1", "slices-ranked", [("Pankow", 78)]),
    ("SELECT sum(Frauen + Kinder) FROM houses", "empty-cells-spread", [(85,)]),
    ("SELECT sum(Frauen) / sum(Gäste) FROM houses", "quotient-with-gaps", None),
    (f"SELECT Lage, count(*) / max(Einwohner) {JOINED} GROUP BY 1", "divided-by-one-of-many", None),
    (f"SELECT sum(DISTINCT Einwohner) {JOINED}", "distinct-summed", None),
    ("SELECT Bezirk, count(*) FROM cases GROUP BY 1 ORDER BY 2 LIMIT 1", "areas-without-rows", None),
    ("SELECT avg(n) FROM (SELECT count(*) AS n FROM cases GROUP BY Bezirk)", "areas-without-rows", None),
    ("SELECT sum(calls_ems + calls_ems_critical) FROM calls", "whole-added-to-part", None),
]
SOUND = [
    f"{COUNT} Versuch IN ('nein', 'Nein') AND Bezirk = '01'",
    f"{COUNT} lower(Versuch) = 'nein'",
    "SELECT lower(Versuch), count(*) FROM cases GROUP BY 1",
    "SELECT Versuch, count(*) FROM cases WHERE Stunde = 1 GROUP BY 1",
    f"{HOMES} Plätze > 20 AND (Bezirk = 'Mitte' OR Bezirk = 'Pankow')",
    f"{HOMES} (Plätze > 20 AND Bezirk = 'Mitte') OR Bezirk = 'Pankow'",
    f"{HOMES} Plätze > 5 AND Bezirk = 'Mitte' OR Bezirk = 'Pankow'",
    f"{HOMES} Plätze > 20 AND Bezirk = 'Mitte' OR Bezirk = 'Pankow' AND Plätze > 15",
    f"{HOMES} Bezirk = 'Mitte' AND Plätze > 20 OR Bezirk = 'Pankow' AND Plätze > 15",
    f"{HOMES} Plätze > 20 OR Plätze = 19 AND Bezirk = 'Mitte'",
    "SELECT sum(Anträge) FROM quarters WHERE Jahr = 2022 OR Jahr = 2021 AND Quartal > 2",
    f"{COUNT} Delikt LIKE '%diebstahl%'",
    f"{COUNT} Delikt LIKE '%Diebstahl%'",
    f"{COUNT} Stunde >= 22 OR Stunde <= 5",
    "SELECT sum(CASE WHEN Stunde >= 22 THEN 1 WHEN Stunde <= 5 THEN 1 END) FROM cases",
    f"{COUNT} Datum BETWEEN '2023-07-01' AND '2024-06-30'",
    f"{COUNT} Datum >= '2020-01-01'",
    "SELECT Jahr, sum(Geburten) FROM yearly WHERE Jahr BETWEEN 2011 AND 2020 GROUP BY 1",
    "SELECT sum(Geburten) FROM firsts WHERE Datum BETWEEN '2023-10-01' AND '2023-12-31'",
    "SELECT quarter(Datum), count(*) FROM cases GROUP BY 1",
    "SELECT count(*) FROM bridges WHERE Baujahr < 1800",
    "SELECT count(*) FROM books WHERE Ort <> 'Wien'",
    "SELECT Position, count(*) FROM names GROUP BY 1",
    "SELECT count(*) FROM people",
    "SELECT Bezirk, count(*), sum(Anzahl) FROM people GROUP BY 1",
    "SELECT Bezirk, count(*) FROM homes GROUP BY 1",
    "SELECT Bezirk, Plätze FROM homes ORDER BY 2 DESC LIMIT 2",
    "SELECT Vorname, Anzahl FROM names WHERE Position = 1 ORDER BY 2 DESC LIMIT 2",
    "SELECT * FROM names ORDER BY Anzahl DESC LIMIT 2",
    "SELECT sum(Frauen) + sum(Kinder), sum(Gäste - Frauen) FROM houses",
    "SELECT sum(Frauen) / sum(Gäste) FROM houses WHERE Frauen IS NOT NULL",
    f"SELECT Gebiet, count(*) / max(Einwohner) {JOINED} GROUP BY 1",
    "SELECT Bezirk, count(*) FROM cases GROUP BY 1 ORDER BY 2 DESC LIMIT 1",
    "SELECT Bezirk, count(*) FROM cases WHERE Bezirk <> '01' GROUP BY 1 ORDER BY 2 LIMIT 1",
    "SELECT bezirk_id, count(Datum) FROM bezirke LEFT JOIN cases c ON bezirk_id = c.Bezirk "
    "GROUP BY 1 ORDER BY 2 LIMIT 1",
    "SELECT sum(calls_ems + calls_ems_other) FROM calls",
    f"{COUNT} Delikt LIKE '%keller%' OR Delikt LIKE '%Keller%'",
    f"{COUNT} Delikt LIKE '%EIN%'",
    f"{COUNT} year(Datum) = 2024 AND month(Datum) <= 6",
    f"{COUNT} year(Datum) = 2024 AND Datum < '2024-04-01'",
    f"{COUNT} Datum BETWEEN '2023-07-01' AND '9999-12-31'",
    f"{COUNT} Datum > current_date",
    'SELECT sum(Miete + "Miete Garage") FROM rents',
    "SELECT sum(Geburten) FROM censuses WHERE year(Stichtag) = 2018",
    "SELECT sum(Geburten) FROM terms WHERE Datum BETWEEN '2024-01-01' AND '2024-12-31'",
    "SELECT count(*) FROM leases WHERE Beginn < '2000-01-01'",
    "SELECT count(*) FROM moments WHERE Datum > '2024-05-03 12:00'",
    "SELECT Jahr, count(DISTINCT Ort) FROM quarters GROUP BY 1",
    "SELECT a.Jahr, a.Geburten - b.Geburten FROM yearly a JOIN yearly b ON a.Jahr = b.Jahr + 1",
    "SELECT Vorname, count(*) AS n FROM names GROUP BY 1 HAVING n > 1",
    "SELECT Bezirk, count(*) AS zeilen FROM people GROUP BY 1",
    "SELECT Bezirk, count(*) AS altersgruppen FROM people WHERE Geschlecht = 'w' GROUP BY 1",
    "SELECT count(*) FROM people WHERE Bezirk IS NULL",
    "SELECT Vorname, Anzahl FROM names WHERE Vorname IN ('Marie', 'Name E') ORDER BY 2 LIMIT 1",
    "SELECT min(n) FROM (SELECT count(*) AS n FROM cases GROUP BY Bezirk ORDER BY n DESC LIMIT 9)",
    "SELECT sum(coalesce(Frauen, 0)) / sum(Gäste) FROM houses",
    "SELECT Bezirk, sum(Schaden) / count(*) FROM harms GROUP BY 1 ORDER BY 2 LIMIT 1",
]


@pytest.mark.parametrize(("sql", "code", "true"), MISLEADING)
def test_a_misleading_query_is_warned_of_and_mended(sql, code, true):
    assert_warned(asked(sql), code, true)


@pytest.mark.parametrize("sql", SOUND)
def test_a_sound_query_draws_no_warning(sql):
    answer = asked(sql)
    assert not answer.warnings, answer.said


@pytest.mark.parametrize(
    ("sql", "is_noted"),
    [
        ("SELECT count(*) FROM books WHERE Ort <> 'Wien'", True),
        ("SELECT count(*) FROM books WHERE Ort <> 'Wien' AND Ort LIKE 'B%'", False),
        ("SELECT count(*) FROM (FROM books WHERE Ort IS NOT NULL) WHERE Ort <> 'Wien'", False),
        ("SELECT Ort, count(*) FROM books WHERE Ort <> 'Wien' GROUP BY 1", False),
        ("SELECT avg(Frauen) FROM houses WHERE Frauen <> 60", False),
    ],
)
def test_empty_cells_are_noted_only_where_the_query_may_want_them(sql, is_noted):
    assert ("nulls-not-unequal" in [remark.code for remark in asked(sql).remarks]) == is_noted


def test_a_value_that_no_row_has_gets_a_note_with_those_that_there_are():
    answer = asked(f"{COUNT} Delikt = 'Raub'")
    assert ("value-unknown", Weight.NOTE) in [(remark.code, remark.weight) for remark in answer.remarks]
    assert '"Fahrraddiebstahl", "Kellereinbruch"' in answer.said


@pytest.mark.parametrize(("kind", "figures"), [("SEMI", "(1 of 3)"), ("ANTI", "(2 of 2)")])
def test_rows_that_pass_for_want_of_brackets_are_counted_after_a_join_that_only_filters(kind, figures):
    shops = csv("Kiez;Art;Fläche", [(kiez, art, 30) for kiez in "AB" for art in ("Laden", "Markt")])
    shops += "\nA;Laden;80\nA;Markt;90\nB;Markt;20"
    answer = ask(
        f"SELECT count(*) FROM s {kind} JOIN v USING (Kiez) WHERE Fläche > 50 AND Art = 'Laden' OR Art = 'Markt'",
        s=shops,
        v=csv("Kiez;Gäste", [("A", guests) for guests in range(5)]),
    )
    assert answer.codes == ["or-unbracketed"]
    assert figures in answer.said


RARE = csv("Datum;Art", [(date(2024, 1, 1) + timedelta(n), "selten" if n % 10 == 0 else "oft") for n in range(91)])


@pytest.mark.parametrize(
    ("rest", "is_warned"),
    [
        ("WHERE Art = 'selten' GROUP BY 1", True),
        ("WHERE Art = 'oft' GROUP BY 1", False),
        ("WHERE dayofweek(Datum) = 0 GROUP BY 1", False),
        ("GROUP BY 1 HAVING min(Art) = 'selten'", False),
    ],
)
def test_a_mean_per_day_is_warned_of_that_lacks_the_days_without_a_case(rest, is_warned):
    answer = ask(f"SELECT avg(n) FROM (SELECT Datum, count(*) AS n FROM t {rest})", t=RARE)
    assert answer.codes == (["days-without-rows"] if is_warned else [])
    assert ("Only 10 of the 91 days" in answer.said) == is_warned


def test_a_mean_per_area_is_warned_of_where_few_areas_of_every_district_have_a_row():
    def codes(districts):
        wells = csv("PLR_ID;Art", [(key, "Brunnen") for key in districts for _ in range(2)])
        return ask("SELECT avg(n) FROM (SELECT PLR_ID, count(*) AS n FROM t GROUP BY 1)", t=wells).codes

    assert codes(f"{district:02}100101" for district in range(1, 13)) == ["areas-without-rows"]
    assert codes(f"011001{area:02}" for area in range(1, 13)) == []


def test_names_of_all_positions_are_not_taken_for_children():
    rows = [(name, 10 * at + position, "w", position) for at, name in enumerate("ABCDEFGH") for position in (1, 2)]
    names = csv("vorname;anzahl;geschlecht;position", rows)
    assert_warned(ask("SELECT sum(anzahl) AS Geburten FROM t", t=names), "names-summed", [(288,)])
    assert not ask("SELECT sum(anzahl) AS vergeben FROM t", t=names).warnings
    assert not ask("SELECT sum(anzahl) AS kinder FROM t WHERE vorname = 'B'", t=names).remarks


def crime_atlas():
    rows = []
    for number, district in enumerate(DISTRICTS[:4], 1):
        parts = [(f"{number:02}100{at}", f"Kiez {number}{at}", 100 * number + 7 * at) for at in range(1, 4)]
        rows += [(f"{number:02}0000", district.name, sum(cases for *_, cases in parts)), *parts]
    rows.append(("999900", "nicht zuzuordnen", 33))
    whole = sum(cases for key, _, cases in rows if key.endswith("00"))
    return csv("Schlüssel;Name;Fälle", [*rows, ("999999", "Berlin gesamt", whole)])


def test_a_row_on_the_level_of_the_totals_does_not_make_them_stand_beside_their_parts():
    answer = ask("SELECT Name FROM t WHERE row_level = 1 ORDER BY Fälle", t=crime_atlas())
    assert (len(answer.rows), answer.rows[0], answer.codes) == (5, ("nicht zuzuordnen",), [])


def test_a_join_that_meets_the_totals_of_districts_does_not_miss_the_city():
    sql = "SELECT Fälle / area_km2 FROM t JOIN bezirke ON bezirk = Name"
    assert ask(sql, t=crime_atlas()).codes == []
    assert "1 of the 4 join keys" in ask(sql, t=crime_atlas().replace("Pankow", "Panko")).said
