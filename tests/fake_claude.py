"""The far end of the chat: a server that speaks the Messages API's stream, from a script, and always thinks first."""

import asyncio
import hashlib
import json
from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import JSONResponse, StreamingResponse


def tool(name, **arguments):
    return {"type": "tool_use", "name": name, "input": arguments}


@dataclass
class Stop:
    """Ends a reply for this reason."""

    reason: str


def _blocks(message):
    return message["content"] if isinstance(message["content"], list) else []


def _signature(request, messages):
    """Binds a thinking block to all that came before it, other thinking aside."""
    said = [
        [message["role"], [block for block in _blocks(message) if block["type"] != "thinking"] or message["content"]]
        for message in messages
    ]
    return hashlib.sha256(json.dumps([request["system"], request["tools"], said], sort_keys=True).encode()).hexdigest()


def _has_displaced_thinking(request):
    messages = request["messages"]
    return any(
        block["type"] == "thinking" and block["signature"] != _signature(request, messages[:at])
        for at, message in enumerate(messages)
        for block in _blocks(message)
    )


def _event(kind, **fields):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"


def _block_events(index, start, deltas):
    return [
        _event("content_block_start", index=index, content_block=start),
        *(_event("content_block_delta", index=index, delta=delta) for delta in deltas),
        _event("content_block_stop", index=index),
    ]


class FakeClaude:
    """Each reply of `script` is a list of texts and tool calls, or an HTTP status. An Event in a reply holds it up."""

    def __init__(self):
        self.script, self.requests = [], []
        self.tokens = 100
        self.thinking_tokens = 50

    async def __call__(self, scope, receive, send):
        request = await Request(scope, receive).json()
        self.requests.append(request)
        reply = 400 if _has_displaced_thinking(request) else self.script.pop(0)
        if isinstance(reply, int):
            response = JSONResponse(
                {"type": "error", "error": {"type": "invalid_request_error", "message": "private detail"}}, reply
            )
        else:
            said = [Stop("max_tokens")] if self.thinking_tokens >= request["max_tokens"] else reply
            response = StreamingResponse(self._stream(request, said), media_type="text/event-stream")
        await response(scope, receive, send)

    async def _stream(self, request, reply):
        usage = {"input_tokens": self.tokens, "output_tokens": 1}
        yield _event(
            "message_start",
            message={"id": "m", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage},
        )
        thought = [
            {"type": "thinking_delta", "thinking": "Hm."},
            {"type": "signature_delta", "signature": _signature(request, request["messages"])},
        ]
        yield "".join(_block_events(0, {"type": "thinking", "thinking": "", "signature": ""}, thought))
        reason = "tool_use" if isinstance(reply[-1], dict) else "end_turn"
        for index, block in enumerate(reply, 1):
            if isinstance(block, asyncio.Event):
                await block.wait()
                return
            if isinstance(block, Stop):
                reason = block.reason
            elif isinstance(block, str):
                deltas = [{"type": "text_delta", "text": part} for part in (block[:5], block[5:])]
                yield "".join(_block_events(index, {"type": "text", "text": ""}, deltas))
            else:
                start = block | {"id": f"call_{len(self.requests)}_{index}", "input": {}}
                deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
                yield "".join(_block_events(index, start, deltas))
        yield _event("message_delta", delta={"stop_reason": reason}, usage={"output_tokens": 10})
        yield _event("message_stop")
