import random

import pytest

from app.core.failures import NotFound
from app.demo.samples import workbook_file
from tests.harness import columns, read, refused

CLEAN = [["Bezirk", "Kinder", "Plätze"], ["Mitte", 120, 80], ["Pankow", 340, 300], ["Spandau", 56, 41]]
EXPECTED = {"Bezirk": ["Mitte", "Pankow", "Spandau"], "Kinder": [120, 340, 56], "Plätze": [80, 300, 41]}


@pytest.fixture(params=["csv", "xlsx"])
def saved(request):
    """Each rule holds for both, since both become the same grid."""

    def save(rows):
        if request.param == "xlsx":
            return workbook_file({"Blatt": rows})
        width = max(map(len, rows))
        return "\n".join(
            ";".join(str("" if cell is None else cell) for cell in [*row, *[None] * width][:width]) for row in rows
        )

    return save


@pytest.mark.parametrize(
    "rows",
    [
        pytest.param([["Kitas in Berlin"], [], *CLEAN], id="title"),
        pytest.param([["Stand:", "01.02.2024"], ["Quelle:", "Amt"], *CLEAN], id="metadata"),
        pytest.param([[None, 516, 421], *CLEAN], id="totals above the header"),
        pytest.param([*CLEAN, [], ["1) vorläufig"], ["Quelle: Amt"]], id="footnotes"),
        pytest.param([*CLEAN, ["Quelle:", "Amt"]], id="footnote in two cells"),
        pytest.param([*CLEAN[:2], [], CLEAN[0], *CLEAN[2:]], id="repeated header"),
        pytest.param([[None, row[0], None, *row[1:]] for row in CLEAN], id="spacer columns"),
        pytest.param([CLEAN[0], [1, 2, 3], *CLEAN[1:]], id="column numbers"),
        pytest.param([CLEAN[0], [None, "-", "-"], *CLEAN[1:]], id="a row of dashes"),
    ],
)
def test_what_surrounds_the_table_changes_nothing(saved, rows):
    assert columns(saved(rows)) == EXPECTED


def test_titles_and_footnotes_become_notes(saved):
    notes = " ".join(read(saved([["Angaben in 1000"], [], *CLEAN, [], ["* geschätzt"]])).notes)
    assert "Angaben in 1000" in notes and "* geschätzt" in notes


def test_merged_and_stacked_headers_are_joined(saved):
    rows = [
        ["Haus", "Besuche", None, "Karten", None],
        [None, 2023, 2024, 2023, 2024],
        ["Oper", 1, 20, 3, 4],
        ["Kino", 5, 6, 70, 8],
    ]
    assert list(columns(saved(rows))) == ["Haus", "Besuche 2023", "Besuche 2024", "Karten 2023", "Karten 2024"]


def test_a_row_of_units_joins_the_header(saved):
    assert list(columns(saved([CLEAN[0], [None, "Anzahl", "in %"], *CLEAN[1:]]))) == [
        "Bezirk",
        "Kinder Anzahl",
        "Plätze in %",
    ]


def test_years_can_be_the_header(saved):
    assert columns(saved([["Bezirk", 2022, 2023], ["Mitte", 5, 6], ["Pankow", 7, 9]]))["2023"] == [6, 9]


@pytest.mark.parametrize(
    "first",
    [
        ["Mitte", 2000, 2010],
        ["Mitte", None, None],
        ["Mitte", "geschlossen", "geschlossen"],
        ["Mitte", "-", "-"],
        ["Mitte", "(12)", "(7)"],
    ],
)
def test_an_odd_first_row_is_still_data(saved, first):
    assert columns(saved([CLEAN[0], first, *CLEAN[2:]]))["Bezirk"] == EXPECTED["Bezirk"]


def test_rows_that_count_up_are_data(saved):
    assert columns(saved([["a", "b", "c"], [1, 2, 3], [4, 5, 6]]))["a"] == [1, 4]


def test_a_missing_header_is_said(saved):
    parsed = read(saved(CLEAN[1:]))
    assert parsed.frame.height == 3 and "No header" in parsed.warnings[0]


def test_duplicate_and_empty_names_are_told_apart(saved):
    assert list(columns(saved([["Ort", "Wert", "wert", None], ["a", 1, 5, 3], ["b", 4, 5, 9]]))) == [
        "Ort",
        "Wert",
        "wert_2",
        "column_4",
    ]


def test_section_labels_become_a_column(saved):
    parsed = read(saved([CLEAN[0], [None, "Anzahl"], *CLEAN[1:], [], [None, "Anteil in %"], ["Mitte", 23, 19]]))
    assert parsed.frame["section"].to_list() == ["Anzahl"] * 3 + ["Anteil in %"]
    assert "different units" in parsed.warnings[0]


def test_a_label_printed_on_both_halves_of_a_wide_table_is_one_section(saved):
    def label(text):
        return [None, text, *[None] * 4, text]

    rows = [
        ["Ort", *"abcdefgh"],
        label("Nord"),
        *(["Ort x", *[n, 7] * 4] for n in range(5)),
        [],
        label("Süd"),
        ["Ort y", *[9, 4] * 4],
    ]
    assert columns(saved(rows))["section"] == ["Nord"] * 5 + ["Süd"]


def test_a_second_table_is_kept_apart(saved):
    file = saved([*CLEAN, [], ["Träger", "Häuser", "Stellen"], ["frei", 7, 90]])
    assert columns(file) == EXPECTED and "Another table" in " ".join(read(file).notes)
    assert columns(file, read(file).tables[1][0]) == {"Träger": ["frei"], "Häuser": [7], "Stellen": [90]}


def test_parents_named_once_are_filled_down(saved):
    rows = [["Bezirk", "Art", "Zahl"], ["Mitte", "m", 1], [None, "w", 2], ["Pankow", "m", 7], [None, "w", 4]]
    assert columns(saved(rows))["Bezirk"] == ["Mitte", "Mitte", "Pankow", "Pankow"]


@pytest.mark.parametrize("label", ["Insgesamt", "Summe:", "Berlin", "Berlin (gesamt)", "Kitas insgesamt", None])
def test_total_rows_are_marked(saved, label):
    assert columns(saved([*CLEAN, [label, 516, 421]]))["is_total"] == [False, False, False, True]


@pytest.mark.parametrize("label", ["Gesamtschule", "Umlage Gesamt", "Berlin"])
def test_a_label_that_does_not_add_up_is_no_total(saved, label):
    assert "is_total" not in columns(saved([*CLEAN, [label, 77, 12]]))


def test_small_numbers_that_add_up_by_chance_are_no_totals():
    chance = random.Random(1)
    rows = "".join(
        f"Ort {n};{chance.choice(('Hof', 'Park', 'Park', ''))};{chance.randint(0, 12)};{chance.randint(0, 12)}\n"
        for n in range(900)
    )
    assert "is_total" not in columns("Name;Art;a;b\n" + rows)


def test_unlabelled_subtotals_are_found_by_their_sums(saved):
    rows = [*CLEAN, [None, 516, 421], ["Buch", 71, 13], ["Tegel", 203, 110], [None, 274, 123]]
    assert columns(saved(rows))["is_total"] == [False, False, False, True, False, False, True]


def test_column_numbers_under_a_stacked_header_with_a_key_in_front(saved):
    rows = [
        ["Raum", None, "Status", None],
        ["Nummer", "Name", "Klasse", "Wert"],
        [1, 2, 3, 4],
        ["01100101", "Ost", 2, 70],
        ["01100102", "West", 1, 9],
    ]
    assert columns(saved(rows))["Status Wert"] == [70, 9]


def test_a_total_label_does_not_make_text_of_years(saved):
    assert columns(saved([["Jahr", "Zahl"], [2022, 5], [2023, 6], ["Gesamt", 11]])) == {
        "Jahr": [2022, 2023, None],
        "Zahl": [5, 6, 11],
        "is_total": [False, False, True],
    }


def test_district_rows_among_their_regions_are_totals_even_of_rates(saved):
    rows = [
        ["LOR-Schlüssel", "Quote"],
        ["010000", 5],
        ["011001", 4],
        ["011002", 7],
        ["012003", 3],
        ["012004", 9],
        ["019900", 1],
    ]
    assert columns(saved(rows))["is_total"] == [True, False, False, False, False, False]


def test_a_vague_key_in_a_list_of_cases_is_no_total():
    keys = ["01100100", "01100101", "01100101", "01100102", "01100102", "01100102"]
    assert "is_total" not in columns("LOR;Schaden\n" + "".join(f"{key};{90 + n}\n" for n, key in enumerate(keys)))


def test_the_budget_systems_frame_and_sums():
    rows = (
        "Jahr;Bkz;Kapitel;Unterkonto;Ansatz\n0;0;0;;31012016\n2016;40;100;###;70\n"
        "2016;40;100;0;70\n2016;40;3100;0;5\n9999;99;9999;;1022016\n"
    )
    found = columns(rows)
    assert (found["Ansatz"], found["is_total"], found["Kapitel"][0]) == ([70, 70, 5], [True, False, False], "0100")


def test_a_lor_key_in_four_columns_is_put_together():
    assert columns("Bezirk;Prognoseraum;Bezirksregion;Planungsraum;Zahl\n1;10;1;2;70\n12;60;12;36;9\n")["RAUMID"] == [
        "01100102",
        "12601236",
    ]


def test_a_sheet_weighs_by_its_filled_cells_and_not_by_its_extent():
    sparse = [["Ort", "Zahl"], *[[None] * 30] * 40, [*[None] * 29, "Ende"]]
    assert read(workbook_file({"Klein": CLEAN, "Weit": sparse})).name == "Klein"
    assert read(workbook_file({"Klein": CLEAN, "Lang": [CLEAN[0], *CLEAN[1:] * 20]})).name == "Lang"


def test_sheets_are_chosen_listed_and_stacked():
    book = workbook_file(
        {
            "Impressum": [["Text", "Text"]] * 30,
            "Zahlen 2023": CLEAN,
            "Zahlen 2024": [*CLEAN[:3], ["Summe", 460, 380]],
            "Leer": [],
        }
    )
    main = read(book)
    assert (main.name, main.tables[1], main.tables[3]) == ("Zahlen 2024", ("Zahlen 2023", "4 × 3"), ("Leer", "empty"))
    stacked = columns(book, "zahlen*")
    assert stacked["table_name"] == ["Zahlen 2023"] * 3 + ["Zahlen 2024"] * 3
    assert stacked["is_total"] == [False] * 5 + [True]
    with refused(NotFound, 'Did you mean "Zahlen 2023"'):
        read(book, "Zalen 2023")


def test_stacking_says_where_a_column_is_missing():
    parsed = read(workbook_file({"a1": CLEAN, "a2": [row[:2] for row in CLEAN]}), "a*")
    assert '"a2"' in parsed.warned_of("Plätze")
