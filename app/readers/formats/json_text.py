"""JSON, also as one value on each line."""

import json
from typing import Any

from app.core.failures import Unreadable
from app.readers.formats.records import too_deep
from app.readers.formats.sniff import decoded


def parse_json(data: bytes) -> Any:
    text = decoded(data)
    try:
        try:
            return json.loads(text, strict=False)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
        decoder, values, at = json.JSONDecoder(strict=False), [], 0
        for line in text.split("\n"):
            if line.strip():
                value, end = decoder.raw_decode(line.strip())
                if end < len(line.strip()):
                    raise json.JSONDecodeError("Extra data", text, at + end)
                values.append(value)
            at += len(line) + 1
        return values
    except RecursionError:
        raise too_deep() from None
    except ValueError as error:
        raise Unreadable("invalid-json", exception=str(error)) from None
