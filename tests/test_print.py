"""Tables that were laid out for print come back as the tables that they were."""

import pytest

from scripts.printing.judge import faults_in_reading
from scripts.printing.styles import Printed
from tests.harness import columns, read
from tests.sketches import sketch


@pytest.mark.parametrize("seed", range(24))
def test_a_known_table_comes_back_from_any_style(seed):
    printed = Printed(seed)
    assert faults_in_reading(printed) == ("", []), printed.style


def test_a_misreading_would_be_noticed():
    printed = Printed(0)
    printed.facts[0].numbers[0] += 1
    assert "no column has" in faults_in_reading(printed)[0]


def test_wrapped_labels_are_joined_and_keep_their_code():
    frame = sketch("""
        WZ|Wirtschaftszweig|Betriebe|Umsatz
        10|Herstellung von Nahrungs-
        |>und Futtermitteln|71|21044
        18|Herstellung von Druckerzeugnissen;
        |>Vervielfältigung von bespielten
        |>Datenträgern|33|4120
        25|Metallerzeugnisse|58|7391
        C|Verarbeitendes Gewerbe|162|32555
        """).frame
    assert frame.select("WZ", "Wirtschaftszweig").rows()[:2] == [
        ("10", "Herstellung von Nahrungs- und Futtermitteln"),
        ("18", "Herstellung von Druckerzeugnissen; Vervielfältigung von bespielten Datenträgern"),
    ]


def test_the_first_line_of_a_label_is_no_section():
    frame = sketch("""
        Wirtschaftsbereich|Betriebe|Umsatz
        Baugewerbe|71|21044
        Erbringung freiberuflicher, wissenschaftlicher
        >und technischer Dienstleistungen|33|4120
        Gastgewerbe|58|7391
        Öffentliche Verwaltung, Verteidigung;
        >Sozialversicherung|12|1200
        Insgesamt|174|33755
        """).frame
    assert "section" not in frame and frame[3, 0] == "Öffentliche Verwaltung, Verteidigung; Sozialversicherung"


def test_the_bounds_of_a_range_are_one_label():
    frame = sketch("""
        Alter von … bis unter … Jahren|<|<|Personen|Haushalte
        |unter|15|4120|201
        15|-|45|3010|130
        45|-|65|2370|94
        65|und mehr||1500|77
        Insgesamt|<|<|11000|502
        """).frame
    assert frame[:, 0].to_list() == ["unter 15", "15 - 45", "45 - 65", "65 und mehr", "Insgesamt"]


def test_a_header_of_many_lines_keeps_its_words_and_units():
    table = sketch("""
        |Be-|Tätige|Ge-|Darunter
        Bezirk|triebe|Per-|samt-|Auslands-
        ||sonen|umsatz|umsatz
        |Anzahl|<|1 000 EUR|<

        Mitte|412|20150|91300|4100
        Pankow|301|13020|51200|3300
        Spandau|237|9430|47100|900
        """)
    turnover = table.info.columns[3]
    assert (turnover.label, turnover.unit) == ("Gesamtumsatz 1 000 EUR", "1 000 EUR")
    assert table.frame[turnover.name].to_list() == [91300, 51200, 47100]


def test_a_heading_goes_on_over_a_new_page():
    frame = sketch("""
        Land|Gäste|Nächte
        Europa
        >Polen|412|2015
        >Italien|301|1302

        Land|Gäste|Nächte
        noch: Europa
        >Spanien|237|943
        Asien
        >Japan|120|610
        >China|99|420
        """).frame
    assert frame["section"].to_list() == ["Europa"] * 3 + ["Asien"] * 2


def test_the_corner_is_the_first_of_two_headings():
    frame = sketch("Gäste|Nord|Süd\n2021|41|20\n2022|30|13\nNächte\n2021|93|77\n2022|81|50").frame
    assert frame["section"].to_list() == ["Gäste", "Gäste", "Nächte", "Nächte"]


def test_a_copied_title_does_not_make_one_table_of_two():
    page = "1 Einwohner\n\nJahr|Nord|Süd\n2020|{0}1|{0}4\n2021|{0}2|{0}5\n2022|{0}3|{0}7\n\n"
    sheet = page.format(900) + page.format(4)
    assert sketch(sheet).frame["Nord"].to_list() == [9001, 9002, 9003]
    assert sketch(sheet, "block 2").frame["Nord"].to_list() == [41, 42, 43]


def test_tables_on_a_sheet_are_listed_with_their_titles():
    table = sketch("""
        1 Betriebe nach Bezirken
        Bezirk|Betriebe|Beschäftigte
        Mitte|412|20150
        Pankow|301|13020
        Berlin|713|33170
        2 Umsatz nach Jahren
        Jahr|Inland|Ausland
        2021|5120|2115
        2022|4010|1402
        """)
    assert [sibling.title for sibling in table.info.siblings] == ["1 Betriebe nach Bezirken", "2 Umsatz nach Jahren"]


def test_a_table_of_two_columns_keeps_its_first_page():
    text = "Stellen;\n;\nOrt;Zahl\nBuch;41\nTegel;30\n;\nNoch: Stellen;\n;\nOrt;Zahl\nRudow;23\nBritz;17\n"
    assert columns(text) == {"Ort": ["Buch", "Tegel", "Rudow", "Britz"], "Zahl": [41, 30, 23, 17]}


def test_a_second_block_does_not_hide_the_uneven_rows_of_the_first():
    first = "Ort;a;b\n" + "".join(f"Ort {n};{n * n};7\n" for n in range(5)) + "Buch;Nord;5;6\n"
    second = "\nVereine\n\nArt;c;d;e;f\n" + "".join(f"Art {n};9;{n};8;1\n" for n in range(8))
    assert "more cells" in " ".join(read(first + second, "block 1").warnings)
    assert read(first + second, "block 2").warnings == []


def test_a_column_whose_name_gained_its_year_keeps_the_old_one():
    table = sketch("Haus|Besuche|<\n^|2023 1)|2024\n|1 000|<\nOper|412|430\nKino|301|290")
    assert [column.name for column in table.info.columns[1:]] == ["Besuche 2023 1) 1 000", "Besuche 2024 1 000"]
    assert "Besuche 2024" in table.info.columns[2].former_names
