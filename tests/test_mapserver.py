"""The WFS client against MapServer, a real and independent WFS, run as the CGI program that it is."""

import asyncio
import json

import pytest
import shapely
from shapely.geometry import mapping
from starlette.responses import Response

from tests.harness import program

COUNT = 530
MAPFILE = """
MAP
  NAME "test"
  EXTENT 370000 5799000 416000 5838000
  PROJECTION "init=epsg:25833" END
  OUTPUTFORMAT
    NAME "geojson" DRIVER "OGR/GEOJSON" MIMETYPE "application/json; subtype=geojson"
    FORMATOPTION "STORAGE=stream" FORMATOPTION "FORM=SIMPLE"
  END
  WEB METADATA
    "wfs_title" "Test" "wfs_onlineresource" "http://127.0.0.1/" "wfs_srs" "{system}" "ows_enable_request" "*"
    "wfs_maxfeatures" "200" "wfs_compute_number_matched" "true"
    "wfs_maxfeatures_ignore_for_resulttype_hits" "true" {formats}
  END END
  LAYER
    NAME "felder" TYPE POLYGON STATUS ON CONNECTIONTYPE OGR CONNECTION "felder.geojson"
    PROJECTION "init=epsg:25833" END
    METADATA "wfs_title" "Felder" "gml_include_items" "all" "gml_featureid" "nr" "gml_types" "auto" END
  END
END
"""
SETUPS = {
    "json": {"system": "EPSG:25833", "formats": '"wfs_getfeature_formatlist" "geojson"'},
    "gml": {"system": "EPSG:25833", "formats": ""},
    "gml in degrees": {"system": "EPSG:4326", "formats": ""},
}


@pytest.fixture(params=SETUPS)
def mapserver(request, portal, tmp_path):
    mapserv = program("mapserv")
    features = [
        {
            "type": "Feature",
            "properties": {"nr": n, "gem": f"{n % 12 + 1:03}", "name": ("Süd", "O'Brien & <Co>")[n % 2], "wert": 1.234}
            | {"zusatz": ("a", "", None)[n % 3]},
            "geometry": mapping(shapely.box(385_000 + 20 * n, 5_820_000, 385_010 + 20 * n, 5_820_010)),
        }
        for n in range(COUNT)
    ]
    (tmp_path / "felder.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    (tmp_path / "test.map").write_text(MAPFILE.format(**SETUPS[request.param]))
    (tmp_path / "mapserver.conf").write_text(f'CONFIG ENV MS_MAPFILE "{tmp_path}/test.map" END END')
    served = set()

    async def cgi(incoming):
        variables = {
            "REQUEST_METHOD": "GET",
            "QUERY_STRING": incoming.url.query,
            "MAPSERVER_CONFIG_FILE": str(tmp_path / "mapserver.conf"),
        }
        process = await asyncio.create_subprocess_exec(
            mapserv, env=variables, cwd=tmp_path, stdout=asyncio.subprocess.PIPE
        )
        head, _, body = (await process.communicate())[0].partition(b"\r\n\r\n")
        headers = dict(line.lower().split(": ", 1) for line in head.decode().splitlines())
        status = int(headers.get("status", "200").split()[0])
        if "count" in incoming.query_params and status == 200:
            served.add("json" if "json" in headers["content-type"] else "gml")
        return Response(body, status)

    yield portal.dataset(portal.route(cgi, "WFS"), title="Felder - [WFS]")
    assert served == {request.param.split()[0]}


async def test_a_whole_layer(site, mapserver):
    rows = await site.records(mapserver)
    assert [row["nr"] for row in rows] == list(range(COUNT))
    assert (rows[0]["gem"], rows[0]["name"], rows[0]["wert"]) == ("001", "Süd", 1.234)
    assert (rows[0]["lon"], rows[0]["lat"]) == pytest.approx((13.3052, 52.5180), abs=1e-3)
    assert sum(row["area_m2"] for row in rows) == pytest.approx(100 * COUNT, rel=0.01)


async def test_preview_and_filters(site, mapserver):
    preview = await site.call("fetch_dataset_data", dataset_id=mapserver, offset=250)
    assert (preview.line("Rows"), preview.rows[0][0]) == (str(COUNT), "250")
    everything = await site.records(mapserver)
    box = [13.35, 52.5, 13.4, 52.54]
    wanted = [row["nr"] for row in everything if row["gem"] in ("002", "004") and box[0] < row["lon"] < box[2]]
    found = await site.records(mapserver, where={"name": "O'Brien & <Co>", "gem": ["002", "004"]}, bbox=box)
    assert wanted and [row["nr"] for row in found] == wanted


async def test_a_long_where_and_null(site, mapserver):
    found = await site.records(mapserver, where={"nr": list(range(100)), "zusatz": None})
    assert sorted(row["nr"] for row in found) == [n for n in range(100) if n % 3]
