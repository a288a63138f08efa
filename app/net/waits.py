"""What hosts have asked for with Retry-After, and keeping to it."""

import math
import time
from email.utils import parsedate_to_datetime

import httpx2

from app.core.failures import Busy
from app.core.messages import duration

# A header that asks for more is more likely a slip than a wish.
_LONGEST_WAIT_SECONDS = 86_400
_ASKING_STATUSES = (429, 503)


def asked_wait(status: int, headers: httpx2.Headers) -> float:
    """The seconds for which a reply asks to be left alone; 0 if it does not."""
    value = headers.get("retry-after", "").strip() if status in _ASKING_STATUSES else ""
    try:
        seconds = float(value) if value.isdigit() else parsedate_to_datetime(value).timestamp() - time.time()
    except ValueError:
        return 0
    return min(max(seconds, 0), _LONGEST_WAIT_SECONDS)


def told_to_wait(host: str, seconds: float) -> Busy:
    rounded_up = math.ceil(seconds / 60) * 60 if seconds > 120 else math.ceil(seconds)
    return Busy("host-asks-for-pause", host=host, wait=duration(rounded_up))


class Waits:
    def __init__(self) -> None:
        self._until: dict[bytes, float] = {}

    def note(self, url: httpx2.URL, seconds: float) -> None:
        if seconds > self.remaining(url):
            self._until[url.netloc] = time.monotonic() + seconds

    def remaining(self, url: httpx2.URL) -> float:
        return max(0, self._until.get(url.netloc, 0) - time.monotonic())
