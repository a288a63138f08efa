"""The WebSocket at /chat. It spends the operator's money with no login, so everything about it is capped."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Annotated

import anthropic
import orjson
from limits import RateLimitItemPerHour
from pydantic import Field, TypeAdapter
from starlette.websockets import WebSocket, WebSocketDisconnect

from app.core.settings import Settings
from app.mcpkit.toolbox import Toolbox
from app.web.chat.conversation import ChatLimit, Conversation, Emit, Json, TokenBudget
from app.web.http.answers import voice_for
from app.web.http.guard import is_own_page
from app.web.http.rate_limit import Allowance, client_of

log = logging.getLogger(__name__)
_MOST_SOCKETS, _MOST_SOCKETS_PER_CLIENT = 100, 8
_IDLE_SECONDS = 1_800
_API_SECONDS = 120
_POLICY_VIOLATION, _TRY_LATER = 1008, 1013
_EARLIER = TypeAdapter[list[tuple[str, str]]](Annotated[list[tuple[str, str]], Field(max_length=10)])


class Chat:
    def __init__(self, settings: Settings, claude: anthropic.AsyncAnthropic, toolbox: Toolbox) -> None:
        self._settings = settings
        self._claude = claude
        self._toolbox = toolbox
        self._budget = TokenBudget(settings.chat_daily_tokens)
        self._allowance = Allowance(RateLimitItemPerHour(settings.chat_rate_limit))
        self._visitors: list[str] = []

    async def serve(self, socket: WebSocket) -> None:
        client = client_of(socket.scope, self._settings)
        if not is_own_page(socket.headers):
            return await socket.close(_POLICY_VIOLATION)
        if len(self._visitors) >= _MOST_SOCKETS or self._visitors.count(client) >= _MOST_SOCKETS_PER_CLIENT:
            return await socket.close(_TRY_LATER)

        async def emit(event: Json) -> None:
            with suppress(WebSocketDisconnect, RuntimeError):
                await socket.send_text(orjson.dumps(event).decode())

        self._visitors.append(client)
        try:
            await socket.accept()
            conversation = Conversation(self._settings, self._claude, self._toolbox, self._budget, emit)
            await self._listen(socket, client, conversation, emit)
        finally:
            self._visitors.remove(client)

    async def _listen(self, socket: WebSocket, client: str, conversation: Conversation, emit: Emit) -> None:
        working: asyncio.Task[None] | None = None
        try:
            while True:
                event = await asyncio.wait_for(socket.receive_json(), _IDLE_SECONDS)
                if event["type"] == "stop":
                    if working:
                        working.cancel()
                elif refusal := self._refusal(event["text"], client, busy=bool(working and not working.done())):
                    await emit({"type": "error", "code": refusal})
                else:
                    conversation.voice = voice_for(str(event.get("language")))
                    conversation.resume(_EARLIER.validate_python(event.get("earlier", [])))
                    working = asyncio.create_task(self._answer(conversation, event["text"], emit))
        except (TimeoutError, ValueError, KeyError, TypeError):
            await socket.close(_POLICY_VIOLATION)
        except WebSocketDisconnect:
            pass
        finally:
            if working:
                working.cancel()
                await asyncio.gather(working, return_exceptions=True)

    def _refusal(self, text: object, client: str, busy: bool) -> str | None:
        if not isinstance(text, str) or not text.strip() or len(text) > self._settings.chat_message_chars:
            return "size"
        return "busy" if busy else "rate" if self._allowance.wait(client) else None

    async def _answer(self, conversation: Conversation, text: str, emit: Emit) -> None:
        try:
            await conversation.answer(text)
            await emit({"type": "done"})
        except asyncio.CancelledError:
            await emit({"type": "done", "stopped": True})
        except ChatLimit as limit:
            await emit({"type": "error", "code": str(limit)})
        except Exception as error:
            # The API's own words may quote the request, so visitors get only the kind of fault.
            log.warning(
                "The chat failed: %s %s",
                type(error).__name__,
                getattr(error, "status_code", ""),
                exc_info=not isinstance(error, anthropic.APIError),
            )
            await emit({"type": "error", "code": "api"})


@asynccontextmanager
async def open_chat(settings: Settings, toolbox: Toolbox) -> AsyncIterator[Chat]:
    assert settings.anthropic_api_key
    key = settings.anthropic_api_key.get_secret_value()
    async with anthropic.AsyncAnthropic(
        api_key=key, base_url=settings.anthropic_base_url, timeout=_API_SECONDS
    ) as claude:
        yield Chat(settings, claude, toolbox)
