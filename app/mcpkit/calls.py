"""One deadline, log line and count for each call, by whichever entrance it came."""

import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from app.core.failures import Failure, Upstream
from app.core.messages import Message
from app.core.settings import Settings
from app.workers.flights import Call, StillLoading, current_call

Observer = Callable[[str, str, float, bool | None], None]
log = logging.getLogger("app.calls")
OVER_LIMIT = "over_limit"
"""The key in a request's state under which the rate limiter leaves the seconds to wait."""


@dataclass
class Calls:
    """Runs calls from any entrance under the same deadline, log line and metrics."""

    settings: Settings
    observer: Observer | None = None

    @contextmanager
    def observed(
        self, name: str, report: Callable[[Message], Awaitable[None]] | None = None, patience: float | None = None
    ) -> Iterator[None]:
        started = time.monotonic()
        call = Call(started + (patience or self.settings.wait_seconds), report)
        token, outcome = current_call.set(call), "cancelled"
        try:
            yield
            outcome = "ok"
        except StillLoading:
            outcome = "still_loading"
            raise
        except Failure as failure:
            outcome = failure.kind
            raise
        except Exception:
            outcome = "fault"
            log.exception("%s failed", name)
            raise Upstream("own-fault") from None
        finally:
            current_call.reset(token)
            seconds = time.monotonic() - started
            if log.isEnabledFor(logging.INFO):
                log.info(
                    "call",
                    extra={
                        "fields": {
                            "tool": name,
                            "ms": round(seconds * 1000, 1),
                            "outcome": outcome,
                            "cache_hit": call.cache_hit,
                        }
                    },
                )
            if self.observer:
                self.observer(name, outcome, seconds, call.cache_hit)
