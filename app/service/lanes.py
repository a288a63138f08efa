"""The kinds of work that have workers of their own, so that none waits behind another."""

from dataclasses import dataclass, replace

from app.charts import pictures, png
from app.core.settings import Settings
from app.tables import parquet
from app.workers.budget import Budget
from app.workers.pool import Lane, WorkerPool

# Whatever takes long yields the processor to searches and queries.
_PNG_NICENESS, _LOAD_NICENESS, _EXPORT_NICENESS, _CRAWL_NICENESS = 5, 10, 12, 15
_CRAWL_IDLE_SECONDS = 60


@dataclass(frozen=True)
class Lanes:
    """None starts a process until it has work."""

    load: WorkerPool
    query: WorkerPool
    png: WorkerPool
    export: WorkerPool
    crawl: WorkerPool

    async def close(self) -> None:
        for pool in (self.load, self.query, self.png, self.export, self.crawl):
            await pool.close()


def lanes_for(settings: Settings) -> Lanes:
    cap, idle = settings.worker_memory_mb, settings.worker_idle_seconds
    load = Lane(settings.load_workers, settings.read_seconds, cap, idle, parquet.warm_up, niceness=_LOAD_NICENESS)
    query = Lane(
        settings.query_workers,
        settings.query_seconds,
        cap,
        idle,
        pictures.warm_up,
        settings.max_queued_queries,
        settings.wait_seconds,
    )
    # Pictures get at most half of the cores that queries do.
    png_lane = replace(
        query,
        size=max(1, query.size // 2),
        memory_mb=cap + png.RESERVED_MB,
        warm_up=png.warm_up,
        niceness=_PNG_NICENESS,
        shares_libraries=False,
    )
    export = replace(load, niceness=_EXPORT_NICENESS)
    crawl = replace(load, size=1, idle_seconds=min(idle, _CRAWL_IDLE_SECONDS), niceness=_CRAWL_NICENESS)
    budget = Budget(settings.memory_mb)
    return Lanes(*(WorkerPool(lane, budget) for lane in (load, query, png_lane, export, crawl)))
