"""What to say of a stack's parts: which are in it, which are not, and what was noticed in each."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from rapidfuzz import fuzz

from app.catalog.models import Dataset
from app.core.messages import Message, listed, sentences
from app.core.remarks import Fix, Remark, merged, note, warning
from app.core.spelling import fold
from app.core.table import TABLE_NAME
from app.tables import resources
from app.tables.address import ALL, TableRef
from app.tables.dating import Dated
from app.tables.editions import Series, date_of_dataset, date_of_table
from app.tables.stack.gathering import Gathered, Lost
from app.tables.stack.job import StoredStack
from app.tables.stack.pieces import RESOURCE_NAME, YEAR, Place, named, said_of, years_named
from app.tables.table import Table

_WORDINGS_OF_ONE_CODE = 3
# Ministries are renamed with every government, and stay above this.
_SAME_PUBLISHER = 50
_FIXES_FOR_ALL = (Fix(table=ALL), Fix(resource_id=ALL))


def _contents(ref: TableRef, gathered: Gathered, stack: StoredStack) -> Iterator[Remark]:
    if ref.years:
        yield note("years-stacked", years=years_named(stack.years), name=YEAR)
    places = [gathered.tables[kept.number][0] for kept in stack.kept]
    for column, names in (
        (RESOURCE_NAME, [place.resource_name for place in places]),
        (TABLE_NAME, [place.table_name for place in places]),
    ):
        if distinct := list(dict.fromkeys(filter(None, names))):
            yield note("parts-stacked", count=len(distinct), names=listed(distinct, 4), name=column)


def _missing_years(span: Sequence[int], gathered: Gathered, stack: StoredStack) -> Iterator[Remark]:
    """Those that were left out for a reason are named with it."""
    kept = {kept.number for kept in stack.kept}
    left_out = (place for number, (place, _) in enumerate(gathered.tables) if number not in kept)
    accounted = {year for place in left_out if place.is_one_of_a_series for year in place.years[:1]}
    accounted |= {year for lost in gathered.lost for year in lost.place.years}
    if missing := set(range(span[0], span[1] + 1)) - set(stack.covered_years) - accounted:
        yield note("years-missing", years=years_named(missing))


def _losses(lost: Iterable[Lost]) -> Iterator[Remark]:
    by_code: dict[str, list[Lost]] = {}
    for one in lost:
        by_code.setdefault(one.failure.code, []).append(one)
    for alike in by_code.values():
        cause = sentences(alike[0].failure.messages[0])
        labels = [one.place.label for one in alike]
        yield warning("parts-lost", parts=named(labels), cause=cause).lacking(*labels)


def _dates_within_years(dataset: Dataset, series: Series, editions: Sequence[Dataset]) -> Iterator[Remark]:
    """A month's edition may count that month alone, which is no figure for the year."""
    dates = [date_of_dataset(edition) for edition in editions]
    remark = warning if any(date.names_a_month for date in dates) else note
    if series.passed_over:
        titles = listed((other.plain_title for other in series.passed_over), 1)
        yield remark("one-edition-a-year", title=dataset.plain_title, others=titles)
    elif len({date.within_year for date in dates} - {""}) > 1 or len({date.names_a_month for date in dates}) > 1:
        examples = {date.within_year: edition.plain_title for date, edition in zip(dates, editions, strict=True)}
        yield remark("editions-of-other-days", titles=listed(examples.values(), 2))


def _date_of_part(place: Place, table: Table) -> Dated:
    """By the innermost of its names that says which months it covers."""
    names = (place.table_name or table.info.name, resources.title(table.resource), table.dataset.plain_title)
    dates = [date_of_table(name) for name in names]
    return next((date for date in dates if date.names_a_month), dates[-1])


def partial_years(gathered: Gathered, stack: StoredStack) -> dict[int, tuple[int, ...]]:
    """With the months that the names of their parts give them."""
    months: dict[int, set[int]] = {}
    for place, table in (gathered.tables[kept.number] for kept in stack.kept):
        if len(place.years) == 1:
            months.setdefault(place.years[0], set()).update(_date_of_part(place, table).months)
    return {year: tuple(sorted(own)) for year, own in months.items() if len(own) < 12}


def _years_in_part(gathered: Gathered, stack: StoredStack) -> Iterator[Remark]:
    """A single month's edition may be of a stock. Where the years differ, the audit warns those who compare them."""
    partial = partial_years(gathered, stack)
    has_monthly_parts = len(stack.kept) > len(stack.years) > len(partial)
    if short := {year: own for year, own in partial.items() if len(own) > 1 or has_monthly_parts}:
        remark = warning if len(short) == len(stack.years) and len(set(short.values())) == 1 else note
        yield remark("years-in-part", years=years_named(short), months=min(map(len, short.values())))


def _publishers(editions: Sequence[Dataset]) -> Iterator[Remark]:
    names = list(dict.fromkeys(edition.author for edition in editions if edition.author))
    if any(fuzz.token_set_ratio(a, b, processor=fold) < _SAME_PUBLISHER for a, b in combinations(names, 2)):
        yield warning("editions-of-other-publishers", names=listed(names, 4))


def _in_parts(remark: Remark, labels: Sequence[str], further: Sequence[str]) -> Remark:
    """Another table or file to ask for is no way on for the whole stack."""
    return said_of(labels, replace(remark, fix=remark.fix if remark.fix in _FIXES_FOR_ALL else None), further)


def _placeholders(said: Iterable[Remark]) -> Iterator[Remark]:
    """The audit counts on them, column by column."""
    cells: Counter[Remark] = Counter()
    for remark in said:
        others = tuple(param for param in remark.message.params if param[0] != "cells")
        if isinstance(count := remark.message["cells"], int):
            cells[replace(remark, message=Message(remark.code, others))] += count
    for remark, count in cells.items():
        yield replace(remark, message=Message(remark.code, (*remark.message.params, ("cells", count))))


def _of_the_parts(said: dict[str, list[Remark]]) -> Iterator[Remark]:
    """What all parts say is said once. Of the rest, each kind gets a few sentences however many parts there are."""
    yield from _placeholders(remark for own in said.values() for remark in own if remark.code == "placeholders")
    kinds: dict[object, dict[Remark, list[str]]] = {}
    for label, own in said.items():
        for remark in merged(remark for remark in own if remark.code != "placeholders"):
            kinds.setdefault((remark.code, remark.weight), {}).setdefault(remark, []).append(label)
    for wordings in kinds.values():
        yield from (remark for remark, labels in wordings.items() if len(labels) == len(said))
        partial = [(remark, labels) for remark, labels in wordings.items() if len(labels) < len(said)]
        shown, rest = partial[:_WORDINGS_OF_ONE_CODE], partial[_WORDINGS_OF_ONE_CODE:]
        yield from (_in_parts(remark, labels, ()) for remark, labels in (shown[:-1] if rest else shown))
        if rest:
            last = _in_parts(*shown[-1], [label for _, labels in rest for label in labels])
            columns = dict.fromkeys(name for remark, _ in (shown[-1], *rest) for name in remark.columns)
            yield replace(last, columns=tuple(columns))


def remarks_on(
    ref: TableRef, dataset: Dataset, series: Series, gathered: Gathered, stack: StoredStack
) -> tuple[Remark, ...]:
    said: dict[str, list[Remark]] = {}
    for kept in stack.kept:
        place, table = gathered.tables[kept.number]
        said.setdefault(place.label, []).extend(remark.renamed(kept.renamed) for remark in table.info.remarks)
    remarks = [*_losses(gathered.lost)]
    if ref.years:
        editions = list({(d := gathered.tables[kept.number][1].dataset).id: d for kept in stack.kept}.values())
        remarks += _missing_years(ref.years, gathered, stack)
        remarks += _years_in_part(gathered, stack)
        remarks += [*_dates_within_years(dataset, series, editions), *_publishers(editions)]
    remarks += [*stack.info.remarks, *_contents(ref, gathered, stack)]
    for place, remark in gathered.remarks:
        # One on a whole file bears on each of its tables.
        for label in [place.label] if place.label in said else said:
            said[label].append(remark)
    return tuple(dict.fromkeys([*remarks, *_of_the_parts(said)]))
