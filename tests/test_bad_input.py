"""Hostile files go through the whole server, so that they meet the real caps on memory and time."""

import gzip
import io
import struct
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.core.failures import Failure
from app.demo.samples import workbook_file
from app.wording import word
from tests.harness import read, server
from tests.test_formats import zipped


def far_corner():
    with zipfile.ZipFile(io.BytesIO(workbook_file({"Blatt": [["a"], [1]]}))) as book:
        return zipped({name: book.read(name).replace(b'r="A2"', b'r="XFD1048576"') for name in book.namelist()})


def lying_zip():
    archive = bytearray(zipped({"a.csv": "1;2\n" * 2_000_000}))
    struct.pack_into("<I", archive, archive.rindex(b"PK\x01\x02") + 24, 100)
    return bytes(archive)


def nested(times):
    return zipped({"a.zip": nested(times - 1)}) if times else b"a;b\n1;2"


LAUGHS = (
    '<!DOCTYPE a [<!ENTITY x "ha">'
    + "".join(f'<!ENTITY x{"x" * (n + 1)} "{f"&x{chr(120) * n};" * 10}">' for n in range(9))
    + "]><a>&xxxxxxxxxx;</a>"
)
CASES = {
    "zip bomb": (lambda: zipped({"a.csv": "0" * 30_000_000}), "too_large", "unpacks"),
    "gzip bomb": (lambda: gzip.compress(b"0" * 30_000_000), "too_large", "unpacks"),
    "zip that lies about its size": (lying_zip, "unreadable", "damaged"),
    "archive in archives": (lambda: nested(6), "too_large", "packed"),
    "entity expansion": (lambda: LAUGHS, "unreadable", "entities"),
    "deep JSON": (lambda: "[" * 100_000, "too_large", "nested"),
    "deep objects": (lambda: '{"a":' * 100 + "1" + "}" * 100, "too_large", "nested"),
    "deep XML": (lambda: "<a>" * 5_000 + "</a>" * 5_000, "too_large", "nested"),
    "a cell in the far corner": (far_corner, "too_large", "16,384 columns"),
    "endless columns": (lambda: "a;" * 100_000, "too_large", "columns"),
    "a key for each record": (
        lambda: "[" + ",".join(f'{{"k{n}":1}}' for n in range(30_000)) + "]",
        "too_large",
        "columns",
    ),
}


@pytest.fixture(scope="module")
async def capped(portal, tmp_path_factory):
    async with server(
        **portal.settings(tmp_path_factory.mktemp("capped")), max_unpacked_mb=20, worker_memory_mb=700, read_seconds=10
    ) as own:
        yield own


@pytest.mark.parametrize("case", CASES)
async def test_refused_by_name(capped, portal, case):
    make, kind, said = CASES[case]
    assert said in await capped.refusal(kind, "fetch_dataset_data", dataset_id=portal.table(make()))


async def test_a_large_file_fits_a_cap_in_proportion_to_it(capped, portal):
    name = portal.table("Ort;Zahl\n" + "".join(f"{'Weg ' * 20}{n};1\n" for n in range(280_000)))
    assert (await capped.call("fetch_dataset_data", dataset_id=name)).line("Rows") == "280000"


async def test_xml_reads_no_file_and_no_url(capped, portal, tmp_path):
    (tmp_path / "secret").write_text("sesame")
    remote = portal.file('<!ENTITY x "sesame">', "dtd")["url"]
    for doctype in (f'[<!ENTITY x SYSTEM "{(tmp_path / "secret").as_uri()}">]', f'SYSTEM "{remote}"'):
        name = portal.table(f"<!DOCTYPE a {doctype}><a><z><b>&x;</b></z><z><b>1</b></z></a>")
        assert "sesame" not in await capped.refusal("unreadable", "fetch_dataset_data", dataset_id=name)
    assert not portal.requests[remote.removeprefix(portal.url)]


CELLS = st.sampled_from(
    [
        "",
        "",
        "1",
        "2,5",
        "1.234",
        "2024",
        "01",
        "-",
        "x",
        "Summe",
        "Berlin",
        "Bezirk",
        "lon",
        "Quelle:",
        "01.02.24",
        "*",
        "^a$",
        "section",
        "is_total",
    ]
)


@given(st.lists(st.lists(CELLS, max_size=5), max_size=9))
def test_any_grid_gives_a_table_or_a_worded_failure(rows):
    try:
        frame = read("\n".join(";".join(row) for row in rows)).frame
    except Failure as failure:
        assert word(failure)
    else:
        assert frame.height <= len(rows) and len({name.lower() for name in frame.columns}) == frame.width
