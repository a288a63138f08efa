"""Finding places, and converting between the editions of the LOR."""

import logging

import pytest
import shapely
from starlette.responses import Response

from app.places import streets
from app.places.readings import readings_of
from app.tables.crosswalk import BLOCKS
from tests.harness import server

OLD, NEW = "lor_2019:a_lor_plr_2019", "lor_2021:a_lor_plr_2021"


async def down(_request):
    return Response(status_code=404)


@pytest.mark.parametrize(
    ("typed", "name", "number", "letter", "qualifiers"),
    [
        ("Musterstr. 72 e", "musterstrasse", 72, "e", ()),
        ("Muster-Straße Nr. 5-7, 10115 Berlin", "muster strasse", 5, "", ("10115",)),
        ("10115 Berlin, Musterweg 5a", "musterweg", 5, "a", ("10115",)),
        ("Rathaus, Musterweg 5 (Berlin-Köpenick)", "musterweg", 5, "", ("koepenick",)),
        ("12 Musterweg", "musterweg", 12, "", ()),
        ("Musterweg, 12", "musterweg", 12, "", ()),
        ("Straße des 17. Juni 135", "strasse des 17 juni", 135, "", ()),
        ("Straße des 17. Juni", "strasse des 17 juni", None, "", ()),
        ("Straße 614 12 in Britz", "strasse 614", 12, "", ("britz",)),
        ("Ku'damm 21", "kurfuerstendamm", 21, "", ()),
        ("PLZ 10115", "10115", None, "", ()),
        ("Berliner Straße 1", "berliner strasse", 1, "", ()),
    ],
)
def test_what_people_type_is_taken_apart(typed, name, number, letter, qualifiers):
    first = readings_of(typed)[0]
    assert (first.name, first.number, first.letter, first.qualifiers) == (name, number, letter, qualifiers)


def test_a_street_may_be_named_without_its_last_word():
    assert [reading.name for reading in readings_of("Warschauer 5")][:2] == ["warschauer", "warschauer strasse"]


@pytest.mark.parametrize(
    ("typed", "place", "match"),
    [
        ("Musterstraße 12", "Musterstraße 12, 10115 Mitte Nordwest", "exact"),
        ("musterstr.7 a, 10115 berlin", "Musterstraße 7A", "exact"),
        ("erika muster strasse 3", "Erika-Muster-Straße 3", "exact"),
        ("erikamusterstr 3", "Erika-Muster-Straße 3", "exact"),
        ("Grosse Probenstr 3", "Große Probenstraße 3", "exact"),
        ("Beispeilallee 3", "Beispielallee 3", "similar name"),
        ("Beispielalle", "Beispielallee, ", "similar name"),
        ("Mosterstraße 3", "Musterstraße 3", "similar name"),
        ("Musterstraße 8b", "Musterstraße 8,", "other letter"),
        ("Musterstraße 99", "Musterstraße 39,", "other number"),
        ("Musterstraße 9, Spandau", "Musterstraße 9,", "elsewhere"),
        ("Lindenweg 3, Köpenick", "Lindenweg 3, 12915 Treptow-Köpenick", "exact"),
        ("Lindenweg Spandau", "Lindenweg, Spandau", "exact"),
        ("Musterplatz", "Musterplatz", "exact"),
        ("S-Bahnhof Musterkreuz", "S+U Musterkreuz Bhf", "exact"),
        ("Beispielpark", "U Beispielpark", "exact"),
        ("Neukolln", "Neukölln (Bezirk)", "exact"),
        ("Prognoseraum Neukölln", "Neukölln (0810)", "exact"),
        ("10115", "10115", "exact"),
        ("03100101", "Pankow Nordwest (03100101)", "exact"),
    ],
)
async def test_a_place_is_found_as_typed_and_again_by_its_label(demo, typed, place, match):
    first = (await demo.call("find_place", query=typed)).rows[0]
    assert first[0].startswith(place) and first[-1] == match
    again = await demo.call("find_place", query=first[0])
    assert again.rows[0][:-1] == first[:-1] and not again.warnings


async def test_a_place_has_its_area_keys_and_its_geometry(demo):
    reply = await demo.call("find_place", query="Erika-Muster-Straße 1")
    found = dict(zip(*reply.table[:2], strict=True))
    assert (found["kind"], found["bezirk_id"], found["plr_id"]) == ("address", "08", "08100101")
    reply = await demo.sql(
        "SELECT round(ST_X(place('Erika-Muster-Straße 1')), 6), "
        "round(ST_Distance(place('Erika-Muster-Straße 1'), place('erika muster str 11'))), "
        "round(ST_Area(place('Spandau')) / ST_Area(geom), 3) FROM bezirke WHERE bezirk_id = '05'"
    )
    assert reply.rows == [[found["lon"], "200", "1"]] and not reply.warnings
    assert "was taken as Erika-Muster-Straße 11, " in reply.text


async def test_a_name_is_never_guessed_in_silence(demo):
    said = await demo.refusal("validation", "query_data", sql="SELECT place('Lindenweg 3')")
    assert "Spandau" in said and "Köpenick" in said
    assert "several places" in (await demo.call("find_place", query="Lindenweg")).warnings[0]
    assert "Musterstraße 40" in await demo.refusal("not_found", "query_data", sql="SELECT place('Musterstraße 41')")
    await demo.refusal("not_found", "query_data", sql="SELECT place('Musterstraße 4, Spandau')")
    await demo.refusal("not_found", "find_place", query="*?! <Literal> 5")
    assert "taken as Musterstraße 4," in (await demo.sql("SELECT place('Mustrstraße 4')")).warnings[0]


async def test_only_the_street_is_fetched_once_and_nothing_is_logged(own_portal, tmp_path, caplog):
    asked = []

    async def watch(request):
        asked.append(dict(request.query_params))

    own_portal.overrides["/services/wfs/adressen_berlin"] = watch
    async with server(**own_portal.settings(tmp_path)) as own:
        with caplog.at_level(logging.DEBUG, "app"):
            await own.call("find_place", query="Beispielallee 33")
            fetches = [query for query in asked if query["request"] == "GetFeature"]
            await own.sql("SELECT place('Beispielallee 34')")
    assert fetches and all("PropertyIsLike" in query["filter"] and "33" not in query["filter"] for query in fetches)
    assert len([query for query in asked if query["request"] == "GetFeature"]) == len(fetches)
    logged = [str(vars(record)) for record in caplog.records if record.name.startswith("app")]
    assert logged and not any("eispielallee" in line for line in logged)


async def test_a_register_that_is_down_is_not_taken_for_an_unknown_address(own_portal, tmp_path):
    own_portal.overrides[f"/services/wfs/{streets.LAYER.partition(':')[0]}"] = down
    async with server(**own_portal.settings(tmp_path)) as own:
        assert "cannot be searched now" in await own.refusal("upstream", "find_place", query="Musterstraße 1")
        reply = await own.call("find_place", query="Spandau")
    assert reply.rows[0][1] == "Bezirk" and "could not be searched" in reply.warnings[0]


@pytest.mark.parametrize("has_blocks", [True, False])
async def test_the_crosswalk_shares_an_area_by_where_people_live(own_portal, tmp_path, has_blocks):
    def strip(west, east):
        return shapely.box(390_000 + west, 5_820_000, 390_000 + east, 5_821_000)

    def areas(**strips):
        return [({"plr_id": key[1:], "plr_name": key}, strip(*ends)) for key, ends in strips.items()]

    data = own_portal.data
    data.layer(OLD, "alt", areas(k01011101=(0, 1_000), k01011102=(1_000, 2_000)))
    # The last border is drawn a metre off.
    data.layer(NEW, "neu", areas(k01100101=(0, 250), k01100102=(250, 1_001), k01100103=(1_001, 2_000)))
    data.layer(BLOCKS, "Blöcke", [({"EW2018": 600}, strip(0, 100)), ({"EW2018": 400}, strip(200, 300))])
    if not has_blocks:
        own_portal.overrides[f"/services/wfs/{BLOCKS.partition(':')[0]}"] = down
    async with server(**own_portal.settings(tmp_path)) as own:
        reply = await own.sql(
            "SELECT plr_id_2019, plr_id_2021, round(resident_share, 2), round(area_share, 2) FROM lor_crosswalk"
        )
    shares = ("0.8", "0.2") if has_blocks else ("0.25", "0.75")
    assert reply.rows == [
        ["01011101", "01100101", shares[0], "0.25"],
        ["01011101", "01100102", shares[1], "0.75"],
        ["01011102", "01100103", "1", "1"],
    ]
    assert "an estimate" in reply.text
    assert ["only the share of the area" in warning for warning in reply.warnings] == [True] * (not has_blocks)


CARRIED = "FROM t JOIN lor_crosswalk c ON c.plr_id_{} = RAUMID GROUP BY c.plr_id_{} ORDER BY 1"
FORWARDS, BACKWARDS = CARRIED.format(2019, 2021), CARRIED.format(2021, 2019)


@pytest.mark.parametrize(
    ("sql", "years", "warning"),
    [
        (f"SELECT sum(E_E * resident_share) {FORWARDS}", [2020, 2020], None),
        (f"SELECT sum(E_EM * resident_share) / sum(E_E * resident_share) {FORWARDS}", [2020, 2020], None),
        (f"SELECT sum(E_E) {FORWARDS}", [2020, 2020], "sum(E_E * resident_share)"),
        (f"SELECT sum(E_EM / E_E * resident_share) {FORWARDS}", [2020, 2020], "gives no rate"),
        (f"SELECT sum(E_E * resident_share) {FORWARDS}", [2019, 2020], "is a stock"),
        (f"SELECT sum(E_E * resident_share) {BACKWARDS}", [2024, 2024], "only from old to new"),
    ],
)
async def test_a_wrong_use_of_the_crosswalk_is_warned_of(demo, sql, years, warning):
    reply = await demo.sql(sql, t={"dataset_id": "einwohner-lor-2024", "years": years})
    assert warning in reply.warnings[0] if warning else reply.warnings == []
