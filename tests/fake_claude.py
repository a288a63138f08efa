"""The far end of the chat: a server that speaks the Messages API's stream, from a script."""

import asyncio
import json

from starlette.requests import Request
from starlette.responses import JSONResponse, StreamingResponse


def tool(name, **arguments):
    return {"type": "tool_use", "name": name, "input": arguments}


class FakeClaude:
    """Each reply of `script` is a list of texts and tool calls, or an HTTP status. An Event in a reply holds it up."""

    def __init__(self):
        self.script, self.requests = [], []
        self.tokens = 100

    async def __call__(self, scope, receive, send):
        self.requests.append(await Request(scope, receive).json())
        reply = self.script.pop(0)
        if isinstance(reply, int):
            response = JSONResponse(
                {"type": "error", "error": {"type": "invalid_request_error", "message": "private detail"}}, reply
            )
        else:
            response = StreamingResponse(self._stream(reply), media_type="text/event-stream")
        await response(scope, receive, send)

    async def _stream(self, reply):
        def event(kind, **fields):
            return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"

        usage = {"input_tokens": self.tokens, "output_tokens": 1}
        yield event(
            "message_start",
            message={"id": "m", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage},
        )
        for index, block in enumerate(reply):
            if isinstance(block, asyncio.Event):
                await block.wait()
                return
            if isinstance(block, str):
                start, deltas = (
                    {"type": "text", "text": ""},
                    [{"type": "text_delta", "text": part} for part in (block[:5], block[5:])],
                )
            else:
                start = block | {"id": f"call_{len(self.requests)}_{index}", "input": {}}
                deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
            yield event("content_block_start", index=index, content_block=start)
            for delta in deltas:
                yield event("content_block_delta", index=index, delta=delta)
            yield event("content_block_stop", index=index)
        reason = "tool_use" if isinstance(reply[-1], dict) else "end_turn"
        yield event("message_delta", delta={"stop_reason": reason}, usage={"output_tokens": 10})
        yield event("message_stop")
