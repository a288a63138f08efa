"""Signed links. Each carries the recipe of its file, so that any replica can make it."""

import secrets
import zlib
from contextlib import suppress
from typing import Any

import orjson
from itsdangerous import (
    BadData,
    SignatureExpired,
    TimestampSigner,
    URLSafeTimedSerializer,
    base64_decode,
    base64_encode,
)

from app.cache.kept import KeptFile
from app.core.failures import NotFound
from app.core.settings import Settings

_SECRET_LENGTH = 64
_COMPACT = "2"
"""Starts the tokens that are issued. Those of the first release are itsdangerous' own, and start otherwise."""
# What recipes often hold, so that it takes next to no room. Issued links depend on it: it must never change.
_USUAL_TEXT = (
    b'einwohnerinnen-und-einwohner-in-berlin-in-lor-planungsraumen-am-31-12-20-wfs",'
    b'"where":{"bbox":["years":[ DESC LIMIT '
    b" WHERE NOT is_total count(*) AS JOIN bezirke ON bezirk_id GROUP BY 1 ORDER BY 2 sum( FROM nach Bezirk"
    b'"},"format":"xlsx"},"abfrage-.csv"][{"table":{"dataset_id":"","table":"","color":"","title":"'
    b'[{"sql":"SELECT ","tables":{"t":{"dataset_id":"","resource_id":"'
    b'"}},"format":"png","chart":{"kind":"bar","x":"","y":""}},".png"]"format":"vl.json","spec.vl.json"]'
)


def signing_secret(settings: Settings, file: KeptFile) -> str:
    if settings.secret:
        return settings.secret.get_secret_value()
    with suppress(OSError, UnicodeError):
        if len(secret := file.path.read_text()) == _SECRET_LENGTH:
            return secret
    secret = secrets.token_hex(_SECRET_LENGTH // 2)
    file.write(secret.encode())
    return secret


class ExpiredLink(NotFound):
    """Signed by us, but too long ago."""


def _packed(value: object) -> str:
    packer = zlib.compressobj(9, wbits=-15, zdict=_USUAL_TEXT)
    return _COMPACT + base64_encode(packer.compress(orjson.dumps(value)) + packer.flush()).decode()


def _unpacked(payload: bytes) -> Any:
    return orjson.loads(zlib.decompressobj(wbits=-15, zdict=_USUAL_TEXT).decompress(base64_decode(payload[1:])))


class Links:
    def __init__(self, settings: Settings, secret: str) -> None:
        salt = "demo files" if settings.demo else "files"
        self._signer = TimestampSigner(secret, salt=f"compact {salt}")
        self._first_release = URLSafeTimedSerializer(secret, salt=salt)
        self._settings = settings

    def url(self, recipe: dict[str, Any], file_name: str) -> str:
        token = self._signer.sign(_packed([recipe, file_name])).decode()
        return f"{self._settings.base_url}/files/{token}/{file_name}"

    def open(self, token: str) -> tuple[dict[str, Any], str]:
        """The recipe and the file name that were signed."""
        seconds = int(self._settings.link_seconds)
        try:
            if token.startswith(_COMPACT):
                recipe, file_name = _unpacked(self._signer.unsign(token, seconds))
            else:
                recipe, file_name = self._first_release.loads(token, seconds)
        except SignatureExpired:
            raise ExpiredLink("link-expired") from None
        except BadData:
            raise NotFound("link-not-valid") from None
        return recipe, file_name
