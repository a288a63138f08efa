"""Someone who uses the page, in one of its languages."""

import json
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

from playwright.async_api import Page, expect

from tests.harness import program

expect.set_options(timeout=30_000)
HOSTILE = "<img src=x onerror=alert(1)><script>alert(2)</script>"
NODE_MODULES = Path(__file__).parents[1] / "node_modules"


def node_file(path):
    return Path(program(f"node_modules/{path}", str(NODE_MODULES / path) if (NODE_MODULES / path).exists() else None))


async def settled(page):
    await expect(page.locator("main")).to_be_visible()
    await expect(page.locator("progress, .plot:empty")).to_have_count(0)


async def serious_faults(page):
    await page.evaluate(node_file("axe-core/axe.min.js").read_text())
    found = (await page.evaluate("axe.run({resultTypes: ['violations']})"))["violations"]
    return [(fault["id"], fault["nodes"][0]["html"]) for fault in found if fault["impact"] in ("serious", "critical")]


@dataclass
class Reader:
    page: Page
    url: str
    language: str = "en"

    def says(self, english, german=None):
        return german if german and self.language == "de" else english

    def role(self, role, *names):
        return self.page.get_by_role(role, name=self.says(*names), exact=True)

    def field(self, *labels):
        return self.page.locator("input, select, textarea").and_(self.page.get_by_label(self.says(*labels), exact=True))

    async def open(self, **state):
        texts = {name: json.dumps(value) if isinstance(value, dict) else value for name, value in state.items()}
        await self.page.goto(f"{self.url}/?{urlencode({'lang': self.language} | texts)}")
        await settled(self.page)

    async def click(self, *names):
        await self.role("button", *names).click()
        await settled(self.page)

    async def follow(self, *names):
        await self.role("link", *names).click()
        await settled(self.page)

    async def enter(self, text, *labels):
        await self.field(*labels).fill(text)
        await self.field(*labels).press("Enter")
        await settled(self.page)

    async def choose(self, value, *labels):
        await self.field(*labels).select_option(value)
        await settled(self.page)

    async def sees(self, *texts):
        await expect(self.page.get_by_text(self.says(*texts)).first).to_be_visible()

    async def saves(self, *names):
        async with self.page.expect_download() as saving:
            await self.role("button", *names).click()
        download = await saving.value
        return download.suggested_filename, (await download.path()).read_bytes()

    async def column(self, number):
        return await self.page.locator(f"tbody td:nth-child({number})").all_inner_texts()

    async def copied(self):
        return await self.page.evaluate("navigator.clipboard.readText()")
