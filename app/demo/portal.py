"""A portal in miniature: a CKAN API, files and WFS services, filled by whoever makes it."""

import uuid
import zlib
from collections.abc import Sequence
from typing import Any

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from app.demo import wfs

_CATEGORIES = {
    "bildung": "Bildung",
    "demographie": "Demographie",
    "geo": "Geographie und Stadtplanung",
    "sicherheit": "Öffentliche Sicherheit",
    "umwelt": "Umwelt und Klima",
    "wirtschaft": "Wirtschaft",
    "wohnen": "Wohnen und Immobilien",
}


class Portal:
    def __init__(self, url: str) -> None:
        self.url = url
        self.packages: dict[str, dict[str, Any]] = {}
        self.files: dict[str, bytes] = {}
        self.layers: dict[str, wfs.DemoLayer] = {}
        self.app = Starlette(
            routes=[
                Route("/api/3/action/package_search", self._search),
                Route("/api/3/action/package_show", self._show),
                Route("/files/{name}", self._file),
                Route("/services/wfs/{service}", self._service),
            ]
        )

    def file(self, name: str, content: bytes) -> dict[str, str]:
        """Serve a file, and return its resource."""
        self.files[name] = content
        return {"url": f"{self.url}/files/{name}", "format": name.rpartition(".")[2].upper()}

    def layer(self, name: str, title: str, features: Sequence[wfs.Feature], **labels: str) -> dict[str, str]:
        """Serve a layer named `service:layer`, and return its service's resource."""
        self.layers[name] = wfs.DemoLayer(title, features, labels)
        return {
            "url": f"{self.url}/services/wfs/{name.partition(':')[0]}",
            "format": "WFS",
            "name": "Downloaddienst (WFS)",
        }

    def publish(
        self, name: str, title: str, *resources: dict[str, str], category: str = "geo", tags: str = "", **fields: Any
    ) -> None:
        self.packages[name] = {
            "id": str(uuid.uuid5(uuid.NAMESPACE_URL, name)),
            "name": name,
            "title": title,
            "author": "Beispielamt für Statistik",
            "license_title": "CC0 (Beispieldaten)",
            "date_released": "2025-03-01",
            "date_updated": "2025-06-01",
            "groups": [{"name": category, "title": _CATEGORIES[category]}],
            "tags": [{"name": tag} for tag in tags.split()],
            "resources": [{"id": f"{name}-{number}"} | resource for number, resource in enumerate(resources, 1)],
        } | fields

    async def _search(self, request: Request) -> Response:
        start, rows = (int(request.query_params[name]) for name in ("start", "rows"))
        page = [self.packages[name] for name in sorted(self.packages)[start : start + rows]]
        return JSONResponse({"success": True, "result": {"count": len(self.packages), "results": page}})

    async def _show(self, request: Request) -> Response:
        package = self.packages.get(request.query_params["id"])
        return JSONResponse({"success": bool(package), "result": package}, 200 if package else 404)

    async def _file(self, request: Request) -> Response:
        if (content := self.files.get(request.path_params["name"])) is None:
            return Response(status_code=404)
        headers = {"etag": f'"{zlib.crc32(content)}"'}
        return (
            Response(None, 304, headers)
            if request.headers.get("if-none-match") == headers["etag"]
            else Response(content, 200, headers)
        )

    async def _service(self, request: Request) -> Response:
        layers = {
            name: layer for name, layer in self.layers.items() if name.startswith(f"{request.path_params['service']}:")
        }
        query = {name.lower(): value for name, value in request.query_params.items()}
        return wfs.answer(layers, query) if layers else Response(status_code=404)
