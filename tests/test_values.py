import json
from datetime import date, datetime, time

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.demo.samples import workbook_file
from app.readers.vocabulary import PLACEHOLDERS
from tests.harness import columns, read


def parsed(cells, name="Wert", delimiter=";", **options):
    lines = [("Ort", name), *((f"Straße {number}", cell) for number, cell in enumerate(cells))]
    return read("\n".join(delimiter.join(f'"{cell}"' for cell in line) for line in lines), **options)


def values(cells, name="Wert", **options):
    return parsed(cells, name, **options).frame[name].to_list()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["3090,00", "202,00"], [3090, 202]),
        (["1.234,5", "6300", "-0,25"], [1234.5, 6300, -0.25]),
        (["1,234.5", "7"], [1234.5, 7]),
        (["556.570", "874", "-4.494"], [556570, 874, -4494]),
        (["1.234.567", "1.000"], [1234567, 1000]),
        (["1.234", "0.5"], [1.234, 0.5]),
        ([".707", "-.055"], [0.707, -0.055]),
        (["1 234", "12\u00a0345,5"], [1234, 12345.5]),
        (["−5", "3,5-", "+2"], [-5, -3.5, 2]),
        (["0,50 €", "2 €"], [0.5, 2]),
        (["1.5e-3", "2e+3"], [0.0015, 2000]),
        (["39E01", "12E02"], ["39E01", "12E02"]),
        (["007", "120"], ["007", "120"]),
        (["12345678901234567890", "1"], ["12345678901234567890", "1"]),
        (["5 km", "300 m"], ["5 km", "300 m"]),
        (["true", "FALSCH"], [True, False]),
        (["x", "-", "NULL"], ["x", "-", None]),
        (["01.02.2024", "3.12.2023"], [date(2024, 2, 1), date(2023, 12, 3)]),
        (["1. März 2024", "2024-12-03"], [date(2024, 3, 1), date(2024, 12, 3)]),
        (["12/31/2023", "01/02/2024"], [date(2023, 12, 31), date(2024, 1, 2)]),
        (["01.04.2019 23:00", "01.04.2019 24:00"], [datetime(2019, 4, 1, 23), datetime(2019, 4, 2)]),
        (["2024-07-01T10:00:00Z", "2024-01-01T10:00:00+01:00"], [datetime(2024, 7, 1, 12), datetime(2024, 1, 1, 10)]),
        (["8:05", "20:14:54"], [time(8, 5), time(20, 14, 54)]),
        (["23:59:00", "25:10:00"], ["23:59:00", "25:10:00"]),
        (["31.02.2024", "01.02.2024"], ["31.02.2024", "01.02.2024"]),
        (["9999-12-31 24:00"], ["9999-12-31 24:00"]),
        (["1.2.10", "1.3.11"], ["1.2.10", "1.3.11"]),
    ],
)
def test_values(cells, expected):
    found = values(cells)
    assert found == expected
    assert [isinstance(value, str) for value in found] == [isinstance(value, str) for value in expected]


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("RAUMID", ["1100101", "12601236"], ["01100101", "12601236"]),
        ("LOR_ab_2021", ["1100101.0", "3100101.0"], ["01100101", "03100101"]),
        ("BEZ", ["1", "12"], ["01", "12"]),
        ("PLZ", ["10115", "1067", "10.437"], ["10115", "01067", "10437"]),
        ("Kapitel", ["100", "4510"], ["0100", "4510"]),
        ("Einwohner je PLZ", ["9500", "12000"], [9500, 12000]),
        ("TATZEIT_STUNDE", ["08", "23"], [8, 23]),
        ("Datum", ["45292", "45293"], [date(2024, 1, 1), date(2024, 1, 2)]),
        ("start_date", ["20240131", "20240229"], [date(2024, 1, 31), date(2024, 2, 29)]),
        ("Gliederung Nr.", ["1.1", "1.10"], ["1.1", "1.10"]),
        ("Breitengrad", ["52.520", "52.411"], [52.52, 52.411]),
    ],
)
def test_the_header_decides(name, cells, expected):
    assert values(cells, name) == expected


def test_a_number_that_reads_both_ways_is_said():
    german, english = parsed(["1.234", "5.678"]), parsed(["1.234", "5.678"], delimiter=",")
    assert (german.frame["Wert"][0], english.frame["Wert"][0]) == (1234, 1.234)
    assert "read as 1234 and not as 1.234" in german.warned_of("Wert")
    assert "read as 1.234 and not as 1234" in english.warned_of("Wert")


def test_another_column_can_settle_it():
    found = read("Ort;a;b\nx;1.234;0.5\ny;5.678;0.25\n")
    assert found.frame["a"][0] == 1.234 and not found.warnings


def test_a_date_that_reads_both_ways_is_settled_by_the_datasets_year_or_said():
    assert values(["23.02.12"], years=(2023,)) == [date(2023, 2, 12)]
    assert "read as 2012-02-23" in parsed(["23.02.12"]).warned_of("Wert")
    assert "read as 2024-02-01" in parsed(["01/02/2024"]).warned_of("Wert")


def test_placeholders_are_null_and_counted():
    found = parsed(["1", "-", "•", "-", "x", ".", "NULL"])
    assert found.frame["Wert"].to_list() == [1, *[None] * 6]
    assert len(found.notes) == 5 and '2 placeholder cells with "-"' in found.notes[0]


def test_a_column_with_words_stays_text_and_gets_a_twin_of_numbers():
    found = parsed(["1.200,5", "geschlossen", "30", "7"])
    assert found.frame["Wert"].to_list() == ["1.200,5", "geschlossen", "30", "7"]
    assert found.frame["Wert (number)"].to_list() == [1200.5, None, 30, 7]
    assert "geschlossen" in found.warned_of("Wert (number)")


def test_a_sheets_true_numbers_differ_from_typed_ones():
    rows = [
        ["Ort", "echt", "getippt", "klein", "Tag", "Uhr", "ja"],
        ["a", 1.234, "1.234", 1.234567e-7, date(2024, 2, 1), time(8, 5), True],
        ["b", 5.678, "5.678", 1, None, None, False],
    ]
    found = columns(workbook_file({"Blatt": rows}))
    assert [found[name][0] for name in rows[0][1:]] == [1.234, 1234, 1.234567e-7, date(2024, 2, 1), time(8, 5), True]


def test_text_that_looks_the_same_is_the_same():
    assert set(values(["Groß Köris", " Groß\u00a0Ko\u0308ris\0"])) == {"Groß Köris"}


@given(
    st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=15),
    st.booleans(),
    st.booleans(),
    st.sampled_from(";,\t"),
)
def test_amounts_survive_either_notation(cents, german, grouped, delimiter):
    written = [format(amount / 100, ",.2f" if grouped else ".2f") for amount in cents]
    cells = [text.translate(str.maketrans(",.", ".,")) for text in written] if german else written
    assert values(cells, delimiter=delimiter) == [amount / 100 for amount in cents]


@given(st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=15))
def test_grouped_counts_are_right_in_a_german_file(counts):
    assert values([f"{count:,}".replace(",", ".") for count in counts]) == counts


@given(
    st.lists(st.dates(date(1900, 1, 1), date(2099, 12, 31)), min_size=1, max_size=10),
    st.sampled_from(["%d.%m.%Y", "%Y-%m-%d", "%Y/%m/%d"]),
)
def test_dates_survive(days, pattern):
    assert values([day.strftime(pattern) for day in days]) == days


@given(
    st.lists(st.text("0123456789.,-:xE €", min_size=1, max_size=10).map(str.strip).filter(bool), min_size=1, max_size=8)
)
def test_no_value_is_lost_to_typing(cells):
    column = read(json.dumps([{"Wert": cell} for cell in cells])).frame["Wert"]
    if column.dtype == pl.String:
        assert column.to_list() == cells
    else:
        assert column.is_null().to_list() == [cell in PLACEHOLDERS for cell in cells]
