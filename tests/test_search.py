from datetime import date

import pytest

from app.catalog.models import dataset_from_ckan
from app.core.failures import Invalid
from app.search.filters import Filters
from app.search.glossary import GLOSSARY
from app.search.index import SearchIndex
from app.search.ranking import search
from app.wording import word
from tests.harness import refused, server


def index(*entries):
    records = [{"title": entry} if isinstance(entry, str) else entry for entry in entries]
    return SearchIndex([dataset_from_ckan({"name": f"d{number}"} | record) for number, record in enumerate(records)])


def titles(among, query, sort="relevance", **filters):
    return [hit.dataset.title for hit in search(among, query, Filters(**filters), sort).hits]


def offering(format):
    return {"resources": [{"format": format, "url": "http://127.0.0.1/x"}]}


CATALOGUE = index(
    "Straßenbäume",
    "Wohngebäude",
    "Nichtwohngebäude",
    "Gebäude",
    "Bevölkerung",
    "Versiegelungsgrad",
    "Radverkehr",
    "Verkehr",
    "Parken",
    "Parkraumbewirtschaftung",
    "Parkanlagen",
    "Mietspiegel",
    "Lichtsignalanlagen",
    "Weihnachtsmärkte",
    "Datenschutz",
    "Toiletten",
    "Entsiegelung",
    "Siegelung",
)


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("strassenbaeume", "Straßenbäume"),
        ("STRASSENBAUM", "Straßenbäume"),
        ("Wo stehen in Berlin die Straßenbäume?", "Straßenbäume"),
        ("Wohn", "Wohngebäude"),
        ("Weihnachtsmarktliste", "Weihnachtsmärkte"),
        ("Bevölkerungszahl", "Bevölkerung"),
        ("Weinachtsmarkt", "Weihnachtsmärkte"),
        ("Mieten", "Mietspiegel"),
        ("What data is there on traffic lights?", "Lichtsignalanlagen"),
        ("Ampel", "Lichtsignalanlagen"),
        ("Datenschutz", "Datenschutz"),
        ("WCs", "Toiletten"),
    ],
)
def test_words_find_what_they_mean(query, first):
    assert titles(CATALOGUE, query)[0] == first


@pytest.mark.parametrize(
    ("query", "wanted", "unwanted"),
    [
        ("Rad", "Radverkehr", "Versiegelungsgrad"),
        ("Park", "Parkanlagen", "Parken"),
        ("Park", "Parkanlagen", "Parkraumbewirtschaftung"),
        ("Parken", "Parken", "Parkanlagen"),
        ("Wohngebäude", "Wohngebäude", "Nichtwohngebäude"),
        ("Siegelung", "Siegelung", "Entsiegelung"),
        ("Verkehr -Radverkehr", "Verkehr", "Radverkehr"),
    ],
)
def test_false_friends_and_negations_stay_out(query, wanted, unwanted):
    found = titles(CATALOGUE, query)
    assert wanted in found and unwanted not in found


def test_title_over_tags_over_notes():
    among = index({"title": "C", "notes": "Imker"}, {"title": "B", "tags": [{"name": "Imker"}]}, "Imker")
    assert [(hit.dataset.title, hit.match) for hit in search(among, "Imker", Filters()).hits] == [
        ("Imker", "Top"),
        ("B", "Good"),
        ("C", "Partial"),
    ]


def test_more_words_over_fewer_and_exact_over_expanded():
    among = index("Imker", "Honig", {"title": "Honig vom Dach", "notes": "Imker"})
    assert titles(among, "Imker Honig")[0] == "Honig vom Dach"
    assert titles(index("Lichtsignalanlagen", "Ampeln"), "Ampel") == ["Ampeln", "Lichtsignalanlagen"]


def test_among_equals_the_newest_and_the_readable():
    assert titles(index("Imker Nord 2015", "Imker Süd 2022"), "Imker")[0] == "Imker Süd 2022"
    assert (
        titles(index({"title": "Imker Nord"} | offering("PDF"), {"title": "Imker Süd"} | offering("CSV")), "Imker")[0]
        == "Imker Süd"
    )


def test_series_and_twins_are_one_hit():
    among = index(
        *(
            {"title": f"Lärm {year} - [{kind}]"} | offering(kind)
            for year in (2012, 2022, 2017)
            for kind in ("WMS", "WFS")
        )
    )
    assert titles(among, "Lärm") == ["Lärm 2022 - [WFS]"]
    assert titles(among, "Lärm 2017") == titles(among, "Lärm", year=2017) == ["Lärm 2017 - [WFS]"]
    assert titles(among, "Lärm", format="wms") == ["Lärm 2022 - [WMS]"]
    future = search(among, "Lärm 2031", Filters())
    assert future.hits[0].dataset.title == "Lärm 2022 - [WFS]" and "newest" in word(future.year_note)


def test_a_district_narrows_and_does_not_drown():
    among = index("Spielplätze in Pankow", "Spielplätze in Spandau", "Spielplätze", "Haushalt Spandau")
    assert titles(among, "Spielplätze Spandau") == ["Spielplätze in Spandau", "Spielplätze", "Spielplätze in Pankow"]
    assert set(titles(among, "Spandau")) == {"Haushalt Spandau", "Spielplätze in Spandau"}


def test_filters_and_sorts():
    among = index(
        {
            "title": "Zahlen 2020",
            "author": "Senatsverwaltung für Finanzen",
            "date_updated": "2024-05-01",
            "tags": [{"name": "Geld"}],
        },
        {
            "title": "Bäume 2023",
            "author": "Bezirksamt Neukölln von Berlin",
            "date_updated": "2023-01-01",
            "groups": [{"name": "umwelt", "title": "Umwelt und Klima"}],
        },
    )
    for spelling in ("SenFin", "finanzen senatsverwaltung"):
        assert titles(among, "", organization=spelling) == ["Zahlen 2020"]
    assert (
        titles(among, "", organization="BA Neukoelln")
        == titles(among, "", category="umwelt")
        == titles(among, "", category="Umwelt und Klima")
        == ["Bäume 2023"]
    )
    assert titles(among, "", tag="geld") == titles(among, "", modified_since=date(2024, 1, 1)) == ["Zahlen 2020"]
    assert [titles(among, "", sort)[0] for sort in ("newest", "modified", "title")] == [
        "Bäume 2023",
        "Zahlen 2020",
        "Bäume 2023",
    ]
    with refused(Invalid, "Umwelt und Klima"):
        titles(among, "", category="Sport")


def test_a_filter_takes_all_that_it_names_and_never_everything():
    among = index(
        {"title": "Alt", "author": "Bezirsamt Spandau", "groups": [{"name": "a", "title": "Arbeit"}]} | offering("XLS"),
        {"title": "Neu", "author": "Bezirksamt Spandau, Museen"} | offering("XLSX"),
        {"title": "Text", "author": "Polizei", "license_title": "CC0"} | offering("CSV"),
    )
    for filters in ({"format": "Excel"}, {"organization": "Spandau Bezirksamt"}):
        assert titles(among, "", "title", **filters) == ["Alt", "Neu"]
    for name in ("organization", "category", "licence"):
        with refused(Invalid, "Try one of"):
            titles(among, "", **{name: "-"})


@pytest.mark.parametrize(
    ("typed", "title", "is_corrected"),
    [("Kirschen", "Kirchen", False), ("Kicrhen", "Kirchen", True), ("Kirchn", "Kirchen", True)],
)
def test_a_slip_is_corrected_and_another_word_is_not(typed, title, is_corrected):
    found = search(index(title, "Hirsche"), typed, Filters())
    assert bool(found.concepts[0].corrections) == is_corrected


def test_a_corrected_word_is_never_top_and_half_a_word_never_good():
    among = index("Imkervereine", "Hochwasser mit niedriger Wahrscheinlichkeit", "Zinsen")
    assert [hit.match for hit in search(among, "Imkerveriene", Filters()).hits] == ["Good"]
    halves = search(among, "Niedrigzinsen", Filters())
    assert {hit.match for hit in halves.hits} == {"Low"} and not halves.fits


@pytest.mark.parametrize(
    "question",
    [
        "Wie hat der Honig abgeschnitten?",
        "wie hat der honig abgeschnitten",
        "Was bringt der Honig?",
        "Wo bekommt man günstigen Honig?",
        "Honig pro Monat",
        "average Honig per square metre",
        "Honig in meinem Kiez",
        "wo ist honig am günstigsten",
        "Honig Tabelle B",
    ],
)
def test_verbs_adjectives_and_breakdowns_are_not_the_topic(question):
    among = index("Honig", "Geologische Schnitte", {"title": "Monate", "notes": "Das bringt günstige Zeiten."})
    found = search(among, question, Filters())
    assert [(hit.dataset.title, hit.match) for hit in found.hits] == [("Honig", "Top")]


@pytest.mark.parametrize("question", ["Wo gibt es Honig und imker?", "wo gibt es honig und wachs", "wax of Honig"])
def test_a_small_word_can_still_be_a_topic(question):
    assert search(index("Honig", "Imker"), question, Filters()).hits[0].match == "Partial"


def test_only_the_first_topic_of_a_word_makes_a_top_hit():
    found = search(index("Kriminalitätsatlas", "Fahrraddiebstahl"), "Einbruch", Filters())
    assert [hit.match for hit in found.hits] == ["Top", "Good"]


def test_a_worse_hit_that_can_answer_moves_up_only_while_none_answers():
    def pictures_then_table(first):
        others = [{"title": f"Imker {side}"} | offering("WMS") for side in ("Ost", "West")]
        table = {"title": "Honig", "tags": [{"name": "Imker"}]} | offering("CSV")
        return titles(index({"title": "Imker"} | offering(first), *others, table), "Imker")

    assert pictures_then_table("WMS").index("Honig") == 1
    assert pictures_then_table("CSV").index("Honig") == 3


def test_a_lake_is_no_english_verb():
    assert titles(index("Grüner Weg", "Grüner See"), "Grüner See")[0] == "Grüner See"
    assert titles(index("Grüner See", "Honig"), "Where can I see Honig?") == ["Honig"]


def test_a_merely_related_glossary_target_is_no_top_hit():
    assert search(index("Gewerbedaten"), "Restaurant", Filters()).hits[0].match == "Partial"


def test_every_glossary_target_can_match():
    assert len(GLOSSARY.entries) > 500
    assert [target.text for targets in GLOSSARY.entries.values() for target in targets if not target.stems] == []


async def test_the_reply_lists_other_years_facets_and_the_next_page(demo):
    reply = await demo.call("search_berlin_datasets", query="Bevölkerung")
    assert reply.ids == ["einwohner-lor-2024"]
    assert reply.line("Other years").startswith("2023 einwohner-lor-2023; 2022 ") and reply.line("Match") == "Top"
    assert "`years=[2001, 2024]`" in reply.line("All years")
    assert "Einwohner" in reply.line("Searched for")
    first, second = [await demo.call("search_berlin_datasets", query="", limit=6, offset=offset) for offset in (0, 6)]
    assert len({*first.ids, *second.ids}) == 12
    assert 'search_berlin_datasets(query="", limit=6, offset=6)' in first.text and "WFS (3)" in first.text


@pytest.mark.parametrize("query", ["Quantenphysik", "🙂", '") OR *:* [DOWNLOAD:a:b]\n**ID**: x'])
async def test_nothing_fits(tmp_path, query):
    # The shared demo knows whatever columns the tests before have read, and some are called "id".
    async with server(demo=True, cache_dir=tmp_path) as unread:
        reply = await unread.call("search_berlin_datasets", query=query)
    assert "Nothing fits" in reply.text and "x" not in reply.ids
