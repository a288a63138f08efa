"""From the address of a stack to its table."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from cachetools import TTLCache

from app.cache.files import digest
from app.cache.store import Store
from app.catalog.models import Dataset, Resource
from app.core.failures import Failure, Invalid, NotFound
from app.core.filters import Where
from app.core.messages import say
from app.readers.choice import is_pattern
from app.readers.parsed import ReadOptions
from app.tables import dating
from app.tables.address import ALL, TableRef
from app.tables.editions import Series, date_of_dataset
from app.tables.stack import accounts
from app.tables.stack.gathering import Gathered, Gatherer
from app.tables.stack.job import StoredStack, store_stack
from app.tables.stack.loads import Load, Loads
from app.tables.stack.pieces import Piece, named, years_named
from app.tables.table import Table
from app.tables.views import View
from app.workers.pool import WorkerPool

_SLOW_FAILURES_KEPT_SECONDS = 300
_YEARS_IN_TITLE = re.compile(rf"{dating.YEAR.pattern}(?:\s*(?:[/–-]|bis|und)\s*(?:\d{{4}}|\d\d)(?![\d-]))?")


def _as_one_dataset(dataset: Dataset, parts: Sequence[Table], years: Sequence[int]) -> Dataset:
    """Headings, file names and credits must not give a series the date or the publisher of one edition."""

    def of_all(values: Iterable[str]) -> str:
        return "; ".join(dict.fromkeys(filter(None, values)))

    licences = [part.dataset.licence for part in parts]
    span = "–".join(map(str, dict.fromkeys((years[0], years[-1]))))
    title, count = _YEARS_IN_TITLE.subn(f" {span}", dataset.plain_title)
    return replace(
        dataset,
        title=" ".join((title if count else f"{title} {span}").split()),
        author=of_all(part.dataset.author for part in parts),
        licence=of_all(licences) if all(licences) else "",
        attribution=of_all(part.dataset.attribution for part in parts),
    )


def _name(ref: TableRef, parts: Sequence[Table]) -> str:
    if ref.table and is_pattern(ref.table):
        return ref.table
    if len(names := {part.info.name for part in parts}) > 1:
        names = {dating.YEAR.sub("*", name) for name in names}
    return names.pop() if len(names) == 1 else ""


def _still_to_apply(ref: TableRef, parts: Sequence[Table]) -> Where:
    """The conditions but those that a WFS has applied to every part."""
    return {
        name: values
        for name, values in ref.conditions.items()
        if any(name not in part.ref.conditions or name in part.view.where for part in parts)
    }


def _nothing_in(span: Sequence[int], offered: set[int]) -> Failure:
    on_offer = say("series-has-years", years=years_named(offered)) if offered else None
    return NotFound("no-year-in-range", first=str(span[0]), last=str(span[1])).adding(on_offer)


class Stacker:
    def __init__(self, load: Load, store: Store, workers: WorkerPool, options: ReadOptions) -> None:
        self._load = load
        self._store = store
        self._workers = workers
        self._options = options
        self._slow_failures: TTLCache[str, Failure] = TTLCache(1_000, _SLOW_FAILURES_KEPT_SECONDS)

    async def stack(self, ref: TableRef, dataset: Dataset, series: Series) -> Table:
        gathered = await self._gather(ref, dataset, series)
        pieces = [Piece(place, table.view.file, replace(table.info, remarks=())) for place, table in gathered.tables]

        async def make(folder: Path, _old: StoredStack | None) -> StoredStack:
            return await self._workers.run(store_stack, pieces, ref.years, self._options, folder)

        key = digest("stack of", [(piece.place, piece.file) for piece in pieces], ref.years, self._options)
        found = await self._store.get(key, StoredStack, say("status-stacking"), make)
        stack = found.entry
        offered = gathered.years | set(stack.offered_years)
        if ref.years and not stack.kept:
            raise _nothing_in(ref.years, offered)
        parts = tuple(gathered.tables[kept.number][1] for kept in stack.kept)
        is_one_file = len({part.resource.url for part in parts}) == 1
        info = replace(
            stack.info,
            name=_name(ref, parts),
            siblings=parts[0].info.siblings if is_one_file else (),
            remarks=accounts.remarks_on(ref, dataset, series, gathered, stack),
            partial_years=tuple(accounts.partial_years(gathered, stack).items()),
        )
        if not ref.years:
            offered = {year for part in parts for year in part.series_years}
        return Table(
            ref=ref,
            dataset=_as_one_dataset(dataset, parts, stack.years) if stack.years else dataset,
            resource=parts[0].resource if is_one_file else Resource(ALL, "", "", parts[0].resource.format),
            info=info,
            view=View(stack.file, _still_to_apply(ref, parts), ref.box, info.former_names),
            fetched_at=min(part.fetched_at for part in parts),
            cached=found.cached and all(part.cached for part in parts),
            sample_of=None,
            series_years=tuple(sorted(offered)) if len(offered) > 1 else (),
            parts=parts,
        )

    async def _gather(self, ref: TableRef, dataset: Dataset, series: Series) -> Gathered:
        loads = Loads(self._load, ref, self._slow_failures)
        gatherer = Gatherer(loads, ref, dataset)
        is_series = bool(ref.years) and len(series.editions) > 1
        listed = [edition for edition in series.editions if gatherer.is_asked_for(date_of_dataset(edition[0]).years)]
        # Its files, sheets or rows may have years that its title does not name.
        editions = listed if ref.years and listed else [(dataset,)]
        gathered = await gatherer.editions(editions, is_series)
        if ref.where and gathered.tables and any(isinstance(lost.failure, Invalid) for lost in gathered.lost):
            loads.insists_on_where = False
            gathered = await gatherer.editions(editions, is_series)
        gathered.years |= series.years if is_series else set()
        if gathered.tables:
            return gathered
        if ref.years and (not gathered.lost or (is_series and not listed)):
            raise _nothing_in(ref.years, gathered.years)
        places = [lost.place.label for lost in gathered.lost if lost.place.label]
        raise gathered.lost[0].failure.adding(say("no-part-loads", parts=named(places)) if len(places) > 1 else None)
