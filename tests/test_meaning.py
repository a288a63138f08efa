import random

import pytest

from app.core.columns import AddsUp, Area, AreaKind, Edition, Ratio, Role, Statistic, TimeUnit
from app.core.table import Period
from app.wording import Voice, word
from tests.harness import read

COUNTS = [412, 87, 1903, 256, 731, 58]


def table(above="", **columns):
    rows = zip(*columns.values(), strict=True)
    lines = [["Ort", *columns], *([f"Ort {n}", *row] for n, row in enumerate(rows))]
    return read((above + "\n".join(";".join(map(str, line)) for line in lines)).encode("utf-8-sig")).info


def column(name, cells=COUNTS, above=""):
    return table(above, **{name: cells}).columns[1]


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        ("OBJECTID", COUNTS, Role.KEY),
        ("Lfd. Nr.", COUNTS, Role.KEY),
        ("Kundennr", COUNTS, Role.KEY),
        ("Bewohnr", COUNTS, Role.MEASURE),
        ("Zeile", range(1, 31), Role.KEY),
        ("Kohlendioxid", COUNTS, Role.MEASURE),
        ("UKATEGORIE", [1, 2, 3, 3, 2, 1], Role.CATEGORY),
        ("Geschl", [1, 2, 2, 1, 2, 1], Role.CATEGORY),
        ("Anzahl je Art", [1, 2, 3, 3, 2, 1], Role.MEASURE),
        ("IstRad", [0, 1, 1, 0, 0, 1], Role.MEASURE),
        ("Träger", list("abcabc"), Role.CATEGORY),
        ("Rechtswert", [391_000 + n for n in COUNTS], Role.COORDINATE),
        ("Länge", [f"{n},5" for n in COUNTS], Role.MEASURE),
        ("Ausgaben pro Jahr", [2020, 2011, 1999], Role.MEASURE),
    ],
)
def test_roles(name, cells, role):
    assert column(name, cells).role is role


@pytest.mark.parametrize(
    ("name", "cells", "unit", "period"),
    [
        ("UJAHR", [2021, 2019, 2020], TimeUnit.YEAR, Period("2019", "2021")),
        ("ZEIT", [202412, 202306], TimeUnit.YEAR_MONTH, Period("2023-06", "2024-12")),
        ("Tag", ["03.02.2024", "01.02.2024"], TimeUnit.DAY, Period("2024-02-01", "2024-02-03")),
        ("Bezugsmonat", [1, 2, 3, 4], TimeUnit.MONTH, None),
        ("Pflanzjahr", [1950, "", 2001], TimeUnit.YEAR, None),
    ],
)
def test_times_and_the_period(name, cells, unit, period):
    info = table(**{name: cells, "n": COUNTS[: len(cells)]})
    found = info.column(name)
    assert (found.role, found.time_unit, found.area, info.period) == (Role.TIME, unit, None, period)


@pytest.mark.parametrize(
    ("name", "cells", "area"),
    [
        ("RAUMID", ["01100101", "12601236"], Area(AreaKind.PLANUNGSRAUM, Edition.LOR_2021)),
        ("alt_plr", ["01011101", "03010101"], Area(AreaKind.PLANUNGSRAUM, Edition.LOR_2019)),
        ("BZR_ID", ["011001", "021002"], Area(AreaKind.BEZIRKSREGION, Edition.LOR_2021)),
        ("BEZ", [1, 12], Area(AreaKind.BEZIRK)),
        ("Bezirksname", ["Neukoelln", "Mitte"], Area(AreaKind.BEZIRK)),
        ("Wahlbezirk", ["01", "02"], None),
        ("Bezeichnung", ["Mitte", "Pankow"], None),
        ("PLZ", [10115, 12043], Area(AreaKind.POSTCODE)),
    ],
)
def test_keys_of_areas(name, cells, area):
    assert table(**{name: cells, "n": [5, 6]}).column(name).area == area


@pytest.mark.parametrize(
    ("name", "unit"),
    [
        ("Ansatz 2020 in €", "€"),
        ("Ist (T€)", "T€"),
        ("Umsatz 1 000 EUR", "1 000 EUR"),
        ("flaeche_qm", "m²"),
        ("Miete in €/m²", "€/m²"),
        ("Einwohner je km²", ""),
        ("Kinder m", ""),
    ],
)
def test_units_in_headers(name, unit):
    assert column(name).unit == unit


def test_a_unit_in_the_cells_or_above_the_table():
    assert column("Preis", ["0,50 €", "2 €"]).unit == "€"
    info = table("Haushalt\nAngaben in 1000 Euro\n\n", Jahr=[2020, 2021, 2022], Ausgaben=COUNTS[:3])
    assert ([found.unit for found in info.columns], info.title) == (["", "", "1000 Euro"], "Haushalt")


@pytest.mark.parametrize(
    ("name", "adds_up", "statistic"),
    [
        ("Arbeitslosenquote", AddsUp.NEVER, Statistic.SHARE),
        ("AnteilKinder", AddsUp.NEVER, Statistic.SHARE),
        ("Fälle je 100.000 Einwohner", AddsUp.NEVER, Statistic.RATE),
        ("Medianeinkommen in EUR", AddsUp.NEVER, Statistic.MEDIAN),
        ("Durch- schnittsalter", AddsUp.NEVER, Statistic.MEAN),
        ("Statusindex", AddsUp.NEVER, Statistic.INDEX),
        ("Eintrittspreise in EUR", AddsUp.NEVER, Statistic.RATE),
        ("Eigenanteil", AddsUp.UNKNOWN, None),
        ("Anzahl der Bibliotheken", AddsUp.STOCK, None),
        ("Einwohner je Bezirk", AddsUp.STOCK, None),
        ("Bestand per 31.12.", AddsUp.STOCK, None),
        ("Einsätze pro Tag", AddsUp.FLOW, None),
        ("Gemeindeanteil in €", AddsUp.UNKNOWN, None),
        ("Mittel", AddsUp.UNKNOWN, None),
        ("Unerledigte Verfahren am Jahresende", AddsUp.STOCK, None),
        ("neue Mitglieder", AddsUp.UNKNOWN, None),
        ("Angemeldete Versammlungen", AddsUp.UNKNOWN, None),
        ("Mitarbeiter in EUR", AddsUp.UNKNOWN, None),
        ("Schulden in EUR", AddsUp.STOCK, None),
        ("Nutzungsgrad der Betten", AddsUp.NEVER, Statistic.SHARE),
        ("unemployed", AddsUp.STOCK, None),
        ("Pflegebedürftige Pflegegrad 2", AddsUp.STOCK, None),
        ("Mittleres Alter", AddsUp.NEVER, Statistic.MEAN),
        ("Mittlerer Schulabschluss", AddsUp.UNKNOWN, None),
        ("Einwohner mittlere Wohnlage", AddsUp.STOCK, None),
        ("Arbeitslose im Jahresdurchschnitt", AddsUp.STOCK, None),
        ("Schüler je Klasse im Jahresdurchschnitt", AddsUp.NEVER, Statistic.MEAN),
        ("Sterbewahrscheinlichkeit im Alter x", AddsUp.NEVER, Statistic.SHARE),
    ],
)
def test_the_header_tells_how_a_measure_adds_up(name, adds_up, statistic):
    assert (column(name).adds_up, column(name).statistic) == (adds_up, statistic)


def test_a_title_speaks_for_columns_that_say_nothing():
    assert column("Raub", above="Häufigkeitszahlen 2024\n\n").adds_up is AddsUp.NEVER
    assert column("Raub", above="Fälle und Häufigkeitszahlen\n\n").adds_up is AddsUp.UNKNOWN
    mixed = table("Anteil der Kinder\n\n", Kinder=COUNTS, Anteil=[3, 9, 4, 1, 7, 2])
    assert [found.adds_up for found in mixed.columns[1:]] == [AddsUp.UNKNOWN, AddsUp.NEVER]


def test_arithmetic_beats_vocabulary():
    info = read("Ort;Stundenrate;Fälle\nMitte;120;40\nPankow;340;70\nSpandau;56;10\nInsgesamt;516;44").info
    assert [found.adds_up for found in info.columns[1:3]] == [AddsUp.TO_TOTALS, AddsUp.NEVER]
    assert "not the sums" in word(info.column("Fälle").evidence[0])


def test_a_quotient_of_two_columns_is_a_rate_whatever_it_is_called():
    chance = random.Random(1)
    people = [chance.randint(2_000, 9_000) for _ in COUNTS]
    rate = [f"{1_000 * count / whole:.1f}" for count, whole in zip(COUNTS, people, strict=True)]
    info = table(a=COUNTS, b=people, c=rate, d=[f"{chance.uniform(9, 99):.1f}" for _ in COUNTS])
    assert (info.column("c").adds_up, info.column("c").ratio) == (AddsUp.NEVER, Ratio("a", "b", 1_000))
    assert info.column("d").adds_up is AddsUp.UNKNOWN


def test_a_share_of_few_digits_is_known_by_its_namesakes():
    chance = random.Random(2)
    valid = [chance.randint(700, 900) for _ in COUNTS]
    votes = {"P1": [chance.randint(99, 300) for _ in valid], "P2": [chance.randint(99, 300) for _ in valid]}
    votes["P3"] = [1, 2, 0, 1, 3, 1]
    shares = {
        f"{party}p": [f"{100 * count / whole:.1f}" for count, whole in zip(counts, valid, strict=True)]
        for party, counts in votes.items()
    }
    assert table(G=valid, **votes, **shares).column("P3p").ratio == Ratio("P3", "G", 100)


def test_money_is_no_stock_for_standing_beside_people():
    rows = "Ort;Anzahl;Summe in €\nMitte;120;40\nPankow;340;70\nSpandau;56;10\nInsgesamt;516;120"
    info = read(f"Beschäftigte und ihr Lohn\n\n{rows}").info
    assert [found.adds_up for found in info.columns[1:3]] == [AddsUp.STOCK, AddsUp.TO_TOTALS]


def test_standardised_values_are_an_index():
    scores = [f"{(n - 9.5) / 5.766:.3f}" for n in range(20)]
    found = table(GESIx=scores, Gebiet=[f"Kiez {n}" for n in range(20)]).column("GESIx")
    assert (found.adds_up, found.statistic) == (AddsUp.NEVER, Statistic.INDEX)


def test_population_codes():
    info = table(E_E=[9, 8], E_EW=[5, 4], E_E00_01=[1, 0], E_E1U6=[2, 3], E_U1=[1, 0])
    assert {found.adds_up for found in info.columns[1:]} == {AddsUp.STOCK}
    assert [word(found.description) for found in info.columns[2:4]] == [
        "female residents",
        "residents aged 0 to under 1",
    ]
    assert word(info.column("E_E1U6").label, Voice.GERMAN).startswith("Einwohner von 1 bis unter 6")
    assert [remark.columns for remark in info.remarks] == [("E_E1U6", "E_U1")]


@pytest.mark.parametrize("year", ["2018", "_2018", " 2018", " (2018)", " 2018/19"])
@pytest.mark.parametrize(
    ("name", "unit", "adds_up"),
    [
        ("ew_ha", "", AddsUp.NEVER),
        ("Einwohner km²", "", AddsUp.NEVER),
        ("ew", "", AddsUp.STOCK),
        ("Geburtenrate", "", AddsUp.NEVER),
        ("flaeche_ha", "ha", AddsUp.UNKNOWN),
        ("Umsatz (T€)", "T€", AddsUp.FLOW),
    ],
)
def test_a_year_at_the_end_hides_no_word_or_unit(name, unit, adds_up, year):
    assert {(found.unit, found.adds_up) for found in (column(name), column(name + year))} == {(unit, adds_up)}


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        ("Jahre", [2019, 2020, 2021], Role.TIME),
        ("Jahre", [3, 12, 7], Role.MEASURE),
        ("6 bis 10 Jahre", [2019, 1920, 2101], Role.MEASURE),
        ("unter 1 Jahr", [2019, 1920, 2101], Role.MEASURE),
        ("1. Quartal 2020", [3, 12, 7], Role.MEASURE),
    ],
)
def test_words_of_time_above_years_and_above_counts(name, cells, role):
    assert column(name, cells).role is role
