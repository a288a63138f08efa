"""Labels that hold for several rows, tables that go on, and lists in which no row repeats another."""

import random

import pytest

from app.core.remarks import Weight
from tests.harness import read
from tests.sketches import sketch


def warned_of(table):
    return {remark.code for remark in table.info.remarks if remark.weight is Weight.WARNING}


def list_of_books(titles, length=300):
    chance = random.Random(4)
    rows = [f"Verlag {n % 7};{titles.get(n, f'Roman {n}')};{chance.randint(80, 400)}" for n in range(length)]
    return read("\n".join(["Verlag;Titel;Seiten", *rows]).encode())


@pytest.mark.parametrize("title", [" Nebel", '"   Nebel"', "Darin", "Davon", "Darunter leiden wir", "Alle Tage"])
def test_a_slip_or_a_word_makes_no_total_in_a_list(title):
    table = list_of_books({40: title, 170: title})
    assert (table.frame.columns, table.frame.height, table.warnings) == (["Verlag", "Titel", "Seiten"], 300, [])


def test_a_first_name_is_no_part_of_the_one_above():
    assert "is_total" not in read(b"vorname,anzahl\nDaria,9\nDarin,2\nDario,4\nDavid,31").frame


def test_a_word_for_a_total_amid_a_list_is_only_warned_of():
    table = list_of_books({40: "Zusammen"})
    assert "is_total" not in table.frame and warned_of(table) == {"total-does-not-add-up"}


def test_a_long_list_keeps_its_one_darunter_row():
    assert list_of_books({40: "darunter Lyrik"}).frame["is_total"].arg_true().to_list() == [40]


@pytest.mark.parametrize("mark", ['"', "〃", '-"-', "dto.", "desgl."])
def test_ditto_marks(mark):
    frame = sketch(f"Ort|Art|Zahl\nBuch|Kita|54\n{mark}|Hort|25\nTegel|{mark}|212\n{mark}|Kita|63").frame
    assert frame.rows() == [("Buch", "Kita", 54), ("Buch", "Hort", 25), ("Tegel", "Hort", 212), ("Tegel", "Kita", 63)]


FEW_GAPS = "|Haus|Plätze\nAWO|Igel|54\n|Fuchs|25\nDRK|Dachs|212\nASB|Eule|63\nIB|Biber|80"


@pytest.mark.parametrize(("corner", "last_line"), [("Bereich", ""), ("Träger", "\n|Summe|434")])
def test_groups_of_which_most_have_one_row(corner, last_line):
    table = sketch(corner + FEW_GAPS + last_line)
    assert table.frame[corner].to_list() == ["AWO", "AWO", "DRK", "ASB", "IB", None][: table.frame.height]
    assert table.warnings == []


def test_gaps_that_may_as_well_be_missing_names_are_warned_of():
    table = sketch("Träger" + FEW_GAPS)
    assert table.frame["Träger"][1] is None and warned_of(table) == {"gaps-may-be-groups"}


def test_groups_whose_own_row_comes_first():
    text = "Straße|Lage|Unfälle\nAutobahn||218\nBund||411\n|innen|182\n|außen|229\nLand||665\n|innen|553\n|außen|112"
    assert sketch(text).frame["Straße"].to_list() == ["Autobahn", *["Bund"] * 3, *["Land"] * 3]


def test_labels_that_recur_get_those_above_them_as_columns():
    frame = sketch("""
        Merkmal|Personen
        Buch|7310
        >Deutsche|6100
        >>jung|2050
        >>alt|4050
        >Ausländer|1210
        >>jung|703
        >>alt|507
        Tegel|9547
        >Deutsche|8214
        >>jung|3111
        >>alt|5103
        >Ausländer|1333
        >>jung|801
        >>alt|532
        """).frame
    assert frame.filter(is_total=False).select("section_2", "section", "Merkmal").rows() == [
        (place, group, age)
        for place in ("Buch", "Tegel")
        for group in ("Deutsche", "Ausländer")
        for age in ("jung", "alt")
    ]


@pytest.mark.parametrize(
    "rows",
    [
        "Nord|3|1\nSüd|4|2\nWest|2|5\nStadt|9|8",
        "Stadt|12|\nNord|3|1\nSüd|4|2\nWest|5|5",
        "Nord|3|1\nSüd|4|2\n|7|3\nWest|2|5\nOst|6|1\n|8|6",
    ],
)
def test_a_small_total_without_a_word_is_warned_of(rows):
    assert warned_of(sketch(f"Gebiet|Bäder|Hallen\n{rows}")) == {"row-may-be-total"}


def two_blocks(first_title, second_title, table=None):
    header = "Ort|Kitas|Plätze"
    return sketch(
        f"{first_title}\n{header}\nBuch|12|804\nTegel|31|1950\n\n"
        f"{second_title}\n{header}\nRudow|25|1433\nBritz|17|990\nInsgesamt|85|5177",
        table,
    )


@pytest.mark.parametrize("title", ["Tabelle 4: Kitas (Teil {})", "4 Kitas nach Ortsteilen, Seite {} von 2"])
def test_pages_of_one_table_are_joined(title):
    table = two_blocks(title.format(1), title.format(2))
    assert table.frame.filter(is_total=False)["Plätze"].sum() == 5177 and table.warnings == []


@pytest.mark.parametrize("second_title", ["4 Kitas im Süden", "5 Kitas im Süden"])
def test_both_blocks_of_what_may_be_one_table_warn(second_title):
    assert "table-goes-on" in warned_of(two_blocks("4 Kitas im Norden", second_title))
    assert "table-began-earlier" in warned_of(two_blocks("4 Kitas im Norden", second_title, "block 2"))


def test_a_half_year_repeats_months_that_the_year_has_taken_in():
    frame = sketch("""
        Jahr|Monat|Gebäude|Kosten
        2022||8695|8640
        2022|Januar|388|670
        |Februar|6943|6442
        |März|1364|1528
        |1. Halbjahr|8695|8640
        2023|Januar|228|184
        """).frame
    assert frame.filter(is_total=False)["Gebäude"].sum() == 8695 + 228


def test_the_total_of_one_section_takes_in_no_rows_of_the_next():
    frame = sketch("""
        Hochschule|Geschlecht|Studierende|Anfänger
        Universitäten
        Nord|m|5069|4019
        |w|5299|4612
        Süd|m|1805|1961
        |w|5582|6518
        Zusammen|m|6874|5980
        |w|10881|11130
        Kunsthochschulen
        West|m|254|163
        |w|639|564
        """).frame
    assert frame.filter(is_total=False)["Studierende"].sum() == 6874 + 10881 + 254 + 639


def test_a_table_for_screen_readers():
    lines = [f"Zensus|15.05.2022|{label}" for label in ("Insgesamt|9162", "Männer|4893", "Frauen|4269")]
    table = sketch("\n".join(["Statistik|Stichtag|Geschlecht|Personen", *lines, "Ende der Tabelle"]))
    assert table.frame["is_total"].to_list() == [True, False, False] and table.warnings == []


def test_headings_with_roman_numbers():
    frame = sketch("""
        Nr.|Maßnahme|Kosten|Rate
        I.|Schulbau
        1|Neubau|2502|648
        2|Turnhalle|1580|202
        II.|Straßenbau
        1|Radweg|4863|353
        """).frame
    assert frame["section"].to_list() == ["I. Schulbau", "I. Schulbau", "II. Straßenbau"]
