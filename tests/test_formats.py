import gzip
import io
import json
import tarfile
import zipfile

import pytest
import xlwt
from odf import opendocument, table, text

from app.core.failures import NoData, Unreadable
from app.demo.samples import workbook_file
from tests.harness import columns, read, refused

ROWS = [["Bezirk", "Bäume"], ["Neukölln", 20], ["Schöneberg", 35], ["Weißensee", 7]]
EXPECTED = {"Bezirk": ["Neukölln", "Schöneberg", "Weißensee"], "Bäume": [20, 35, 7]}
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]


def delimited(delimiter=";", end="\n", quote=""):
    return "".join(delimiter.join(f"{quote}{cell}{quote}" for cell in row) + end for row in ROWS)


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(content):
    buffer, member = io.BytesIO(), tarfile.TarInfo("./daten.csv")
    member.size = len(content)
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def xls():
    book, buffer = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Blatt")
    for number, row in enumerate(ROWS):
        for at, cell in enumerate(row):
            sheet.write(number, at, cell)
    book.save(buffer)
    return buffer.getvalue()


def ods():
    book, sheet, buffer = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Blatt"), io.BytesIO()
    for row in ROWS:
        sheet.addElement(line := table.TableRow())
        for value in row:
            line.addElement(cell := table.TableCell(valuetype="string"))
            cell.addElement(text.P(text=str(value)))
    book.spreadsheet.addElement(sheet)
    book.write(buffer)
    return buffer.getvalue()


def xml(record):
    return "<daten><stand>2024</stand>" + "".join(record.format(*row) for row in ROWS[1:]) + "</daten>"


FILES = {
    **{encoding: delimited().encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")},
    "comma": delimited(",", "\r\n", '"'),
    "tab": delimited("\t"),
    "pipe": delimited("|", "\r"),
    "single quotes": delimited(",", quote="'"),
    "sep line": "sep=;\n" + delimited(),
    "trailing delimiter": delimited(end=";\n"),
    "xlsx": workbook_file({"Blatt": ROWS}),
    "xls": xls(),
    "ods": ods(),
    "json": json.dumps(RECORDS),
    "json in utf-16": json.dumps(RECORDS, ensure_ascii=False).encode("utf-16"),
    "json envelope": json.dumps({"messages": {"messages": []}, "results": {"count": 3}, "index": RECORDS}),
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "json rows": json.dumps(ROWS),
    "json columns": json.dumps(EXPECTED),
    "xml elements": xml("<z><Bezirk>{}</Bezirk><Bäume>{}</Bäume></z>"),
    "xml attributes": xml('<z Bezirk="{}" Bäume="{}"/>'),
    "xml fields": xml('<z><field name="Bezirk">{}</field><field name="Bäume">{}</field></z>'),
    "gzip": gzip.compress(delimited().encode()),
    "tar": tarred(delimited().encode()),
    "zip": zipped(
        {"liesmich.txt": "Hinweise. " * 99, "__MACOSX/._a.csv": "x", "a.csv": delimited(), "plan.pdf": "%PDF"}
    ),
    "workbook in a zip": zipped({"a.xlsx": workbook_file({"Blatt": ROWS})}),
}


@pytest.mark.parametrize("form", FILES)
def test_every_form_gives_the_same_table(form):
    assert columns(FILES[form]) == EXPECTED


def test_a_dos_code_page_is_read_and_named():
    parsed = read(("Zweck;Verfügbare Mittel\n" + "Zuschüsse für öffentliche Grünflächen;1\n" * 20).encode("cp850"))
    assert parsed.frame.row(0, named=True) == {"Zweck": "Zuschüsse für öffentliche Grünflächen", "Verfügbare Mittel": 1}
    assert "cp850" in parsed.notes[0]


def test_quoting():
    assert columns('a;b\n"eins;\nzwei";"sagt ""ja"""\n5" Rohr;x\n') == {
        "a": ["eins;\nzwei", '5" Rohr'],
        "b": ['sagt "ja"', "x"],
    }
    assert columns("'a','b'\n'Acer \\'Scanlon\\'','x, y'\n")["a"] == ["Acer 'Scanlon'"]


def test_one_column_of_decimal_commas_is_not_two():
    assert columns("Wert\n1,5\n2,25\n3\n") == {"Wert": [1.5, 2.25, 3]}


@pytest.mark.parametrize(("line", "said"), [("Mitte;Nord;5;6", "more cells"), ("Mitte;5", "fewer cells")])
def test_uneven_rows_are_warned_of(line, said):
    assert said in " ".join(read("Ort;a;b\n" + "Pankow;1;2\n" * 5 + line).warnings)


def test_nested_records_are_flattened():
    assert columns(json.dumps([{"ort": {"name": "Mitte", "lage": {"nord": True}}, "tags": ["a", "b"]}])) == {
        "ort.name": ["Mitte"],
        "ort.lage.nord": [True],
        "tags": ['["a", "b"]'],
    }


def test_xml_records_inherit_from_their_group():
    groups = "".join(
        f'<bezirk name="{name}"><kita><titel>A</titel><n>1</n></kita><kita><titel>B</titel><n>2</n></kita></bezirk>'
        for name in ("Mitte", "Pankow")
    )
    assert columns(f"<daten>{groups}</daten>")["bezirk.name"] == ["Mitte", "Mitte", "Pankow", "Pankow"]


def test_a_page_of_a_longer_list_is_warned_of():
    assert "announces 500" in read(json.dumps({"results": {"count": 500}, "index": RECORDS})).warnings[0]


def test_gtfs_opens_at_its_stops():
    feed = zipped(
        {
            "stop_times.txt": "trip_id,arrival_time\n" + "t1,25:10:00\n" * 99,
            "trips.txt": "trip_id,route_id\nt1,r",
            "stops.txt": "stop_name,stop_lat,stop_lon\nZoo,52.507,13.332",
        }
    )
    assert (read(feed).name, columns(feed)["lon"], len(read(feed).tables)) == ("stops.txt", [13.332], 3)
    assert columns(feed, "stop_times")["arrival_time"][0] == "25:10:00"


def test_a_sheet_within_an_archive_can_be_named():
    assert columns(zipped({"x/a.xlsx": workbook_file({"Eins": [["a"], [1]], "Zwei": ROWS})}), "x/a.xlsx/Eins") == {
        "a": [1]
    }


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"%PDF-1.7", "PDF"),
        (b"<WMS_Capabilities/>", "WMS"),
        (zipped({"word/document.xml": "<a/>"}), "Word"),
        (zipped({"plan.dxf": "x"}), "plan.dxf"),
        (b'a;b\n1;"open\n2;3', "never closed"),
        (b'[{"a": 1}, {"a"', "not valid JSON"),
        (b'// export\n[{"a": 1}]', "not valid JSON"),
        (b"<a><b></a>", "well-formed"),
        (workbook_file({"Blatt": ROWS})[:900], "damaged"),
        (bytes(range(256)) * 4, "binary"),
        (b"Service unavailable", "not a table"),
    ],
)
def test_what_is_no_table_is_named(content, said):
    with refused(Unreadable, said):
        read(content)


def test_a_web_page_shows_its_title():
    with refused(NoData, "Seite & mehr"):
        read("\n <!DOCTYPE html><title>Seite &amp; mehr</title><p>a;b;c")
