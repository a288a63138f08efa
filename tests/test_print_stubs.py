"""Labels that are wrapped, names that have several lines, and totals that only their numbers show."""

import pytest

from tests.harness import read
from tests.sketches import assert_marked, sketch

# A row that repeats others ends in " *".
NESTED = {
    "all and the men among them, three levels deep": """
        Bereich|Geschlecht|Lehrlinge|Verträge
        Ausbildung insgesamt|i|9135|3422 *
        |m|5480|2015 *
        >Handwerk|i|3620|1391 *
        |m|2711|1040 *
        >>Bau|i|1415|560
        |m|1302|511 *
        >>>dar. Hochbau|i|610|233 *
        |m|575|220 *
        >>Metall|i|2205|831
        |m|1409|529 *
        >Handel|i|5515|2031
        |m|2769|975 *
        """,
    "both sexes and their sum, with line numbers": """
        Lfd. Nr.|Sportart|Geschlecht|Mitglieder|Eintritte
        1|Ballspiele|m|7310|1204 *
        2||w|2921|633 *
        3||z|10231|1837 *
        4|Fußball|m|6102|951
        5||w|1417|340
        6||z|7519|1291 *
        7|Volleyball|m|1208|253
        8||w|1504|293
        9||z|2712|546 *
        10|Rudern|m|833|97
        11||w|516|88
        12||z|1349|185 *
        13|Insgesamt|m|8143|1301 *
        14||w|3437|721 *
        15||z|11580|2022 *
        """,
    "names that are wrapped down their lines, beside codes": """
        Nr.|Delikt||Fälle|Täter
        |Delikte insgesamt|m|8125|6011 *
        ||i|10480|7733 *
        10|Gegen Leib, Leben und|m|3110|2402 *
        |>Freiheit|i|3902|3015 *
        11|>Leichte|m|2507|1911 *
        ||i|3180|2420
        12|>Schwere und gefähr-|m|603|491 *
        |>>liche|i|722|595
        20|Gegen Eigentum und|m|5015|3609 *
        |>Vermögen|i|6578|4718
        """,
    "a second breakdown between a subtotal and the total": """
        Art|Anlagen|Leistung|Ertrag
        |Sonne|<|<
        Dach|41210|310455|281340
        Wiese|1307|520118|501220
        Sonne zusammen|42517|830573|782560 *
        Davon gehören:
        >Haushalten|38105|250310|230118 *
        >Firmen|4412|580263|552442 *
        |Wind|<|<
        Land|2105|410220|902115
        See|310|220415|811020
        Wind zusammen|2415|630635|1713135 *
        Insgesamt|44932|1461208|2495695 *
        """,
    "a block of women, in which a label comes twice": """
        Träger|Stellen|Teilzeit
        |Alle|<
        Land|8431|2210 *
        >Ämter|6120|1503
        >Betriebe|2311|707
        Bezirke|5517|1876 *
        >Ämter|4902|1711
        >Betriebe|615|165
        Insgesamt|13948|4086 *
        |darunter Frauen|<
        Land|4710|1822 *
        >Ämter|3655|1290 *
        >Betriebe|1055|532 *
        Bezirke|3391|1604 *
        >Ämter|3120|1481 *
        >Betriebe|271|123 *
        Insgesamt|8101|3426 *
        """,
    "ranges of diagnoses": """
        ICD-10|Diagnose|Fälle|Tage
        K00-K93|Verdauungssystem|912|5107 *
        K20-K31|Magen|301|1544 *
        K25|Geschwür|120|803
        K29|Entzündung|181|741
        K35-K38|Blinddarm|611|3563
        M00-M99|Muskeln und Skelett|77|690 *
        M00-M25|Gelenke|50|410
        M40-M54|Rücken|27|280
        """,
    "a single davon beside a rate": """
        Bad|Gäste|Kurse|Auslastung
        Nordbad|41210|310|61.5
        >davon Sauna|5120|44|70.2 *
        Südbad|38007|275|58.1
        Hallenbäder gesamt|79217|585|59.9 *
        Seebad|20450|31|44.3
        Flussbad|9311|12|39.8
        Freibäder gesamt|29761|43|42.7 *
        Alle Bäder|108978|628|53.4 *
        """,
    "small subtotals that only the last row proves": """
        Fund|Regal|2023|2024
        Schirme|A1|21|34
        Stöcke|A2|9|7
        Gehhilfen und Schirme||30|41 *
        Ringe|B1|412|377
        Uhren|B2|263|305
        Ketten|B3|158|191
        Broschen|B4|44|29
        Schmuck||877|902 *
        Mützen|C1|13|22
        Schals|C2|8|11
        Hüte|C3|5|2
        Kleidung||26|35 *
        Fundbüro Nord||933|978 *
        """,
    "a first row that heads its parts, and a later one that closes them": """
        Leistung|Fälle|Ausgaben|Stunden
        Zu Hause|7412|190311|58213 *
        Haushalt|2105|51207|20114
        Körperpflege|5307|139104|38099
        Im Heim|3921|260418|91337 *
        Kurzzeit|810|30115|10022
        Dauer|3111|230303|81315
        Pflege|11333|450729|149550 *
        """,
    "an unworded total of rows that hide numbers": """
        WZ|Zweig|Betriebe|Beschäftigte
        41|Hochbau|37|2210
        42|Tiefbau|21|•
        43|Ausbau|52|3105
        44|Abbruch|14|•
        45|Gerüste|19|870
        F|Baugewerbe|143|8012 *
        """,
    "keys that are given for information": """
        Art|Einsätze|Kräfte
        Einsätze insgesamt|9120|40211 *
        >Brände|1405|15320
        >Rettung|7715|24891
        |Sammelschlüssel (nachrichtlich)|<
        Nachts|3002|14117 *
        Am Wochenende|2650|11930 *
        """,
}


@pytest.mark.parametrize("name", NESTED)
def test_repeats_are_marked(name):
    assert assert_marked(NESTED[name]) == set()


def test_a_name_whose_lines_miss_their_sum_is_warned_of():
    counts = {"Nord": (410, 377, 787), "Süd": (520, 498, 1018), "Ost": (305, 228, 593), "West": (9122, 8710, 17_832)}
    lines = (f"{name}|{sex}|{count}" for name, own in counts.items() for sex, count in zip("mwz", own, strict=True))
    table = sketch("\n".join(["Gebiet|Geschlecht|Kinder", *lines]))
    assert 'they give 533, and "Ost" says 593' in table.warnings[0]


def test_a_year_repeats_its_halves_beside_each_name():
    halves = {"Nord": (410, 377), "Süd": (520, 498), "Ost": (305, 288)}
    periods = ("1. Halbjahr 2024", "2. Halbjahr 2024", "2024")
    lines = (f"{name}|{p}|{n}" for name, own in halves.items() for p, n in zip(periods, (*own, sum(own)), strict=True))
    assert sketch("\n".join(["Gebiet|Zeit|Kurse", *lines])).frame["is_total"].to_list() == [False, False, True] * 3


def test_a_row_beside_a_group_is_no_part_of_it():
    parts = "\n".join(f">Kohl {n}|{100 + n}|{1000 + 7 * n}" for n in range(8))
    frame = sketch(f"Frucht|Fläche|Ernte\nKohl|828|8196\n{parts}\nSpargel|95|1310").frame
    assert frame["is_total"].arg_true().to_list() == [0]


def test_a_few_rows_beside_the_total_of_all_others_are_warned_of():
    parts = "\n".join(f">Art {n}|{100 + n}|{1000 + 7 * n}" for n in range(8))
    table = sketch(f"Art|Fälle|Kosten\nSchäden insgesamt|828|8196\n{parts}\nAn Schulen|95|1310\nAn Kitas|31|420")
    assert '"An Schulen", "An Kitas" are not part of the total' in table.warnings[0]


def test_names_nest_as_their_counts_do_where_each_has_a_line_of_shares():
    counts = {
        "Nord": (5210, 2104),
        ">Nord 1": (3100, 1203),
        ">Nord 2": (2110, 901),
        "Süd": (4007, 1830),
        "West": (3511, 977),
    }
    lines = (f"{name}|Anzahl|{all_}|{yes}\n|%|100|{100 * yes / all_:.1f}" for name, (all_, yes) in counts.items())
    table = sketch("\n".join(["Gebiet|Einheit|Stimmen|Ja", *lines]))
    assert table.frame["is_total"].to_list() == [True, True, *[False] * 8]
    assert '"%" measure something else' in table.warnings[0]


def test_a_wrapped_label_reaches_one_row_though_more_are_indented():
    table = sketch("""
        Aufgabe|Ausgaben|Stellen
        Unterhaltung von öffentlichen Grünflächen
        >und Spielplätzen|8120|310
        >Parks|5005|201
        >Spielplätze|3115|109
        Betrieb von städtischen
        >Friedhöfen|2210|95
        Insgesamt|10330|405
        """)
    labels = ["Unterhaltung von öffentlichen Grünflächen und Spielplätzen", "Parks", "Spielplätze"]
    assert table.frame["Aufgabe"].to_list()[:3] == labels
    assert table.frame.filter(is_total=False)["Ausgaben"].to_list() == [5005, 3115, 2210]


@pytest.mark.parametrize(
    ("lines", "label"),
    [
        (">Kurse nach dem\n>>5. Abschnitt|310|41", "Kurse nach dem 5. Abschnitt"),
        (">Übrige offene\n>>Kurse|310|41", "Übrige offene Kurse"),
        (">Digitale\n>>Angebote|310|41\n>>Tags|200|30\n>>Abends|110|11", "Digitale Angebote"),
        (">Kurse für Kinder von 6 Jahren\n>bis 14 Jahre|310|41", "Kurse für Kinder von 6 Jahren bis 14 Jahre"),
    ],
)
def test_a_wrapped_label_that_closes_its_group(lines, label):
    frame = sketch(f"Art|Gäste|Termine\nKurse|1220|133\n>Sprachen|910|92\n{lines}\nVorträge|77|9\nSumme|1297|142").frame
    assert frame["Art"][2] == label and "section" not in frame
    assert frame.filter(is_total=False)["Gäste"].sum() == 1297


def test_headings_over_a_sum_and_its_parts_stay_headings():
    block = "{}\n>Stadt|{}|90\n>Nord|{}|50\n>Süd|200|40"
    text = "\n".join(["Gebiet|Zuzüge|Fortzüge", block.format("Männer", 510, 310), block.format("Frauen", 470, 270)])
    assert sketch(text).frame["section"].to_list() == ["Männer"] * 3 + ["Frauen"] * 3


def test_remarks_in_a_list_are_not_filled_downwards():
    remarks = ["Umbau", None, "Neubau", None, "geschlossen", None, "Umzug", None]
    rows = (f"Haus {n};{remark or ''};{'nein' if n % 2 else 'ja'};{40 + n * n}" for n, remark in enumerate(remarks))
    assert read("\n".join(["Name;Hinweis;barrierefrei;Plätze", *rows])).frame["Hinweis"].to_list() == remarks


def test_a_numbered_list_keeps_its_remarks_where_they_stand():
    text = "Nr;Bemerkung;offen;Plätze\n1;Umbau;nein;26\n2;;nein;82\n3;;nein;0\n4;;ja;38\n5;Neubau;ja;22"
    assert read(text).frame["Bemerkung"].to_list() == ["Umbau", None, None, None, "Neubau"]


def test_a_row_of_a_list_that_lacks_its_number_is_no_heading():
    text = "Bezirk;Haus;Plätze\nMitte;Am Park;7\nPankow;;51\nSpandau;;\nNeukölln;Am Teich;87\nMitte;Heide;63"
    assert read(text).frame["Plätze"].to_list() == [7, 51, None, 87, 63]


def test_numbers_under_a_few_columns_name_them():
    table = sketch("""
        Bezirk|Haushalte|Davon mit … Personen|<|<|Mieter|Eigentümer
        ^|^|1|2|3|^|^
        Mitte|910|500|300|110|870|40
        Buch|310|100|150|60|205|105
        """)
    assert (table.frame["Davon mit … Personen 2"].to_list(), table.warnings) == ([300, 150], [])


def test_a_label_of_three_lines_with_its_parts_below():
    frame = sketch("""
        Nr.|Schlüssel|Anlass|Fahrten|Stunden
        1|A|Transport von Menschen, die nicht
        ||>gehen oder nur mit fremder Hilfe
        ||>sitzen können|5120|3107
        2|A1|>>tags|4002|2400
        3|A2|>>nachts|1118|707
        4|B|Bereitschaft bei großen
        ||>Festen|310|1204
        """).frame
    wrapped = "Transport von Menschen, die nicht gehen oder nur mit fremder Hilfe sitzen können"
    assert frame[[0, 3], :3].rows() == [(1, "A", wrapped), (4, "B", "Bereitschaft bei großen Festen")]
    assert frame["is_total"].to_list() == [True, False, False, False]


def test_a_wrapped_name_with_several_lines_and_its_code_on_both_pages():
    table = sketch("""
        Kennung|Beruf|Geschlecht|Prüfungen|bestanden|Kennung
        BA|Bäcker ........|m|120|98|BA
        ||w|75|66|
        KF|Kaufleute für Versicherungen und||||KF
        |>Finanzen ........|m|310|281|
        ||w|402|377|
        TI|Tischler ........|m|188|151|TI
        ||w|41|39|
        """)
    wrapped = "Kaufleute für Versicherungen und Finanzen"
    assert table.frame[2:4, :4].rows() == [("KF", wrapped, "m", 310), ("KF", wrapped, "w", 402)]
    assert table.frame["Beruf"].to_list()[-2:] == ["Tischler", "Tischler"]


@pytest.mark.parametrize("shares", [(0.8, 0.3, 0.2, 0.2), (98.3, 50.0, 30.1, 19.8)])
def test_shares_need_not_add_up_where_the_counts_do(shares):
    counts = {"Gültig insgesamt": 9140, "Rot": 4570, "Blau": 2755, "Gelb": 1815}
    lines = (f"{name}|{count}|{share}" for (name, count), share in zip(counts.items(), shares, strict=True))
    assert sketch("\n".join(["Liste|Stimmen|%", *lines])).warnings == []


def test_parties_keep_their_names_under_a_line_that_says_what_they_got():
    table = sketch("Merkmal|Anzahl|Vorwahl\nGültig|910|870\ndavon entfielen auf\n>Rot|500|470\n>Blau|410|400")
    assert table.frame["Merkmal"].to_list() == ["Gültig", "Rot", "Blau"]


def test_the_last_line_of_names_may_be_the_same_word_twice():
    table = sketch("""
        Bezirk|Plätze|<|Kinder|<
        |alle|darunter|alle|darunter
        ||ganztags||ganztags
        Mitte|910|520|870|498
        Buch|310|122|305|120
        """)
    assert table.frame.columns[2::2] == ["Plätze darunter ganztags", "Kinder darunter ganztags"]


def test_line_numbers_on_each_page_are_no_cause_for_doubt():
    assert sketch("Nr.|Art|Zahl|Nr.|Wert|Nr.\n1|Obst|17|1|310|1\n2|Korn|45|2|122|2\n3|Holz|9|3|870|3").warnings == []


def test_a_footer_in_two_cells_is_no_row():
    table = sketch("Ort|Stellen|Vorjahr\nMitte|910|870\nBuch|310|305\nErstellt am 1.2.2024 vom Amt||© Amt für Arbeit")
    assert table.frame["Vorjahr"].to_list() == [870, 305]


def test_one_column_shows_for_the_others_that_dots_group_thousands():
    table = read("Wache;Brände;Hilfen\nNord;1.090;4.534\nSüd;884;1.098\nOst;639;2.117")
    assert (table.frame["Hilfen"].to_list(), table.warnings) == ([4534, 1098, 2117], [])


def test_a_sub_account_is_no_copy_of_its_neighbour_for_having_the_same_office():
    pairs = [
        f"40;4510;{5400 + n};{part};{'A09' if n % 3 else ''};{n**3 * 731 % 9973};{n**5 * 97 % 7919}"
        for n in range(1, 25)
        for part in ("###", 0)
    ]
    moved = [
        "40;9121;4220;###;;0;0",
        "40;9121;4220;101;;0;0",
        "40;9121;4220;102;;0;0",
        "40;9121;4220;104;;0;2269",
        "40;9121;4220;107;;0;-2269",
    ]
    lines = (f"{100 + n};2016;{line}" for n, line in enumerate([*pairs, *moved], 1))
    frame = read("\n".join(["Nr.;Jahr;Bkz;Kapitel;Titel;Unterkonto;Kennung;Ansatz;Ist", *lines])).frame
    assert frame["is_total"].to_list() == (frame["Unterkonto"] == "###").to_list()
