import re

import pytest
import sqlglot
from hypothesis import given
from hypothesis import strategies as st
from pyproj import Geod

from app.berlin.districts import DISTRICTS, district_id
from app.core.failures import Invalid
from app.sql import engine
from app.sql.correction import correct_columns
from app.sql.near_names import close_matches
from app.sql.spatial.space import Space
from app.tables.views import Rows
from app.tools.replies.grids import fitted_grid
from tests.harness import refused, server

PEOPLE, THEFTS, ATLAS = "einwohner-lor-2024", "fahrraddiebstahl", "kriminalitaetsatlas"
COLUMNS = ["SCHADENSHOEHE", "Erlaubte Plätze", "tatzeit_anfang", "Bezirksname"]


def corrected(sql, columns=COLUMNS):
    return correct_columns(sql, sqlglot.parse_one(sql, dialect="duckdb"), {"t": columns})[0]


async def test_the_schema_describes_and_its_query_runs(demo):
    reply = await demo.call("get_schema", dataset_id=ATLAS)
    raub = next(row for row in reply.rows if row[0] == "Raub")
    assert raub[1:3] == ["integer", "0"] and int(raub[4].split()[-1]) < 200
    assert "LOR-Schlüssel" in reply.line("Join keys") and "leave out 1 total row" in reply.text
    sql = re.search(r'sql="(.*)", tables', reply.text)[1].replace('\\"', '"')
    assert not (await demo.sql(sql, t={"dataset_id": ATLAS, "table": "Fallzahlen_2024"})).warnings


async def test_joins_windows_and_credit(demo):
    sql = (
        "SELECT bezirk, rank() OVER (ORDER BY sum(E_E) DESC), sum(E_E) FROM e JOIN bezirke ON BEZ = bezirk_id "
        "GROUP BY 1 ORDER BY 2"
    )
    reply, people = await demo.sql(sql, e=PEOPLE), await demo.records(PEOPLE)
    assert [row[1] for row in reply.rows] == [str(n) for n in range(1, 13)]
    assert sum(int(row[2]) for row in reply.rows) == sum(row["E_E"] for row in people)
    assert "Licence: CC0" in reply.text and "dl-de-zero" in reply.text


async def test_built_in_areas_and_macros(demo):
    reply = await demo.sql(
        "SELECT plr_name, bzr_id, pgr_id, bezirk_id, (SELECT count(*) FROM bezirksregionen_2019), (SELECT "
        "min(ortsteil_id) FROM ortsteile) FROM planungsraeume LIMIT 1"
    )
    assert reply.rows == [["Mitte Nordwest", "011001", "0110", "01", "24", "0101"]]
    spellings = [
        "Neukoelln",
        "NEUKÖLLN",
        "08 - Neukölln",
        "Bezirk Neukölln",
        "8",
        "008",
        "8.0",
        "Nk",
        "13",
        "-8",
        "0.8",
        "Berlin",
    ]
    reply = await demo.sql(f"SELECT bezirk_id(s) FROM unnest({spellings}) AS x(s)")
    assert [row[0] or None for row in reply.rows] == list(map(district_id, spellings)) == ["08"] * 8 + [None] * 4
    assert (await demo.sql("SELECT count(*) FROM bezirke WHERE bezirk_id(bezirk) = bezirk_id")).rows == [
        [str(len(DISTRICTS))]
    ]
    ((metres,),) = (await demo.sql("SELECT distance_m(13.1, 52.4, 13.7, 52.6)")).rows
    assert float(metres) == pytest.approx(Geod(ellps="WGS84").inv(13.1, 52.4, 13.7, 52.6)[2], abs=1)


async def test_values_are_shown_plainly(demo):
    reply = await demo.sql(
        "SELECT 0.1::DOUBLE + 0.2 a, 1e15 a, 1e-7, sum(9007199254740993), 1.50, DATE '2024-02-01', [1, 2], "
        "INTERVAL 1 DAY, NULL, 'inf'::DOUBLE"
    )
    assert reply.rows == [
        ["0.3", "1000000000000000", "0.0000001", "9007199254740993", "1.5", "2024-02-01", "[1, 2]", "1 day", "", ""]
    ]
    assert "infinite" in reply.warnings[0]


async def test_a_cut_result_says_how_much_and_links_to_all(demo):
    reply = await demo.call(
        "query_data",
        sql="SELECT * FROM t ORDER BY SCHADENSHOEHE DESC;",
        tables={"t": {"dataset_id": THEFTS}},
        format="json",
    )
    assert len(reply.text) <= 20_000 and f"{len(reply.rows)} of 1,500 rows" in reply.text
    amounts = [row["SCHADENSHOEHE"] for row in (await reply.file()).json()]
    assert len(amounts) == 1_500 and amounts == sorted(amounts, reverse=True)
    assert [int(row[3]) for row in reply.rows] == amounts[: len(reply.rows)]


@given(st.integers(1, 40), st.integers(0, 60), st.integers(0, 3_000), st.integers(1_000, 8_000))
def test_a_grid_keeps_its_budget_and_owns_up(width, height, length, budget):
    rows = Rows(
        height,
        {f"c{n}": "text" for n in range(width)},
        [(str(n), *["|" * length] * (width - 1)) for n in range(height)],
        [],
    )
    grid = fitted_grid(rows, budget)
    lines = grid.text.splitlines()[2:]
    assert len(grid.text) <= budget and min(height, 10) <= grid.rows == len(lines)
    assert [line.split()[1] for line in lines] == [str(n) for n in range(grid.rows)]
    assert (len(grid.columns) < width) == any("not shown" in note for note in grid.notes)
    assert ("…" in grid.text) == any("shortened" in note for note in grid.notes)


async def test_a_clear_slip_is_corrected_and_reported(demo):
    reply = await demo.sql(
        "SELECT 'SCHADENSHOHE' AS wort, max(x.SCHADENSHOHE) > 0 AS hoch FROM t x ORDER BY hoch", t=THEFTS
    )
    assert (
        reply.rows == [["SCHADENSHOHE", "true"]]
        and 'Corrected the column "SCHADENSHOHE" to "SCHADENSHOEHE"' in reply.text
    )


async def test_an_unclear_name_lists_the_candidates(demo):
    said = await demo.refusal(
        "validation", "query_data", sql="SELECT sum(E_EX) FROM e", tables={"e": {"dataset_id": PEOPLE}}
    )
    assert '"E_EM"' in said and '"E_EW"' in said


@pytest.mark.parametrize(
    ("wanted", "known"),
    [
        ("E_EM", "E_EW"),
        ("Ansatz 2023", "Ansatz 2024"),
        ("anzahl_m", "anzahl_w"),
        ("preis_min", "preis_max"),
        ("XKOORDINATE", "YKOORDINATE"),
        ("Anteil %", "Anteil"),
        ("E_E1_12", "E_E11_2"),
    ],
)
def test_names_that_differ_in_meaning_are_no_match(wanted, known):
    assert close_matches(wanted, [known]) == []


@given(st.sampled_from(COLUMNS), st.data())
def test_a_dropped_letter_is_mended_and_nothing_else_is_touched(name, data):
    at = data.draw(st.sampled_from([at for at in range(1, len(name)) if name[at].isalpha()]))
    slip = name[:at] + name[at + 1 :]
    template = "SELECT 'ä{slip}', t.\"{name}\" AS wert /* {slip} */ FROM t WHERE \"{name}\" <> '{slip}' ORDER BY wert"
    assert corrected(template.format(name=slip, slip=slip)) == template.format(name=name, slip=slip)
    as_alias = f'SELECT 1 AS "{slip}" FROM t ORDER BY "{slip}"'
    assert corrected(as_alias) == as_alias


@pytest.mark.parametrize(
    ("sql", "said"),
    [
        ("SELECT count(*) FROM e JOIN o USING (RAUMID)", "LOR until 2020"),
        ("SELECT count(*) FROM e, o WHERE e.RAUMID = o.RAUMID", "48 of the 48"),
        ("WITH a AS (FROM e WHERE BEZ <> '03') SELECT count(*) FROM t LEFT JOIN a ON RAUMID = LOR", '"03100101"'),
        ("SELECT sum(E_E) FROM e JOIN t ON BEZ = left(LOR, 2)", "The join repeats rows"),
        ("SELECT count(*) FROM e JOIN bezirke ON bezirk = BEZ", "12 of the 12"),
        ("SELECT count(*) FROM t JOIN e ON LOR = RAUMID WHERE BEZ = '03'", None),
        ("SELECT count(*) FROM (FROM e WHERE BEZ = '03') x JOIN bezirke b ON b.bezirk_id = x.BEZ", None),
        ("SELECT count(*) FROM t JOIN e ON LOR = RAUMID JOIN bezirke ON bezirk_id = BEZ", None),
        ("SELECT count(*) FROM e ANTI JOIN o USING (RAUMID)", "None of the 48"),
    ],
)
async def test_keys_without_a_partner_are_warned_of(demo, sql, said):
    warnings = (await demo.sql(sql, e=PEOPLE, o="einwohner-lor-2019", t=THEFTS)).warnings
    assert said in warnings[0] if said else not warnings


@pytest.mark.parametrize(
    ("sql", "advice"),
    [
        ("SELECT sum(BEZ) FROM e", "text column"),
        ("SELECT BEZ, sum(E_E) FROM e", "GROUP BY ALL"),
        ("SELECT * FROM einwohner", "tables argument"),
        ("SELECT E_E / (E_E - E_E) FROM e", "nullif"),
        ("SELECT 'infinity'::DATE", "outside the years"),
        ("SELECT FROM WHERE", "double quotes"),
        ('SELECT * FROM e WHERE BEZ = "Mitte"', "single quotes"),
    ],
)
async def test_errors_say_how_to_mend_the_query(demo, sql, advice):
    assert advice in await demo.refusal("validation", "query_data", sql=sql, tables={"e": {"dataset_id": PEOPLE}})


async def test_limits_on_the_query(demo):
    assert "4,000" in await demo.refusal("validation", "query_data", sql="SELECT 1" + " " * 4_000)
    assert "8 tables" in await demo.refusal(
        "validation", "query_data", sql="SELECT 1", tables={f"t{n}": {"dataset_id": PEOPLE} for n in range(9)}
    )
    assert "plain names" in await demo.refusal(
        "validation", "query_data", sql="SELECT 1", tables={'a"; --': {"dataset_id": PEOPLE}}
    )


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM read_text('{secret}')",
        "SELECT * FROM '{secret}'",
        "SELECT * FROM read_csv('{url}')",
        "SELECT * FROM bezirke, LATERAL glob('{folder}/*')",
        "COPY bezirke TO '{folder}/out.csv'",
        "ATTACH '{folder}/out.db'",
        "SELECT 1; SELECT 2",
        "SET threads = 64",
        "LOAD json",
        "SELECT * FROM ST_Read('{secret}')",
        "SELECT ST_Area(geom) FROM bezirke, ST_Read('{url}')",
        "SELECT ST_Area(geom), content FROM bezirke, read_text('{secret}')",
        "PRAGMA database_list",
        "SELECT * FROM query('SELECT 1')",
        "SELECT current_setting('secret_directory')",
        "CREATE MACRO bezirk_id(x) AS 1",
    ],
)
async def test_the_sandbox_reaches_nothing(site, portal, tmp_path, sql):
    (secret := tmp_path / "secret.csv").write_text("a\nsesame")
    url = portal.file("a\nsesame")["url"]
    assert "sesame" not in await site.refusal(
        "validation", "query_data", sql=sql.format(secret=secret, folder=tmp_path, url=url)
    )
    assert list(tmp_path.iterdir()) == [secret] and not portal.requests[url.removeprefix(portal.url)]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM read_text('{secret}')",
        "SELECT * FROM glob('{folder}/*')",
        "COPY (SELECT 1) TO '{folder}/out.csv'",
        "ATTACH '{folder}/out.db'",
        "SET threads = 64",
        "INSTALL spatial",
    ],
)
@pytest.mark.parametrize("space", [None, Space({}, {})], ids=["plain", "spatial"])
def test_the_engine_reaches_nothing_even_without_the_check_before_it(tmp_path, sql, space):
    (secret := tmp_path / "secret.csv").write_text("a\nsesame")
    with refused(Invalid, "disabled|locked"), engine.session({}, space) as session:
        session.connection.execute(sql.format(secret=secret, folder=tmp_path)).fetchall()
    assert list(tmp_path.iterdir()) == [secret]


async def test_a_reply_has_the_remarks_on_the_table_and_on_the_columns_used(site, portal):
    rows = "Angaben in 1000 Euro\n\nOrt;Ausgaben;Stellen;Miete\nMitte;5;-;1.234\nPankow;6;3;5.678\nBuch;7;4;1.111\n"
    name = portal.dataset(portal.file(rows) | {"name": "Nord"}, portal.file(rows) | {"name": "Süd"})
    spending, posts, rent = [
        await site.sql(f"SELECT sum({c}) FROM t", t=name) for c in ("Ausgaben", "Stellen", "Miete")
    ]
    assert "Angaben in 1000 Euro" in spending.text and "one of 2 of its kind" in spending.text
    assert "Stellen" not in spending.text and "Miete" not in spending.text
    assert "placeholder" in posts.text and len(posts.warnings) == 1
    assert "read as 1234" in " ".join(rent.warnings) and "placeholder" not in rent.text


def test_a_former_name_still_means_its_column():
    sql = 'SELECT sum("Besuche_2") FROM t'
    mended = correct_columns(
        sql, sqlglot.parse_one(sql), {"t": ["Besuche 2023", "Besuche 2024"]}, {"t": {"besuche_2": "Besuche 2024"}}
    )
    assert mended[0] == 'SELECT sum("Besuche 2024") FROM t'


@pytest.mark.parametrize(
    "sql", ["SELECT length(repeat('x', 3000000000))", "SELECT repeat('x', 600000) || range FROM range(400)"]
)
async def test_a_query_that_outgrows_its_memory_is_stopped_and_the_next_works(site, sql):
    await site.refusal("too_large", "query_data", sql=sql)
    assert (await site.sql("SELECT count(*) FROM bezirke")).rows == [["12"]]


async def test_an_endless_query_is_stopped_and_the_next_works(portal, tmp_path):
    async with server(**portal.settings(tmp_path), query_seconds=3) as own:
        await own.refusal("timeout", "query_data", sql="SELECT sum(hash(range)) FROM range(1000000000000)")
        assert (await own.sql("SELECT count(*) FROM bezirke")).rows == [["12"]]


async def test_a_query_does_not_see_an_earlier_ones_tables(demo):
    await demo.sql("SELECT 1 FROM e", e=PEOPLE)
    await demo.refusal("validation", "query_data", sql="WITH x AS (WITH e AS (SELECT 1) FROM e) SELECT * FROM e")


def test_memory_running_out_while_a_table_is_handed_over_is_not_blamed_on_the_query():
    class Exhausted:
        def __arrow_c_stream__(self, requested_schema=None):
            raise MemoryError

    with pytest.raises(MemoryError), engine.session({"t": Exhausted()}) as session:
        session.sql("SELECT count(*) FROM t").fetchall()
