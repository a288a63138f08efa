"""A question in words: the names of its result's columns, and the chart that answers it."""

from collections.abc import Iterator
from datetime import date

from app.berlin.area_tables import AREA_TABLES
from app.charts.drawing import RANKED_BARS, Drawing, Kind, Language
from app.charts.titles import label
from app.core.columns import Column, Edition, TimeUnit
from app.core.messages import Text, listed, say
from app.core.spelling import shorten
from app.readers.parsed import distinct_names
from app.sql.questions.choosing import MOST_SERIES
from app.sql.questions.groupings import Grouping
from app.sql.questions.measures import How, is_amount
from app.sql.questions.plan import Plan
from app.sql.questions.statement import Headings
from app.sql.selection import Condition, Selection
from app.tables.loader import Table
from app.wording import Voice, word

_CLASSES = 6
_FEWEST_FOR_A_LINE = 5
_LONGEST_SUBJECT, _LONGEST_HEADING, _LONGEST_SUBTITLE = 70, 120, 300


def grouping_name(grouping: Grouping, voice: Voice) -> str:
    if grouping.areas:
        return word(say("area-kind", kind=AREA_TABLES[grouping.areas].area.kind.value), voice)
    if grouping.step or not grouping.column:
        return word(say("period-step", step=grouping.step), voice)
    return label(grouping.column, voice)


def grouping_choice(grouping: Grouping, voice: Voice) -> str:
    """With what tells it from its like."""
    name = grouping_name(grouping, voice)
    if grouping.areas and AREA_TABLES[grouping.areas].area.edition is Edition.LOR_2019:
        return f"{name} ({word(say('lor-edition', edition=Edition.LOR_2019.value), voice)})"
    return f"{name} ({label(grouping.column, voice)})" if grouping.step and grouping.column else name


def headings(plan: Plan, language: Language) -> Headings:
    voice = Voice(language)
    measure = shorten(label(plan.measure, voice), _LONGEST_HEADING) if plan.measure else ""
    amount = word(say("amount-heading", how=plan.how.value if measure else plan.counted, measure=measure), voice)
    per = plan.per or "km2"
    names = [
        grouping_name(plan.by, voice),
        grouping_name(plan.split, voice) if plan.split else "split",
        amount,
        word(say("base-heading", per=per), voice),
        word(say("rate-heading", amount=amount, per=per), voice),
    ]
    amounts, bases = word(say("amounts-name"), voice), word(say("bases-name", per=per), voice)
    by, split, amount, base, rate = distinct_names(names)
    return Headings(by, split, amount, base, rate, amounts, bases)


def kinds_for(plan: Plan) -> list[Kind]:
    """The best first."""
    by = plan.by
    if by.kind == "none":
        return []
    if by.kind == "period":
        is_cycle = by.column is not None and by.column.time_unit is TimeUnit.CYCLE
        if by.count > 100:
            return ["line"]
        return ["bar", "line"] if by.count < _FEWEST_FOR_A_LINE or (is_cycle and not plan.split) else ["line", "bar"]
    if plan.split:
        return ["bar"]
    is_a_whole = is_amount(plan.measure, plan.how) and not plan.per and by.count <= MOST_SERIES
    kinds: list[Kind] = ["map", "bar"] if by.areas else ["bar"]
    return [*kinds, "pie"] if is_a_whole else kinds


def _day(text: str, voice: Voice) -> str:
    try:
        day = date.fromisoformat(text) if len(text) == 10 else None
    except ValueError:
        return text
    return text if not day else f"{day:%d.%m.%Y}" if voice is Voice.GERMAN else f"{day.day} {day:%b %Y}"


def _condition(column: Column, condition: Condition, names: dict[str, str], voice: Voice) -> Iterator[Text]:
    name = label(column, voice)
    if condition.values:
        values = (say("chart-no-value") if own is None else names.get(own, own) for own in condition.values)
        yield say("scope-values", name=name, values=listed(values, 4, is_quoted=False))
    if condition.least or condition.most:
        least, most = _day(condition.least, voice), _day(condition.most, voice)
        ends = "both" if least and most else "least" if least else "most"
        yield say("scope-range", name=name, ends=ends, least=least, most=most)


def _scope(plan: Plan, table: Table, selection: Selection, voice: Voice) -> Iterator[Text]:
    """All that a reader of the picture alone must know of which rows went in."""
    info = table.info
    for name, condition in selection.where.items():
        if column := info.column(name):
            yield from _condition(column, condition, plan.names[name], voice)
    if selection.find.strip():
        yield say("scope-search", text=selection.find)
    if near := selection.near:
        yield say("scope-near", metres=near.metres, place=near.name or f"{near.lat:.5f}, {near.lon:.5f}")
    for pin in plan.pins:
        if not (plan.period and plan.period.first == plan.period.last == pin.chosen):
            yield say("scope-values", name=label(pin.column, voice), values=pin.label)
    if plan.period and plan.dating:
        first, last = _day(plan.period.first, voice), _day(plan.period.last, voice)
        span = first if first == last else say("span", least=first, most=last)
        # Bare years would pass for those of the survey, also where they are those in which trees were planted.
        is_plain = first == last or plan.dating == plan.by.column or plan.dating.is_stacking
        yield span if is_plain else say("scope-values", name=label(plan.dating, voice), values=span)
    if len(info.siblings) > 1 and not any(column.is_stacking for column in info.columns):
        is_telling = 0 < len(info.title) <= _LONGEST_SUBJECT
        yield info.name.rpartition(":")[2].replace("_", " ") + (f" ({info.title})" if is_telling else "")


def drawing_for(
    plan: Plan, table: Table, selection: Selection, residents_of: int | None, kind: Kind, language: Language
) -> Drawing:
    voice, names = Voice(language), headings(plan, language)
    y, subject = names.rate if plan.per else names.amount, table.dataset.plain_title
    title = word(say("chart-title", kind=kind, x=names.by, y=y), voice)
    scope = [*_scope(plan, table, selection, voice)]
    scope += [say("scope-residents", year=str(residents_of))] if residents_of else []
    if plan.how is How.COUNT and len(subject) <= _LONGEST_SUBJECT:
        title = f"{subject}: {title}"
    elif not table.ref.arguments.get("years"):
        scope.append(subject)
    is_fine = kind == "map" and plan.by.areas != "bezirke"
    return Drawing(
        kind,
        names.by,
        y,
        names.split if plan.split else None,
        shorten(title, 200),
        shorten(" · ".join(dict.fromkeys(word(part, voice) for part in scope)), _LONGEST_SUBTITLE),
        classes=_CLASSES if is_fine else None,
        labels=names.by if kind == "map" and not is_fine else None,
        most_bars=RANKED_BARS,
        language=language,
    )
