"""The forms in which people and their programs really save things."""

import gzip
import io
import json
import zipfile
from datetime import date, time

import pytest
import xlsxwriter
import xlwt
from odf import opendocument, table, text

from app.core.failures import TooLarge
from app.demo.samples import workbook_file
from tests.harness import columns, read, refused


def xlsx(name, cells, **options):
    """One column beside labels. A cell is a value, or a value and its number format."""
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True, **options}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Ort", name])
        for row, cell in enumerate(cells, 1):
            value, code = cell if isinstance(cell, tuple) else (cell, "General")
            sheet.write(row, 0, f"Ort {row}")
            sheet.write(row, 1, value, book.add_format({"num_format": code}))
    return buffer.getvalue()


def xls(name, cells):
    book, buffer = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Blatt")
    for row, cell in enumerate([name, *cells]):
        value, code = cell if isinstance(cell, tuple) else (cell, "General")
        sheet.write(row, 0, f"Ort {row}" if row else "Ort")
        sheet.write(row, 1, value, xlwt.easyxf(num_format_str=code))
    book.save(buffer)
    return buffer.getvalue()


def ods(name, cells):
    """A cell is the attributes of its value."""
    book, sheet, buffer = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Blatt"), io.BytesIO()
    for row, cell in enumerate([name, *cells]):
        line = table.TableRow()
        for own in (f"Ort {row}" if row else "Ort", cell):
            element = table.TableCell(**own) if isinstance(own, dict) else table.TableCell(valuetype="string")
            element.addElement(text.P(text="" if isinstance(own, dict) else own))
            line.addElement(element)
        sheet.addElement(line)
    book.spreadsheet.addElement(sheet)
    book.write(buffer)
    return buffer.getvalue()


def csv(name, cells):
    return f"Ort;{name}\n" + "".join(f"Ort {row};{cell}\n" for row, cell in enumerate(cells))


@pytest.mark.parametrize("save", [xlsx, xls])
def test_percent_cells_beside_typed_percentages(save):
    found = read(save("Auslastung", [(0.4, "0%"), "17,5 %", (0.035, "0.0%")]))
    assert found.frame["Auslastung"].to_list() == [40, 17.5, 3.5] and found.info.columns[1].unit == "%"


def test_percent_cells_alone_keep_their_values_and_are_explained():
    found = read(xlsx("Auslastung", [(0.4, "0%"), (0.035, "0.0%")]))
    assert found.frame["Auslastung"].to_list() == [0.4, 0.035] and "0.25 is 25 %" in " ".join(found.notes)


def test_percent_cells_beside_plain_numbers_are_warned_of():
    assert "0.4 is 40 %" in read(xlsx("Auslastung", [(0.4, "0%"), 17.5, 33])).warned_of("Auslastung")


@pytest.mark.parametrize(
    "file",
    [
        xlsx("Sperrung", [(27.75 / 24, "[h]:mm"), (1.5 / 24, "[h]:mm")]),
        xls("Sperrung", [(27.75 / 24, "[h]:mm"), (1.5 / 24, "[h]:mm")]),
        ods("Sperrung", [{"valuetype": "time", "timevalue": span} for span in ("PT27H45M00S", "PT01H30M00S")]),
    ],
    ids=["xlsx", "xls", "ods"],
)
def test_durations_are_hours(file):
    found = read(file)
    assert found.frame["Sperrung"].to_list() == [27.75, 1.5] and found.info.columns[1].unit == "h"


@pytest.mark.parametrize(
    "file",
    [
        xlsx("Öffnung", [(time(7, 15), "hh:mm"), (time(18), "hh:mm")], date_1904=True),
        ods("Öffnung", [{"valuetype": "time", "timevalue": span} for span in ("PT07H15M00S", "PT18H00M00S")]),
    ],
    ids=["1904", "ods"],
)
def test_times_of_day(file):
    assert columns(file)["Öffnung"] == [time(7, 15), time(18)]


def test_dates_in_a_1904_workbook():
    assert columns(xlsx("Tag", [(date(2023, 5, 17), "dd.mm.yyyy")] * 2, date_1904=True))["Tag"][0] == date(2023, 5, 17)


def test_a_raised_footnote_digit_is_no_part_of_its_number():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet, raised = book.add_worksheet(), book.add_format({"font_script": 1})
        for at, row in enumerate([["Jahr", "Geburten"], [2018, 20191], [2019, 412], [2020, 301]]):
            sheet.write_row(at, 0, row)
        sheet.write_rich_string(2, 0, "2019", raised, "1")
        sheet.write_rich_string(3, 1, "301", raised, "2)")
    assert read(file.getvalue()).frame.rows() == [(2018, 20191), (2019, 412), (2020, 301)]


def test_formulas_without_results_are_not_zero():
    found = read(xlsx("Plätze", [40, "=B2*2", "=B2*3"]))
    assert found.frame["Plätze"].to_list() == [40, None, None] and "2 formulas" in found.warned_of("Plätze")


def test_an_html_table_under_any_name():
    page = (
        "<html><body><table><tr><th rowspan=2>Bad</th><th colspan=2>G&auml;ste</th></tr><tr><th>2022</th><th>2023</th>"
        "<tr><td>Wannsee</td><td>1.204,5</td><td>17</td></tr><tr><td>Tegel</td><td>33,0</td><td>9</td></tr></table>"
    )
    assert columns(page) == {"Bad": ["Wannsee", "Tegel"], "Gäste 2022": [1204.5, 33], "Gäste 2023": [17, 9]}


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("Eintritt", ["8,- €", "4,50 €", "1.200,-- €"], [8, 4.5, 1200]),
        ("Eintritt", ["8,–", "4,50", "15.-"], [8, 4.5, 15]),
        ("Zuwachs", ["+ 2,5", "– 0,7", "± 0", "−  11,0"], [2.5, -0.7, 0, -11]),
        ("Pegel", ["31,5", "-999", "30,2", "-999"], [31.5, None, 30.2, None]),
        ("Höhe", ["12", "-9999", "7", "9"], [12, None, 7, 9]),
        ("Wind", ["3,5", "-999,9", "-9999", "0,4", "-999,9"], [3.5, None, None, 0.4, None]),
        ("Saldo", ["-1400", "-999", "730", "-612"], [-1400, -999, 730, -612]),
        ("Berichtsmonat", ["09.2019", "10.2020", "11.2020"], ["09.2019", "10.2020", "11.2020"]),
        ("KW", ["2021.09", "2021.10", "2021.11"], ["2021.09", "2021.10", "2021.11"]),
        ("Woche", ["1.2020", "10.2020"], ["1.2020", "10.2020"]),
        ("Kosten je Monat", ["9.2019", "10.2020"], [9.2019, 10.202]),
        ("Einwohner zum Stichtag", ["43210", "38750"], [43210, 38750]),
        ("Stichtag", ["20231231", "20241231"], [date(2023, 12, 31), date(2024, 12, 31)]),
        ("Personalschlüssel", ["7,5", "12", "3,25"], [7.5, 12, 3.25]),
        ("Schlüssel", ["01.10", "01.20"], ["01.10", "01.20"]),
    ],
)
def test_written_values(name, cells, expected):
    found = read(csv(name, cells))
    assert found.frame[name].to_list() == expected and found.warnings == []


def test_a_number_that_may_stand_for_missing_is_warned_of():
    found = read(csv("Veränderung", ["4,5", "-99", "12,0"]))
    assert found.frame["Veränderung"][1] == -99 and "-99" in found.warned_of("Veränderung")


def test_numbers_in_brackets_are_read_and_warned_of():
    found = read(csv("Erwerbslose", ["44,0", "(9,1)", "/"]))
    assert found.frame["Erwerbslose"].to_list() == [44, 9.1, None] and "reliability" in found.warned_of("Erwerbslose")


def test_stray_quotes_swallow_no_rows():
    file = 'Nr;Werk;Preis\n1;Ode;15\n2;"Am Meer;27\n3;Lied;31\n4;Rohr 3";48\n5;Tanz;52\n'
    assert columns(file)["Preis"] == [15, 27, 31, 48, 52]


def test_a_quoted_cell_of_several_lines_stays_one():
    found = read('Nr;Text;Preis\n1;"erst dies;\ndann das";15\n2;Lied;31\n')
    assert found.frame["Preis"].to_list() == [15, 31] and found.warnings == []


@pytest.mark.parametrize(
    ("envelope", "is_partial"),
    [
        ({"numberMatched": 90}, True),
        ({"totalFeatures": 90}, True),
        ({"properties": {"exceededTransferLimit": True}}, True),
        ({"links": [{"rel": "next", "href": "page2"}]}, True),
        ({"numberMatched": 2, "links": [{"rel": "next", "href": "page2"}]}, False),
        ({"totalFeatures": "unknown"}, False),
    ],
)
def test_geojson_that_is_one_page_of_more(envelope, is_partial):
    point = {"type": "Feature", "geometry": {"type": "Point", "coordinates": [13.4, 52.5]}, "properties": {"a": 1}}
    found = read(json.dumps({"type": "FeatureCollection", "features": [point] * 2} | envelope))
    assert bool(found.warnings) == is_partial


@pytest.mark.parametrize("system", [25833, 25833.0])
def test_arcgis_json(system):
    document = {
        "spatialReference": {"wkid": system},
        "fields": [{"name": "seit", "type": "esriFieldTypeDate", "alias": "In Betrieb seit"}],
        "features": [{"attributes": {"seit": 1_700_000_000_000, "kw": 22}, "geometry": {"x": 392000, "y": 5820000}}],
    }
    row = read(json.dumps(document)).frame.row(0, named=True)
    assert (row["kw"], row["seit"].date()) == (22, date(2023, 11, 14))
    assert (row["lon"], row["lat"]) == pytest.approx((13.408, 52.519), abs=0.002)


@pytest.mark.parametrize(
    ("encoding", "word"), [("utf-8", "5 €"), ("utf-8", "Tür"), ("cp1252", "Tür"), ("cp1252", "Maß"), ("cp1252", "5 €")]
)
def test_a_single_special_character_survives(encoding, word):
    assert columns(f"Nr;Text\n1;ab {word}\n2;Haus\n".encode(encoding))["Text"][0] == f"ab {word}"


def test_filler_out_to_the_last_column_is_no_reason_to_refuse():
    header = ["Code", "Zahl", *(f"Spalte{n}" for n in range(1, 2_500))]
    assert columns(workbook_file({"a": [header, ["A1", 4], ["B2", 9]]})) == {"Code": ["A1", "B2"], "Zahl": [4, 9]}


def zipped(content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("daten.csv", content)
    return buffer.getvalue()


@pytest.mark.parametrize("pack", [zipped, gzip.compress])
def test_packed_text_with_too_many_cells_is_refused_before_it_is_read(pack, monkeypatch):
    monkeypatch.setattr("app.readers.formats.delimited.decoded", None)
    with refused(TooLarge, "cells"):
        read(pack(b"a;b;c\n" + b"1;2;3\n" * 2_000), max_cells=3_000)


def budget(unit, key="01100101"):
    return [[f"Angaben in {unit}"], [], ["PLR", "Ausgaben"], [key, 41], [key[:-1] + "2", 30]]


def test_stacked_sheets_in_other_units_are_warned_of():
    found = read(workbook_file({"a1": budget("T€"), "a2": budget("€")}), "a*")
    assert "T€" in found.warned_of("Ausgaben") and found.info.columns[-1].unit == ""
    assert read(workbook_file({"a1": budget("T€"), "a2": budget("1000 Euro")}), "a*").warnings == []


def test_stacked_sheets_of_two_lor_editions_are_warned_of():
    found = read(workbook_file({"a1": budget("€", "01011101"), "a2": budget("€")}), "a*")
    assert "different LOR editions" in found.warned_of("PLR")


def test_stacking_keeps_the_warnings_of_every_table():
    later = [["Ort", "zahl"], ["Buch", 4], ["Tegel", 9], ["Rudow", "geschlossen"]]
    found = read(workbook_file({"a1": [["Ort", "Zahl"], ["Buch", 7]], "a2": later}), "a*")
    assert "geschlossen" in found.warned_of("Zahl")
