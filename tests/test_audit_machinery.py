"""What the audit keeps from one query to the next, and its deadline."""

from dataclasses import replace

from app.sql.query import Query, run
from tests.asking import csv, stored

AREAS = csv("LOR;Name;Kinder", [(f"011001{n:02}", f"Kiez {max(n, 2)}", n) for n in range(1, 21)])


def test_what_is_known_of_some_rows_is_not_taken_for_their_whole_table():
    whole = stored(AREAS, None)
    some = replace(whole, view=replace(whole.view, where={"Kinder": [3, 4, 5]}))

    def is_warned(table):
        result = run(Query("SELECT Name, sum(Kinder) FROM t GROUP BY 1", {"t": table}, {}, 50, 100, 60), 100)
        return "areas-merged" in [remark.code for remark in result.findings.remarks]

    assert [is_warned(table) for table in (some, whole, some, whole)] == [False, True, False, True]


def test_a_query_without_time_for_its_audit_is_answered_and_says_so():
    result = run(Query("SELECT count(*) FROM t", {"t": stored(AREAS, None)}, {}, 50, 100, 0), 100)
    assert result.frame.rows() == [(20,)]
    assert [remark.code for remark in result.findings.remarks] == ["not-audited"]
