"""One visitor's conversation with Claude, who works with our own tools."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, date, datetime
from typing import Any

import orjson
from anthropic import AsyncAnthropic
from anthropic.types import Message as ModelReply
from anthropic.types import ToolUseBlock

from app.core.messages import Message
from app.core.remarks import Weight
from app.core.settings import Settings
from app.mcpkit.toolbox import Toolbox
from app.tools.server import INSTRUCTIONS
from app.web.chat.markdown_tree import markdown_tree
from app.wording import Voice, word

Json = dict[str, Any]
Emit = Callable[[Json], Awaitable[None]]

_SYSTEM = (
    f"You answer questions about Berlin from its open data, for visitors of a public web page. {INSTRUCTIONS}\n"
    "Answer briefly, in the visitor's language. Take every number from a tool result. Charts and files "
    "appear on the page "
    "by themselves. Decline what has nothing to do with Berlin's data."
)
_CALLS_PER_ROUND = 8
_THINKING = ("thinking", "redacted_thinking")
# Tables of numbers take more tokens than prose, and an estimate must not be too low.
_CHARS_PER_TOKEN = 2


class ChatLimit(Exception):
    """The message is the code of a text that the page has in both languages."""


class TokenBudget:
    """The day's tokens. A request is charged its worst case first, so that parallel or broken ones cannot overspend."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._day, self._spent = date.min, 0

    def reserve(self, tokens: int) -> None:
        if (today := datetime.now(UTC).date()) != self._day:
            self._day, self._spent = today, 0
        if self._spent + tokens > self._most:
            raise ChatLimit("budget")
        self._spent += tokens

    def settle(self, reserved: int, used: int) -> None:
        self._spent = max(0, self._spent - reserved + used)


def _size(value: object) -> int:
    return len(orjson.dumps(value))


def _forget_thinking(turn: list[Json]) -> None:
    for message in turn:
        if isinstance(message["content"], list):
            message["content"] = [block for block in message["content"] if block["type"] not in _THINKING]


class Conversation:
    def __init__(
        self, settings: Settings, claude: AsyncAnthropic, toolbox: Toolbox, budget: TokenBudget, emit: Emit
    ) -> None:
        self._settings = settings
        self._claude = claude
        self._toolbox = toolbox
        self.voice = Voice.ENGLISH
        self._budget = budget
        self._emit = emit
        self._turns: list[list[Json]] = []

    def resume(self, earlier: Sequence[tuple[str, str]]) -> None:
        """Takes up the questions and answers that the visitor's page kept from before a reload."""
        self._turns = self._turns or [
            [{"role": "user", "content": question}, {"role": "assistant", "content": answer}]
            for question, answer in earlier
            if question.strip() and answer.strip()
        ]

    async def answer(self, question: str) -> None:
        """A turn that fails is forgotten, so that the question can be asked again; one that is stopped is kept."""
        turn: list[Json] = [{"role": "user", "content": question}]
        try:
            await self._work(turn)
        except asyncio.CancelledError:
            self._turns.append([*turn, {"role": "assistant", "content": "(The visitor stopped this answer.)"}])
            raise
        self._turns.append(turn)

    async def _work(self, turn: list[Json]) -> None:
        tools = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.schema}
            for tool in self._toolbox.operations.values()
        ]
        for rounds_left in range(self._settings.chat_tool_rounds, -1, -1):
            message = await self._reply(turn, tools, may_call=rounds_left > 0)
            if message.stop_reason == "refusal":
                raise ChatLimit("refusal")
            calls = (
                [block for block in message.content if block.type == "tool_use"]
                if message.stop_reason == "tool_use"
                else []
            )
            if not calls:
                text = "".join(block.text for block in message.content if block.type == "text")
                if message.stop_reason == "max_tokens" and not text.strip():
                    raise ChatLimit("thinking")
                turn.append({"role": "assistant", "content": text.strip() or "(No answer.)"})
                if message.stop_reason == "max_tokens" or not rounds_left:
                    await self._emit({"type": "notice", "code": "rounds" if not rounds_left else "length"})
                return
            if not rounds_left or len(calls) > _CALLS_PER_ROUND:
                raise ChatLimit("rounds")
            results = [await self._run(call) for call in calls]
            said = [
                block.to_dict(exclude_none=True)
                for block in message.content
                if block.type != "text" or block.text.strip()
            ]
            turn += [{"role": "assistant", "content": said}, {"role": "user", "content": results}]

    def _trim(self, turn: list[Json]) -> None:
        most = self._settings.chat_history_chars
        if _size([self._turns, turn]) <= most:
            return
        # The API refuses a thinking block once anything before it has changed.
        for kept in (*self._turns, turn):
            _forget_thinking(kept)
        while self._turns and _size([self._turns, turn]) > most:
            del self._turns[0]
        if _size(turn) > most:
            raise ChatLimit("history")

    async def _reply(self, turn: list[Json], tools: list[Json], may_call: bool) -> ModelReply:
        settings = self._settings
        self._trim(turn)
        most_tokens = settings.chat_reply_tokens + settings.chat_thinking_tokens
        request: Json = {
            "model": settings.chat_model,
            "max_tokens": most_tokens,
            "system": _SYSTEM,
            "tools": tools,
            "tool_choice": {"type": "auto" if may_call else "none"},
            "messages": [message for earlier in (*self._turns, turn) for message in earlier],
            "cache_control": {"type": "ephemeral"},
        }
        reserved = _size(request) // _CHARS_PER_TOKEN + most_tokens
        self._budget.reserve(reserved)
        accepted = False
        try:
            async with self._claude.messages.stream(**request) as stream:
                accepted = True
                async for event in stream:
                    if event.type == "text":
                        await self._emit({"type": "delta", "text": event.text})
                    elif event.type == "content_block_stop" and event.content_block.type == "text":
                        text = event.content_block.text
                        await self._emit({"type": "text", "text": text, "tree": markdown_tree(text)})
                message = await stream.get_final_message()
        except Exception:
            if not accepted:
                self._budget.settle(reserved, 0)
            raise
        if message.stop_reason is None:
            raise ChatLimit("api")
        usage = message.usage
        used = (
            usage.input_tokens
            + usage.output_tokens
            + (usage.cache_creation_input_tokens or 0)
            + (usage.cache_read_input_tokens or 0)
        )
        self._budget.settle(reserved, used)
        return message

    async def _run(self, call: ToolUseBlock) -> Json:
        async def report(status: Message) -> None:
            await self._emit({"type": "progress", "id": call.id, "status": word(status, self.voice)})

        await self._emit({"type": "tool", "id": call.id, "name": call.name, "arguments": call.input})
        reply = await self._toolbox.call(call.name, call.input, report)
        shown = {
            "failed": reply.failed,
            "tree": markdown_tree(reply.text),
            "spec_link": reply.spec_link,
            "file": reply.file,
            "link": reply.link,
            "warnings": [word(remark, self.voice) for remark in reply.remarks if remark.weight is Weight.WARNING],
        }
        await self._emit({"type": "result", "id": call.id} | shown)
        saving = f"\n\nThe visitor's browser is saving the file {reply.file.name}." if reply.file else ""
        return {"type": "tool_result", "tool_use_id": call.id, "content": reply.text + saving, "is_error": reply.failed}
