"""Berlin Open Data MCP. The public API is `create_app` and `Settings`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from app.core.settings import Settings
    from app.web.application import create_app

__all__ = ["Settings", "create_app"]

_HOMES = {"Settings": "app.core.settings", "create_app": "app.web.application"}


def __getattr__(name: str) -> Any:
    # Worker processes import this package too, and must not pay for the web stack.
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(_HOMES[name]), name)
