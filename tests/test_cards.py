"""What a table leaves for search, and what it must not."""

from dataclasses import replace

import pytest

from app.cache.files import CachedFile
from app.crawl.carding import Origin, read_cards
from app.crawl.ledger import Ledger, Reading
from app.crawl.outcomes import Outcome, Result
from app.readers.parsed import ReadOptions
from app.search.contents import CARD
from tests.crawling import workbook

OPENED = Outcome("http://127.0.0.1/a.csv", Result.OPENED, 1)


def cards_of(content, folder):
    source = CachedFile.write(folder / "source", content.encode() if isinstance(content, str) else content)
    return read_cards(source, None, ReadOptions(), Origin("d", "r", is_main=True), folder)


def table(header, values):
    return f"Art;{header};Anzahl\n" + "".join(f"Imkerei;{value};{n}\n" for n, value in enumerate(values * 3))


def test_a_card_has_titles_columns_labels_period_area_and_size(tmp_path):
    rows = [["Bienenvölker der Stadt"], [], ["Jahr", "Bezirk", "Rasse", "Völker"]]
    rows += [[year, bezirk, "Carnica", 5] for year in (2021, 2023) for bezirk in ("Pankow", "Spandau", "Neukölln")]
    own, beside = cards_of(workbook(Bestand=rows, Ernte=[["Sorte", "kg"], ["Raps", 3]]), tmp_path)
    assert (own.table, own.kind, own.title) == ("Bestand", "sheet", "Bienenvölker der Stadt")
    assert (own.rows, own.area, own.period.first, own.period.last) == (6, "bezirk", "2021", "2023")
    assert {column.name: column.values for column in own.columns}.items() >= {
        "Rasse": ("Carnica",),
        "Völker": (),
    }.items()
    assert (beside.table, beside.columns) == ("Ernte", ())


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("Ansprechpartner*in", ["Quirin Zwölfer", "Oda Xanthe"]),
        ("NACHNAME", ["Zwölfer", "Xanthe"]),
        ("Leitung", ["Zwölfer", "Xanthe"]),
        ("contactPerson", ["Zwölfer", "Xanthe"]),
        ("Name", ["Sabine Zwölfer", "Quirin Xanthe", "Jens Obermoos"]),
        ("Name", ["Zwölfer, Sabine", "Xanthe, Quirin"]),
        ("Name", ["ZWÖLFER, SABINE", "XANTHE, JENS"]),
        ("Wer", ["Frau Zwölfer", "Dr. Xanthe"]),
        ("Wer", ["S. Zwölfer", "Q. Xanthe"]),
        ("spalte7", ["Müller", "Zwölfer", "Xanthe"]),
        ("Info", ["zwoelfer@amt.example", "xanthe (at) amt.example"]),
        ("Info", ["Zwölfer 030 / 9018-2345", "Xanthe +49 171 2345678"]),
        ("Info", ["Zwölfer 03090182345", "Xanthe (030) 90182345"]),
        ("E-Mail", ["Zwölfer", "Xanthe"]),
    ],
)
def test_no_column_of_people_is_kept(tmp_path, header, values):
    (card,) = cards_of(table(header, values), tmp_path)
    assert [column.values for column in card.columns if column.values] == [("Imkerei",)]


def test_a_person_in_a_cell_a_header_or_a_title_is_left_out(tmp_path):
    kinds = ["Verein", "Schule", "Betrieb", "Behörde", "Stiftung", "Kirche", "bei Sabine Zwölfer"]
    rows = [["Rückfragen: zwoelfer@amt.example"], [], ["Halter", "Stimmen Jens Zwölfer"], *([k, 1] for k in kinds * 2)]
    (card,) = cards_of(workbook(Liste=rows), tmp_path)
    assert "lfer" not in CARD.dump_json(card).decode() and len(card.columns[0].values) == 6


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("Name", ["Anna-Seghers-Schule", "Karl-Marx-Allee"]),
        ("Station", ["S Ostkreuz", "U Mehringdamm"]),
        ("Kirche", ["St. Marien", "St. Nikolai"]),
        ("Zeiten", ["werktags 08 - 18 Uhr", "sonntags 09:00 - 13:00"]),
    ],
)
def test_places_named_after_people_are_kept(tmp_path, header, values):
    (card,) = cards_of(table(header, values), tmp_path)
    assert card.columns[1].values == tuple(values)


def test_a_preview_does_not_replace_the_card_of_the_whole_table(tmp_path):
    whole, part = (cards_of(table("Sorte", kinds), tmp_path) for kinds in (["Raps", "Klee"], ["Raps"]))
    ledger = Ledger(tmp_path / "cards.sqlite")
    assert ledger.save(Reading("d", "r", OPENED, whole))
    assert not ledger.save(Reading("d", "r", OPENED, part, is_from_preview=True))
    assert ledger.contents({}).has("klee")


def test_the_main_table_stays_that_when_it_is_read_by_name(tmp_path):
    (main,) = cards_of(table("Sorte", ["Raps"]), tmp_path)
    ledger = Ledger(tmp_path / "cards.sqlite")
    for card in (main, replace(main, is_main=False, rows=9)):
        ledger.save(Reading("d", "r", OPENED, [card]))
    assert ledger.contents({}).main_table("d", "r").rows == 9


def test_a_damaged_ledger_starts_afresh(tmp_path):
    ledger = Ledger(tmp_path / "cards.sqlite")
    ledger.file.write_bytes(b"no database" * 500)
    assert not ledger.outcomes()
    ledger.save(Reading("d", "r", OPENED))
    assert ledger.outcomes() == {"d": {"r": OPENED}}
