"""Each rule with a query that misleads, the true answer of the query that it offers, and sound ones beside it."""

from datetime import date, timedelta

import polars as pl
import pytest
import shapely

from app.core.remarks import Weight
from app.sql.audit.inspection import Use
from app.sql.audit.periods import UNITS, Periods
from app.wording import Voice, word
from tests.asking import ask, csv, geojson

NAMES = ["Mitte", "Pankow", "Spandau", "Neukölln", "Lichtenberg"]
CASES, RESIDENTS = [90, 20, 30, 40, 13], [1000, 4000, 2500, 1600, 700]
ROWS = [(name, n, people, f"{1000 * n / people:.1f}") for name, n, people in zip(NAMES, CASES, RESIDENTS, strict=True)]
HEADER = "Bezirk;Fälle;Einwohner;je 1000 Einwohner"
DAYS = [date(2023, 1, 1) + timedelta(n) for n in range(365 + 366 + 90)]
KEYS = [f"011001{n:02}" for n in range(1, 21)]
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
TABLES = {
    "monthly": csv(
        "Jahr;Monat;Besuche",
        [(y, name, 5 + at) for y, n in ((2021, 12), (2022, 1), (2023, 12)) for at, name in enumerate(MONTHS[:n])],
    ),
    "quarterly": csv("Jahr;Quartal;Besuche", [(2022 + n // 4, f"Q{n % 4 + 1}", 7 + n) for n in range(9)]),
    "weekly": csv("Jahr;KW;Besuche", [(2022 + n // 52, n % 52 + 1, 3) for n in range(60)]),
    "polls": csv(
        "Bezirk;Lokal;Berechtigte;Wähler;Gültige",
        [
            (name, *row)
            for name in NAMES
            for row in [("Urne", 100, 40, 39), ("Urne", 300, 110, 99), ("Brief", 0, 90, 88)]
        ],
    ),
    "rare": csv("Datum;Ort", [(date(y, m, 9), "A") for y in (2021, 2022, 2023) for m in (1, y % 3 + 4, 12)]),
    "plain": csv(HEADER, ROWS),
    "totals": csv(HEADER, [*ROWS, ("Berlin insgesamt", 193, 9800, "19.7")]),
    "thefts": csv(
        "id;Bezirk;Schaden;Deliktart",
        [(n + 1, name, 100 * (n + 1), n % 3 + 1) for n, name in enumerate(["Mitte"] * 3 + ["Pankow"] * 2)],
    ),
    "gaps": csv("Bezirk;Schaden", [("Mitte", 5), (None, 7), ("Pankow", 9)]),
    "years": csv("Jahr;Bezirk;Einwohner;Geburten", [(y, n, y - 1900, 3) for y in (2022, 2023) for n in NAMES]),
    "y22": csv("Jahr;Bezirk;Einwohner", [(2022, name, 10) for name in NAMES]),
    "y23": csv("Jahr;Bezirk;Einwohner", [(2023, name, 11) for name in NAMES]),
    "budget": csv(
        "Titelart;Zweck;Betrag",
        [("Einnahmetitel", "Steuern", 100), ("Ausgabetitel", "Schulen", 70), ("Ausgabetitel", "Parks", 30)],
    ),
    "daily": csv("Datum;Einsätze", [(day, 2) for day in DAYS]),
    "spring": csv("Datum;Einsätze", [(day, 2) for day in DAYS[:75]]),
    "holes": csv("Datum;Einsätze", [(day, 2) for day in DAYS[:90] if not 40 < (day - DAYS[0]).days < 45]),
    "secret": csv("Branche;Beschäftigte", [("Bau", 10), ("Handel", "•"), ("Bildung", 30), ("Kunst", 4), ("Post", 5)]),
    "places": csv(
        "Name;Plätze", [(f"Kita {n}", text) for n, text in enumerate([9, 100, "ca. 30", 12, 25, 41, 8, 7, 66])]
    ),
    "areas": csv(
        "PLR_ID;PLR_NAME;Fälle", [(key, f"Kiez {'ABCDEFGHIJKLMNOPQRSA'[n]}", 1) for n, key in enumerate(KEYS)]
    ),
    "votes": csv(
        "Bezirk;Wahlkreis;Wahlbezirksart;Stimmen",
        [(name, n, kind, 10) for name in NAMES for n in (1, 2) for kind in ("Urne", "Brief")],
    ),
    "ages": csv("RAUMID;E_E;E_EM;E_EW;E_E00_01;E_E05_06;E_EU1;E_E1U6", [(key, 9, 4, 5, 1, 2, 1, 3) for key in KEYS]),
    "incomes": csv("Bezirk;Medianentgelt;Beschäftigte", zip(NAMES, [3100, 3900, 2800, 2700, 3000], CASES, strict=True)),
    "points": geojson([shapely.Point(13.40 + n / 100, 52.5) for n in range(3)], ostwert=[391000.5, 392000.5, 393000.5]),
    "lines": geojson([shapely.LineString([(13.39, 52.5), (13.45, 52.5)])]),
    "halves": geojson([shapely.box(13.3, 52.4, 13.41, 52.6), shapely.box(13.41, 52.4, 13.5, 52.6)]),
    "blocks": geojson(
        [shapely.box(13.38 + n / 100, 52.5, 13.3901 + n / 100, 52.51) for n in range(6)], Einwohner=[10] * 6
    ),
    "calls": csv(
        "Bezirk;calls_all;calls_fire;calls_help", [(name, 9 + n, 2, 4 * n % 5) for n, name in enumerate(NAMES)]
    ),
    "wide": csv("Bezirk;2022;2023", [(name, 1 + n, 7 * n) for n, name in enumerate(NAMES)] + [("Insgesamt", 15, 70)]),
}
RATE = '"je 1000 Einwohner"'
BY_YEAR = "SELECT year(Datum), sum(Einsätze) FROM daily GROUP BY 1 ORDER BY 1"
OF_YEAR = "sum(Einsätze) FILTER (year(Datum) = {})"
UNION = "FROM (SELECT * FROM y22 UNION ALL SELECT * FROM y23)"
ACROSS = "FROM lines l JOIN halves h ON ST_Intersects(l.geom, h.geom) GROUP BY h.nr"
WEST = "FROM blocks b, halves h WHERE h.nr = 0"
MEETS = "FROM halves h WHERE h.nr = 0 AND ST_Intersects(b.geom, h.geom)"
PEOPLE = "SELECT sum(Einwohner) FROM blocks b WHERE"
SPOT = "ST_Point(13.405, 52.505)"


def asked(sql, use=Use.TABLE):
    return ask(sql, use, **{name: table for name, table in TABLES.items() if f" {name}" in sql})


MISLEADING = [
    ("SELECT sum(Fälle) FROM totals", "totals-with-parts", [(193,)]),
    ("WITH c AS (SELECT Fälle AS n FROM totals) SELECT sum(n) FROM (FROM c)", "totals-with-parts", [(193,)]),
    ("SELECT Bezirk FROM totals ORDER BY Fälle DESC LIMIT 1", "totals-ranked", [("Mitte",)]),
    ("SELECT Bezirk FROM (SELECT Bezirk, Fälle FROM totals ORDER BY #2 DESC LIMIT 1)", "totals-ranked", [("Mitte",)]),
    ("SELECT Bezirk FROM (SELECT Fälle, Bezirk FROM totals ORDER BY ALL DESC LIMIT 1)", "totals-ranked", [("Mitte",)]),
    (
        "SELECT sum(a.Fälle) FROM totals a, totals b WHERE NOT b.is_total AND b.Bezirk = 'Mitte'",
        "totals-with-parts",
        None,
    ),
    (f"SELECT round(avg({RATE}), 1) FROM plain", "rate-aggregated", [(19.7,)]),
    ("SELECT median(Medianentgelt) FROM incomes", "rate-aggregated", None),
    ("SELECT round(avg(Fälle / Einwohner), 4) FROM plain", "quotient-aggregated", [(0.0197,)]),
    ("SELECT sum(Wähler) / sum(Berechtigte) FROM polls WHERE Lokal = 'Urne'", "base-elsewhere", [(0.6,)]),
    (
        "SELECT 100 * sum(Wähler) / sum(Berechtigte) FROM polls WHERE Berechtigte > 0 AND Bezirk = 'Mitte'",
        "base-elsewhere",
        [(60,)],
    ),
    ("SELECT Bezirk, Wähler / nullif(Berechtigte, 0) FROM polls ORDER BY 2 DESC", "base-elsewhere", None),
    ("SELECT sum(id) FROM thefts", "code-aggregated", [(5,)]),
    ("SELECT sum(Deliktart) FROM thefts", "code-aggregated", None),
    ("SELECT sum(Einwohner) FROM years", "stock-over-time", [(615,)]),
    (f"SELECT sum(Einwohner) {UNION}", "stock-over-tables", None),
    ("SELECT sum(Einwohner) FROM thefts JOIN plain USING (Bezirk)", "join-repeats-values", [(5000,)]),
    ("SELECT count(Einwohner) FROM thefts JOIN plain USING (Bezirk)", "join-repeats-counted", [(2,)]),
    ("SELECT count(*) FROM thefts JOIN years USING (Bezirk)", "join-counts-pairs", None),
    (
        "SELECT count(*) FROM plain LEFT JOIN thefts USING (Bezirk) GROUP BY Bezirk ORDER BY 1",
        "none-counted-as-one",
        [(0,), (0,), (0,), (2,), (3,)],
    ),
    ("SELECT sum(Fälle) FROM plain JOIN gaps USING (Bezirk)", "keys-without-partner", None),
    ("SELECT count(*) FROM plain WHERE Bezirk IN (SELECT PLR_NAME FROM areas)", "keys-never-match", None),
    ("SELECT count(*) FROM plain p ANTI JOIN areas a ON p.Bezirk = a.PLR_NAME", "keys-never-match", None),
    ("SELECT count(*) FROM plain WHERE Bezirk NOT IN (SELECT Bezirk FROM gaps)", "not-in-null", [(3,)]),
    ("SELECT sum(Betrag) FROM budget", "kinds-mixed", [(100,)]),
    ("SELECT Zweck FROM budget ORDER BY Betrag DESC LIMIT 2", "sides-ranked", None),
    ("SELECT sum(Beschäftigte) FROM secret", "values-suppressed", None),
    (BY_YEAR, "period-incomplete", [(2023, 180), (2024, 180), (2025, 180)]),
    (f"SELECT {OF_YEAR.format(2025)} / {OF_YEAR.format(2023)} FROM daily", "period-incomplete", [(1,)]),
    (f"SELECT avg(n) FROM ({BY_YEAR}) y(year, n)", "period-incomplete", [(731,)]),
    ("SELECT month(Datum), sum(Einsätze) FROM holes GROUP BY 1 ORDER BY 1", "days-missing", [(1, 2), (2, 2), (3, 2)]),
    ("SELECT month(Datum), sum(Einsätze) FROM daily GROUP BY 1", "months-uneven", None),
    ("SELECT sum(Besuche) FROM monthly GROUP BY Jahr", "months-missing", [(5,), (5,), (5,)]),
    ("SELECT sum(Besuche) FROM quarterly GROUP BY Jahr ORDER BY Jahr", "months-missing", [(7,), (11,), (15,)]),
    ("SELECT sum(Besuche) FROM weekly GROUP BY Jahr", "months-missing", None),
    ("SELECT sum(Fälle) FROM plain WHERE Bezirk = 'Neukoelln'", "value-misspelled", [(40,)]),
    ("SELECT sum(Fälle) FROM plain WHERE Bezirk IN ('Mitte', 'Lichtenbrg')", "value-misspelled", [(103,)]),
    ("SELECT Name FROM places ORDER BY Plätze DESC LIMIT 1", "text-ranked", [("Kita 1",)]),
    ("SELECT PLR_NAME, sum(Fälle) FROM areas GROUP BY 1", "areas-merged", None),
    ("SELECT Wahlkreis, sum(Stimmen) FROM votes GROUP BY 1", "areas-merged", None),
    ("SELECT sum(E_EU1 + E_E1U6 + E_E05_06) FROM ages", "people-counted-twice", None),
    ("SELECT sum(E_E) + sum(E_EM) FROM ages", "people-counted-twice", None),
    ("SELECT count(*) FROM points WHERE distance_m(lon, lat, 52.5, 13.4) < 99", "axes-swapped", [(1,)]),
    ("SELECT count(*) FROM points WHERE lon BETWEEN 52.4 AND 52.6", "axes-swapped-in-condition", None),
    ("SELECT nr FROM points ORDER BY pow(lon - 13.4, 2) + pow(lat - 52.5, 2)", "distance-in-degrees", None),
    ("SELECT distance_m(ostwert, 5818000, 13.4, 52.5) FROM points", "distance-of-metres", None),
    (
        "SELECT count(*) FROM points p, lines l WHERE distance_m(p.lon, p.lat, l.lon, l.lat) < 20",
        "point-for-shape",
        [(3,)],
    ),
    (f"SELECT sum(l.length_m) {ACROSS}", "shapes-given-to-both-sides", None),
    (f"SELECT sum(Einwohner) {WEST} AND ST_Intersects(b.geom, h.geom) AND b.nr > 1", "shapes-partly-inside", None),
    (f"{PEOPLE} EXISTS (SELECT 1 {MEETS})", "shapes-partly-inside", [(30,)]),
    (
        f"{PEOPLE} EXISTS (SELECT 1 FROM blocks c WHERE c.nr = b.nr AND ST_DWithin(c.geom, {SPOT}, 400))",
        "shapes-partly-inside",
        [(10,)],
    ),
    (f"SELECT sum(length_m) FROM lines b WHERE EXISTS (SELECT 1 {MEETS})", "lines-partly-inside", None),
    (f"SELECT sum(l.length_m) {ACROSS.replace('GROUP BY h.nr', 'WHERE h.nr = 0')}", "lines-partly-inside", None),
    (f"{PEOPLE} NOT EXISTS (SELECT 1 {MEETS})", "shapes-partly-inside", [(30,)]),
    (f"{PEOPLE} nr IN (SELECT b.nr {WEST} AND ST_Intersects(b.geom, h.geom))", "shapes-partly-inside", [(30,)]),
    (f"{PEOPLE} ST_Intersects(geom, (SELECT geom FROM halves WHERE nr = 0))", "shapes-partly-inside", [(30,)]),
    (
        f"{PEOPLE} ST_Intersects(geom, (SELECT ST_Union_Agg(geom) FROM halves WHERE nr = 0))",
        "shapes-partly-inside",
        [(30,)],
    ),
    (f"SELECT ({PEOPLE} ST_Intersects(b.geom, h.geom)) FROM halves h", "shapes-partly-inside", [(30,), (30,)]),
    (
        f"SELECT n FROM halves h, LATERAL ({PEOPLE} ST_Intersects(b.geom, h.geom)) x(n) WHERE n > 0",
        "shapes-partly-inside",
        [(30,), (30,)],
    ),
    (f"SELECT sum(Einwohner) FILTER (ST_Intersects(b.geom, h.geom)) {WEST}", "shapes-partly-inside", [(30,)]),
    (f"SELECT count(*) {WEST} AND ST_Within(b.geom, h.geom)", "shapes-partly-inside", [(3,)]),
    (f"SELECT sum(Einwohner) FROM blocks WHERE ST_DWithin(geom, {SPOT}, 400)", "shapes-partly-inside", [(10,)]),
    ("SELECT count(*) FROM points p JOIN blocks b ON ST_Contains(p.geom, b.geom)", "shape-has-no-inside", None),
    ("SELECT count(*) FROM points p JOIN lines l ON ST_Intersects(p.geom, l.geom)", "shape-has-no-inside", None),
    (f"SELECT count(*) FROM points WHERE ST_Within(geom, {SPOT})", "shape-has-no-inside", None),
    ("SELECT sum(ST_Area(geom)) FROM lines", "shape-has-no-size", None),
    (f"SELECT count(*) FROM points WHERE ST_Distance(geom, {SPOT}) < 0.01", "radius-not-in-metres", None),
    (f"SELECT ST_Distance(geom, {SPOT}) * 111320 FROM points", "metres-scaled-as-degrees", None),
    ("SELECT round(sum(ST_Area(ST_Buffer(geom, 9000))) / 1e8) FROM points", "buffers-overlap", [(3,)]),
    ("SELECT p.nr FROM points p JOIN blocks b ON ST_Distance(p.geom, b.geom) > 500", "joined-by-farness", None),
    ("SELECT sum(calls_all + calls_fire) FROM calls", "whole-added-to-part", None),
    ("SELECT * FROM areas WHERE PLR_ID = '01011101'", "key-of-other-edition", None),
    ('SELECT sum(n) FROM (UNPIVOT wide ON "2022", "2023" INTO NAME year VALUE n)', "totals-with-parts", None),
    ("FROM years PIVOT (sum(Einwohner) FOR Bezirk IN ('Mitte') GROUP BY Geburten)", "stock-over-time", [(3, 123)]),
]
SOUND = [
    "SELECT nr FROM halves h WHERE EXISTS (SELECT 1 FROM blocks b WHERE ST_Intersects(b.geom, h.geom))",
    "SELECT nr FROM halves WHERE ST_Intersects(geom, (SELECT geom FROM blocks WHERE nr = 2))",
    "SELECT nr FROM blocks WHERE ST_Intersects(geom, ST_Buffer(ST_Point(13.4, 52.505), 50))",
    "SELECT sum(Fälle) FROM totals WHERE NOT is_total",
    "SELECT Fälle FROM totals WHERE is_total",
    "SELECT min(Fälle) FROM totals",
    "SELECT Bezirk FROM totals ORDER BY Fälle LIMIT 2",
    "SELECT sum(Fälle) FROM totals WHERE Bezirk IN ('Mitte', 'Pankow')",
    "SELECT Bezirk, is_total FROM totals ORDER BY Fälle DESC",
    f"SELECT Bezirk, avg({RATE}) FROM plain GROUP BY 1",
    f"SELECT sum({RATE} * Einwohner) / sum(Einwohner), max({RATE}), quantile_cont({RATE}, 0.9) FROM plain",
    "SELECT Jahr, sum(Einwohner) FROM years GROUP BY 1",
    "SELECT sum(Geburten), sum(Geburten) / sum(Einwohner) FROM years",
    f"SELECT Jahr, sum(Einwohner) {UNION} GROUP BY 1",
    "SELECT sum(Schaden), count(*), count(id) FROM thefts LEFT JOIN (FROM plain LIMIT 2) USING (Bezirk)",
    "SELECT Bezirk, count(id) FROM plain LEFT JOIN thefts USING (Bezirk) GROUP BY 1",
    "SELECT p.Fälle FROM plain p JOIN totals USING (Bezirk)",
    "SELECT count(*) FROM plain WHERE Bezirk NOT IN (SELECT Bezirk FROM thefts)",
    "SELECT Titelart, sum(Betrag) FROM budget GROUP BY 1",
    "SELECT * FROM budget ORDER BY Betrag DESC",
    "SELECT sum(Beschäftigte) FROM secret WHERE Branche <> 'Handel'",
    "SELECT year(Datum), sum(Einsätze) FROM daily WHERE Datum < '2025-01-01' GROUP BY 1",
    "SELECT year(Datum), sum(Einsätze) FROM daily WHERE month(Datum) <= 3 GROUP BY 1",
    "SELECT year(Datum), avg(Einsätze) FROM daily GROUP BY 1",
    f"SELECT {OF_YEAR.format(2024)} / {OF_YEAR.format(2023)} FROM daily",
    "SELECT Jahr, sum(Besuche) FROM monthly WHERE Jahr <> 2022 GROUP BY 1",
    "SELECT Jahr, Monat, sum(Besuche) FROM monthly GROUP BY ALL",
    "SELECT Bezirk, sum(Wähler) / sum(Berechtigte) FROM polls GROUP BY 1",
    "SELECT sum(Gültige) / sum(Wähler) FROM polls WHERE Lokal = 'Urne'",
    "SELECT Jahr, avg(Besuche) FROM monthly GROUP BY 1",
    "SELECT Jahr, Quartal, sum(Besuche) FROM quarterly GROUP BY ALL",
    "SELECT year(Datum), count(*) FROM rare GROUP BY 1",
    "SELECT count(*) FROM plain WHERE Bezirk = 'Potsdam'",
    "SELECT count(*) FROM places WHERE Name = 'Kita 12'",
    "SELECT PLR_ID, PLR_NAME, sum(Fälle) FROM areas GROUP BY ALL",
    "SELECT Bezirk, Wahlkreis, sum(Stimmen) FROM votes GROUP BY ALL",
    "SELECT Wahlbezirksart, sum(Stimmen) FROM votes GROUP BY 1",
    "SELECT sum(E_EM + E_EW), sum(E_EU1 + E_E1U6) FROM ages",
    "SELECT nr FROM points ORDER BY distance_m(lon, lat, 13.4, 52.5)",
    f"SELECT sum(ST_Length(ST_Intersection(l.geom, h.geom))) {ACROSS}",
    f"SELECT sum(Einwohner) {WEST} AND ST_Within(ST_Centroid(b.geom), h.geom)",
    f"SELECT sum(Einwohner) {WEST} AND ST_Within(b.geom, h.geom) AND b.nr < 2",
    f"SELECT count(*), sum(area_m2) FROM blocks WHERE ST_DWithin(geom, {SPOT}, 400)",
    "SELECT count(*) FROM points a JOIN points b ON ST_DWithin(a.geom, b.geom, 2000) AND a.nr < b.nr",
    "SELECT sum(length_m) FROM lines l WHERE EXISTS (SELECT 1 FROM halves h WHERE ST_Intersects(l.geom, h.geom))",
    f"{PEOPLE} b.nr < 2 AND EXISTS (SELECT 1 {MEETS})",
    f"{PEOPLE} EXISTS (SELECT 1 FROM halves h WHERE ST_Intersects(b.geom, h.geom))",
    "SELECT sum(Einwohner) FROM blocks b SEMI JOIN halves h ON ST_Intersects(b.geom, h.geom)",
    f"{PEOPLE} EXISTS (SELECT 1 FROM halves h WHERE h.nr = 0 AND ST_Within(ST_Centroid(b.geom), h.geom))",
    "SELECT count(*) FROM halves h WHERE EXISTS (SELECT 1 FROM points p WHERE ST_Within(p.geom, h.geom))",
    "SELECT sum(ST_Area(ST_Buffer(geom, 50))) FROM points",
    "SELECT p.nr FROM points p JOIN blocks b ON ST_Distance(p.geom, b.geom) > 500 WHERE b.nr = 0",
    "SELECT sum(calls_fire + calls_help) FROM calls",
    "PIVOT years ON Jahr IN (2022, 2023) USING sum(Einwohner) GROUP BY Bezirk",
    'SELECT year, sum(n) FROM wide UNPIVOT (n FOR year IN ("2022", "2023")) WHERE NOT is_total GROUP BY 1',
]


@pytest.mark.parametrize(("sql", "code", "true"), MISLEADING)
def test_a_misleading_query_is_warned_of_and_mended(sql, code, true):
    answer = asked(sql)
    assert answer.codes[:1] == [code], answer.said
    if true:
        mended = ask(answer.warnings[0].fix.sql, **answer.tables)
        assert mended.rows == true
        assert code not in mended.codes


@pytest.mark.parametrize("sql", SOUND)
def test_a_sound_query_draws_no_warning(sql):
    answer = asked(sql)
    assert not answer.warnings, answer.said


def test_a_warning_has_the_figures():
    said = asked("SELECT sum(Einwohner) FROM thefts JOIN plain USING (Bezirk)").said
    assert "is 11,000 and not 5,000" in said
    assert "year 2023 is incomplete" in asked("SELECT year(Datum), sum(Einsätze) FROM spring GROUP BY 1").said


@pytest.mark.parametrize(
    ("sql", "german", "english"),
    [
        (BY_YEAR, "bis 31.03.2025", "with 2025-03-31"),
        ("SELECT month(Datum), sum(Einsätze) FROM spring GROUP BY 1", "Monat März 2023", "month 2023-03"),
        ("SELECT quarter(Datum), sum(Einsätze) FROM holes GROUP BY 1", "Q1/2023 fehlen", "2023-Q1 lacks"),
        ("SELECT date_trunc('week', Datum), sum(Einsätze) FROM spring GROUP BY 1", "KW 11/2023", "2023-W11"),
        ("SELECT month(Datum), sum(Einsätze) FROM holes GROUP BY 1", "der 11.02.2023", "on 2023-02-11"),
        ("SELECT month(Datum), sum(Einsätze) FROM daily GROUP BY 1", "01.01.2023 bis 31.03.2025", "2023-01-01 to"),
    ],
)
def test_dates_are_written_as_the_reader_does(sql, german, english):
    warning = asked(sql).warnings[0]
    assert german in word(warning, Voice.GERMAN) and english in word(warning)


def test_a_chart_is_held_to_more_than_a_table():
    cases, rates = "SELECT Bezirk, Fälle FROM totals", f"SELECT Bezirk, {RATE} FROM plain"
    assert [asked(cases, use).codes for use in (Use.TABLE, Use.CHART)] == [[], ["totals-ranked"]]
    assert [asked(rates, use).codes for use in (Use.CHART, Use.PARTS)] == [[], ["rates-drawn-as-parts"]]


def test_rows_without_a_key_and_weighted_medians_are_only_noted():
    for sql, code in (
        ("SELECT id FROM gaps JOIN thefts USING (Bezirk)", "keys-without-partner"),
        ("SELECT sum(Medianentgelt * Beschäftigte) / sum(Beschäftigte) FROM incomes", "medians-weighted"),
    ):
        assert (code, Weight.NOTE) in [(remark.code, remark.weight) for remark in asked(sql).remarks]


def test_a_query_that_cannot_be_traced_says_so():
    answer = asked('UNPIVOT wide ON "2022" AS early, "2023" AS late INTO NAME year VALUE n')
    assert len(answer.rows) == 12
    assert answer.codes == ["not-audited"]


def test_many_groups_beside_a_total_row_take_no_more_memory_than_their_rows():
    names = csv("Name;Kinder", [*((f"Name {n}", 1) for n in range(40_000)), ("Insgesamt", 40_000)])
    assert ask("SELECT Name, sum(Kinder) FROM t GROUP BY 1 ORDER BY 1 DESC LIMIT 1", t=names).rows == [("Name 9999", 1)]


@pytest.mark.parametrize("unit", UNITS)
def test_periods_start_where_polars_has_them(unit):
    periods, days = Periods(None, unit, None, None), pl.Series(DAYS)
    assert [periods.start_of(day) for day in DAYS] == days.dt.truncate(unit).to_list()
    assert [periods.start_of_next(day) for day in DAYS] == days.dt.truncate(unit).dt.offset_by(unit).to_list()


def test_a_plain_join_loses_the_keys_that_any_other_does():
    plain, computed = (
        f"SELECT id FROM thefts t JOIN gaps g ON {key} = g.Bezirk JOIN plain p ON p.Bezirk = g.Bezirk"
        for key in ("t.Bezirk", "trim(t.Bezirk)")
    )
    assert asked(plain).said == asked(computed).said != ""


def test_an_offer_that_drops_total_rows_keeps_the_other_conditions():
    tests = "NOT is_total AND Fälle < 0 OR Bezirk IN ('Mitte', 'Berlin insgesamt')"
    answer = asked(f"SELECT sum(Fälle) FROM totals WHERE {tests}")
    assert answer.mended() == asked("SELECT sum(Fälle) FROM totals WHERE Bezirk = 'Mitte'").rows


def test_a_key_of_both_total_and_plain_rows_is_lost_once():
    answer = asked("SELECT sum(t.Fälle) FROM totals t JOIN (SELECT 'x' AS k) ON k = left(t.Bezirk, 0)")
    lost = next(remark for remark in answer.remarks if remark.code == "keys-without-partner")
    assert (lost.message["lost"], lost.message["count"]) == (1, 1)
