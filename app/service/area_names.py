"""Fetches the area tables that give keys their names."""

import asyncio
from collections.abc import Iterable

from app.cache.files import CachedFile
from app.core.columns import Column
from app.core.failures import DamagedEntry, Failure
from app.service.services import Services
from app.tables.names import naming_tables
from app.workers.flights import together

_PATIENCE_SECONDS = 10


async def areas_naming(services: Services, columns: Iterable[Column]) -> dict[str, CachedFile]:
    """Keys will do where names cannot be had, so a table that fails is left out."""

    async def at_hand(name: str) -> CachedFile | None:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                return await services.areas.get(name)
        except DamagedEntry:
            raise
        except (Failure, TimeoutError):
            return None

    names = naming_tables(columns)
    return {name: file for name, file in zip(names, await together(*map(at_hand, names)), strict=True) if file}
