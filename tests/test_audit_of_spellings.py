"""A query draws the same warnings, however DuckDB lets it be written."""

import pytest

from tests.asking import ask
from tests.test_audit import TABLES as PLAIN_TABLES
from tests.test_audit_of_rows import TABLES as ROW_TABLES

TABLES = PLAIN_TABLES | {name: ROW_TABLES[name] for name in ("names", "houses", "cases")}


def codes(sql):
    return ask(sql, **{name: table for name, table in TABLES.items() if f" {name}" in sql}).codes


@pytest.mark.parametrize(
    "total",
    [
        "Fälle.sum()",
        "totals.Fälle.sum().round(1)",
        "(Fälle + 0).mean()",
        "main.sum(Fälle)",
        "fsum(Fälle)",
        "count_star()",
        "sum(COLUMNS('^Fä'))",
    ],
)
def test_total_rows_are_found_in_any_spelling_of_an_aggregate(total):
    answer = ask(f"SELECT {total} FROM totals", totals=TABLES["totals"])
    assert answer.codes == ["totals-with-parts"]
    assert answer.mended() == ask(f"SELECT {total} FROM totals WHERE NOT is_total", totals=TABLES["totals"]).rows


@pytest.mark.parametrize(
    ("sql", "code"),
    [
        ("SELECT sum(id ORDER BY id) FROM thefts", "code-aggregated"),
        ("SELECT sum(TRY(id)) FROM thefts", "code-aggregated"),
        ("SELECT sum(COLUMNS(* EXCLUDE (Bezirk))) AS 'all \\0' FROM plain", "rate-aggregated"),
        ("SELECT sum(COLUMNS('Fälle')) FROM plain a JOIN plain b USING (Bezirk)", "not-audited"),
        ("SELECT count(*) FROM cases WHERE date_part('year', Datum) = 2022", "time-beyond-the-data"),
        ("SELECT sum(E_E::DOUBLE) + sum(E_EM::DOUBLE) FROM ages", "people-counted-twice"),
        ("WITH s AS (SELECT sum(E_E) a, sum(E_EM) b FROM ages) SELECT a + b FROM s", "people-counted-twice"),
        ("WITH s AS (SELECT sum(Frauen) a, sum(Gäste) b FROM houses) SELECT a / b FROM s", "quotient-with-gaps"),
        ("WITH h AS (FROM houses) SELECT sum(Frauen) / sum(Gäste) FROM h", "quotient-with-gaps"),
        ("WITH n AS (FROM names) SELECT Vorname FROM n ORDER BY Anzahl DESC LIMIT 1", "slices-ranked"),
        ("FROM (SELECT Vorname FROM names ORDER BY Anzahl DESC LIMIT 1)", "slices-ranked"),
        ("WITH n AS (FROM names WHERE Vorname = 'Marie') SELECT count(*) FROM n", "tally-rows-counted"),
        ("FROM (SELECT Bezirk, count(*) FROM cases GROUP BY 1 ORDER BY 2 LIMIT 1)", "areas-without-rows"),
        ("SELECT count(n) FROM thefts JOIN (SELECT Bezirk, Fälle n FROM plain) USING (Bezirk)", "join-repeats-counted"),
        (
            "WITH j AS (SELECT Einwohner n FROM thefts JOIN plain USING (Bezirk)) SELECT sum(n) FROM j",
            "keys-without-partner",
        ),
    ],
)
def test_a_trap_is_found_in_other_words(sql, code):
    assert code in codes(sql)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT Bezirk.upper(), Fälle.sum() FROM totals WHERE NOT is_total GROUP BY ALL",
        "SELECT sum(COLUMNS('Fälle|^Einwohner')) FROM plain",
        "SELECT p.Fälle FROM plain p JOIN (FROM totals) USING (Bezirk)",
        "WITH j AS (FROM plain LEFT JOIN thefts USING (Bezirk)) SELECT count(id) FROM j GROUP BY Bezirk",
        "WITH h AS (SELECT coalesce(Frauen, 0) f, Gäste FROM houses) SELECT sum(f) / sum(Gäste) FROM h",
    ],
)
def test_a_sound_query_stays_sound_in_other_words(sql):
    assert codes(sql) == []
