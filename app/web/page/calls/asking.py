"""The call that turns a person's choices into a query."""

from dataclasses import dataclass

from app.charts.drawing import Drawing
from app.charts.headlines import grouping_choice
from app.charts.titles import label
from app.core.messages import say
from app.mcpkit.operation import Function
from app.service import questions
from app.service.browsing import Look
from app.sql.questions.groupings import Grouping
from app.sql.questions.plan import ROWS, Question
from app.sql.selection import Selection
from app.tables.address import TableRef
from app.web.page.views import Said, Visit, said
from app.wording import word


@dataclass(frozen=True)
class Choice:
    chosen: str
    options: list[tuple[str, str, str]]
    """Value, label and group. An empty label is the page's to word."""


@dataclass(frozen=True)
class PinView:
    column: str
    label: str
    choice: Choice


@dataclass(frozen=True)
class AskedView:
    choices: dict[str, Choice]
    pins: list[PinView]
    sql: str
    tables: dict[str, dict[str, object]]
    drawing: Drawing | None
    said: list[Said]


async def ask(visit: Visit, ref: TableRef, selection: Selection, question: Question, kind: str = "") -> AskedView:
    asked = await questions.ask(visit.services, Look(ref, selection, visit.language), question, kind)
    plan, offers, voice = asked.plan, asked.plan.offers, visit.voice

    def groupings(chosen: Grouping | None, offered: list[Grouping]) -> Choice:
        return Choice(chosen.id if chosen else "", [(own.id, grouping_choice(own, voice), own.kind) for own in offered])

    measures = [
        (own.name, label(own, voice), "") if own else (ROWS, word(say("rows-counted"), voice), "")
        for own in offers.measures
    ]
    choices = {
        "measure": Choice(plan.measure.name if plan.measure else ROWS, measures),
        "how": Choice(plan.how, [(how, "", "") for how in offers.ways]),
        "by": groupings(plan.by, offers.groupings),
        "split": groupings(plan.split, offers.splits),
        "per": Choice(plan.per or "", [(per, "", "") for per in offers.pers]),
        "kind": Choice(asked.drawing.kind if asked.drawing else "", [(own, "", "") for own in asked.kinds]),
    }
    pins = [
        PinView(
            pin.column.name,
            label(pin.column, voice),
            Choice(pin.chosen, [(value, word(text, voice), "") for value, text in pin.options]),
        )
        for pin in plan.pins
    ]
    tables = {alias: own.arguments for alias, own in asked.tables.items()}
    return AskedView(choices, pins, asked.sql, tables, asked.drawing, said(asked.remarks, voice))


CALLS: tuple[Function, ...] = (ask,)
