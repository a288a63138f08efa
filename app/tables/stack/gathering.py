"""Loads the tables that an address stands for, side by side, and keeps account of those that fail."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from app.catalog.models import Dataset
from app.core.failures import Busy, DamagedEntry, Failure, NotFound, TooLarge
from app.core.messages import listed
from app.core.remarks import Fix, Remark, note
from app.core.table import TableInfo
from app.readers.choice import is_pattern, matching
from app.tables import resources
from app.tables.address import ALL, TableRef
from app.tables.defaults import only_its_years
from app.tables.editions import date_of_dataset, date_of_table, outermost, yearly_files, yearly_tables
from app.tables.kinship import tables_of_its_kind, tables_with_data
from app.tables.resources import DataFile
from app.tables.stack.loads import Loads, Window
from app.tables.stack.pieces import Place
from app.tables.table import Table
from app.workers.flights import together

_MOST_FILES = _MOST_TABLES = 200
# Enough to learn which layers a service has.
_GLANCE = (0, 1)
_ON_THE_FILE = ("stand-in", "one-of-several-like-files", "one-of-several-files")
_EVERY_NAME = "**"


@dataclass(frozen=True)
class Lost:
    place: Place
    failure: Failure


@dataclass
class Gathered:
    tables: list[tuple[Place, Table]] = field(default_factory=list)
    lost: list[Lost] = field(default_factory=list)
    remarks: list[tuple[Place, Remark]] = field(default_factory=list)
    years: set[int] = field(default_factory=set)
    """All that were seen on offer, asked for or not."""


def _joined(many: Iterable[Gathered]) -> Gathered:
    whole = Gathered()
    for one in many:
        whole.tables += one.tables
        whole.lost += one.lost
        whole.remarks += one.remarks
        whole.years |= one.years
    return whole


async def _first_that_loads(attempts: Iterable[Callable[[], Awaitable[Gathered]]]) -> Gathered:
    failed = []
    for attempt in attempts:
        if (gathered := await attempt()).tables or not gathered.lost:
            return gathered
        failed.append(gathered)
    return failed[0]


def _inner_places(outer: Place, years: Sequence[tuple[int, ...]]) -> list[Place]:
    """The names of files or tables date them where they differ by year, or where nothing around them gives one."""
    differ = len(set(filter(None, years))) > 1
    if differ:
        return [replace(outer, years=own, is_one_of_a_series=True) for own in years]
    return [outer if len(outer.years) == 1 or not own else replace(outer, years=own) for own in years]


class Gatherer:
    """For one call."""

    def __init__(self, loads: Loads, ref: TableRef, dataset: Dataset) -> None:
        self._loads = loads
        self._ref = ref
        self._dataset = dataset
        is_named = ref.resource_id and ref.resource_id != ALL
        self._named = resources.with_id(dataset, ref.resource_id) if ref.resource_id and is_named else None
        self._own_files = resources.data_files(dataset, self._named)

    def is_asked_for(self, years: Sequence[int]) -> bool:
        span = self._ref.years
        return not span or not years or any(span[0] <= year <= span[1] for year in years)

    async def editions(self, editions: Sequence[Sequence[Dataset]], is_series: bool) -> Gathered:
        async def edition(listings: Sequence[Dataset]) -> Gathered:
            years = date_of_dataset(listings[0]).years if self._ref.years else ()
            place = Place(years, listings[0].id, is_series)
            gathered = await _first_that_loads(partial(self._files, dataset, place) for dataset in listings)
            if gathered.tables and sum(dataset.readable for dataset in listings) > 1:
                gathered.remarks.append((place, note("listed-twice")))
            return gathered

        return _joined(await together(*map(edition, editions)))

    async def _files(self, dataset: Dataset, place: Place) -> Gathered:
        is_own = dataset.id == self._dataset.id
        files = self._own_files if is_own else resources.data_files(dataset)
        if self._ref.resource_id == ALL and files:
            return await self._all_files(dataset, place, files)
        if not self._ref.years or len(files) < 2:
            years = files[0].date.years if files and self._ref.years else ()
            resource_id = self._named.id if self._named and is_own else None
            if is_own or not files or not self._lacks_counterpart(files):
                return await self._tables(dataset, resource_id, replace(place, years=place.years or years))
        if self._lacks_counterpart(files):
            names = listed((file.name for file in files), 4)
            return Gathered(lost=[Lost(place, NotFound("no-like-file", name=self._own_files[0].name, names=names))])
        return await self._yearly_files(dataset, place, files)

    def _counterparts(self, files: Sequence[DataFile]) -> list[DataFile]:
        """Another edition's files that are named like the one that was asked for."""
        return [file for own in self._own_files[:1] for file in files if file.date.subject == own.date.subject]

    def _lacks_counterpart(self, files: Sequence[DataFile]) -> bool:
        """One of several files was asked for by its id, so not just any will do."""
        is_a_choice = len(files) > 1 or len(self._own_files) > 1
        return bool(self._named) and is_a_choice and not self._counterparts(files)

    async def _all_files(self, dataset: Dataset, outer: Place, files: Sequence[DataFile]) -> Gathered:
        places = _inner_places(outer, [file.date.years if self._ref.years else () for file in files])
        places = [replace(place, resource_name=file.name) for place, file in zip(places, files, strict=True)]
        return await self._each_file(dataset, places, files)

    async def _yearly_files(self, dataset: Dataset, outer: Place, files: Sequence[DataFile]) -> Gathered:
        counterparts = self._counterparts(files) or files
        own = next((file for file in counterparts if file.date.years == outer.years), counterparts[0])
        own = files[0] if dataset.id == self._dataset.id and self._named else own
        chosen = yearly_files(own, files) or [own]
        places = _inner_places(outer, [file.date.years for file in chosen])
        places = [replace(place, edition=file.formats[0].id) for place, file in zip(places, chosen, strict=True)]
        gathered = await self._each_file(dataset, places, chosen)
        others = [file.name for file in files if file not in chosen and self.is_asked_for(file.date.years)]
        if others and gathered.tables and not self._named:
            gathered.remarks.append((outer, only_its_years(own.name, others, Fix(resource_id=ALL))))
        return gathered

    async def _each_file(self, dataset: Dataset, places: Sequence[Place], files: Sequence[DataFile]) -> Gathered:
        asked = [
            (place, file)
            for place, file in zip(places, files, strict=True)
            if not place.is_one_of_a_series or len(files) == 1 or self.is_asked_for(place.years)
        ]
        if len(asked) > _MOST_FILES:
            raise TooLarge("too-many-files-to-stack", count=len(asked), most=_MOST_FILES)

        async def one(place: Place, file: DataFile) -> Gathered:
            gathered = await _first_that_loads(partial(self._tables, dataset, r.id, place) for r in file.formats)
            if gathered.tables and len({r.format for r in file.formats}) > 1 and self._ref.resource_id == ALL:
                gathered.remarks.append((place, note("one-of-its-formats")))
            return gathered

        offered = Gathered(years={year for place in places for year in place.years})
        return _joined([offered, *await together(*(one(*pair) for pair in asked))])

    async def _tables(self, dataset: Dataset, resource_id: str | None, place: Place) -> Gathered:
        """Those of one file or service."""
        wanted = self._ref.table
        ref = TableRef(dataset_id=dataset.name, resource_id=resource_id, table=wanted)
        if not self._ref.years and wanted != ALL:
            return await self._one(ref, place)
        first = await self._one(ref.model_copy(update={"table": None}) if is_pattern(wanted) else ref, place, _GLANCE)
        if wanted and not is_pattern(wanted) and first.lost and isinstance(first.lost[0].failure, NotFound):
            return await self._under_its_own_year(ref, wanted, place) or first
        if not first.tables:
            return first
        table = first.tables[0][1]
        ref = ref.model_copy(update={"resource_id": table.resource.id})
        if wanted and is_pattern(wanted):
            gathered = await self._matching(ref, wanted, place, table.info)
        elif names := yearly_tables(table.info, keeps_inner=bool(wanted)):
            gathered = await self._each_table(ref, names, place, is_named=False)
            if not wanted and (others := [name for name in tables_of_its_kind(table.info) if name not in names]):
                gathered.remarks.append((place, only_its_years(table.info.name, others, Fix(table=ALL))))
        else:
            place = replace(place, years=place.years or date_of_table(table.info.name).years)
            return (
                await self._one(ref.model_copy(update={"resource_id": resource_id}), place)
                if table.sample_of
                else Gathered([(place, table)])
            )
        # Pinning the resource has silenced what there was to say on choosing it.
        gathered.remarks += [(place, remark) for remark in table.info.remarks if remark.code in _ON_THE_FILE]
        return gathered

    async def _under_its_own_year(self, ref: TableRef, wanted: str, place: Place) -> Gathered | None:
        """What is "Daten 2024" in one edition is "Daten 2023" in the one before."""
        if not date_of_table(wanted).years:
            return None
        for _, table in (await self._one(ref.model_copy(update={"table": None}), place, _GLANCE)).tables:
            subject = date_of_table(wanted).subject
            if names := [name for name in _names(table.info) if date_of_table(name).subject == subject]:
                return await self._each_table(ref, names, place, is_named=False)
        return None

    async def _matching(self, ref: TableRef, pattern: str, place: Place, info: TableInfo) -> Gathered:
        names = outermost(tables_with_data(info) if pattern == ALL else matching(_names(info), pattern))
        if 0 < len(names) <= _MOST_TABLES:
            return await self._each_table(ref, names, place, is_named=True)
        # The reader takes thousands of members in one pass, and says what is there if nothing matches.
        return await self._one(ref.model_copy(update={"table": _EVERY_NAME if pattern == ALL else pattern}), place)

    async def _each_table(self, ref: TableRef, names: Sequence[str], outer: Place, is_named: bool) -> Gathered:
        places = _inner_places(outer, [date_of_table(name).years if self._ref.years else () for name in names])
        loads = [
            self._one(
                ref.model_copy(update={"table": name or None}),
                replace(place, table_name=name) if is_named else replace(place, edition=f"{place.edition}/{name}"),
            )
            for name, place in zip(names, places, strict=True)
            if not place.is_one_of_a_series or len(names) == 1 or self.is_asked_for(place.years)
        ]
        return _joined([Gathered(years={year for place in places for year in place.years}), *await together(*loads)])

    async def _one(self, ref: TableRef, place: Place, window: Window = None) -> Gathered:
        try:
            return Gathered([(place, await self._loads.load(ref, window))])
        except (DamagedEntry, Busy):
            raise
        except Failure as failure:
            return Gathered(lost=[Lost(place, failure)])


def _names(info: TableInfo) -> list[str]:
    return [sibling.name for sibling in info.siblings] or [info.name]
