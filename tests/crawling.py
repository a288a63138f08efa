"""What the tests of the crawler and of search inside tables share."""

import io
from contextlib import asynccontextmanager

import xlsxwriter

from tests.harness import eventually, http, server


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


def emptied(portal):
    """Without the demo's datasets, so that a crawl reads only what the test publishes."""
    portal.data.packages.clear()
    return portal


def asked_for(portal, resource):
    return portal.requests[resource["url"].removeprefix(portal.url)]


async def progress(site):
    return (await http("GET", f"{site.url}/health")).json()["crawl"]


async def until_crawled(site, datasets=None):
    async def is_done():
        now = await progress(site)
        return not now["pending"] and (now["done"] == datasets if datasets else now["done"])

    await eventually(is_done, 90)


def crawling(portal, cache, **settings):
    return server(**portal.settings(cache) | {"crawl": True, "crawl_pause_seconds": 0} | settings)


@asynccontextmanager
async def crawled(portal, cache, **settings):
    async with crawling(portal, cache, **settings) as site:
        await until_crawled(site)
        yield site


async def find(site, query, **arguments):
    return await site.call("search_berlin_datasets", query=query, **arguments)
