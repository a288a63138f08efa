"""Files as spreadsheets open them."""

import csv
import io
from datetime import date

import polars as pl
import pytest

from app.tables.export import file_bytes


def cells(content, separator):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=separator))


@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize("format", ["csv", "excel.csv"])
def test_no_cell_becomes_a_formula_at_the_files_own_separator_or_at_a_semicolon(format, separator):
    texts = ["a;=1+1", "=1+1", 'b";@x', "c\n;+d"]
    content = file_bytes(pl.DataFrame({"eins;=2": texts, "zwei": texts}), format)
    assert [cell for row in cells(content, separator) for cell in row if cell.startswith(("=", "@", "+"))] == []


def test_csv_quotes_semicolons_and_keeps_ordinary_text():
    content = file_bytes(pl.DataFrame({"a": ["x; y", 'ein "Wort"', None], "b": [1.5, -2, None]}), "csv")
    assert content.decode() == 'a,b\n"x; y",1.5\n"ein ""Wort""",-2\n,\n'


def test_german_excel_gets_its_numbers_dates_and_umlauts_and_keeps_keys():
    frame = pl.DataFrame({"LOR": ["01100101"], "Nr": ["1-3"], "Größe": [1234.5], "Tag": [date(2024, 3, 1)]})
    content = file_bytes(frame, "excel.csv")
    assert content.startswith(b"\xef\xbb\xbf")
    assert cells(content, ";") == [["LOR", "Nr", "Größe", "Tag"], ['="01100101"', '="1-3"', "1234,5", "01.03.2024"]]


@pytest.mark.parametrize(
    "sql", ["FROM range(1100000)", "SELECT repeat('x', CASE WHEN range = 4999 THEN 40000 ELSE 1 END) FROM range(5000)"]
)
async def test_a_workbook_that_excel_cannot_hold_is_refused_at_the_call(demo, sql):
    assert "Excel" in await demo.refusal("too_large", "query_data", sql=sql, format="xlsx")
