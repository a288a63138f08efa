"""Spatial SQL, against shapely."""

import json
import random

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from app.core.failures import Invalid
from app.geo.shapes import in_degrees, in_utm
from tests.asking import ask, geojson
from tests.harness import refused

EAST, NORTH = 391_000, 5_819_000
SEEDS = st.integers(0, 2**32)
FEW = settings(max_examples=6)
TESTS = {
    "ST_Within(a.geom, b.geom)": shapely.within,
    "ST_Contains(a.geom, b.geom)": shapely.contains,
    "ST_Intersects(a.geom, b.geom)": shapely.intersects,
    "ST_DWithin(a.geom, b.geom, 120)": lambda a, b: shapely.dwithin(a, b, 120),
    "ST_Distance(a.geom, b.geom) < 120": lambda a, b: shapely.distance(a, b) < 120,
    "120 >= ST_Distance(b.geom, a.geom)": lambda a, b: shapely.distance(a, b) <= 120,
    "ST_Intersects(a.geom, ST_Buffer(b.geom, 50))": lambda a, b: shapely.intersects(
        a, shapely.buffer(b, 50, quad_segs=16)
    ),
}
MATCHED = {
    "SELECT a.nr, b.nr FROM a JOIN b ON {}": lambda pairs, _a, _b: pairs,
    "SELECT a.nr, b.nr FROM a, b WHERE {}": lambda pairs, _a, _b: pairs,
    "SELECT a.nr, b.nr FROM a, b WHERE ({}) OR false": lambda pairs, _a, _b: pairs,
    "SELECT i, j FROM (SELECT a.nr i, b.nr j, {} AS t FROM a, b) WHERE t": lambda pairs, _a, _b: pairs,
    "WITH a AS (SELECT * FROM a WHERE nr % 2 = 0) SELECT a.nr, b.nr FROM a JOIN b ON {}": lambda pairs, _a, _b: [
        pair for pair in pairs if pair[0] % 2 == 0
    ],
    "SELECT a.nr, count(b.nr) FROM a LEFT JOIN b ON {} GROUP BY 1": lambda pairs, a, _b: [
        (i, sum(i == own for own, _ in pairs)) for i in range(a)
    ],
    "SELECT b.nr, count(a.nr) FROM a RIGHT JOIN b ON {} GROUP BY 1": lambda pairs, _a, b: [
        (j, sum(j == own for _, own in pairs)) for j in range(b)
    ],
    "SELECT nr FROM a WHERE EXISTS (SELECT 1 FROM b WHERE {})": lambda pairs, _a, _b: {(i,) for i, _ in pairs},
    "SELECT nr FROM b WHERE NOT EXISTS (SELECT * FROM a WHERE {})": lambda pairs, _a, b: (
        {(j,) for j in range(b)} - {(j,) for _, j in pairs}
    ),
    "SELECT nr FROM a ANTI JOIN b ON {}": lambda pairs, a, _b: {(i,) for i in range(a)} - {(i,) for i, _ in pairs},
}


def scattered(chance, count):
    """Points, lines and areas in degrees; one is missing, and one comes twice."""

    def one():
        x, y = EAST + chance.uniform(0, 1_000), NORTH + chance.uniform(0, 1_000)
        reach = chance.choice([40, 400])
        corners = [(x + chance.uniform(-reach, reach), y + chance.uniform(-reach, reach)) for _ in range(5)]
        return chance.choice(
            [shapely.Point(x, y), shapely.LineString(corners), shapely.MultiPoint(corners).convex_hull]
        )

    shapes = [one() for _ in range(count)]
    return in_degrees(np.array([*shapes, None, shapes[0]]))


def square(east, north, size):
    return in_degrees(np.array([shapely.box(EAST + east, NORTH + north, EAST + east + size, NORTH + north + size)]))[0]


@pytest.mark.parametrize(("number", "test"), list(enumerate(TESTS)))
def test_every_form_of_join_finds_the_pairs_that_shapely_does(number, test):
    chance = random.Random(0)
    few, many = scattered(chance, 13), scattered(chance, 28)
    orders = [
        (geojson(a), geojson(b), TESTS[test](in_utm(a)[:, None], in_utm(b)[None, :]))
        for a, b in ((few, many), (many, few))
    ]
    for at, (form, expected) in enumerate(MATCHED.items()):
        # The larger table gets the index, so each test and each form has it on both sides.
        a, b, matches = orders[(number + at) % 2]
        pairs = [tuple(pair) for pair in np.argwhere(matches).tolist()]
        found = ask(form.format(test), a=a, b=b)
        assert pairs and sorted(found.rows) == sorted(expected(pairs, *matches.shape)), form
        assert "not-audited" not in found.codes


@FEW
@given(SEEDS)
def test_measures_and_shapes_are_shapelys(seed):
    chance = random.Random(seed)
    a, b = scattered(chance, 5), scattered(chance, 5)
    measures = {
        "ST_Distance(a.geom, b.geom)": shapely.distance,
        "ST_Area(a.geom)": lambda a, _: shapely.area(a),
        "ST_Length(a.geom)": lambda a, _: shapely.length(a),
        "ST_Area(ST_Intersection(a.geom, b.geom))": lambda a, b: shapely.area(shapely.intersection(a, b)),
        "ST_Length(ST_Intersection(a.geom, b.geom))": lambda a, b: shapely.length(shapely.intersection(a, b)),
        "ST_Area(ST_Difference(a.geom, b.geom))": lambda a, b: shapely.area(shapely.difference(a, b)),
        "ST_Area(ST_Union(a.geom, b.geom))": lambda a, b: shapely.area(shapely.union(a, b)),
        "ST_Area(ST_Buffer(a.geom, 30))": lambda a, _: shapely.area(shapely.buffer(a, 30, quad_segs=16)),
        "ST_Distance(ST_Centroid(a.geom), b.geom)": lambda a, b: shapely.distance(shapely.centroid(a), b),
    }
    rows = ask(f"SELECT {', '.join(measures)} FROM a, b ORDER BY a.nr, b.nr", a=geojson(a), b=geojson(b)).rows
    left, right = np.repeat(in_utm(a), len(b)), np.tile(in_utm(b), len(a))
    expected = np.column_stack([measure(left, right) for measure in measures.values()])
    np.testing.assert_allclose(np.array(rows, float), expected, rtol=1e-6, atol=1e-3)


def test_the_union_is_an_aggregate_like_any_other():
    areas = geojson([square(0, 0, 100), square(50, 0, 100), square(500, 0, 10), None], art=["a", "a", "b", "c"])
    sql = "SELECT art, round(ST_Area(ST_Union_Agg(geom))) FROM t GROUP BY ALL ORDER BY 1"
    assert ask(sql, t=areas).rows == [("a", 15_000), ("b", 100), ("c", None)]
    sql = "SELECT round(ST_Area(ST_Union_Agg(geom) FILTER (nr > 0))), round(ST_Area(ST_Union(geom))) FROM t"
    assert ask(sql, t=areas).rows == [(10_100, 15_100)]


def test_points_speak_degrees_and_equal_shapes_are_equal():
    points = geojson([shapely.Point(13.4, 52.5), shapely.Point(13.4, 52.5), shapely.Point(13.5, 52.5)])
    sql = "SELECT count(DISTINCT geom), max(ST_X(geom)), min(ST_Y(geom)), count_if(geom = ST_Point(13.4, 52.5)) FROM t"
    assert ask(sql, t=points).rows == [(2, 13.5, 52.5, 2)]
    assert ask("SELECT ST_AsText(ST_Point(13.25, 52.5))").rows == [("POINT (13.25 52.5)",)]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM t WHERE ST_Area(geom) > 0",
        "SELECT t.* FROM t JOIN t u ON ST_Intersects(t.geom, u.geom)",
        "SELECT u.* FROM t JOIN t u ON ST_Intersects(t.geom, u.geom)",
        "WITH x AS (SELECT * FROM t) SELECT * FROM x WHERE ST_Area(geom) > 0",
        "SELECT * FROM (FROM t) WHERE ST_Area(geom) > 0 UNION ALL SELECT * FROM t",
        "SELECT * EXCLUDE (geom) FROM t",
    ],
)
def test_geom_is_not_in_a_star(sql):
    areas = geojson([square(0, 0, 100)])
    assert ask(sql, t=areas).columns == ask("SELECT * FROM t", t=areas).columns


def test_a_geom_of_the_querys_own_hides_the_tables():
    sql = "SELECT round(ST_Area(geom)) FROM (SELECT *, ST_Buffer(geom, -10) AS geom FROM t)"
    assert ask(sql, t=geojson([square(0, 0, 100)])).rows == [(6_400,)]


def test_a_column_of_the_data_called_geom_stays_what_it_is():
    table = "name;geom;lon;lat\nA;rund;13.4;52.5\nB;eckig;13.5;52.5"
    assert ask("SELECT geom, ST_X(ST_Point(lon, lat)) FROM t", t=table).rows == [("rund", 13.4), ("eckig", 13.5)]


def test_an_invalid_shape_is_repaired_and_that_is_said():
    bow_tie = shapely.Polygon([(EAST, NORTH), (EAST + 100, NORTH + 100), (EAST + 100, NORTH), (EAST, NORTH + 100)])
    table = geojson([*in_degrees(np.array([bow_tie])), square(0, 0, 10)])
    asked = ask("SELECT round(sum(ST_Area(geom))) FROM t", t=table)
    assert asked.rows == [(5_100,)] and "One shape is invalid" in asked.said
    assert "invalid" not in ask("SELECT count(*) FROM t", t=table).said


@pytest.mark.parametrize(
    ("sql", "said"),
    [
        ("SELECT ST_Transform(geom, 'EPSG:25833') FROM t", "no spatial function st_transform.*ST_Within.*ST_Union_Agg"),
        ("SELECT ST_AsWKB(geom) FROM t", "no spatial function"),
        ("SELECT ST_X(geom) FROM t", r"ST_X\(ST_Centroid"),
        ("SELECT ST_Area(lon) FROM t", "take geometries"),
        ("SELECT ST_Point(391000, 5819000)", "in degrees"),
        ("SELECT place(geometry_type) FROM t", "no column"),
        ("SELECT ST_Area({'shape': 1})", "no geometry"),
        ("SELECT geos_measure('to_wkb', geom.shape) FROM t", "not available"),
        ("SELECT t.geom FROM t NATURAL JOIN t u", "USING"),
    ],
)
def test_a_refusal_names_the_way(sql, said):
    with refused(Invalid, said):
        ask(sql, t=geojson([square(0, 0, 100)]))


async def test_a_result_with_a_geometry_is_saved_as_geojson(demo):
    sql = "SELECT bezirk, ST_Centroid(geom) AS mitte, geom FROM bezirke WHERE ST_Contains(geom, ST_Point(13.37, 52.53))"
    reply = await demo.call("query_data", sql=sql, format="geojson")
    assert reply.rows[0][1].startswith("POINT (13.3") and len(reply.rows[0][2]) < 70
    (feature,) = json.loads((await reply.file()).content)["features"]
    assert feature["geometry"]["type"] == "Point" and feature["properties"]["bezirk"] == "Mitte"
    assert shapely.from_wkt(feature["properties"]["geom"]).contains(shapely.geometry.shape(feature["geometry"]))


async def test_shapes_agree_with_the_keys_that_rows_were_given(demo):
    sql = "SELECT count(*), count_if(plr_id = geo_plr_id) FROM k JOIN planungsraeume p ON ST_Within(k.geom, p.geom)"
    ((joined, agreeing),) = (await demo.sql(sql, k="kitas")).rows
    assert joined == agreeing == str(sum(bool(row["lon"]) for row in await demo.records("kitas")))


def test_the_nearest_as_postgis_spells_it():
    points = geojson([shapely.Point(13.4 + n / 100, 52.5) for n in range(3)])
    sql = "SELECT nr FROM t ORDER BY geom::geography <-> ST_Point(13.412, 52.5)::geography"
    assert ask(sql, t=points).rows == [(1,), (2,), (0,)]


def test_subqueries_need_no_names():
    points = geojson([shapely.Point(13.4, 52.5)])
    assert ask("SELECT ST_X(geom) FROM (SELECT * FROM t) JOIN (SELECT 0 AS nr) USING (nr)", t=points).rows == [(13.4,)]
