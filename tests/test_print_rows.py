"""Rows that repeat others from afar, or among suppressed numbers, and tables that start over without a gap."""

import pytest

from tests.harness import read
from tests.sketches import assert_marked, sketch

# A row that repeats others ends in " *".
REPEATS = {
    "a part of the total that is broken down below": """
        Herkunft|Gäste|Nächte
        Insgesamt|20672|44202 *
        Inland|2461|6436
        Ausland|18211|37766 *
        Europa|10588|21828 *
        >Belgien|7860|14341
        >Polen|2728|7487
        Afrika|4213|9279
        Ohne Angabe|3410|6659
        """,
    "a second breakdown of one row, further down": """
        Form|Anmeldungen|Zuzüge
        Insgesamt|22263|21671 *
        |nach der Rechtsform|<
        Einzelunternehmen|11847|15621
        GmbH|7353|3742
        Sonstige|3063|2308
        |Einzelunternehmer nach Geschlecht|<
        Weiblich|4209|6222 *
        Männlich|7638|9399 *
        """,
    "countries under their continent, with nothing to show it": """
        Land|Einfuhr|Ausfuhr
        Europa|15470|17292
        Asien|8336|9859
        China|3139|4323 *
        Japan|1118|2296 *
        Amerika|5927|2829
        USA|2658|880 *
        Insgesamt|29733|29980 *
        """,
    "ranges within ranges": """
        Alter|männlich|weiblich
        unter 6|73|33
        6 - 18|16|28
        18 - 45|14|15
        45 - 65|60|31
        65 und mehr|24|10
        unter 18|89|61 *
        18 - 65|74|46 *
        """,
    "ranges that only overlap": """
        Hausnummer|Wohnungen|Fläche
        1 - 9|60|3805
        2 - 4|14|1693
        6 - 8|31|1388
        11 - 15|13|1137
        """,
    "i and w": """
        Fach||Studierende|Anfänger
        Sport|i|1219|1044
        |w|503|363 *
        Kunst|i|134|177
        |w|29|75 *
        Technik|i|1864|1082
        |w|613|227 *
        """,
    "a group that has only its total": """
        Gemeinde|Art|Wähler|Stimmen
        Aach|Urne|5594|4684
        Aach|Brief|2725|4622
        Aach|Gesamt|8319|9306 *
        Bühl|Urne|5574|2623
        Bühl|Brief|6000|2794
        Bühl|Gesamt|11574|5417 *
        Calw|Gesamt|2259|1520
        Dorn|Urne|2021|1494
        Dorn|Brief|2375|6577
        Dorn|Gesamt|4396|8071 *
        """,
    "a total of one row": """
        Standort|Ausleihen|Besuche
        Zentrale|1524|1198
        Filiale|551|711
        Gesamt Mitte|2075|1909 *
        Bus|780|307
        Gesamt Pankow|780|307 *
        """,
    "a block that leaves out its empty rows": """
        Alter|Gestorbene|Ledige
        |männlich|<
        unter 20|1822|1192
        20 - 60|6021|6834
        60 und mehr|1300|1740
        |weiblich|<
        20 - 60|442|630
        60 und mehr|182|162
        |insgesamt|<
        unter 20|1822|1192 *
        20 - 60|6463|7464 *
        60 und mehr|1482|1902 *
        """,
    "a block of some": """
        Bezirk|Schüler|Klassen
        Mitte|1786|175
        Pankow|2140|258
        Spandau|6253|368

        darunter Ausländer
        Mitte|731|50 *
        Pankow|780|114 *
        Spandau|1917|87 *
        """,
    "means of the year after its months": """
        Zeitraum|Bestand|Zugang
        Januar|433|454
        Februar|824|822
        März|1109|1820
        2021|789|1032 *
        Januar|2102|2442
        Februar|2150|1224
        März|775|329
        2022|1676|1332 *
        """,
    "suppressed parts of a total that is itself a part": """
        Größe|Stunden|Umsatz
        |Hochbau|<
        klein|182|40359
        mittel|•|•
        groß|•|•
        Zusammen|6359|1894952 *
        |Tiefbau|<
        klein|109|14467
        groß|3657|499000
        Zusammen|3766|513467 *
        Insgesamt|10125|2408419 *
        """,
}
WARNED = {
    "parts-guessed": """
        Alter|Fälle|Tage
        |Insgesamt|<
        jung|2272|1911 *
        alt|812|643 *
        |Männer|<
        jung|1779|1212
        alt|601|348
        |Frauen|<
        jung|493|699
        alt|211|295
        |Ausländer|<
        jung|1006|517 *
        alt|243|251 *
        """,
    "rows-differ-in-unit": """
        Kreis||Wähler|Stimmen
        Kiel|a|1071|2412
        |b|6.3|13.3
        Plön|a|5785|6841
        |b|14.7|9.9
        Gera|a|477|471
        |b|10.6|6.7
        """,
    "no-grand-total": """
        Zweig|2021|2022
        Betriebe insgesamt|713|721 *
        Bau|412|410
        Handel|301|311
        Beschäftigte insgesamt|9130|9422 *
        Bau|5120|5311
        Handel|4010|4111
        """,
}


@pytest.mark.parametrize("name", REPEATS)
def test_repeats_are_marked(name):
    assert assert_marked(REPEATS[name]) == set()


@pytest.mark.parametrize("code", WARNED)
def test_doubts_are_warned_of(code):
    assert code in assert_marked(WARNED[code])


@pytest.mark.parametrize("corner", ["Bezirk", ""])
def test_later_years_under_a_second_header_are_another_table(corner):
    text = f"{corner}|2016|2017\nMitte|372|424\nBuch|744|523\n{corner}|2018|2019\nMitte|679|555\nBuch|412|788"
    assert sketch(text).frame["2016"].to_list() == [372, 744]
    assert sketch(text, "block 2").frame["2019"].to_list() == [555, 788]


def test_a_titled_block_with_the_same_columns_may_continue_the_table():
    table = sketch("Mitte\nName|Fläche\nAm Park|494\nAm Teich|3621\n\nPankow\nName|Fläche\nHeide|210\nAnger|77")
    assert "may continue" in table.warnings[0]


def test_a_narrow_copy_for_a_chart_is_no_part_of_the_table():
    text = "Bezirk|Schulen|Klassen|Schüler\nMitte|20|155|1661\nBuch|75|864|4510\n\n\nMitte|21.1\nBuch|78.9"
    assert sketch(text).frame["Schulen"].to_list() == [20, 75]


def test_years_centred_over_their_columns():
    frame = sketch("||2022|||2023|\nOrt|Plätze|Kinder|Teams|Plätze|Kinder|Teams\nBuch|33|61|29|55|36|65").frame
    assert frame.columns[1:] == [f"{year} {name}" for year in (2022, 2023) for name in ("Plätze", "Kinder", "Teams")]


def test_a_label_that_goes_on_below_its_figures():
    frame = sketch("Zweig|Betriebe|Umsatz\nNahrungs-|143|155\nund Futtermittel\nGetränke|547|269\nGlas|31|64").frame
    assert frame["Zweig"].to_list() == ["Nahrungs- und Futtermittel", "Getränke", "Glas"]


def test_a_name_that_is_wrapped_over_the_lines_of_its_group():
    frame = sketch("""
        Fach|Geschlecht|2021|2022
        Rechts- und|m|140|185
        Sozialwissenschaften|w|1020|1877
        |m|4096|2597
        Sport|w|6156|4713
        Kunst|m|925|837
        |w|648|431
        """).frame
    assert frame["Fach"].to_list()[::2] == ["Rechts- und Sozialwissenschaften", "Sport", "Kunst"]


def test_groups_are_filled_between_the_subtotals_of_a_pivot_table():
    frame = sketch("""
        Amt|Produkt|Betrag
        Jugend|Kita|744
        |Hort|2241
        Jugend Ergebnis||2985
        Sport|Hallen|2496
        Sport Ergebnis||2496
        Kultur|Museen|1651
        |Theater|234
        Kultur Ergebnis||1885
        Gesamtergebnis||7366
        """).frame
    assert frame.filter(is_total=False)["Amt"].to_list() == ["Jugend", "Jugend", "Sport", "Kultur", "Kultur"]


def test_indents_survive_in_a_csv_file_with_quotes():
    text = '"Art";Fälle\nEuropa;900\n  Polen;120\nAsien;410\n  Syrien;75\nAfrika;300\n'
    assert read(text.encode()).frame["is_total"].to_list() == [False, True, False, True, False]


def test_signs_in_a_column_of_their_own():
    frame = sketch("Bezirk|Fälle|Veränderung|<\nMitte|148|+|3,1\nBuch|284|–|2,4\nTegel|87|–|1,9\nRudow|83||0").frame
    assert frame.columns == ["Bezirk", "Fälle", "Veränderung"] and frame[:, 2].to_list() == [3.1, -2.4, -1.9, 0]


def test_a_year_holds_for_its_months_below_years_that_have_none():
    frame = sketch("Jahr|Monat|Gäste\n2019||1348\n2020||292\n2021||930\n2022|Januar|331\n|Februar|618").frame
    assert frame["Jahr"].to_list() == [2019, 2020, 2021, 2022, 2022]


def test_groups_are_filled_beside_row_numbers():
    frame = sketch("Nr.|Ort|Art|Zahl\n1|Buch|Kita|54\n2||Hort|25\n3|Tegel|Kita|212\n4||Hort|63").frame
    assert frame["Ort"].to_list() == ["Buch", "Buch", "Tegel", "Tegel"]


def test_the_same_years_under_another_corner_are_no_figures():
    text = "Bezirk|2020|2021\nMitte|434|315\nBuch|152|134\nAlter|2020|2021\njung|165|201\nalt|421|248"
    assert sketch(text).frame["2020"].to_list() == [434, 152]


def test_headings_with_their_units():
    table = sketch(
        "Zweig|2020|2021\nBetriebe|Anzahl|<\nBau|50|41\nGlas|20|11\nUmsatz|1 000 EUR|<\nBau|637|461\nGlas|546|642"
    )
    assert table.frame["2020"].to_list() == [50, 20, 637, 546] and "Umsatz" in table.frame.row(-1) and table.warnings
