"""The demo's datasets. The districts' names and areas are real; every other number is made up, from a fixed seed."""

import io
import json
import random
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta

import shapely
import xlsxwriter

from app.berlin.districts import DISTRICTS
from app.demo.geography import Area, district_shapes, planning_areas
from app.demo.places import add_places, postcode
from app.demo.portal import Portal

Row = Sequence[object]

DEMO_URL = "http://demo.invalid"
_INNER_CITY = ("01", "02", "04", "07", "08")


def csv_file(rows: Iterable[Row], encoding: str = "utf-8") -> bytes:
    return "".join(";".join(map(str, row)) + "\r\n" for row in rows).encode(encoding)


def workbook_file(sheets: Mapping[str, Iterable[Row]]) -> bytes:
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True, "default_date_format": "dd.mm.yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return buffer.getvalue()


def _area_layers(portal: Portal, areas: list[Area]) -> None:
    districts = [
        ({"gem": f"0{d.id}", "namgem": d.name}, shape) for d, shape in zip(DISTRICTS, district_shapes(), strict=True)
    ]
    service = portal.layer("alkis_bezirke:bezirksgrenzen", "Bezirke", districts)
    portal.publish(
        "bezirksgrenzen-wfs", "ALKIS Berlin Bezirke - [WFS]", service, notes="Skizzierte Grenzen der zwölf Bezirke."
    )
    names = [
        {
            "plr_id": a.key,
            "plr_name": a.name,
            "bzr_name": f"{a.district.name} {'Nord' if a.key[5] == '1' else 'Süd'}",
            "pgr_name": a.district.name,
        }
        for a in areas
    ]
    portal.layer(
        "lor_2021:a_lor_plr_2021", "Planungsräume", [(fields, a.shape) for fields, a in zip(names, areas, strict=True)]
    )
    portal.layer(
        "lor_2019:a_lor_plr_2019",
        "Planungsräume",
        [({"plr_id": a.key_2019, "plr_name": a.name}, a.shape) for a in areas],
    )
    portal.layer(
        "alkis_ortsteile:ortsteile",
        "Ortsteile",
        [({"sch": f"110000{a.key[:2]}{a.key[:2]}{a.key[6:]}", "nam": f"Ortsteil {a.name}"}, a.shape) for a in areas],
    )
    portal.layer(
        "postleitzahlen:postleitzahlen",
        "Postleitzahlen",
        [({"plz": postcode(a, areas)}, a.shape) for a in areas],
    )
    sizes = [
        ("Nr", "Bezirk", "Fläche in km²"),
        *((d.id, d.name, f"{d.area_km2:.2f}".replace(".", ",")) for d in DISTRICTS),
    ]
    portal.publish(
        "bezirksflaechen",
        "Flächen der Berliner Bezirke",
        portal.file("flaechen.csv", csv_file(sizes)),
        notes="Fläche je Bezirk.",
    )


def _residents_in(portal: Portal, year: int, residents: dict[Area, int], chance: random.Random) -> None:
    """As in the real series, the age bands were renamed in 2014 and the areas got new keys in 2021."""
    bands = ("E_EU1", "E_E1U6") if year >= 2014 else ("E_U1", "E_1U6")
    rows: list[Row] = [("ZEIT", "RAUMID", "BEZ", "E_E", "E_EM", "E_EW", *bands)]
    growth = 1 - 0.008 * (2024 - max(year, 2010)) - 0.001 * max(0, 2010 - year)
    for area, count in residents.items():
        total = round(count * growth)
        men, small = round(total * chance.uniform(0.48, 0.51)), round(total * chance.uniform(0.04, 0.06))
        key = area.key if year > 2020 else area.key_2019
        rows.append((f"{year}12", key, area.district.id, total, men, total - men, small // 5, small))
    portal.publish(
        f"einwohner-lor-{year}",
        f"Einwohnerinnen und Einwohner in LOR-Planungsräumen am 31.12.{year}",
        portal.file(f"einwohner-{year}.csv", csv_file(rows)),
        category="demographie",
        tags="Einwohner Altersgruppen LOR",
        notes="Einwohnerzahl je Planungsraum, nach Geschlecht und Alter.",
    )


def _people(portal: Portal, residents: dict[Area, int], chance: random.Random) -> None:
    for year in range(2001, 2025):
        # The documented figures of the other datasets depend on how often `chance` has been drawn from.
        _residents_in(portal, year, residents, chance if year in (2019, 2024) else random.Random(year))
    incomes = [
        (a.key.lstrip("0"), a.name, "•" if n == 17 else f"{chance.randint(3_000, 5_200):,}".replace(",", ".") + ",00")
        for n, a in enumerate(residents)
    ]
    file = csv_file(
        [
            ("Medianeinkommen der Vollzeitbeschäftigten",),
            (),
            ("RAUMID", "Planungsraum", "Medianeinkommen in EUR"),
            *incomes,
            (),
            ("• geheim gehalten",),
        ]
    )
    portal.publish(
        "medianeinkommen",
        "Medianeinkommen 2023 nach Planungsräumen",
        portal.file("einkommen.csv", file),
        category="wirtschaft",
        notes="Mittleres Bruttoentgelt im Monat.",
    )


def _crime(portal: Portal, residents: dict[Area, int], chance: random.Random) -> None:
    thefts: list[Row] = [("TATZEIT_ANFANG_DATUM", "TATZEIT_ANFANG_STUNDE", "LOR", "SCHADENSHOEHE", "ART_DES_FAHRRADS")]
    weights = [count * (2 if area.district.id in _INNER_CITY else 1) for area, count in residents.items()]
    for area in chance.choices(list(residents), weights, k=1_500):
        day = date(2025, 1, 1) + timedelta(int(chance.triangular(0, 364, 200)))
        kind = chance.choice(
            ("Herrenfahrrad", "Herrenfahrrad", "Damenfahrrad", "Kinderfahrrad", "Lastenfahrrad", "diverse Fahrräder")
        )
        thefts.append(
            (f"{day:%d.%m.%Y}", f"{chance.randrange(24):02}", area.key, round(chance.lognormvariate(6.7, 0.6)), kind)
        )
    police = {"category": "sicherheit", "author": "Beispielpolizei"}
    file = portal.file("fahrraddiebstahl.csv", csv_file(thefts, "cp1252"))
    portal.publish(
        "fahrraddiebstahl",
        "Fahrraddiebstahl in Berlin",
        file,
        tags="Fahrrad Diebstahl",
        notes="Angezeigte Diebstähle mit Tatzeit, Planungsraum und Schaden.",
        **police,
    )
    sheets: dict[str, Iterable[Row]] = {"Titel": [("Kriminalitätsatlas",), ("Beispieldaten",)]}
    for year in range(2020, 2025):
        counts = [
            [round(count * rate * (1 + (year - 2020) / 40) * chance.uniform(0.9, 1.1)) for rate in (0.12, 0.001)]
            for count in residents.values()
        ]
        rows = [(area.key, area.name, *numbers) for area, numbers in zip(residents, counts, strict=True)]
        total = ("99999999", "Berlin (gesamt)", *map(sum, zip(*counts, strict=True)))
        sheets[f"Fallzahlen_{year}"] = [
            (f"Fallzahlen {year}",),
            (),
            ("LOR-Schlüssel", "Bezeichnung", "Straftaten\ninsgesamt", "Raub"),
            *rows,
            total,
        ]
    file = portal.file("atlas.xlsx", workbook_file(sheets))
    portal.publish(
        "kriminalitaetsatlas",
        "Kriminalitätsatlas Berlin 2020-2024",
        file,
        notes="Straftaten je Planungsraum, ein Blatt je Jahr.",
        **police,
    )


def _places(portal: Portal, areas: list[Area], chance: random.Random) -> None:
    kitas: list[Row] = [("Kitaliste",), ("Bezirk", "Einrichtung", "ETRS_X", "ETRS_Y", "Plätze")]
    for number, area in enumerate(chance.choices(areas, k=240), 1):
        point = area.random_point(chance)
        kitas.append((area.district.name, f"Beispiel-Kita {number}", point.x, point.y, chance.randrange(300, 1_200, 5)))
    file = portal.file("kitas.xlsx", workbook_file({"Kitas": kitas}))
    portal.publish(
        "kitas",
        "Kindertagesstätten in Berlin",
        file,
        category="bildung",
        tags="Kita Kinder",
        notes="Standorte und Plätze.",
        author="Beispielamt für Jugend",
    )
    nature = {"category": "umwelt", "author": "Beispielamt für Umwelt"}
    parks = [
        (
            {"name": f"Beispielpark {number}", "bezirk": area.district.name},
            shapely.buffer(area.random_point(chance), chance.randint(120, 450), quad_segs=3),
        )
        for number, area in enumerate(areas * 3, 1)
    ]
    service = portal.layer("gruenanlagen:gruenanlagen", "Grünanlagen", parks)
    portal.publish(
        "gruenanlagen-wfs",
        "Grünanlagenbestand Berlin - [WFS]",
        service,
        notes="Öffentliche Parks und Grünflächen.",
        **nature,
    )
    portal.publish(
        "gruenanlagen-wms",
        "Grünanlagenbestand Berlin - [WMS]",
        {"url": f"{portal.url}/services/wms", "format": "WMS"},
        **nature,
    )
    for name, title, count in (("anlagenbaeume", "Anlagenbäume", 60), ("strassenbaeume", "Straßenbäume", 2_400)):
        trees = [
            (
                {
                    "art": chance.choice(("Linde", "Linde", "Ahorn", "Eiche", "Platane")),
                    "pflanzjahr": chance.randint(1920, 2024),
                    "bezirk": area.district.name,
                },
                area.random_point(chance),
            )
            for area in chance.choices(areas, k=count)
        ]
        service = portal.layer(f"baumbestand:{name}", title, trees)
    portal.publish(
        "strassenbaeume-wfs",
        "Baumbestand Berlin - Straßenbäume - [WFS]",
        service,
        notes="Jeder Baum mit Art und Pflanzjahr.",
        **nature,
    )
    lakes = [
        {
            "id": str(number),
            "badname": f"Beispielsee {number}",
            "bezirk": district.name,
            "temp": f"{chance.uniform(18, 24):.1f}".replace(".", ","),
        }
        for number, district in enumerate(DISTRICTS, 1)
    ]
    file = portal.file("badestellen.json", json.dumps({"results": {"count": len(lakes)}, "index": lakes}).encode())
    portal.publish("badestellen", "Liste der Badestellen", file, notes="Badestellen mit Wassertemperatur.", **nature)


def sample_portal(url: str = DEMO_URL) -> Portal:
    portal, chance, areas = Portal(url), random.Random(2025), planning_areas()
    residents = {area: chance.randint(50_000, 110_000) for area in areas}
    _area_layers(portal, areas)
    _people(portal, residents, chance)
    _crime(portal, residents, chance)
    _places(portal, areas, chance)
    add_places(portal, residents)
    for year in (2021, 2023):
        portal.publish(
            f"mietspiegel-{year}",
            f"Berliner Mietspiegel {year}",
            portal.file(f"mietspiegel-{year}.pdf", b"%PDF-1.4\n"),
            category="wohnen",
            notes="Nur als PDF.",
        )
    return portal
