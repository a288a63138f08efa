"""Where a series has its years: in datasets, in the files of one dataset, or in the tables of one file."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from app.catalog.copy import Catalog
from app.catalog.models import Dataset, Resource
from app.core.table import TableInfo
from app.search.series import SeriesKey, series_key
from app.tables import resources
from app.tables.dating import Dated, dated, editions_like, one_a_year
from app.tables.resources import DataFile

# A WFS puts its own name, which may have a year too, before that of each layer.
_SERVICE_PREFIX = re.compile(r"^[\w.-]+:(?=\S)")


@dataclass(frozen=True)
class Series:
    editions: tuple[tuple[Dataset, ...], ...]
    """Newest first. Each has the datasets that list it, in the order in which to try them."""
    passed_over: tuple[Dataset, ...] = ()
    """Those of other days or months, in a series that has several a year."""

    @property
    def years(self) -> set[int]:
        return {year for listings in self.editions for year in date_of_dataset(listings[0]).years}


def date_of_dataset(dataset: Dataset) -> Dated:
    """By its title alone: the coverage that the portal states is often the time for which it has been listed."""
    return dated(dataset.plain_title)


def date_of_table(name: str) -> Dated:
    return dated(_SERVICE_PREFIX.sub("", name).replace(":", " "))


def _by_series(datasets: Sequence[Dataset]) -> dict[SeriesKey, list[Dataset]]:
    found: dict[SeriesKey, list[Dataset]] = {}
    for dataset in datasets:
        if date_of_dataset(dataset).years:
            found.setdefault(series_key(dataset), []).append(dataset)
    return found


def series_among(own: Dataset, kin: Sequence[Dataset]) -> Series:
    members = {dataset.id: dataset for dataset in (*kin, own)}
    dates = {key: date_of_dataset(dataset) for key, dataset in members.items()}
    taken = one_a_year(dates[own.id], dates)

    def preference(dataset: Dataset) -> tuple[bool, bool, str]:
        return dataset.readable, dataset.id == own.id, dataset.modified

    by_years: dict[tuple[int, ...], list[Dataset]] = {}
    for dataset in sorted((members[key] for key in taken), key=preference, reverse=True):
        by_years.setdefault(dates[dataset.id].years, []).append(dataset)
    newest_first = sorted(by_years, key=lambda years: years[::-1], reverse=True)
    others = tuple(dataset for key, dataset in members.items() if key not in taken)
    return Series(tuple(tuple(by_years[years]) for years in newest_first), others)


class SeriesFinder:
    def __init__(self, catalog: Catalog[Any]) -> None:
        self._catalog = catalog
        self._grouped: Sequence[Dataset] = ()
        self._members: dict[SeriesKey, list[Dataset]] = {}

    async def series_of(self, dataset: Dataset) -> Series:
        """A dataset that belongs to none is its only edition."""
        if not date_of_dataset(dataset).years:
            return Series(((dataset,),))
        datasets = (await self._catalog.current()).datasets
        if datasets is not self._grouped:
            self._members, self._grouped = await asyncio.to_thread(_by_series, datasets), datasets
        return series_among(dataset, self._members.get(series_key(dataset), ()))


def yearly_files(own: DataFile, files: Sequence[DataFile]) -> list[DataFile]:
    """Newest first, one for each year. None if `own` is not of a series."""
    by_years: dict[tuple[int, ...], DataFile] = {own.date.years: own}
    editions = editions_like(own.date, {file: file.date for file in files})
    for file in editions:
        by_years.setdefault(file.date.years, file)
    return sorted(by_years.values(), key=lambda file: file.date.years[::-1], reverse=True) if editions else []


def years_in_files(dataset: Dataset, resource: Resource) -> list[int]:
    """Those of the resource's yearly editions, if it is one of several."""
    if len(dataset.resources) < 2 or not dated(resources.title(resource)).years:
        return []
    files = resources.data_files(dataset, resource)
    return [year for file in yearly_files(files[0], files) for year in file.date.years]


def outermost(names: Sequence[str]) -> list[str]:
    """Without the tables within another of them, such as the further blocks of a sheet."""
    known = set(names)
    return [name for name in names if not any(name[:at] in known for at, sign in enumerate(name) if sign == "/")]


def yearly_tables(info: TableInfo, keeps_inner: bool = False) -> list[str]:
    """The tables beside this one that are its editions, newest first.

    Those of a block are the sheets around it, or with `keeps_inner` the same block of each.
    """
    names = [sibling.name for sibling in info.siblings]
    dates = {name: date_of_table(name) for name in names}
    found, inner = editions_like(date_of_table(info.name), dates), ""
    if not found and (outer := next((name for name in names if info.name.startswith(f"{name}/")), None)):
        found, inner = editions_like(dates[outer], dates), info.name.removeprefix(outer) if keeps_inner else ""
    return [name + inner for name in sorted(found, key=lambda name: dates[name].years[::-1], reverse=True)]


def years_of_series(series: Series, dataset: Dataset, resource: Resource, info: TableInfo) -> tuple[int, ...]:
    years = set(series.years) if len(series.editions) > 1 else set()
    years.update(years_in_files(dataset, resource))
    years.update(year for name in yearly_tables(info) for year in date_of_table(name).years)
    return tuple(sorted(years))
