"""Joins of many shapes: which repeat rows, which lose keys, and what is offered instead."""

import pytest

from tests.asking import ask, csv

TABLES = {
    "areas": csv(
        "Gebiet;Lage;Einwohner;Nr",
        [("A", "Nord", 100, 1), ("B", "Nord", 300, 2), ("C", "Süd", 50, 3), ("D", "Süd", 50, 4), ("E", "Süd", 7, 5)],
    ),
    "thefts": csv("Gebiet;Art;Schaden", zip("AABCDDX", "xyxxyyx", (10, 20, 30, 40, 50, 65, 70), strict=True)),
    "sides": csv("Lage;Ämter", [("Nord", 3), ("Süd", 8)]),
    "codes": csv("Code;Name", [("1", "eins"), ("01", "auch eins"), ("02", "zwei")]),
}
SUM = "SELECT sum(a.Einwohner) FROM"
BY_AREA = "SELECT Gebiet, count(*) AS n FROM thefts GROUP BY"


def remark_of(sql, code):
    answer = ask(sql, **TABLES)
    assert "not-audited" not in answer.codes
    return next((remark for remark in answer.remarks if remark.code == code), None)


@pytest.mark.parametrize(
    ("joined", "rows", "times"),
    [
        (f"areas a JOIN ({BY_AREA} Gebiet, Art) t USING (Gebiet)", 4, 5),
        (f"areas a JOIN ({BY_AREA} ALL UNION ALL {BY_AREA} ALL) t USING (Gebiet)", 4, 8),
        (f"areas a JOIN ({BY_AREA} GROUPING SETS ((Gebiet), (Gebiet, Art))) t USING (Gebiet)", 4, 9),
        ("areas a JOIN (SELECT Gebiet, unnest([1, 2]) FROM thefts GROUP BY 1) t USING (Gebiet)", 4, 8),
        ("areas a JOIN codes c ON c.Code = a.Nr", 2, 3),
        ("areas a JOIN (SELECT Code FROM codes GROUP BY 1) c ON c.Code = a.Nr", 2, 3),
        ("areas a JOIN areas b ON b.Lage = a.Lage", 5, 13),
        ("areas a JOIN areas b ON b.Gebiet = a.Gebiet OR b.Nr = 1", 5, 9),
        ("areas a JOIN areas b ON b.Gebiet = upper(b.Gebiet)", 5, 25),
        ("areas a JOIN sides s USING (Lage) JOIN thefts t USING (Gebiet)", 4, 6),
        ("areas a CROSS JOIN sides s LEFT JOIN areas b ON b.Gebiet = a.Gebiet AND s.Lage = b.Lage", 5, 10),
        ("(FROM areas JOIN thefts USING (Gebiet)) a JOIN sides s USING (Lage)", 4, 6),
    ],
)
def test_a_join_that_only_looks_like_a_look_up_is_found_to_repeat_rows(joined, rows, times):
    figures = dict(remark_of(f"{SUM} {joined}", "join-repeats-values").message.params)
    assert (figures["rows"], figures["times"]) == (rows, times)


@pytest.mark.parametrize(
    ("rest", "figures"),
    [
        ("", (4, 6, 650, 500)),
        ("WHERE Lage = 'Nord' AND Art = 'y'", None),
        ("WHERE Lage = 'Süd' AND Schaden > 45 GROUP BY Lage", (1, 2, 100, 50)),
        ("WHERE Schaden < Einwohner", (3, 4, 550, 450)),
        ("GROUP BY Art", (5, 6, 650, 600)),
        ("GROUP BY Lage HAVING Lage = 'Nord'", (2, 3, 500, 400)),
    ],
)
def test_the_figures_on_repeats_are_of_the_pairs_that_the_sum_takes(rest, figures):
    remark = remark_of(f"{SUM} thefts t JOIN areas a ON a.Gebiet = t.Gebiet {rest}", "join-repeats-values")
    assert (remark and tuple(remark.message[name] for name in ("rows", "times", "wrong", "right"))) == figures


@pytest.mark.parametrize(
    "joined",
    [
        f"areas a LEFT JOIN ({BY_AREA} 1) t USING (Gebiet)",
        f"({BY_AREA} ALL) t JOIN areas a ON upper(a.Gebiet) = t.Gebiet",
        f"areas a JOIN sides s USING (Lage) LEFT JOIN ({BY_AREA} 1) t ON t.Gebiet = a.Gebiet",
        "areas a, sides s WHERE a.Lage = s.Lage",
        "areas a JOIN thefts t ON t.Gebiet = a.Gebiet AND Art = 'x'",
    ],
)
def test_a_look_up_repeats_no_row(joined):
    assert not remark_of(f"{SUM} {joined}", "join-repeats-values")


@pytest.mark.parametrize(
    ("sql", "true", "is_plain"),
    [
        (f"{SUM} thefts t JOIN areas a USING (Gebiet)", [(500,)], True),
        (f"{SUM} areas a JOIN thefts t ON a.Gebiet = t.Gebiet WHERE Lage = 'Süd'", [(100,)], True),
        (f"{SUM} thefts t JOIN areas a USING (Gebiet) WHERE Art = 'y' OR Lage = 'Nord'", [(450,)], True),
        (f"{SUM} thefts t, areas a WHERE a.Gebiet = t.Gebiet AND Schaden > 35", [(100,)], True),
        (
            "SELECT Lage, sum(Einwohner) AS n FROM thefts JOIN areas USING (Gebiet) GROUP BY 1 ORDER BY n",
            [("Süd", 100), ("Nord", 400)],
            True,
        ),
        ("SELECT count(*), sum(Einwohner) FROM thefts JOIN areas USING (Gebiet)", [(6, 500)], False),
        (f"{SUM} thefts t JOIN areas a USING (Gebiet) GROUP BY Art ORDER BY Art", [(450,), (150,)], False),
        (f"{SUM} areas a LEFT JOIN thefts t USING (Gebiet)", [(507,)], False),
    ],
)
def test_the_offered_query_takes_each_row_once_and_is_a_semi_join_where_one_will_do(sql, true, is_plain):
    offered = remark_of(sql, "join-repeats-values").fix.sql
    assert ask(offered, **TABLES).rows == true
    assert ("SEMI JOIN" in offered) == is_plain


@pytest.mark.parametrize(
    ("joined", "lost", "count"),
    [
        ("thefts t JOIN areas a USING (Gebiet)", 1, 5),
        ("thefts t JOIN areas a ON a.Gebiet = t.Gebiet WHERE Art = 'x'", 1, 4),
        ("thefts t JOIN areas a USING (Gebiet) WHERE Gebiet > 'B'", 1, 3),
        ("thefts t JOIN areas a ON lower(t.Gebiet) = lower(a.Gebiet) AND Schaden > 45", 1, 2),
        ("thefts t JOIN areas a ON lower(t.Gebiet) COLLATE NOCASE = a.Gebiet", 1, 5),
        ("thefts t JOIN areas a ON t.Gebiet || t.Art = a.Gebiet || 'x'", 3, 6),
        ("thefts t JOIN areas a ON t.Schaden / 10 = a.Nr", 2, 7),
        ("(SELECT Gebiet, sum(Schaden) AS Schaden FROM thefts GROUP BY 1) t JOIN areas a USING (Gebiet)", 1, 5),
        ("(SELECT Art AS Gebiet, Schaden FROM thefts) t JOIN areas a USING (Gebiet)", 2, 2),
        ("(SELECT Gebiet || '' AS Gebiet, Schaden FROM thefts WHERE Art = 'x') t JOIN areas a USING (Gebiet)", 1, 4),
        ("((FROM thefts) ORDER BY Schaden DESC LIMIT 2) t JOIN areas a USING (Gebiet)", 1, 2),
        ("(FROM thefts WHERE Schaden > 35) t JOIN areas a ON t.Gebiet = a.Gebiet AND Art <> Lage", 1, 3),
    ],
)
def test_lost_keys_are_counted_among_those_that_pass_their_own_filters(joined, lost, count):
    figures = dict(remark_of(f"SELECT sum(Schaden) FROM {joined}", "keys-without-partner").message.params)
    assert (figures["own"], figures["lost"], figures["count"]) == ("t", lost, count)


@pytest.mark.parametrize(
    "sql",
    [
        "FROM areas JOIN thefts USING (Gebiet) SELECT sum(Einwohner)",
        "WITH a AS (FROM areas JOIN thefts USING (Gebiet)) SELECT sum(Einwohner) FROM a",
        "SELECT sum(Einwohner) FROM ((areas JOIN thefts USING (Gebiet)) JOIN sides USING (Lage))",
    ],
)
def test_a_join_is_seen_wherever_it_is_written(sql):
    assert {"join-repeats-values", "keys-without-partner"} == set(ask(sql, **TABLES).codes)


def test_a_join_within_a_join_is_said_to_be_unchecked():
    sql = "SELECT sum(Einwohner) FROM sides JOIN (areas JOIN thefts USING (Gebiet)) USING (Lage)"
    assert "not-audited" in ask(sql, **TABLES).codes


@pytest.mark.parametrize(
    ("sql", "code"),
    [
        (
            "SELECT sum(n) FROM (SELECT Lage, count(*) n FROM areas GROUP BY 1) JOIN areas USING (Lage)",
            "join-repeats-subtotals",
        ),
        (
            "SELECT avg(n) FROM (SELECT Gebiet, sum(Schaden) n FROM thefts GROUP BY 1) JOIN thefts USING (Gebiet)",
            "join-repeats-subtotals",
        ),
        ("SELECT count(a.Lage) FROM areas a JOIN areas b ON a.Lage = b.Lage", "join-repeats-counted"),
        ("SELECT Lage, avg(Einwohner) FROM areas JOIN thefts USING (Gebiet) GROUP BY 1", "join-repeats-values"),
        ("SELECT Lage, sum(Schaden) FROM thefts, sides GROUP BY 1", "join-without-condition"),
        ("SELECT Lage, count(*) FROM sides CROSS JOIN thefts WHERE Art = 'x' GROUP BY 1", "join-without-condition"),
    ],
)
def test_counts_and_subtotals_that_a_join_multiplies_are_warned_of(sql, code):
    assert remark_of(sql, code)


@pytest.mark.parametrize(
    "sql",
    [
        f"SELECT Lage, sum(n) FROM ({BY_AREA} Gebiet, Art) JOIN areas USING (Gebiet) GROUP BY 1",
        "SELECT sum(n) FROM (SELECT Lage, count(*) n FROM thefts JOIN areas USING (Gebiet) GROUP BY 1)",
        "SELECT count(a.Gebiet) FROM areas a JOIN thefts t ON a.Gebiet = t.Gebiet",
        "SELECT Gebiet, count(*) / avg(Einwohner) FROM thefts JOIN areas USING (Gebiet) GROUP BY 1",
        "SELECT Lage, count(*) FILTER (Schaden > 5 * Ämter) FROM thefts, sides GROUP BY 1",
        "SELECT Lage, sum(Schaden) FROM thefts, sides WHERE Schaden > 5 * Ämter GROUP BY 1",
        "SELECT Lage, max(Ämter) / count(*) FROM thefts, sides GROUP BY 1",
    ],
)
def test_a_join_that_multiplies_nothing_that_is_shown_is_left_alone(sql):
    assert set(ask(sql, **TABLES).codes) <= {"keys-without-partner"}


def test_an_offer_mends_every_sum_that_the_join_inflates_or_is_not_made():
    joined = "FROM thefts t JOIN areas a USING (Gebiet)"
    offered = remark_of(f"SELECT sum(Einwohner), 1000 * count(*) / sum(Einwohner) {joined}", "join-repeats-values").fix
    assert ask(offered.sql, **TABLES).rows == [(500, 12)]
    # No key tells the thefts apart.
    both = ask(f"SELECT sum(Schaden) / sum(b.Einwohner) {joined} JOIN areas b ON b.Lage = a.Lage", **TABLES)
    assert [remark.fix for remark in both.warnings if remark.code == "join-repeats-values"] == [None, None]


QUARTERS = csv(
    "LOR;Name;Lage;Einwohner", [(f"011001{n:02}", f"Kiez {max(n, 2)}", "NS"[n % 2], 100) for n in range(1, 21)]
)
FIRES = csv("LOR;Art", [(f"011001{n:02}", art) for n in range(1, 21) for art in ("klein", "groß")[: 1 + (n <= 4)]])
LARGE = "(SELECT LOR, count(*) n FROM fires WHERE Art = 'groß' GROUP BY 1)"
BY_KIND = "(SELECT LOR, Art, count(*) n FROM fires GROUP BY ALL)"
RATE = "SELECT sum(n) / sum(Einwohner) FROM"


@pytest.mark.parametrize(
    ("sql", "percent"),
    [
        (f"{RATE} {LARGE} JOIN q USING (LOR) GROUP BY Lage", 80),
        (f"{RATE} {LARGE} JOIN q USING (LOR) WHERE Name IN ('Kiez 3', 'Kiez 9')", 50),
        (f"{RATE} q LEFT JOIN {BY_KIND} USING (LOR) WHERE Art = 'groß'", 80),
        (f"{RATE} q JOIN {BY_KIND} USING (LOR) GROUP BY Art", 40),
        ("SELECT count(*) / sum(Einwohner) FROM q JOIN fires USING (LOR) WHERE Art = 'groß'", 80),
        (f"{RATE} q LEFT JOIN {LARGE} USING (LOR) GROUP BY Lage", None),
        (f"{RATE} q JOIN {LARGE} USING (LOR) GROUP BY q.LOR", None),
        (f"{RATE} q JOIN (SELECT LOR, count(*) n FROM fires GROUP BY 1 HAVING n > 1) USING (LOR)", None),
        ("SELECT count(b.Name) / sum(q.Einwohner) FROM q JOIN q b USING (LOR) GROUP BY b.LOR", None),
        (f"{RATE} q JOIN {BY_KIND} USING (LOR) WHERE Art = 'klein'", None),
        (f"{RATE} q JOIN {BY_KIND} f USING (LOR) WHERE f.LOR < '01100105' AND Art = 'klein'", None),
    ],
)
def test_a_rate_is_warned_of_whose_base_lacks_the_areas_without_cases(sql, percent):
    found = [one.message["percent"] for one in ask(sql, q=QUARTERS, fires=FIRES).warnings if "base" in one.code]
    assert found == ([percent] if percent else [])


def test_a_name_that_two_areas_share_is_found_in_the_table_that_is_looked_into():
    sql = "SELECT Name, count(f.Art) FROM fires f JOIN q USING (LOR) GROUP BY 1"
    assert ask(sql, q=QUARTERS, fires=FIRES).codes == ["areas-merged"]


@pytest.mark.parametrize(
    ("sql", "is_warned"),
    [
        ("SELECT q.LOR, count(Art) FROM q LEFT JOIN fires USING (LOR) WHERE Art = 'groß' {least}", True),
        ("SELECT q.LOR, count(Art) FROM q LEFT JOIN fires f ON f.LOR = q.LOR AND Art = 'groß' {least}", False),
        (f"SELECT avg(n) FROM q LEFT JOIN {LARGE} USING (LOR)", True),
        (f"SELECT avg(coalesce(n, 0)) FROM q LEFT JOIN {LARGE} USING (LOR)", False),
    ],
)
def test_an_outer_join_that_loses_its_zeros_again_is_warned_of(sql, is_warned):
    sql = sql.format(least="GROUP BY 1 ORDER BY 2 LIMIT 1")
    assert ("areas-without-rows" in ask(sql, q=QUARTERS, fires=FIRES).codes) == is_warned


def test_no_rate_is_offered_whose_base_would_lack_even_one_area():
    sql = "SELECT count(*) / sum(Einwohner) FROM q JOIN fires USING (LOR)"
    assert ask(sql, q=QUARTERS, fires=FIRES).mended() == [(24 / 2000,)]
    first = ask(sql, q=QUARTERS + "\n01100121;Kiez 21;N;100", fires=FIRES).warnings[0]
    assert (first.code, first.fix) == ("join-repeats-values", None)


def test_a_subquery_that_picks_its_keys_is_not_surprised_to_lose_the_rest():
    def codes(test):
        picked = f"(SELECT Gebiet, count(*) AS n FROM thefts WHERE {test} GROUP BY 1)"
        return ask(f"SELECT sum(Einwohner) FROM {picked} JOIN areas USING (Gebiet)", **TABLES).codes

    assert codes("Gebiet IN ('A', 'B')") == []
    assert codes("Schaden IN (10, 30)") == ["keys-without-partner"]
