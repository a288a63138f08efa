"""Search in a crawled portal: inside tables, by what opens, and with true filters."""

import ast
import re
import shutil

import pytest

from tests.crawling import crawled, emptied, find, workbook
from tests.harness import eventually, loopback_portal, server

PLAIN = "Ort;Anzahl\nNord;1\nSüd;2"


def publish_all(portal):
    publish, file = portal.data.publish, portal.file

    def dead(format="CSV"):
        return {"url": f"{portal.url}/files/gone", "format": format}

    picture = {"url": f"{portal.url}/wms", "format": "WMS"}
    sheets = {
        f"Funde_{year}": [["Ort", "Regen- schirme", "Zahnspangen"], ["Nord", year, 1], ["Süd", 2, 3]]
        for year in (2021, 2022, 2023)
    }
    publish("fundbuero", "Fundbüro", file(workbook(**sheets), "xlsx"))
    publish("abgaben", "Abgaben", file(PLAIN), file("Art;Euro\nSalzzoll;5\nBrückenzoll;7\nKröten-Unfall;1"))
    publish("salzzoll", "Salzzoll", dead())
    publish("kroeten", "Unfälle", file("Ort;Kröten;Igel\nNord;1;2\nSüd;3;4"))
    publish("notizen", "Notizen", file("Text;Anzahl\nIgelunfälle;1\nSonstiges;2"))
    publish("teiche-alt", "Teiche", dead(), date_updated="2025-09-01")
    publish("teiche", "Teiche", file(PLAIN), date_updated="2020-01-01")
    publish("moore-wms", "Moore - [WMS]", picture)
    publish("moore-csv", "Moore", dead())
    publish("duenen-nord", "Dünen Nord", dead())
    publish("duenen-west", "Dünen West", picture)
    publish("duenen-sued", "Dünen Süd", file(PLAIN))
    publish("sand", "Sand", file(PLAIN), notes="Auch von Dünen.")
    publish("heide", "Heide", dead(""), notes="Kein Leerstand.")
    publish("stall", "Ställe", file("Ort;Leerstandsquote;Abgaben von Molkereien\nNord;1;2\nSüd;3;4"))
    publish("stall-alt", "Ställe und Scheunen", file(PLAIN))
    publish("pegel", "Pegel Ost", file("Datum;Wert\n2019-03-01;1\n2020-03-01;2"))
    publish("pegel-2024", "Pegel West 2024", file(PLAIN))
    publish("romane", "Romane", file("Titel;Seiten\nDer Zauberlehrling;100\nDie Nebelkrähe;200"))
    publish("namen", "Häufige Vornamen", file("Vorname;Anzahl\nEmilia;5\nNoah;4"))
    for side in ("Nord", "Ost", "West"):
        publish(f"kaehne-{side.lower()}", f"Kähne {side}", picture)
    for year in range(2012, 2027):
        publish(f"ernte-{year}", f"Ernte {year}", dead() if year in (2012, 2026) else file(PLAIN))
    publish("nester", "Nester", *(file(PLAIN) | {"name": f"Nester {year}"} for year in (2018, 2019, 2020)))
    authors = ["Land Berlin", "Landesdenkmalamt Berlin", "Bezirksamt Pankow", "Bezirksamt Pankow von Berlin"]
    for number, author in enumerate([*authors, *(f"Verein {letter}" for letter in "ABCDEFGH")]):
        licence = "CC BY 4.0" if number % 2 else "CC0"
        publish(
            f"tore-{number}",
            f"Tore {'xyz'[number % 3] * (number + 2)}",
            dead("XLSX"),
            author=author,
            license_title=licence,
        )


@pytest.fixture(scope="module")
async def known(tmp_path_factory):
    async with loopback_portal() as portal:
        publish_all(emptied(portal))
        async with crawled(portal, tmp_path_factory.mktemp("known")) as site:
            yield site


async def opened(site, reply):
    call = ast.parse(reply.line("Open it").strip("`"), mode="eval").body
    return await site.call(call.func.id, **{keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords})


@pytest.mark.parametrize(
    ("query", "year"), [("Regenschirm", 2023), ("Regenschirme 2021", 2021), ("Schirme 2022", 2022)]
)
async def test_a_hit_names_its_sheet_and_column_and_the_call_that_opens_it(known, query, year):
    reply = await find(known, query)
    assert reply.ids == ["fundbuero"]
    assert reply.line("Found in").startswith(f'sheet "Funde_{year}", column "Regen- schirme" (2 rows')
    assert (await opened(known, reply)).rows[0][1] == str(year)


async def test_a_row_label_leads_to_its_resource(known):
    reply = await find(known, "Brückenzoll", limit=1)
    assert reply.line("Found in").startswith('"Brückenzoll" in column "Art"') and reply.line("Match") == "Good"
    assert ["Brückenzoll", "7"] in (await opened(known, reply)).rows


async def test_a_title_weighs_more_than_a_card_even_with_a_dead_link(known):
    reply = await find(known, "Salzzoll")
    assert reply.ids == ["salzzoll", "abgaben"] and reply.line("Access").startswith("dead link on 20")


async def test_a_compound_in_one_cell_does_not_hide_the_table_of_its_halves(known):
    assert set((await find(known, "Igelunfälle")).ids) == {"kroeten", "notizen"}


@pytest.mark.parametrize(
    ("query", "column"), [("Stallleerstand", "Leerstandsquote"), ("Molkereiabgabe", "Abgaben von")]
)
async def test_both_halves_of_a_compound_beat_one_in_a_title(known, query, column):
    reply = await find(known, query)
    assert reply.ids[0] == "stall" and f'column "{column}' in reply.line("Found in")
    assert "Nothing fits" not in reply.text


async def test_a_year_is_found_in_the_rows_of_an_undated_dataset(known):
    reply = await find(known, "Pegel 2019")
    assert reply.ids == ["pegel", "pegel-2024"] and "Nothing on this topic" not in reply.text


async def test_titles_in_a_column_of_keys_are_found(known):
    assert (await find(known, "Nebelkrähe")).ids == ["romane"]


async def test_a_first_name_leads_to_the_lists_of_names_though_no_card_holds_it(known):
    reply = await find(known, "Emilia")
    assert reply.ids == ["namen"] and "Found in" not in reply.text


async def test_a_dead_link_of_no_format_is_not_called_a_document(known):
    assert (await find(known, "Heide")).line("Access").startswith("dead link")


async def test_among_equals_what_opens_leads_and_the_others_are_labelled(known):
    reply = await find(known, "Dünen")
    assert reply.ids[0] == "duenen-sued" and reply.ids[-1] == "sand"
    labels = dict(zip(reply.ids, re.findall(r"\*\*Access\*\*: ([a-z ,]+?)(?: on |$)", reply.text, re.M), strict=True))
    assert (labels["duenen-nord"], labels["duenen-west"]) == ("dead link", "map picture, no data")
    assert (await find(known, "Dünen", readable=True)).ids == ["duenen-sued", "sand"]


async def test_three_pictures_do_not_keep_a_table_out_of_sight(known):
    assert (await find(known, "Kähne Zahnspangen", limit=3)).ids.count("fundbuero") == 1


async def test_what_fails_never_stands_for_a_twin_or_year_that_works(known):
    twins = await find(known, "Teiche")
    assert twins.ids == ["teiche"] and "teiche-alt (does not open)" in twins.line("Same title")
    assert (await find(known, "Ernte")).ids == ["ernte-2025"]
    details = await known.call("get_dataset_details", dataset_id="teiche-alt")
    assert 'fetch_dataset_data(dataset_id="teiche")' in details.text


@pytest.mark.parametrize(
    ("query", "first", "last"), [("Ernte", 2013, 2025), ("Nester", 2018, 2020), ("Fundbüro", 2021, 2023)]
)
async def test_a_series_in_datasets_files_or_sheets_says_how_to_get_all_of_it(known, query, first, last):
    reply = await find(known, query, limit=1)
    assert f"`years=[{first}, {last}]`" in reply.text
    whole = await known.sql(
        "SELECT count(DISTINCT year) FROM t", t={"dataset_id": reply.ids[0], "years": [first, last]}
    )
    assert whole.rows == [[str(last - first + 1)]]


async def test_a_lone_table_is_no_series(known):
    assert "All years" not in (await find(known, "Teiche")).text


def hits(reply):
    return int(re.match(r"# (\d+) hit", reply.text)[1])


def facets(reply):
    lines = re.findall(r"^- (\w+): (.*)", reply.text.partition("**Narrow by**")[2].partition("\n\n")[0], re.M)
    return {name: re.findall(r"(?:^|; )(.+?) \((\d+)\)(?=;|$)", values) for name, values in lines}


@pytest.mark.parametrize("asked", [{"query": ""}, {"query": "Tore Ernte Dünen", "readable": False}])
async def test_a_facets_count_is_the_number_of_hits_that_choosing_it_gives(known, asked):
    offered = facets(await find(known, **asked))
    assert offered.keys() >= {"organization", "format", "year", "licence", "readable"}
    for name, values in offered.items():
        for text, count in values:
            value = int(text) if name == "year" else text == "true" if name == "readable" else text
            assert hits(await find(known, **asked | {name: value}, limit=1)) == int(count), (name, value)


async def test_an_exact_publisher_is_that_one_and_its_spellings_are_one(known):
    assert (await find(known, "", organization="Land Berlin")).ids == ["tore-0"]
    assert set((await find(known, "", organization="Bezirksamt Pankow")).ids) == {"tore-2", "tore-3"}


async def test_years_are_all_there_in_order_and_a_cut_list_says_so(known):
    reply = await find(known, "")
    assert [int(year) for year, _ in facets(reply)["year"]] == list(range(2026, 2011, -1))
    assert re.search(r"- organization: .*; … and 7 more", reply.text)
    assert len((await known.call("get_portal_stats", values_of="organization")).rows) == 12


async def test_a_filter_that_empties_the_result_is_named(known):
    reply = await find(known, "Moore", readable=True, licence="CC0 (Beispieldaten)")
    assert not reply.ids and "The filter on readable leaves no hit" in reply.text
    assert "Nothing fits" not in reply.text


async def test_without_a_crawler_it_learns_from_users_and_cards_outlive_their_tables(own_portal, tmp_path):
    emptied(own_portal).data.publish("funde", "Fundbüro", own_portal.file("Ort;Zahnspangen\nNord;1"))
    own_portal.data.publish("moore", "Moore", {"url": f"{own_portal.url}/files/gone", "format": "CSV"})

    async def is_found():
        return (await find(site, "Zahnspange")).ids == ["funde"]

    async with server(**own_portal.settings(tmp_path)) as site:
        assert not await is_found() and "Access" not in (await find(site, "Moore")).text
        await site.refusal("upstream", "get_schema", dataset_id="moore")
        await site.call("get_schema", dataset_id="funde")
        await eventually(is_found)
    for folder in tmp_path.glob("*/tables-*/"):
        shutil.rmtree(folder)
    async with server(**own_portal.settings(tmp_path)) as site:
        at_once = await find(site, "Zahnspange")
        assert at_once.ids == ["funde"] or "does not yet look inside tables" in at_once.text
        assert "No dataset mentions" not in at_once.text
        await eventually(is_found)
        assert "does not yet" not in (await find(site, "Zahnspange")).text
        assert (await find(site, "Moore")).line("Access").startswith("dead link")
