"""Looks a name up. The address register is asked for the streets that may be meant, and never loaded whole."""

from collections.abc import Awaitable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from cachetools import TTLCache

from app.cache.files import CachedFile
from app.core.failures import DamagedEntry, Failure, Upstream
from app.core.filters import Where
from app.core.remarks import Remark, warning
from app.core.settings import Settings
from app.places import streets
from app.places.gazetteer import AREA_KINDS, STATIONS
from app.places.jobs import Known, candidates, street_names
from app.places.names import pattern_for, patterns_for_slips
from app.places.place import Fit, Place
from app.places.readings import Reading, readings_of
from app.tables.address import TableRef
from app.tables.areas import Areas
from app.tables.loader import Tables
from app.tables.parquet import StoredTable
from app.workers.flights import together
from app.workers.pool import WorkerPool

T = TypeVar("T")

MOST_CANDIDATES = 20
# The service sends about a thousand a second, and the commonest street name has fewer.
_MOST_ADDRESSES = 2_000
_REMEMBERED_BYTES = 10_000_000


@dataclass(frozen=True)
class Lookup:
    places: Sequence[Place]
    """Best first."""
    remarks: Sequence[Remark]

    @property
    def best(self) -> list[Place]:
        """Those that will do and are equally good."""
        return [place for place in self.places if place.fit.will_do and place.rank == self.places[0].rank]

    @property
    def size(self) -> int:
        return 1_000 + sum(len(place.wkb) for place in self.places)


async def _or_trouble(loading: Awaitable[T], source: str, troubles: dict[str, Failure]) -> T | None:
    """One source that is down leaves the others to search."""
    try:
        return await loading
    except DamagedEntry:
        raise
    except Failure as failure:
        troubles.setdefault(source, failure)
        return None


class Places:
    def __init__(self, settings: Settings, areas: Areas, tables: Tables, workers: WorkerPool) -> None:
        self._areas = areas
        self._tables = tables
        self._workers = workers
        self._recent: TTLCache[str, Lookup] = TTLCache(
            _REMEMBERED_BYTES, settings.file_fresh_seconds, getsizeof=lambda lookup: lookup.size
        )

    async def look_up(self, typed: str) -> Lookup:
        if known := self._recent.get(typed):
            return known
        troubles: dict[str, Failure] = {}
        places = await self._search(readings_of(typed), troubles)
        if troubles and not any(place.fit.is_sure for place in places):
            source, failure = next(iter(troubles.items()))
            raise Upstream("places-unavailable", source=source, cause=failure.cause)
        lookup = Lookup(places, [warning("places-not-searched", source=source) for source in troubles])
        if not troubles:
            self._recent[typed] = lookup
        return lookup

    async def _search(self, readings: Sequence[Reading], troubles: dict[str, Failure]) -> list[Place]:
        """Each step costs more than the one before, and is taken only while nothing fits for sure."""
        if not readings:
            return []
        self._workers.warm()
        of_streets = [reading for reading in readings if not set(streets.KINDS).isdisjoint(reading.kinds)]
        is_address = readings[0].number is not None
        for tried in ([readings[:1]] if is_address else []) + [readings]:
            known = await self._known(
                [reading for reading in tried if reading in of_streets], tried is readings, troubles
            )
            places = await self._workers.run(candidates, known, tried, MOST_CANDIDATES)
            if places and (places[0].fit.is_sure or places[0].fit is Fit.OTHER_LETTER):
                return places
        # A street that exists under the very name is not taken for a slip.
        is_named = any(place.kind in streets.KINDS and not place.fit.will_do for place in places)
        slipped = None if is_named else await _or_trouble(self._slipped(of_streets[:2]), "addresses", troubles)
        if not slipped:
            return places
        known = replace(known, addresses=[*known.addresses, *slipped])
        return await self._workers.run(candidates, known, readings, MOST_CANDIDATES)

    async def _known(self, of_streets: Sequence[Reading], has_gazetteer: bool, troubles: dict[str, Failure]) -> Known:
        names = list(AREA_KINDS) if has_gazetteer else ["planungsraeume"]
        addresses, stations, *areas = await together(
            _or_trouble(self._streets(of_streets), "addresses", troubles),
            _or_trouble(self._stations(has_gazetteer), "stations", troubles),
            *(_or_trouble(self._area(name), "areas", troubles) for name in names),
        )
        loaded = {name: files[0] for name, files in zip(names, areas, strict=True) if files}
        return Known(addresses or [], loaded, stations[0] if stations else None, has_gazetteer)

    async def _area(self, name: str) -> list[CachedFile]:
        return [await self._areas.get(name)]

    async def _stations(self, are_needed: bool) -> list[CachedFile]:
        return [(await self._tables.load(TableRef(dataset_id=STATIONS))).view.file] if are_needed else []

    async def _addresses(self, where: Where, most: int | None = _MOST_ADDRESSES) -> StoredTable:
        return (await self._areas.layer(streets.LAYER, where, (0, most) if most else None)).entry

    async def _whole(self, samples: Sequence[StoredTable], readings: Sequence[Reading]) -> list[CachedFile]:
        """All addresses of the streets in the samples that come closest."""
        names = await self._workers.run(street_names, [sample.file for sample in samples], readings)
        return [(await self._addresses({streets.STREET: sorted(names)}, None)).file] if names else []

    async def _streets(self, readings: Sequence[Reading]) -> list[CachedFile]:
        patterns = dict.fromkeys(pattern_for(reading.name) for reading in readings if not reading.name.isdigit())
        found = await together(*(self._addresses({streets.STREET: [pattern]}) for pattern in patterns))
        if all((table.sample_of or 0) <= table.info.rows for table in found):
            return [table.file for table in found]
        return await self._whole(found, readings)

    async def _slipped(self, readings: Sequence[Reading]) -> list[CachedFile]:
        for reading in readings:
            number = {} if reading.number is None else {streets.NUMBER: [reading.number]}
            patterns = dict.fromkeys(patterns_for_slips(reading.name))
            samples = await together(*(self._addresses({streets.STREET: [one], **number}) for one in patterns))
            if samples and (files := await self._whole(samples, [reading])):
                return files
        return []
