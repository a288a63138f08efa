"""What a dataset's twins and other years offer."""

from app.catalog.models import Dataset
from app.search.index import SearchIndex
from app.tables import resources
from app.tables.editions import date_of_dataset, series_among, years_in_files


def _in_datasets(index: SearchIndex, dataset: Dataset) -> list[int]:
    series = index.series_of(dataset)
    if len({other.plain_title for other in series}) < 2 or not date_of_dataset(dataset).years:
        return []
    editions = series_among(dataset, [other for other in series if date_of_dataset(other).years]).editions
    working = [listings for listings in editions if any(index.of(other).access.can_answer for other in listings)]
    return [year for listings in working for year in date_of_dataset(listings[0]).years] if len(working) > 1 else []


def _in_files_or_sheets(index: SearchIndex, dataset: Dataset) -> list[int]:
    if not index.of(dataset).access.can_answer or not (usable := resources.ranked(dataset)):
        return []
    if len(usable) > 1 and (years := years_in_files(dataset, usable[0])):
        return years
    main = index.contents.main_table(dataset.id, usable[0].id)
    return list(main.all_years or ()) if main else []


def all_years_of(index: SearchIndex, dataset: Dataset) -> tuple[int, int] | None:
    """What `years` takes to give the whole series, without the dead years at either end."""
    years = _in_datasets(index, dataset) or _in_files_or_sheets(index, dataset)
    return (min(years), max(years)) if len(set(years)) > 1 else None


def stand_in_for(index: SearchIndex, dataset: Dataset) -> Dataset | None:
    """If the dataset cannot answer: its twin that can, or else the nearest year."""
    if index.of(dataset).access.can_answer:
        return None
    working = (other for other in index.series_of(dataset) if index.of(other).access.can_answer)
    return min(working, key=lambda other: abs(sum(other.years[-1:]) - sum(dataset.years[-1:])), default=None)
