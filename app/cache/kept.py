"""A file that is saved again when the cache folder is deleted under a running server."""

import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

log = logging.getLogger(__name__)
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 1, 3_600


class KeptFile:
    def __init__(self, path: Path, what: str) -> None:
        self.path = path
        self._what = what
        self._failures = 0
        self._next_try = 0.0

    def write(self, content: bytes) -> None:
        """Atomically, and for its owner alone. A failure is only logged."""
        draft = self.path.with_suffix(f".{uuid4().hex}.tmp")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
                file.write(content)
            draft.replace(self.path)
            self._failures = 0
        except OSError as error:
            if not self._failures:
                log.warning("%s cannot be saved, and will not outlast this process: %s", self._what, error)
            self._next_try = time.monotonic() + min(_FIRST_PAUSE_SECONDS * 2**self._failures, _LONGEST_PAUSE_SECONDS)
            self._failures += 1
            with suppress(OSError):
                draft.unlink()

    def restore(self, content: Callable[[], bytes]) -> None:
        if time.monotonic() >= self._next_try and not os.path.exists(self.path):  # noqa: PTH110, which never raises
            self.write(content())
