"""Maps of any geometry, and what makes a chart fit to publish."""

import pytest
import shapely
from shapely.geometry import shape

from tests.harness import http

KITAS = {"k": {"dataset_id": "kitas"}, "unused": {"dataset_id": "fahrraddiebstahl"}}
VOTES = "FROM (VALUES ('CDU', 28.2), ('SPD', 18.4), ('GRÜNE', 18.3), ('Sonstige', 9)) v(partei, anteil)"


async def drawn(site, sql, kind, x, **options):
    reply = await site.call("create_chart", sql=sql, kind=kind, x=x, **options)
    return reply, (await http("GET", reply.line("Vega-Lite spec"))).json()


def data_layers(spec):
    return [layer for layer in spec["vconcat"][0]["layer"] if layer.get("name", "").startswith("values")]


def window(spec):
    return shape(spec["vconcat"][0]["projection"]["fit"]["geometry"])


def colours(scale):
    return dict(zip(scale["domain"], scale["range"], strict=True))


async def test_lines_polygons_and_points_are_drawn_as_such_and_zoomed_to(site, portal):
    corners = [[13.40, 52.51], [13.41, 52.51], [13.41, 52.52], [13.40, 52.51]]
    shapes = [("LineString", corners[:3]), ("Polygon", [corners]), ("Point", [13.402, 52.518])]
    features = [
        {"type": "Feature", "geometry": {"type": kind, "coordinates": points}, "properties": {"art": kind}}
        for kind, points in shapes
    ]
    name = portal.table(str({"type": "FeatureCollection", "features": features}).replace("'", '"'), "geojson")
    for sql in ("SELECT art, geom FROM t", "SELECT * FROM t"):
        _, spec = await drawn(site, sql, "map", "geom", tables={"t": {"dataset_id": name}})
        polygons, lines, points = data_layers(spec)
        (polygon,), (line,) = (
            [shape(own["geometry"]) for own in layer["data"]["values"]] for layer in (polygons, lines)
        )
        # A hundredth of a degree is 679 m east and 1,113 m north here.
        assert polygon.area == pytest.approx(679 * 1_113 / 2, rel=0.01) and "filled" not in polygons["mark"]
        assert line.length == pytest.approx(679 + 1_113, rel=0.01) and lines["mark"]["filled"] is False
        assert [dot["name"] for dot in points["data"]["values"]] == ["Point"]
        assert window(spec).contains(polygon) and window(spec).area < 10 * polygon.area
        assert spec["vconcat"][0]["layer"][0]["mark"]["style"] == "land"


async def test_a_shape_that_comes_twice_is_warned_of_and_the_reply_shows_its_rows(demo):
    sql = "SELECT geom, bezirk, area_km2 + range AS n FROM bezirke, range({})"
    (once, _), (twice, _) = [await drawn(demo, sql.format(times), "map", "geom", y="n") for times in (1, 2)]
    assert (once.warnings, len(once.rows)) == ([], 12)
    assert "(12) are hidden" in twice.warnings[0]


async def test_a_computed_geometry_is_shaded_over_the_whole_city(demo):
    sql = "SELECT bezirk, area_km2, ST_Buffer(ST_Centroid(geom), 1000) AS kreis FROM bezirke"
    _, spec = await drawn(demo, sql, "map", "kreis", y="area_km2")
    (circles,) = data_layers(spec)
    assert {own["name"]: own["y"] for own in circles["data"]["values"]}["Spandau"] == 91.88
    districts = [shape(own["geometry"]) for own in spec["vconcat"][0]["layer"][0]["data"]["values"]]
    assert len(districts) == 12 and shapely.contains(window(spec), districts).all()


async def test_shapes_that_are_missing_or_far_away_are_counted(demo):
    sql = "SELECT ST_Point(x, y) AS geom FROM (VALUES (13.4, 52.5), (11.6, 48.1), (NULL, NULL)) v(x, y)"
    reply, spec = await drawn(demo, sql, "map", "geom")
    assert len(data_layers(spec)[0]["data"]["values"]) == 1
    assert "1 row with no value" in reply.warnings[0] and "outside Berlin" in reply.warnings[1]


async def test_parties_have_their_colours_unless_others_are_chosen(demo):
    _, spec = await drawn(demo, VOTES, "bar", "partei", y="anteil", colors={"cdu": "#123456"}, subtitle="Wahl 2023")
    expected = {"CDU": "#123456", "SPD": "#E3000F", "GRÜNE": "#46962B", "Sonstige": "#999999"}
    assert colours(data_layers(spec)[0]["encoding"]["color"]["scale"]) == expected
    assert spec["title"]["subtitle"] == ["Wahl 2023"]


async def test_a_map_has_classes_and_labels(demo):
    sql = "SELECT bezirk, area_km2 FROM bezirke"
    _, spec = await drawn(demo, sql, "map", "bezirk", y="area_km2", classes=[39.4, 100], labels="bezirk")
    classes = {own["area"]: own["class"] for own in data_layers(spec)[0]["data"]["values"]}
    assert [classes[name] for name in ("Friedrichshain-Kreuzberg", "Mitte", "Pankow")] == [
        "unter 39,4",
        "39,4 bis unter 100",
        "100 und mehr",
    ]
    names = {own["text"] for own in spec["vconcat"][0]["layer"][-1]["data"]["values"]}
    assert len(names) == 12 and {"Spandau", "Treptow-\nKöpenick"} <= names
    _, spec = await drawn(demo, sql, "map", "bezirk", y="area_km2", classes=3)
    members = [own["class"] for own in data_layers(spec)[0]["data"]["values"]]
    assert [members.count(name) for name in set(members)] == [4, 4, 4]


async def test_a_scatter_has_labels_and_a_trend(demo):
    sql = "FROM (VALUES ('A', 0, 1), ('B', 1, 1), ('C', 2, 4)) v(name, a, b)"
    reply, spec = await drawn(demo, sql, "scatter", "a", y="b", labels="name", trend=True)
    _, trend, _, labels = spec["vconcat"][0]["layer"]
    assert [end["y"] for end in trend["data"]["values"]] == pytest.approx([0.5, 3.5])
    assert {own["text"] for own in labels["data"]["values"]} == {"A", "B", "C"} and "r = 0.87" in reply.text


async def test_the_source_line_names_only_what_was_used(demo):
    _, spec = await drawn(demo, "SELECT 'alle' AS a, count(*) AS b FROM k", "bar", "a", y="b", tables=KITAS)
    footer = " ".join(spec["usermeta"]["footer"])
    assert "Kindertages" in footer and "Fahrrad" not in footer and "Geoportal" not in footer


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"kind": "bar", "x": "bezirk", "y": "area_km2", "trend": True}, "only for"),
        ({"kind": "bar", "x": "geom", "y": "area_km2"}, "geometry"),
        ({"kind": "bar", "x": "bezirk", "y": "area_km2", "colors": ["url(x)"]}, "colors"),
    ],
)
async def test_options_that_do_not_fit_are_refused(demo, options, said):
    sql = "SELECT bezirk, area_km2, geom FROM bezirke"
    assert said in await demo.refusal("validation", "create_chart", sql=sql, **options)
