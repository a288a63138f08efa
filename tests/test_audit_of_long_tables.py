"""Rules on long tables, cross-tables, several stations and lists of keys: queries that mislead, and sound ones."""

from datetime import date, timedelta

import polars as pl
import pytest

from app.berlin.districts import DISTRICTS
from app.charts.gaps import with_gaps_left_open
from app.demo.samples import workbook_file
from app.sql.audit.inspection import Use
from app.tables.kinship import tables_of_its_kind
from tests.asking import ask, assert_warned, csv, stored

YEARS = (2022, 2023, 2024)
AGES = ("jung", "mittel", "alt")
QUARTERS = [(year, quarter) for year in (2023, 2024, 2025) for quarter in (1, 2, 3, 4)][:10]


def cross_table():
    """Each age has a row for each district and sex, and for all of either."""
    rows = []
    for at, age in enumerate(AGES):
        men = {d.name: 10_000 + 311 * n + 1_700 * at for n, d in enumerate(DISTRICTS)}
        # Two ages have nearly as many women.
        women = {d.name: 20_000 + 173 * n + (0, 5, 4_000)[at] for n, d in enumerate(DISTRICTS)}
        for counts in (men, women):
            counts["Berlin"] = sum(counts.values())
        both = {place: men[place] + women[place] for place in men}
        for sex, counts in (("männlich", men), ("weiblich", women), ("insgesamt", both)):
            rows += [(place, sex, age, count) for place, count in counts.items()]
    places = list(dict.fromkeys(row[0] for row in rows))
    return sorted(rows, key=lambda row: (places.index(row[0]), ("männlich", "weiblich", "insgesamt").index(row[1])))


CROSS = cross_table()
EVERYONE = sum(row[3] for row in CROSS if row[:2] == ("Berlin", "insgesamt"))
DAYS = [date(2023, 1, 1) + timedelta(n) for n in range(731)]


def counts(value):
    rows = ((day, station, value) for day in DAYS for station in ("Ost", "West", "Süd"))
    return [row for row in rows if row[1] != "West" or not date(2024, 5, 1) <= row[0] < date(2024, 8, 1)]


TABLES = {
    "cross_table": csv("Bezirk;Geschlecht;Alter;Einwohner", CROSS),
    "offences": csv(
        "Straftat;Fälle",
        [
            *(("Ladendiebstahl", 3_411), ("Taschendiebstahl", 1_873), ("Diebstahl zusammen", 5_284)),
            *(("Raub", 719), ("Körperverletzung", 4_106), ("Gewalt zusammen", 4_825), ("Insgesamt", 10_109)),
        ],
    ),
    "figures": csv(
        "Jahr;Kennzahl;Einheit;Wert",
        [
            (year, *figure)
            for year in YEARS
            for figure in (
                ("Fahrten Bus", "Mio.", 400),
                ("Fahrten Tram", "Mio.", 200),
                ("Erträge", "Mio. EUR", 700),
                ("Beschäftigte", "Personen", year - 2_000),
                ("Pünktlichkeit", "%", 90),
            )
        ],
    ),
    "solar": csv(
        "Jahr;Ort;Anlagen kumuliert;Liter pro Kopf",
        [(year, place, 10 * (year - 2_020), 110 + len(place)) for year in YEARS for place in ("Nord", "Südost")],
    ),
    "cars": csv("Quartal;Zugelassene Pkw;Neuzulassungen", [(f"Q{q} {year}", 900 + q, 10) for year, q in QUARTERS]),
    "bikes": csv("Tag;Zählstelle;Räder", counts(100)),
    "fires": csv("Tag;Wache;Brände", counts(1)),
    "works": csv("Schule;Gewerk;Kosten", [(f"S{n % 12}", "alt" if n % 12 > 9 else "neu", 5) for n in range(24)]),
    "weather": csv(
        "Tag;Regen;Hitze", [(day, 2, 20 + day.day) for day in DAYS if not 200 <= (day - DAYS[0]).days < 220]
    ),
    "weeks": csv("Tag;Besuche", [(date(2024, 5, day), 1) for day in range(1, 32)]),
    "repairs": csv("Schule;Kosten", [(f"S{n % 4}", 5) for n in range(12)]),
    "pupils": csv("Schule;Lage;Schüler", [(f"S{n}", "NS"[n % 2], 100) for n in range(10)]),
    "census": csv("Zeit;Kreis_Code;Einwohner", [(year, code, 7) for year in YEARS for code in (11001, 11002)]),
    "schools": csv("Schule;Lage", [(f"S{n}", "NS"[n % 2]) for n in range(10)]),
    "cases": csv("Krankheit;Fallzahl", [("Masern", "<5"), ("Masern", 9), *(("Grippe", 20 + n * n) for n in range(6))]),
    "prices": csv("Abteilung;Anteil in Promille", [("Wohnen", 320), ("Verkehr", 130), ("Rest", 550)]),
    "libraries": csv("Ort;Entleihungen;Besuche", [("A", 900, 100), ("B", 1_000, 1_000)]),
    "budget": csv("Titelart;Zweck;Ansatz", [("Einnahmetitel", "Gebühren", 5), ("Ausgabetitel", "Bauen", 7)]),
}


def asked(sql, use=Use.TABLE):
    return ask(sql, use, **{name: table for name, table in TABLES.items() if f" {name}" in sql})


ALL_AGES = "SELECT sum(Einwohner) FROM cross_table WHERE"
MISLEADING = [
    (f"{ALL_AGES} Geschlecht = 'insgesamt'", "margin-with-parts", [(EVERYONE,)]),
    (f"{ALL_AGES} is_total", "margin-with-parts", [(EVERYONE,)]),
    ("SELECT sum(Wert) FROM figures WHERE Kennzahl = 'Beschäftigte'", "stock-over-time", [(24,)]),
    ("SELECT sum(Wert) FROM figures WHERE Kennzahl = 'Pünktlichkeit'", "block-of-rates", None),
    ("SELECT Kennzahl, Wert FROM figures WHERE Jahr = 2024 ORDER BY 2", "units-in-column", None),
    ('SELECT sum("Anlagen kumuliert") / 1000 FROM solar', "stock-over-time", [(0.08,)]),
    ('SELECT avg("Liter pro Kopf") FROM solar', "rate-aggregated", None),
    ('SELECT DISTINCT Jahr, avg("Liter pro Kopf") OVER (PARTITION BY Jahr) FROM solar', "rate-aggregated", None),
    ('SELECT sum("Zugelassene Pkw") FROM cars', "stock-over-time", [(902,)]),
    (
        "SELECT right(Quartal, 4), sum(Neuzulassungen) FROM cars GROUP BY 1 ORDER BY 1",
        "months-missing",
        [("2023", 20), ("2024", 20), ("2025", 20)],
    ),
    ("SELECT year(Tag), sum(Räder) FROM bikes WHERE Zählstelle = 'West' GROUP BY 1", "station-silent", None),
    ("SELECT Zählstelle, sum(Räder) FROM bikes WHERE year(Tag) = 2024 GROUP BY 1", "station-silent", None),
    ("SELECT sum(Kosten) FROM works WHERE Schule IN (SELECT Schule FROM schools)", "keys-without-partner", None),
    (
        "SELECT sum(Kosten) FROM works w WHERE EXISTS (SELECT 1 FROM schools s WHERE s.Schule = w.Schule)",
        "keys-without-partner",
        None,
    ),
    ("SELECT sum(Regen) FROM weather WHERE Tag BETWEEN '2023-01-01' AND '2023-12-31'", "days-missing", None),
    ("SELECT year(Tag), count(*) FILTER (Hitze >= 25) FROM weather GROUP BY 1", "days-missing", None),
    ("SELECT sum(Einwohner) FROM census", "stock-over-time", [(14,)]),
    ("SELECT sum(Kreis_Code) FROM census WHERE Zeit = 2024", "code-aggregated", [(2,)]),
    (
        'SELECT right(Quartal, 4), sum("Zugelassene Pkw") FROM cars GROUP BY 1 ORDER BY 1',
        "stock-over-time",
        [("2023", 904), ("2024", 904), ("2025", 902)],
    ),
    ("SELECT Lage, sum(Kosten) FROM pupils LEFT JOIN repairs USING (Schule) GROUP BY 1", "keys-without-partner", None),
    (
        "SELECT sum(k) / sum(Schüler) FROM (SELECT Schule, sum(Kosten) AS k FROM repairs GROUP BY 1) "
        "JOIN pupils USING (Schule)",
        "keys-without-partner",
        None,
    ),
    ("SELECT avg(Entleihungen / Besuche) FROM libraries", "quotient-aggregated", [(1_900 / 1_100,)]),
    ('SELECT count(*) FROM cases WHERE "Fallzahl (number)" < 10', "number-twin", None),
]
SOUND = [
    f"{ALL_AGES} Geschlecht = 'insgesamt' AND Bezirk <> 'Berlin'",
    f"{ALL_AGES} Geschlecht <> 'insgesamt' AND Bezirk = 'Berlin'",
    "SELECT sum(Fälle) FROM offences WHERE Straftat IN ('Diebstahl zusammen', 'Raub')",
    "SELECT Jahr, sum(Wert) FROM figures WHERE Kennzahl LIKE 'Fahrten%' GROUP BY 1",
    "SELECT Jahr, Wert FROM figures WHERE Kennzahl = 'Pünktlichkeit'",
    "SELECT avg(Wert) FROM figures WHERE Kennzahl = 'Pünktlichkeit'",
    "SELECT Kennzahl, max(Wert) FROM figures GROUP BY 1",
    'SELECT sum("Anlagen kumuliert") / 3 FROM solar',
    'SELECT Ort, avg("Liter pro Kopf") FROM solar GROUP BY 1',
    'SELECT sum(d) FROM (SELECT "Anlagen kumuliert" - lag("Anlagen kumuliert") OVER (PARTITION BY Ort ORDER BY Jahr) '
    "AS d FROM solar)",
    "SELECT Quartal, sum(Neuzulassungen) FROM cars GROUP BY 1",
    "SELECT year(Tag), sum(Räder) FROM bikes WHERE Zählstelle = 'Ost' GROUP BY 1",
    "SELECT Zählstelle, sum(Räder) FROM bikes WHERE year(Tag) = 2023 GROUP BY 1",
    "SELECT Zählstelle, avg(Räder) FROM bikes GROUP BY 1",
    "SELECT Wache, sum(Brände) FROM fires GROUP BY 1",
    "SELECT sum(Kosten) FROM works WHERE Gewerk = 'neu' AND Schule IN (SELECT Schule FROM schools WHERE Lage = 'N')",
    "SELECT sum(Kosten) FROM works WHERE Schule NOT IN (SELECT Schule FROM schools)",
    "SELECT count(*) FROM schools WHERE Schule IN (SELECT Schule FROM works)",
    "SELECT sum(\"Fallzahl (number)\") FROM cases WHERE Krankheit = 'Grippe'",
    "SELECT Lage, sum(Kosten) FROM repairs JOIN pupils USING (Schule) GROUP BY 1",
    "SELECT Lage, count(*) FROM repairs LEFT JOIN pupils USING (Schule) GROUP BY 1",
    "SELECT sum(Regen) FROM weather WHERE Tag BETWEEN '2024-01-01' AND '2024-12-31'",
    "SELECT Jahr, Wert / first_value(Wert) OVER (PARTITION BY Kennzahl ORDER BY Jahr) FROM figures",
    "SELECT count(*) FROM cases WHERE Fallzahl = '<5'",
    "SELECT sum(\"Anteil in Promille\") FROM prices WHERE Abteilung <> 'Rest'",
]


@pytest.mark.parametrize(("sql", "code", "true"), MISLEADING)
def test_a_misleading_query_is_warned_of_and_mended(sql, code, true):
    assert_warned(asked(sql), code, true)


@pytest.mark.parametrize("sql", SOUND)
def test_a_sound_query_draws_no_warning(sql):
    answer = asked(sql)
    assert not answer.warnings, answer.said


@pytest.mark.parametrize("picked", ["'Insgesamt', 'Gewalt zusammen'", "'Insgesamt', 'Raub'"])
def test_totals_that_were_picked_by_name_are_not_offered_to_be_dropped(picked):
    (remark,) = asked(f"SELECT sum(Fälle) FROM offences WHERE Straftat IN ({picked})").warnings
    assert remark.code.startswith("totals") and remark.fix is None


def test_a_silent_station_is_named_with_its_days():
    assert '"West" lacks 92 days' in asked("SELECT Zählstelle, sum(Räder) FROM bikes GROUP BY 1").said


def test_a_sum_without_the_small_numbers_is_said_to_be_too_low():
    assert "1 of the 8 values in the sum" in asked('SELECT sum("Fallzahl (number)") FROM cases').said


def test_a_pie_of_income_and_spending():
    assert asked("SELECT Zweck, sum(Ansatz) FROM budget GROUP BY 1", Use.PARTS).codes == ["sides-ranked"]


@pytest.mark.parametrize(("last_rows", "kin"), [(12, ["Privat", "Bahn"]), (9, [])])
def test_small_sheets_are_of_one_kind_if_all_have_the_same_size(last_rows, kin):
    rows = [["Bezirk", "Parzellen"], *([d.name, 10 + n * n] for n, d in enumerate(DISTRICTS))]
    book = workbook_file({"Land": rows, "Privat": rows, "Bahn": rows[: 1 + last_rows]})
    assert tables_of_its_kind(stored(book, "Land").info) == kin


def test_both_partial_weeks_are_left_out_at_once():
    assert asked("SELECT sum(Besuche) FROM weeks GROUP BY date_trunc('week', Tag)").mended() == [(7,)] * 3


def test_the_divisor_of_a_share_is_not_offered_to_be_filtered_alone():
    answer = asked("SELECT Wert / (SELECT sum(Wert) FROM figures WHERE Jahr = 2024) FROM figures WHERE Jahr = 2024")
    assert [remark.fix for remark in answer.warnings if remark.code == "kinds-mixed"] == [None]


def test_total_rows_go_by_the_label_that_marks_them():
    assert '("insgesamt")' in asked(f"{ALL_AGES} Bezirk = 'Mitte'").said


@pytest.mark.parametrize(
    ("x", "gaps"),
    [
        ([day for day in DAYS[:40] if day.weekday() < 5], []),
        ([day for day in DAYS[:40] if day.weekday() < 5 and not 16 <= day.day <= 18], [1]),
        ([1, 2, 3, 4, 5, 8, 9], [1]),
        ([0, 5, 10, 15, 20], []),
    ],
)
def test_a_weekend_is_no_gap_in_a_line_but_a_month_is(x, gaps):
    _, remarks = with_gaps_left_open(pl.DataFrame({"x": x, "y": range(len(x))}))
    assert [remark.message["count"] for remark in remarks] == gaps
