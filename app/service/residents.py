"""Finds the count of residents that suits a table's areas and year."""

import re
from dataclasses import dataclass

from app.core.columns import AreaKind, Edition
from app.core.failures import DamagedEntry, Failure, NotFound
from app.service.services import Services
from app.sql.questions.statement import Residents
from app.tables.address import TableRef

# The statistics office's series of all residents, and not its siblings on origin, housing or length of stay.
_SERIES = re.compile(r"Einwohnerinnen und Einwohner (in Berlin )?in (den )?LOR.Planungsräumen am 31\.12\.\d{4}")
_ALL_RESIDENTS = "E_E"
_FIRST_YEAR_OF_LOR_2021 = 2021
_MOST_TRIED = 4


@dataclass(frozen=True)
class Population:
    ref: TableRef
    columns: Residents
    year: int


async def population_for(services: Services, edition: Edition | None, year: int | None) -> Population:
    """That of the nearest year, or the newest. Without an edition, which is so for districts, either will do."""
    series = [d for d in (await services.catalog.current()).datasets if d.readable and _SERIES.fullmatch(d.plain_title)]

    def distance(own: int) -> tuple[bool, int]:
        is_other_edition = edition is not None and (own >= _FIRST_YEAR_OF_LOR_2021) != (edition is Edition.LOR_2021)
        return is_other_edition, abs(own - year) if year else -own

    for dataset in sorted(series, key=lambda own: distance(own.years[-1]))[:_MOST_TRIED]:
        try:
            table = await services.tables.load(TableRef(dataset_id=dataset.name))
        except DamagedEntry:
            raise
        except Failure:
            continue
        keys = (c for c in table.info.columns if c.area and c.area.kind is AreaKind.PLANUNGSRAUM)
        key = next((c for c in keys if c.area and edition in (None, c.area.edition)), None)
        if key and (count := table.info.column(_ALL_RESIDENTS)):
            return Population(table.pinned, Residents(key.name, count.name), dataset.years[-1])
    raise NotFound("no-population")
