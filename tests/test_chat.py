import asyncio
import json
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import expect
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from tests.fake_claude import FakeClaude, Stop, tool
from tests.harness import server, serving
from tests.reader import HOSTILE, serious_faults


@pytest.fixture
def chat(portal, tmp_path):
    @asynccontextmanager
    async def start(*script, **settings):
        claude = FakeClaude()
        claude.script = list(script)
        async with (
            serving(claude) as url,
            server(**portal.settings(tmp_path), anthropic_api_key="key", anthropic_base_url=url, **settings) as own,
        ):
            yield own, claude

    return start


def socket_to(own, origin=None):
    return connect(own.url.replace("http", "ws") + "/chat", origin=origin or own.url, proxy=None)


async def ask(socket, text):
    """All events up to the end of the answer."""
    await socket.send(json.dumps({"type": "message", "text": text}))
    events = []
    while not events or events[-1]["type"] not in ("done", "error"):
        events.append(json.loads(await asyncio.wait_for(socket.recv(), 30)))
    return events


async def type_in(page, text):
    await page.get_by_role("textbox").fill(text)
    await page.keyboard.press("Enter")


async def test_from_a_question_to_a_chart_and_a_saved_file(chat, page):
    drawing = {"sql": "SELECT bezirk, area_km2 FROM bezirke", "kind": "bar", "x": "bezirk", "y": "area_km2"}
    script = (
        ["Ich suche.", tool("search_berlin_datasets", query="Fläche Bezirke")],
        [tool("create_chart", **drawing), tool("download_dataset", dataset_id="bezirksflaechen")],
        ["**Treptow-Köpenick** ist am größten."],
        ["Gern."],
    )
    async with chat(*script) as (own, claude):
        await page.goto(f"{own.url}/?view=chat")
        async with page.expect_download() as saving:
            await page.get_by_role("button", name="Which district").click()
        download = await saving.value
        assert (
            download.suggested_filename == "flaechen-der-berliner-bezirke.csv"
            and "Spandau,91.88" in (await download.path()).read_text()
        )
        await expect(page.locator(".log > .said strong")).to_have_text("Treptow-Köpenick")
        await expect(page.locator(".plot svg")).to_be_visible()
        badge = page.locator(".tool").first
        await badge.locator("summary").click()
        await expect(badge.get_by_text('"query": "Fläche Bezirke"')).to_be_visible()
        await expect(badge).to_contain_text("bezirksflaechen")
        await type_in(page, "Danke")
        await expect(page.get_by_text("Gern.")).to_be_visible()
    history = json.dumps(claude.requests[-1]["messages"])
    assert "**ID**: bezirksflaechen" in history and "Spandau,91.88" not in history and "[DOWNLOAD" not in history
    assert "query_data" in {listed["name"] for listed in claude.requests[0]["tools"]}


async def test_hostile_text_from_data_and_from_the_model_stays_text(chat, page, portal):
    name = portal.table(json.dumps([{"a": HOSTILE}]), "json", title=HOSTILE)
    said = f"{HOSTILE} ![leak]({portal.url}/leak.png) [click](javascript:alert(1))"
    async with chat([tool("fetch_dataset_data", dataset_id=name)], [said]) as (own, _):
        await page.goto(f"{own.url}/?view=chat")
        await type_in(page, HOSTILE)
        await expect(page.locator(".log > .said:not(.streaming)")).to_contain_text(HOSTILE)
        await page.locator(".tool summary").click()
        await expect(page.get_by_role("cell", name=HOSTILE)).to_be_visible()
        await expect(page.get_by_role("heading", name=HOSTILE)).to_be_visible()
        assert await page.locator("main img, main script, a[href^=javascript]").count() == 0
    assert not portal.requests["/leak.png"]


async def test_stop_errors_and_a_dropped_socket_keep_what_was_typed(chat, page):
    never = asyncio.Event()
    async with chat(["Moment bitte", never], 400, ["Noch ein Moment", never]) as (own, claude):
        await page.goto(f"{own.url}/?view=chat")
        await type_in(page, "Erste Frage")
        await expect(page.get_by_text("Moment bitte")).to_be_visible()
        await page.get_by_role("button", name="Stop").click()
        await expect(page.get_by_text("Stopped.")).to_be_visible()
        await type_in(page, "Zweite Frage")
        await expect(page.get_by_role("alert")).to_contain_text("not answering")
        await expect(page.get_by_role("textbox")).to_have_value("Zweite Frage")
        await page.keyboard.press("Enter")
        await expect(page.get_by_text("Noch ein Moment")).to_be_visible()
    await expect(page.get_by_text("connection was lost")).to_be_visible()
    await expect(page.get_by_role("textbox")).to_have_value("Zweite Frage")
    assert [message["role"] for message in claude.requests[-1]["messages"]] == ["user", "assistant", "user"]


async def test_a_double_click_sends_once_and_a_reload_keeps_the_conversation(chat, page):
    async with chat(["Erste Antwort."], ["Zweite Antwort."]) as (own, claude):
        await page.goto(f"{own.url}/?view=chat&lang=de")
        await page.get_by_role("textbox").fill("Erste Frage")
        await page.get_by_role("button", name="Senden").dblclick()
        await expect(page.locator(".log[aria-busy=false] > .said")).to_have_text("Erste Antwort.")
        await page.get_by_role("textbox").fill("Zweite Frage")
        await page.reload()
        await expect(page.get_by_text("Erste Antwort.")).to_be_visible()
        await page.get_by_role("textbox").press("Enter")
        await expect(page.get_by_text("Zweite Antwort.")).to_be_visible()
        await expect(page.get_by_text("Angehalten.")).to_have_count(0)
        assert await serious_faults(page) == []
    said = [message["content"] for message in claude.requests[-1]["messages"]]
    assert said == ["Erste Frage", "Erste Antwort.", "Zweite Frage"]


async def test_only_our_own_page_may_connect(chat):
    async with chat(allowed_origins="https://friend.example") as (own, _):
        for origin in ("https://evil.example", "https://friend.example", "http://127.0.0.1:1"):
            with pytest.raises(InvalidStatus):
                await socket_to(own, origin)


async def test_answers_stream_and_size_and_rate_are_capped(chat):
    async with chat(["Eins zwei"], chat_rate_limit=1, chat_message_chars=10) as (own, claude):
        async with socket_to(own) as socket:
            assert (await ask(socket, "x" * 11))[-1]["code"] == "size"
            assert [event["text"] for event in await ask(socket, "a") if event["type"] == "delta"] == ["Eins ", "zwei"]
        async with socket_to(own) as socket:
            assert (await ask(socket, "a"))[-1]["code"] == "rate"
    assert len(claude.requests) == 1


async def test_tool_rounds_are_capped(chat):
    async with chat(*[[tool("get_portal_stats")]] * 9, chat_tool_rounds=2) as (own, claude), socket_to(own) as socket:
        events = await ask(socket, "a")
    assert [request["tool_choice"]["type"] for request in claude.requests] == ["auto", "auto", "none"]
    assert events[-1]["code"] == "rounds" and sum(event["type"] == "tool" for event in events) == 2


async def test_history_drops_its_oldest_turns(chat):
    async with chat(*[["b" * 300]] * 4, chat_history_chars=900) as (own, claude), socket_to(own) as socket:
        for question in "1234":
            await ask(socket, question)
    assert [message["content"] for message in claude.requests[-1]["messages"][::2]] == ["2", "3", "4"]


async def test_questions_go_on_after_turns_with_thinking_were_dropped(chat):
    script = [[tool("get_portal_stats")], ["Gern."]] * 5
    async with chat(*script, chat_history_chars=6_000) as (own, claude), socket_to(own) as socket:
        assert [(await ask(socket, question))[-1]["type"] for question in "12345"] == ["done"] * 5
    assert '"thinking"' in json.dumps(claude.requests[2]) and claude.requests[-1]["messages"][0]["content"] != "1"


async def test_a_refusal_is_shown_and_leaves_the_conversation(chat, page):
    async with chat([Stop("refusal")], ["Gern."]) as (own, claude):
        await page.goto(f"{own.url}/?view=chat")
        await type_in(page, "Erste Frage")
        await expect(page.get_by_role("alert")).to_contain_text("declines")
        await type_in(page, "Zweite Frage")
        await expect(page.get_by_text("Gern.")).to_be_visible()
    assert claude.requests[-1]["messages"] == [{"role": "user", "content": "Zweite Frage"}]


async def test_thinking_has_room_of_its_own_and_running_out_of_it_is_said(chat):
    async with chat(["Gern."], ["Gern."]) as (own, claude), socket_to(own) as socket:
        claude.thinking_tokens = 9_000
        assert "text" in [event["type"] for event in await ask(socket, "a")]
        claude.thinking_tokens = 99_000
        assert (await ask(socket, "b"))[-1] == {"type": "error", "code": "thinking"}


async def test_the_days_tokens_are_capped(chat):
    async with chat(["a"], ["b"], chat_daily_tokens=50_000) as (own, claude), socket_to(own) as socket:
        claude.tokens = 45_000
        assert (await ask(socket, "a"))[-1]["type"] == "done"
        assert (await ask(socket, "a"))[-1]["code"] == "budget"
    assert len(claude.requests) == 1


async def test_a_stream_that_breaks_off_is_an_error(chat):
    (ended := asyncio.Event()).set()
    async with chat(["Die Antwort ist", ended]) as (own, _), socket_to(own) as socket:
        assert (await ask(socket, "a"))[-1] == {"type": "error", "code": "api"}
