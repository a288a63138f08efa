import json
import warnings

import numpy as np
import pyogrio.raw
import pytest
import shapely
from pyproj import Geod, Transformer
from starlette.responses import Response

from app.core.failures import Unreadable
from tests.harness import columns, read, server
from tests.test_formats import zipped

PLACES = [(13.4094, 52.5208), (13.2, 52.535), (13.62, 52.44)]


def moved(system, swap=False):
    transformer = Transformer.from_crs(4326, system, always_xy=True)
    return [transformer.transform(*place)[:: -1 if swap else 1] for place in PLACES]


def collection(*geometries, crs=None, properties=None):
    features = [
        {"type": "Feature", "geometry": geometry, "properties": properties or {"name": "Süd"}}
        for geometry in geometries
    ]
    return json.dumps(
        {"type": "FeatureCollection", "features": features} | ({"crs": {"properties": {"name": crs}}} if crs else {})
    )


def assert_in_place(frame):
    np.testing.assert_allclose(frame.select("lon", "lat").to_numpy(), PLACES, atol=1e-6)


@pytest.mark.parametrize(
    ("system", "swap", "declared", "noted"),
    [
        (4326, False, None, False),
        (25833, False, "urn:ogc:def:crs:EPSG::25833", False),
        (25833, False, None, True),
        (4326, False, "EPSG:25833", True),
        (4326, True, None, True),
        (25833, True, "EPSG:4326", True),
        (3068, False, None, True),
        (25832, False, "EPSG:25833", True),
    ],
)
def test_coordinates_end_up_in_berlin(system, swap, declared, noted):
    parsed = read(collection(*({"type": "Point", "coordinates": place} for place in moved(system, swap)), crs=declared))
    assert_in_place(parsed.frame)
    assert any("lie in Berlin as" in note for note in parsed.notes) == noted


@pytest.mark.parametrize(
    ("system", "names"),
    [
        (4326, "Längengrad;Breitengrad"),
        (25833, "ETRS_XKOORDINATE;ETRS_YKOORDINATE"),
        (25833, "Hochwert;Rechtswert"),
        (4326, "lon;lat"),
    ],
)
def test_plain_columns_are_points(system, names):
    assert_in_place(
        read(f"Ort;{names}\n" + "".join(f"a;{x:.7f};{y:.7f}\n".replace(".", ",") for x, y in moved(system))).frame
    )


def test_hand_kept_coordinates_are_mended_or_left_out():
    found = columns("Ort;lng;lat\na;13.41;52.52\nb;13.2;52.5\nc;13.3;52.4\nd;13190714;52516988\ne;52.45;13.35\nf;0;0\n")
    assert found["lon"] == [13.41, 13.2, 13.3, 13.190714, 13.35, None]
    assert found["lat_source"][3] == 52516988


def test_any_x_and_y_are_no_places():
    assert "lon" not in columns("Ort;x;y\na;1;2\nb;30;4\n")


def test_area_and_length_are_measured_in_metres():
    ring = [[13.4, 52.5], [13.41, 52.5], [13.41, 52.51], [13.4, 52.51], [13.4, 52.5]]
    found = columns(
        collection({"type": "Polygon", "coordinates": [ring]}, {"type": "LineString", "coordinates": ring}, None)
    )
    area, length = Geod(ellps="WGS84").polygon_area_perimeter(*zip(*ring, strict=True))
    assert found["area_m2"] == [pytest.approx(area, rel=1e-3), None, None]
    assert found["length_m"] == [None, pytest.approx(length, rel=1e-3), None]


def test_damaged_and_stray_geometry_is_said():
    points = [{"type": "Point", "coordinates": place} for place in (*PLACES, (10.45, 51.16))]
    parsed = read(collection(*points, {"type": "Polygon", "coordinates": [[[1]]]}))
    assert "1 feature is damaged" in parsed.warnings[0] and "1 position outside" in parsed.warned_of("lon")


def test_simplesearch_properties_are_unwrapped():
    wrapped = {"title": "See", "href": "x", "description": "<b>", "data": {"temp": "23,5"}}
    assert columns(collection({"type": "Point", "coordinates": PLACES[0]}, properties=wrapped))["temp"] == [23.5]


KML = '<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{}</Document></kml>'.format(
    "".join(
        f"<Folder><name>{x}</name><Placemark><name>Süd</name><ExtendedData><Data "
        'name="gem"><value>001</value></Data></ExtendedData>'
        f"<Point><coordinates>{x}, {y},0</coordinates></Point></Placemark></Folder>"
        for x, y in PLACES
    )
)


def gml(system, places, schema=""):
    members = "".join(
        f'<member><ort><name>Süd</name><gem>001</gem><geom><gml:Point srsName="{system}"><gml:pos>{a} '
        f"{b}</gml:pos></gml:Point></geom></ort></member>"
        for a, b in places
    )
    namespaces = 'xmlns:gml="http://www.opengis.net/gml/3.2" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
    return f'<FeatureCollection {namespaces} xsi:schemaLocation="x {schema}">{members}</FeatureCollection>'


def written_by_gdal(path, encoding=None):
    fields = [np.array(["Süd"] * 3, dtype=object), np.array(["001"] * 3, dtype=object)]
    with warnings.catch_warnings(action="ignore"):
        pyogrio.raw.write(
            str(path),
            shapely.to_wkb(shapely.points(moved(25833))),
            fields,
            ["name", "gem"],
            geometry_type="Point",
            crs="EPSG:25833",
            encoding=encoding,
        )
    return {file.name: file.read_bytes() for file in path.parent.iterdir()}


FORMATS = {
    "kml": lambda _: KML,
    "kmz": lambda _: zipped({"doc.kml": KML}),
    "gml": lambda _: gml("urn:ogc:def:crs:EPSG::25833", moved(25833)),
    "gml, north first": lambda _: gml("urn:ogc:def:crs:EPSG::3068", moved(3068, swap=True)),
    "gpx": lambda _: (
        "<gpx>"
        + "".join(f'<wpt lon="{x}" lat="{y}"><name>Süd</name><gem>001</gem></wpt>' for x, y in PLACES)
        + "</gpx>"
    ),
    "shapefile": lambda folder: zipped(written_by_gdal(folder / "a.shp", "cp1252") | {"a.cpg": "ANSI 1252"}),
    "geopackage": lambda folder: written_by_gdal(folder / "a.gpkg")["a.gpkg"],
}


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_keeps_places_umlauts_and_keys(format, tmp_path):
    frame = read(FORMATS[format](tmp_path)).frame
    assert_in_place(frame)
    assert (frame["name"][0], frame["gem"][0]) == ("Süd", "001")


def test_polygons_keep_their_holes():
    def ring(low, high):
        return (
            f"<LinearRing><coordinates>13.{low},52.{low} 13.{high},52.{low} 13.{high},52.{high} "
            f"13.{low},52.{high}</coordinates></LinearRing>"
        )

    def area(inner):
        return columns(
            "<kml><Placemark><Polygon>"
            f"<outerBoundaryIs>{ring(40, 44)}</outerBoundaryIs>{inner}</Polygon></Placemark></kml>"
        )["area_m2"][0]

    assert area(f"<innerBoundaryIs>{ring(41, 43)}</innerBoundaryIs>") == pytest.approx(0.75 * area(""), rel=1e-3)


def test_a_file_reaches_no_other_file_or_url(portal, tmp_path):
    url = portal.file(KML, "kml")["url"]
    pointer = (
        f'<OGRVRTDataSource><OGRVRTLayer name="a"><SrcDataSource>{url}</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>'
    )
    disguised = zipped(written_by_gdal(tmp_path / "a.shp") | {"a.shp": pointer})
    for content in (pointer, disguised, f"<kml><NetworkLink><Link><href>{url}</href></Link></NetworkLink></kml>"):
        with pytest.raises(Unreadable):
            read(content)
    assert_in_place(read(gml("EPSG:25833", moved(25833), schema=url)).frame)
    assert not portal.requests[url.removeprefix(portal.url)]


async def test_each_row_gets_its_district_and_planungsraum(demo):
    reply = await demo.sql(
        "SELECT count(*) FROM k WHERE geo_bezirk_id = bezirk_id(Bezirk) AND geo_plr_id LIKE geo_bezirk_id || '______'",
        k="kitas",
    )
    assert reply.rows == [["240"]]


async def test_without_the_area_layers_the_keys_are_null_and_said(own_portal, tmp_path):
    async def gone(_request):
        return Response(status_code=404)

    own_portal.overrides["/services"] = gone
    async with server(**own_portal.settings(tmp_path)) as own:
        reply = await own.sql("SELECT count(lon), count(geo_bezirk_id) FROM k", k="kitas")
        assert reply.rows == [["240", "0"]] and "null for now" in reply.warnings[0]
        assert not (await own.sql("SELECT count(*) AS ortsteile FROM k", k="kitas")).warnings
        assert "ortsteile" in await own.refusal("upstream", "query_data", sql="SELECT * FROM ortsteile")
