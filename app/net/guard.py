"""Keeps third-party links away from private addresses."""

import asyncio
import ipaddress
import socket
import ssl
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any

import certifi
import httpcore2
import httpx2

from app.core.failures import Upstream

_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def is_public(address: str) -> bool:
    parsed = ipaddress.ip_address(address)
    if isinstance(parsed, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(parsed.packed[-4:]) if parsed in _NAT64 else None
        parsed = parsed.ipv4_mapped or parsed.sixtofour or translated or parsed
    return parsed.is_global and not parsed.is_multicast and not parsed.is_reserved


class _GuardedBackend(httpcore2.AsyncNetworkBackend):
    """Connects to the very address that it checked, so that a name cannot change its answer in between."""

    def __init__(self, trusted: Collection[str]) -> None:
        self._trusted = trusted
        self._sockets = httpcore2.AnyIOBackend()

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore2.AsyncNetworkStream:
        try:
            found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError, OverflowError):
            raise Upstream("host-not-found", host=host) from None
        addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
        if host.lower() not in self._trusted and not all(map(is_public, addresses)):
            raise Upstream("host-is-private", host=host)
        for address in addresses[:-1]:
            try:
                return await self._sockets.connect_tcp(address, port, timeout)
            except (httpcore2.ConnectError, httpcore2.ConnectTimeout):
                continue
        return await self._sockets.connect_tcp(addresses[-1], port, timeout)


class GuardedTransport(httpx2.AsyncHTTPTransport):
    def __init__(self, trusted: Collection[str]) -> None:
        self._trusted = trusted

    @cached_property
    def _pool(self) -> httpcore2.AsyncConnectionPool:  # type: ignore[override]
        """httpx takes no network backend, so its pool is built here. That reads all certificates, and can wait."""
        return httpcore2.AsyncConnectionPool(
            ssl_context=ssl.create_default_context(cafile=certifi.where()),
            max_connections=100,
            max_keepalive_connections=20,
            keepalive_expiry=4,
            network_backend=_GuardedBackend(self._trusted),
        )
