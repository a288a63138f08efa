"""Draws a table and a style by a seed, and lays the one out in the other."""

import random
from dataclasses import dataclass

from scripts.printing.sheet import Cell, Line, as_csv, as_html, as_xlsx

_ITEMS = {
    "Schulen": ["Grundschulen", "Gymnasien", "Gesamtschulen", "Förderschulen", "Kollegs"],
    "Verkehr": ["Straßenbahn", "Omnibusse", "Fähren", "Taxen", "Güterzüge"],
    "Kultur": ["Bühnen", "Museen", "Bibliotheken", "Orchester", "Archive"],
    "Handel": ["Tankstellen", "Apotheken", "Warenhäuser", "Märkte", "Kioske"],
}
_HEADERS: list[tuple[list[str], Line]] = [
    (["Betriebe", "Beschäftigte", "Umsatz"], [2022, 2023]),
    (["Beschäftigte", "Besuche"], ["männlich", "weiblich"]),
    (["Personen im Alter von"], ["unter 18", "18 - 45", "45 - 65", "65 und mehr"]),
    (["Zugänge", "Abgänge"], ["2021/22", "2022/23", "2023/24"]),
    (["Fälle am Tag"], [1, 2, 3, 4, 5]),
    ([""], [2019, 2020, 2021, 2022]),
    ([""], ["Betriebe", "Beschäftigte", "Entgelte"]),
    ([""], ["Beschäftigte"]),
]
# How rows show their group. The last five give the group a row of its own, with its total.
_HEADED, _COLUMNED = ("banner", "side"), ("merged", "once", "repeated")
_LED = ("indent", "step", "code", "davon", "unmarked")
_CHOICES: dict[str, tuple[object, ...]] = {
    "save": (as_xlsx, as_xlsx, as_csv, as_html),
    "grouping": (*_HEADED, *_COLUMNED, *_LED),
    "subtotal": ("", "Zusammen", "zusammen¹", "{} zusammen", "Summe {}"),
    "total": ("", "Insgesamt", "Insgesamt 1)", "Berlin", "Summe", "I n s g e s a m t", "Alle Bereiche"),
    "total_first": (False, False, True),
    "rounded": (False, False, True),
    "largest": (90_000, 90_000, 900),
    "missing": ("", "", "–", "•"),
    "share": (False, False, True),
    "some_of": (False, False, True),
    "wrapped": (False, False, True),
    "merges": (True, True, False),
    "units": ("", "", "Anzahl", "1 000"),
    "numbered": (False, False, True),
    "titles": (0, 1, 2),
    "gaps": (False, True),
    "margin": (0, 0, 1),
    "pages": (False, False, False, True),
    "footer": ("", "notes", "source", "chart"),
    "neighbour": ("", "", "below", "beside"),
}


@dataclass(frozen=True)
class Fact:
    group: str
    item: str
    numbers: list[int]


class Printed:
    """`facts` and `columns` are what a reading of `file` must give."""

    def __init__(self, seed: int) -> None:
        self._chance = chance = random.Random(seed)
        self.style = {name: chance.choice(options) for name, options in _CHOICES.items()}
        self._upper, self._lower = chance.choice(_HEADERS)
        self.columns = [(upper, str(lower)) for upper in self._upper for lower in self._lower]
        self._groups = chance.sample(sorted(_ITEMS), chance.randint(2, 4))
        largest = int(str(self.style["largest"])) if len(self.columns) > 1 else 90_000
        self.facts = [
            Fact(group, item, [chance.randint(largest // 40, largest) for _ in self.columns])
            for group in self._groups
            for item in _ITEMS[group][: chance.randint(3, 5)]
        ]
        self.hidden = self.facts[2] if self.style["missing"] and len(self.columns) > 1 else None
        """Its last number is nil or kept secret."""
        if self.hidden and self.style["missing"] == "–":
            self.hidden.numbers[-1] = 0
        self._grouping = self.style["grouping"]
        self._label_width = 2 if self._grouping in (*_COLUMNED, "step", "code") else 1
        self._width = self._label_width + len(self.columns) + bool(self.style["share"])
        self.lines = [[None] * bool(self.style["margin"]) + line for line in self._with_neighbour(self._page())]
        save = self.style["save"]
        assert callable(save)
        self.file: bytes = save(self.lines)

    # The header

    def _span(self, value: str, across: int = 1, down: int = 1) -> Line:
        return [Cell(value, across, down) if self.style["merges"] else value, *[None] * (across - 1)]

    def _header(self) -> list[Line]:
        corner = ["Nr." if self._grouping == "code" else "Bereich", "Einrichtung"][: self._label_width]
        if self._grouping == "step":
            corner[1] = ""
        share, blank = ["Anteil in %"] * bool(self.style["share"]), [None] * self._label_width
        lower: Line = [label for _ in self._upper for label in self._lower]
        if self._upper == [""]:
            lines: list[Line] = [[*corner, *lower, *share]]
        else:
            tall = [cell for name in (*corner, *share) for cell in self._span(name, down=2)]
            upper = [cell for name in self._upper for cell in self._span(name, len(self._lower))]
            lines = [[*tall[: self._label_width], *upper, *tall[self._label_width :]], [*blank, *lower]]
        if unit := str(self.style["units"]):
            units = self._span(unit, len(lower)) if self.style["merges"] else [unit] * len(lower)
            lines.append([*blank, *units, *["%"] * len(share)])
        if self.style["numbered"] and len(lower) > 1 and lower[0] != 1:
            lines.append([*blank, *range(1, len(lower) + len(share) + 1)])
        return lines

    # The rows

    def _figures(self, numbers: list[int]) -> Line:
        share = round(100 * numbers[0] / sum(fact.numbers[0] for fact in self.facts), 1)
        return [*numbers, *[share] * bool(self.style["share"])]

    def _sums(self, facts: list[Fact]) -> Line:
        columns = zip(*(fact.numbers for fact in facts), strict=True)
        return self._figures([sum(own) + self._chance.randint(-1, 1) * bool(self.style["rounded"]) for own in columns])

    def _item(self, fact: Fact, number: int, count: int) -> list[Line]:
        code = self._groups.index(fact.group) + 41
        before: dict[object, Line] = {
            "merged": [Cell(fact.group, down=count) if number == 1 else None],
            "once": [fact.group if number == 1 else None],
            "repeated": [fact.group],
            "step": [None],
            "code": [f"{code}.{number}"],
        }
        start, indent = before.get(self._grouping, []), int(self._grouping in ("side", "indent"))
        label = f"davon {fact.item}" if self._grouping == "davon" else fact.item
        if self.style["wrapped"] and number == 2 and self._grouping in (*_HEADED, "indent"):
            opening = Cell("Einrichtungen der Bezirke und", indent=indent)
            return [[opening], [Cell(label, indent=indent + 1), *self._figures(fact.numbers)]]
        lines: list[Line] = [[*start, Cell(label, indent=indent), *self._figures(fact.numbers)]]
        if fact is self.hidden:
            lines[0][len(start) + len(self.columns)] = str(self.style["missing"])
        if self.style["some_of"] and number == 1 and self._grouping in (*_HEADED, "indent", "step"):
            some = self._figures([value // 3 for value in fact.numbers])
            lines.append([*start, Cell("darunter öffentliche", indent=indent + 1), *some])
        return lines

    def _group(self, group: str) -> list[Line]:
        facts = [fact for fact in self.facts if fact.group == group]
        subtotal = str(self.style["subtotal"]).format(group)
        count = len(facts) + bool(subtotal)
        lines = [line for number, fact in enumerate(facts, 1) for line in self._item(fact, number, count)]
        if self._grouping in _LED:
            labels: Line = [str(self._groups.index(group) + 41), group] if self._grouping == "code" else [group, None]
            return [[*labels[: self._label_width], *self._sums(facts)], *lines]
        if subtotal:
            start: Line = [group if self._grouping == "repeated" else None] * (self._label_width - 1)
            lines.append([*start, subtotal, *self._sums(facts)])
        if self._grouping == "banner":
            return [[None, *self._span(group, self._width - 1)], *lines]
        return [[group], *lines] if self._grouping == "side" else lines

    def _total(self) -> list[Line]:
        if not (label := str(self.style["total"])):
            return []
        labels: Line = [None, label] if self._grouping == "code" else [label, None]
        return [[*labels[: self._label_width], *self._sums(self.facts)]]

    # The page

    def _title(self, prefix: str = "") -> list[Line]:
        lines: list[Line] = [self._span(f"{prefix}3  Einrichtungen in Berlin nach Bereichen", self._width)]
        lines += [["Ergebnisse der jährlichen Erhebung"]] * (self.style["titles"] == 2)
        return [*lines, []] if self.style["titles"] else []

    def _footer(self) -> list[Line]:
        notes: list[Line] = [["_____"], ["1 einschließlich der Einrichtungen ohne Angabe"], ["2) vorläufig"]]
        source: list[Line] = [[], ["Quelle: Amt für Statistik"], ["Stand:", "01.02.2024"]]
        chart: list[Line] = [
            *notes,
            [],
            ["Daten der Grafik"],
        ]
        chart += [[fact.item, fact.numbers[0]] for fact in self.facts[:3]]
        return {"notes": notes, "source": source, "chart": chart}.get(str(self.style["footer"]), [])

    def _page(self) -> list[Line]:
        gap: list[Line] = [[]] * bool(self.style["gaps"])
        lines = [*self._title(), *self._header(), *gap]
        lines += [*self._total(), *gap] if self.style["total_first"] else []
        for number, group in enumerate(self._groups):
            if number == 1 and self.style["pages"]:
                lines += [[], *self._title("Noch: "), *self._header()]
            lines += [*self._group(group), *gap]
        return [*lines, *([] if self.style["total_first"] else self._total()), *self._footer()]

    def _with_neighbour(self, lines: list[Line]) -> list[Line]:
        other: list[Line] = [["4  Vereine in Berlin"], [], ["Sportart", "Vereine", "Mitglieder"]]
        other += [["Fußball", 411, 170_305], ["Turnen", 380, 98_112], ["Rudern", 57, 9_640]]
        if self.style["neighbour"] == "beside":
            for at, own in enumerate(other):
                lines[at] = [*lines[at], *[None] * (self._width + 1 - len(lines[at])), *own]
        return [*lines, [], *other] if self.style["neighbour"] == "below" else lines
