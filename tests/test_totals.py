"""`WHERE NOT is_total` counts everything exactly once, or a warning says that it may not."""

import re

import pytest

from app.core.remarks import Weight
from tests.asking import ask, csv
from tests.sketches import sketch

# A row that repeats others ends in " *".
CLEAR = {
    "sexes and their total, for each district and for the city": """
        Bezirk|Geschlecht|Schüler|Lehrkräfte
        Mitte|m|5120|310
        |w|4987|702
        |i|10107|1012 *
        Pankow|m|6230|280
        |w|6105|811
        |i|12335|1091 *
        Spandau|m|3001|150
        |w|2950|420
        |i|5951|570 *
        Berlin|m|14351|740 *
        |w|14042|1933 *
        |i|28393|2673 *
        """,
    "total and of which female for each": """
        Bezirk||Schüler|Lehrkräfte
        Mitte|insgesamt|10107|1012
        |weiblich|4987|702 *
        Pankow|insgesamt|12335|1091
        |weiblich|6105|811 *
        Spandau|insgesamt|5951|570
        |weiblich|2950|420 *
        Berlin|insgesamt|28393|2673 *
        |weiblich|14042|1933 *
        """,
    "indented female under each": """
        Fach|Studierende|Anfänger
        Jura|10107|1012
        >weiblich|4987|702 *
        Medizin|12335|1091
        >weiblich|6105|811 *
        Physik|5951|570
        >weiblich|2950|420 *
        Insgesamt|28393|2673 *
        >weiblich|14042|1933 *
        """,
    "the year before under the total": """
        Bezirk|Unfälle|Verletzte
        Mitte|412|201
        Pankow|301|130
        Spandau|237|94
        Berlin|950|425 *
        dagegen Vorjahr|934|418 *
        Veränderung in %|1.7|1.7 *
        """,
    "memo items": """
        Art|Unfälle|Verletzte
        Auto|412|201
        Rad|301|130
        Bus|237|94
        Insgesamt|950|425 *
        Nachrichtlich:
        Autobahnen|120|33 *
        Nachts|77|21 *
        """,
    "und zwar": """
        Merkmal|Fälle|Personen
        Insgesamt|950|4250
        und zwar
        >weiblich|512|2001 *
        >Ausländer|301|1300 *
        >unter 25 Jahren|437|1940 *
        """,
    "two breakdowns under one total": """
        Merkmal|Fälle|Personen
        Insgesamt|950|4250 *
        nach Geschlecht
        >männlich|438|2249
        >weiblich|512|2001
        nach Alter
        >unter 25|301|1300 *
        >25 bis 50|412|2010 *
        >50 und älter|237|940 *
        """,
    "running numbers on both sides": """
        Lfd. Nr.|Aufgabenbereich|Ausgaben|Einnahmen|Lfd. Nr.
        1|Schulen|4120|201|1
        2|Kultur|3010|130|2
        3|Sport|2370|94|3
        4|Insgesamt|9500|425|4 *
        """,
    "letters and ranges of letters": """
        Abschnitt|Wirtschaftszweig|Betriebe|Beschäftigte
        A|Landwirtschaft|41|520
        B-F|Produzierendes Gewerbe|950|42600 *
        C|Verarbeitendes Gewerbe|412|20150
        D|Energie|301|13020
        F|Baugewerbe|237|9430
        G-U|Dienstleistungen|3300|91000 *
        G|Handel|2100|50400
        H|Verkehr|1200|40600
        A-U|Insgesamt|4291|134120 *
        """,
    "year in a column of its own": """
        Jahr|Monat|Gäste|Nächte
        2021|Januar|412|2015
        |Februar|301|1302
        |März|237|943
        |1. Vierteljahr|950|4260 *
        2022|Januar|512|2115
        |Februar|401|1402
        |März|337|1043
        |1. Vierteljahr|1250|4560 *
        """,
    "months with a cumulation": """
        Zeitraum|Gäste|Nächte
        2022 Januar|412|2015
        >Februar|301|1302
        >März|237|943
        >Januar bis März|950|4260 *
        2023 Januar|512|2115
        >Februar|401|1402
        >März|337|1043
        >Januar - März|1250|4560 *
        """,
    "regional keys in an export of a database": """
        GENESIS-Tabelle: 12411-01-01-4
        Bevölkerung nach Geschlecht - Stichtag 31.12.
        Fortschreibung des Bevölkerungsstandes
        Bevölkerungsstand (Anzahl)
        |||Geschlecht
        |||Insgesamt|männlich|weiblich
        31.12.2022|DG|Deutschland|9500|4700|4800 *
        31.12.2022|01|>Schleswig-Holstein|4120|2050|2070 *
        31.12.2022|01001|>>>Flensburg|1120|550|570
        31.12.2022|01002|>>>Kiel|3000|1500|1500
        31.12.2022|02|>Hamburg|3010|1480|1530
        31.12.2022|04|>Bremen|2370|1170|1200 *
        31.12.2022|04011|>>>Bremen, Stadt|1900|940|960
        31.12.2022|04012|>>>Bremerhaven|470|230|240
        __________
        "Zu Hamburg: ohne Neuwerk"
        © Statistische Ämter des Bundes und der Länder, 2023
        Stand: 01.02.2024 / 10:11:12
        """,
    "a second breakdown after the total": """
        Kreisfreie Stadt / Landkreis|Betriebe|Fläche
        Kreisfreie Städte
        Cottbus|41|520
        Potsdam|95|426
        Landkreise
        Barnim|412|20150
        Havelland|301|13020
        Prignitz|237|9430
        Land Brandenburg|1086|43546 *
        >kreisfreie Städte|136|946 *
        >Landkreise|950|42600 *
        """,
    "davon on a line of its own, nested": """
        Merkmal|2021|2022
        Ausgaben insgesamt|9500|9900 *
        davon
        Personal|4120|4300
        Sachmittel|3010|3100 *
        davon
        Mieten|1010|1050
        Energie|2000|2050
        Investitionen|2370|2500
        """,
    "running totals": """
        Position|2021|2022
        Löhne|4120|4300
        Gehälter|3010|3100
        Personalausgaben|7130|7400 *
        Mieten|2370|2500
        Energie|1011|1052
        Laufende Ausgaben|10511|10952 *
        Bauten|5010|5050
        Ausgaben insgesamt|15521|16002 *
        """,
    "only the most important": """
        Land|Gäste|Nächte
        Ausland|9500|42600
        darunter
        Polen|412|2015 *
        Italien|301|1302 *
        Spanien|237|943 *
        Inland|12000|30100
        Insgesamt|21500|72700 *
        """,
    "darunter in a column of its own": """
        Herkunft||Gäste|Nächte
        Ausland||9500|42600
        darunter|Polen|412|2015 *
        |Italien|301|1302 *
        |Spanien|237|943 *
        Inland||12000|30100
        Insgesamt||21500|72700 *
        """,
    "darunter said once": """
        Herkunft|Gäste|Nächte
        Ausland|9500|42600
        dar. Polen|412|2015 *
        >Italien|301|1302 *
        >Spanien|237|943 *
        Inland|12000|30100
        Insgesamt|21500|72700 *
        """,
    "single years and their bands": """
        Alter|Personen|weiblich
        0 - 1|412|201
        1 - 2|301|130
        2 - 3|237|94
        0 - 3|950|425 *
        3 - 4|512|251
        4 - 5|401|180
        5 - 6|337|144
        3 - 6|1250|575 *
        Insgesamt|2200|1000 *
        """,
    "rounded to tens": """
        Beruf|Beschäftigte|Auszubildende
        Insgesamt|9510|430 *
        Bau|4120|200
        Pflege|3010|130
        Handel|2370|90
        """,
    "an index over its weighted parts": """
        Gruppe|Gewicht|2021|2022
        Gesamtindex|1000|103.1|110.2 *
        Nahrung|119.04|103.1|116.0
        Wohnen|259.25|101.7|109.1
        Verkehr|621.71|107.7|120.0
        """,
    "years as banners": """
        Bezirk|Zuzüge|Fortzüge
        |2021|<
        Mitte|412|201
        Pankow|301|130
        Berlin|713|331 *
        |2022|<
        Mitte|512|251
        Pankow|401|180
        Berlin|913|431 *
        """,
    "blocks total and female": """
        Alter|Fälle|Tage
        |Insgesamt|<
        unter 25|412|2010
        25 - 50|301|1300
        50 und mehr|237|940
        Insgesamt|950|4250 *
        |darunter weiblich|<
        unter 25|212|1010 *
        25 - 50|101|600 *
        50 und mehr|137|440 *
        Zusammen|450|2050 *
        """,
    "blocks total and female, with no darunter": """
        Alter|Fälle|Tage
        |Insgesamt|<
        unter 25|412|2010
        25 - 50|301|1300
        50 und mehr|237|940
        Insgesamt|950|4250 *
        |weiblich|<
        unter 25|212|1010 *
        25 - 50|101|600 *
        50 und mehr|137|440 *
        Zusammen|450|2050 *
        """,
    "carried forward": """
        Titel|Ansatz|Ist
        Mieten|412|2015
        Strom|301|1302
        Übertrag|713|3317 *

        Titel|Ansatz|Ist
        Übertrag|713|3317 *
        Porto|237|943
        Reisen|120|610
        Summe|1070|4870 *
        """,
    "of which": """
        Region|Firms|Staff
        North|412|2015
        of which: urban|200|1000 *
        South|301|1302
        West|237|943
        Total|950|4260 *
        """,
    "a group that is nothing but its total": """
        Land|Gäste|Nächte
        |Europa|<
        Polen|4121|20151
        Italien|3012|13022
        Zusammen|7133|33173 *
        |Asien|<
        Japan|1203|6104
        China|995|4207
        Zusammen|2198|10311 *
        |Übrige Länder|<
        Zusammen|17|43
        Insgesamt|9348|43527 *
        """,
    "states indented under the last of two halves": """
        Gebiet|Anzeigen|Personen
        Insgesamt|9503|42611 *
        West|7133|33173
        Ost|2370|9438
        >Bayern|4121|20151 *
        >Hessen|•|• *
        >Bremen|312|1022 *
        >Saarland|700|2000 *
        >Berlin|501|1300 *
        >Brandenburg|300|1100 *
        >Sachsen|1203|6104 *
        >Thüringen|•|• *
        """,
    "a total that sorting has put among its parts": """
        Land|Quote|Fälle
        Bayern|3.1|41207
        Hessen|4.9|30113
        Deutschland|5.3|95021 *
        Bremen|10.2|23701
        """,
    "subtotals that only the total proves": """
        Bereich|Stellen
        Kultur|121 *
        Bühnen|80
        Museen|41
        Verkehr|1953 *
        Busse|1106
        Bahnen|847
        Insgesamt|2074 *
        """,
    "names that read like totals": """
        Name|Zapfsäulen|Kunden
        Aral|12|4120
        Shell|8|3010
        Gesamtschule|0|9770
        Total|6|2370
        """,
}
DOUBTFUL = {
    "parts-differ-from-total": """
        Beruf|Beschäftigte|Auszubildende
        Bau|4120|200
        Pflege|3010|130
        Handel|2370|90
        Insgesamt|11900|530
        """,
    "rows-outside-total": """
        Jahr / Bezirk|Betriebe|Beschäftigte
        2020|911|40211
        2021|934|41873
        2022|950|42600
        >Mitte|412|20150
        >Pankow|301|13020
        >Spandau|237|9430
        """,
    "parts-guessed": """
        Merkmal|Fälle|Personen
        Insgesamt|950|4250
        Männer|438|2249
        Frauen|512|2001
        unter 25|301|1300
        25 bis 50|412|2010
        50 und älter|237|940
        Ausländer|120|633
        """,
    "units-in-column": """
        Merkmal|Einheit|2021|2022
        Betriebe|Anzahl|950|990
        Beschäftigte|Anzahl|42600|43100
        >darunter Frauen|Anzahl|20150|20400
        Umsatz|1 000 EUR|913020|950100
        Exportquote|%|41.2|43.0
        """,
    "rows-differ-in-unit": """
        Position|2021|2022
        Steuern|4120|4300
        Gebühren|3010|3100
        Einnahmen zusammen|7130|7400
        Personal|2370|2500
        Sachmittel|5010|5050
        Ausgaben zusammen|7380|7550
        Saldo|-250|-150
        """,
    "row-may-be-total": """
        Gebiet|Fälle|Opfer
        Stadtgebiet|9903|4391
        Nord|4121|2003
        Süd|3012|1301
        West|2373|904
        Ost|204|97
        """,
    "section-may-repeat": """
        Alter|Fälle|Tage
        |männlich|<
        jung|412|2010
        alt|301|1300
        |weiblich|<
        jung|212|1011
        alt|101|602
        |insgesamt|<
        jung|124|321
        alt|402|190
        ohne Angabe|37|41
        unbekannt|13|17
        """,
    "table-goes-on": """
        Jahr|Geburten||Jahr|Geburten
        2001|412||2004|512
        2002|301||2005|401
        2003|237||2006|337
        """,
    "columns-named-alike": """
        Alter|männlich|weiblich|Alter|männlich|weiblich
        unter 1|412|400|3 - 4|512|498
        1 - 2|301|290|4 - 5|401|377
        2 - 3|237|250|5 - 6|337|351
        |||Insgesamt|2200|2166
        """,
}


def marked(table):
    return table.frame["is_total"].to_list() if "is_total" in table.frame else [False] * table.frame.height


@pytest.mark.parametrize("name", CLEAR)
def test_the_rows_that_repeat_others_are_marked(name):
    rows = [line for line in CLEAR[name].splitlines() if re.search(r"\|[0-9•][0-9.]*( \*)?$", line)]
    table = sketch(CLEAR[name].replace(" *", ""))
    assert marked(table) == [row.endswith(" *") for row in rows[-table.frame.height :]]
    assert len(rows) - table.frame.height in (0, 1) and table.warnings == []


@pytest.mark.parametrize("code", DOUBTFUL)
def test_what_stays_unclear_is_warned_of(code):
    table = sketch(DOUBTFUL[code])
    assert code in {remark.code for remark in table.info.remarks if remark.weight is Weight.WARNING}
    columns = {remark.message["by"] for remark in table.info.remarks if "by" in dict(remark.message.params)}
    assert columns <= set(table.frame.columns)


def test_levels_and_parents():
    frame = sketch(CLEAR["davon on a line of its own, nested"].replace(" *", "")).frame
    assert frame["row_level"].to_list() == [0, 1, 1, 2, 2, 1]
    assert frame["row_parent"].to_list()[2:4] == ["Ausgaben insgesamt", "Sachmittel"]


def test_a_second_line_for_each_place_does_not_hide_the_total():
    votes = {"Land": 95_036, "Erfurt": 41_207, "Gera": 30_113, "Jena": 20_702, "Suhl": 3_014}
    lines = (f"{place}|{count}|{count // 2}\nSitze||{count // 900}" for place, count in votes.items())
    table = sketch("Gebiet|Wähler|Stimmen\n" + "\n".join(lines))
    assert marked(table) == [True] * 2 + [False] * 8 and "Sitze" in table.warnings[0]


def test_rates_of_areas_nest_by_their_keys():
    rows = []
    for district in range(1, 5):
        parts = [
            (f"{district:02}100{at}", f"Kiez {district}{at}", f"{90 * district + 37 * at},{at}3") for at in (1, 2, 3)
        ]
        rows += [(f"{district:02}0000", f"Bezirk {district}", f"{90 * district + 61},47"), *parts]
    rows += [("999900", "nicht zuzuordnen", None), ("999999", "Berlin gesamt", "301,59")]
    table = csv("LOR-Schlüssel;Name;Fälle je 100.000 Einwohner", rows)
    found = ask("SELECT Name, row_level, is_total, row_parent FROM t", t=table).rows
    assert found[:2] == [("Bezirk 1", 1, True, "Berlin gesamt"), ("Kiez 11", 2, False, "Bezirk 1")]
    assert found[-3:] == [
        ("Kiez 43", 2, False, "Bezirk 4"),
        ("nicht zuzuordnen", 1, False, "Berlin gesamt"),
        ("Berlin gesamt", 0, True, None),
    ]
