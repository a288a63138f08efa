"""Signed links. Each carries the recipe of its file, so that any replica can make it."""

import logging
import os
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any

from itsdangerous import BadData, SignatureExpired, URLSafeTimedSerializer

from app.core.failures import NotFound
from app.core.settings import Settings

log = logging.getLogger(__name__)
_SECRET_LENGTH = 64


def _kept_secret(folder: Path) -> str:
    file = folder / "secret"
    with suppress(OSError, UnicodeError):
        if len(secret := file.read_text()) == _SECRET_LENGTH:
            return secret
    secret = secrets.token_hex(_SECRET_LENGTH // 2)
    try:
        with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as opened:
            opened.write(secret)
    except OSError as error:
        log.warning("Links will not outlast this process, since their secret cannot be kept: %s", error)
    return secret


def signing_secret(settings: Settings, folder: Path) -> str:
    return settings.secret.get_secret_value() if settings.secret else _kept_secret(folder)


class ExpiredLink(NotFound):
    """Signed by us, but too long ago."""


class Links:
    def __init__(self, settings: Settings, secret: str) -> None:
        self._signer = URLSafeTimedSerializer(secret, salt="demo files" if settings.demo else "files")
        self._settings = settings

    def url(self, recipe: dict[str, Any], file_name: str) -> str:
        return f"{self._settings.base_url}/files/{self._signer.dumps([recipe, file_name])}/{file_name}"

    def open(self, token: str) -> tuple[dict[str, Any], str]:
        """The recipe and the file name that were signed."""
        try:
            recipe, file_name = self._signer.loads(token, max_age=self._settings.link_seconds)  # type: ignore[arg-type]
        except SignatureExpired:
            raise ExpiredLink("link-expired") from None
        except BadData:
            raise NotFound("link-not-valid") from None
        return recipe, file_name
