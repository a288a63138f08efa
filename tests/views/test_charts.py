import base64

import pytest
from pyproj import Transformer

from tests.harness import http

TABLES = {
    "e": {"dataset_id": "einwohner-lor-2024"},
    "o": {"dataset_id": "einwohner-lor-2019"},
    "t": {"dataset_id": "fahrraddiebstahl"},
    "k": {"dataset_id": "kitas"},
}
BY_DISTRICT = "SELECT BEZ AS a, sum(E_E) AS b FROM e GROUP BY 1"
BY_MONTH = "SELECT make_date(2024, range::INTEGER, 1) AS a, range AS b FROM range(1, 13) CROSS JOIN (FROM t LIMIT 1)"


async def chart(demo, kind, sql, **options):
    reply = await demo.call(
        "create_chart", **{"sql": sql, "tables": TABLES, "kind": kind, "x": "a", "y": "b"} | options
    )
    return reply, (await http("GET", reply.line("Vega-Lite spec"))).json()["vconcat"][0]


@pytest.mark.parametrize(
    ("kind", "sql"),
    [
        ("bar", BY_DISTRICT),
        ("pie", BY_DISTRICT),
        ("line", BY_MONTH),
        ("area", BY_MONTH),
        ("scatter", "SELECT E_EM AS a, E_EW AS b FROM e"),
        ("histogram", "SELECT SCHADENSHOEHE AS a, 1 AS b FROM t"),
        ("map", "SELECT lon AS a, lat AS b FROM k"),
    ],
)
async def test_every_kind_gives_a_picture_with_its_source(demo, kind, sql):
    reply, spec = await chart(demo, kind, sql)
    picture = base64.b64decode(reply.content[1].data)
    assert (
        picture.startswith(b"\x89PNG") and len(picture) > 15_000 and (await reply.file()).content.startswith(b"\x89PNG")
    )
    assert "CC0" in " ".join(spec["title"]["text"]) and not reply.warnings


SERIES = "FROM (VALUES (2023, 30), (2021, 10), (2022, 60)) v(a, b)"


@pytest.mark.parametrize(
    ("kind", "mark"), [("line", "line"), ("area", "area"), ("scatter", "circle"), ("histogram", "bar")]
)
async def test_the_values_of_the_result_are_what_is_plotted(demo, kind, mark):
    _, spec = await chart(demo, kind, SERIES)
    plotted = [tuple(row[spec["encoding"][channel]["field"]] for channel in "xy") for row in spec["data"]["values"]]
    assert sorted(plotted) == [(2021, 10), (2022, 60), (2023, 30)]
    assert mark in str(spec["mark"]) and (kind not in ("line", "area") or plotted == sorted(plotted))


async def test_a_pie_has_the_shares(demo):
    _, spec = await chart(demo, "pie", SERIES)
    slices = [(row["x"], row[spec["encoding"]["theta"]["field"]], row["share"]) for row in spec["data"]["values"]]
    assert slices == [("2022", 60, 0.6), ("2023", 30, 0.3), ("2021", 10, 0.1)]


async def test_a_point_lies_where_it_is(demo):
    _, spec = await chart(demo, "map", "SELECT 13.4094 AS a, 52.5208 AS b")
    ((east, north),) = [(row["x"], row["y"]) for row in spec["layer"][1]["data"]["values"]]
    assert (east, north) == pytest.approx(Transformer.from_crs(4326, 25833).transform(52.5208, 13.4094), abs=1)


async def test_only_districts_are_drawn_as_districts(demo):
    sql = "SELECT range + 1 AS Bezugsmonat, 5 AS b FROM range(4)"
    _, spec = await chart(demo, "bar", sql, x="Bezugsmonat")
    assert [bar["x"] for bar in spec["data"]["values"]] == ["1", "2", "3", "4"]
    assert "no areas" in await demo.refusal("validation", "create_chart", sql=sql, kind="map", x="Bezugsmonat", y="b")


async def test_bars_are_ranked_and_named_but_years_keep_their_order(demo):
    _, spec = await chart(demo, "bar", "SELECT BEZ, sum(E_E) AS b FROM e GROUP BY 1", x="BEZ")
    bars = spec["data"]["values"]
    assert [bar["y"] for bar in bars] == sorted((bar["y"] for bar in bars), reverse=True) and "Neukölln" in {
        bar["x"] for bar in bars
    }
    _, spec = await chart(demo, "bar", "FROM (VALUES (2024, 9), (2022, 1), (2023, 5)) v(a, b)")
    assert [bar["x"] for bar in spec["data"]["values"]] == ["2022", "2023", "2024"]


@pytest.mark.parametrize(
    ("source", "areas"),
    [
        ("bezirk FROM bezirke", "Bezirke"),
        ("bezirk_id::INTEGER FROM bezirke", "Bezirke"),
        ("RAUMID::INTEGER FROM e", "Planungsräume (LOR 2021)"),
        ("plr_name FROM planungsraeume", "Planungsräume (LOR 2021)"),
        ("left(RAUMID, 6) FROM e", "Bezirksregionen (LOR 2021)"),
        ("left(RAUMID, 4) FROM e", "Prognoseräume (LOR 2021)"),
        ("RAUMID FROM o", "Planungsräume (LOR bis 2020)"),
        ("left(RAUMID, 6) FROM o", "Bezirksregionen (LOR bis 2020)"),
        ("ortsteil FROM ortsteile", "Ortsteile"),
        ("ortsteil_id FROM ortsteile", "Ortsteile"),
        ("plz FROM postleitzahlen", "Postleitzahlgebiete"),
    ],
)
async def test_maps_recognise_their_areas(demo, source, areas):
    sql = f"SELECT a, row_number() OVER () AS b FROM (SELECT DISTINCT {source}) x(a)"
    reply = await demo.call("create_chart", sql=sql, tables=TABLES, kind="map", x="a", y="b")
    assert reply.line("Areas") == areas


async def test_keys_that_fit_two_layers_are_settled_by_the_columns_name(demo):
    sql = "SELECT unnest(['0101', '0201']) AS {0}, 1 AS b"
    assert "as well as" in (await chart(demo, "map", sql.format("a")))[0].warnings[0]
    assert (await chart(demo, "map", sql.format("pgr"), x="pgr"))[0].line("Areas").startswith("Prognoseräume")


async def test_a_map_reports_what_did_not_match(demo):
    reply, spec = await chart(
        demo, "map", "SELECT replace(bezirk, 'Mitte', 'Atlantis') AS a, area_km2 AS b FROM bezirke"
    )
    assert "Atlantis" in reply.warnings[0] and "1 of the 12" in reply.warnings[1]
    assert "39.4" in reply.warnings[0] and "„Atlantis“ mit dem Wert 39,4" in " ".join(spec["title"]["text"])
    assert {feature["x"]: feature["y"] for feature in spec["layer"][0]["data"]["values"]}["08"] == 44.93


@pytest.mark.parametrize(
    ("kind", "sql", "error", "said"),
    [
        ("bar", "SELECT BEZ AS a, E_E AS b FROM e", "validation", "GROUP BY"),
        ("map", "SELECT BEZ AS a, E_E AS b FROM e", "validation", "GROUP BY"),
        ("bar", "SELECT 1 AS a, 'x' AS b", "validation", "numbers"),
        ("bar", "SELECT 1 AS a, 2 AS c", "validation", 'no column "b"'),
        ("bar", "SELECT 1 AS a, 2 AS b WHERE false", "validation", "no rows"),
        ("pie", "SELECT 'x' AS a, -2 AS b", "validation", "negative"),
        ("map", "SELECT 'Atlantis' AS a, 2 AS b", "validation", "names no areas"),
        ("bar", "SELECT range AS a, 1 AS b FROM range(101)", "too_large", "LIMIT"),
        ("scatter", "SELECT range AS a, 1 AS b FROM range(50001)", "too_large", "50,000"),
    ],
)
async def test_a_chart_that_would_mislead_is_refused(demo, kind, sql, error, said):
    assert said in await demo.refusal(error, "create_chart", sql=sql, tables=TABLES, kind=kind, x="a", y="b")


async def test_odd_names_and_labels_are_only_text(demo):
    name = "a.b['c'] <i>"
    _, spec = await chart(
        demo, "bar", f'SELECT \'<image href="x"/>\' AS "{name}", 2 AS b', x=name, title="</svg> & {{x}}"
    )
    assert spec["data"]["values"] == [{"x": '<image href="x"/>', "y": 2}]
