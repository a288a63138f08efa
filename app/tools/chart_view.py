"""The chart as an MCP Apps view: one document that holds Vega and the page's own figure, and loads nothing."""

import posixpath
import re
from functools import cache
from pathlib import Path

from app.mcpkit.views import View
from app.service.charts import vega_script
from app.service.files import chart_spec
from app.service.services import Services

_STATIC = Path(__file__).parents[1] / "web" / "page" / "static"
_ENTRY = "figure/mcp-app.js"
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.M)
_EXPORT = re.compile(r"^export ((?:async )?function|const|class) (\w+)", re.M)


def _linked(path: str, modules: dict[str, str]) -> None:
    """Adds a module, after those that it imports. A host allows inline scripts only, which cannot import."""

    def imported(match: re.Match[str]) -> str:
        other = posixpath.normpath(posixpath.join(posixpath.dirname(path), match[2]))
        if other not in modules:
            _linked(other, modules)
        return f'const {match[1]} = modules["{other}"];'

    source = _IMPORT.sub(imported, (_STATIC / path).read_text(encoding="utf-8"))
    exported = ", ".join(name for _, name in _EXPORT.findall(source))
    body = _EXPORT.sub(r"\1 \2", source)
    modules[path] = f'modules["{path}"] = (() => {{\n{body}\nreturn {{ {exported} }};\n}})();'


@cache
def _own_parts() -> tuple[str, str]:
    modules: dict[str, str] = {}
    _linked(_ENTRY, modules)
    styles = ((_STATIC / "styles" / name).read_text(encoding="utf-8") for name in ("base.css", "figure.css"))
    return "\n".join(styles), "\n".join(["const modules = {};", *modules.values()])


def _script(source: str) -> str:
    inert = re.sub(r"<(?=/?script|!--)", r"\\x3C", source, flags=re.I)
    return f'<script type="module">{inert}</script>'


def chart_view(services: Services) -> View:
    async def document() -> str:
        styles, script = _own_parts()
        vega = (await services.invoke(vega_script, {})).decode()
        return (
            '<!doctype html><html lang="de"><head><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1"><title>Berlin Open Data</title>'
            f'<style>{styles}</style></head><body class="framed">{_script(vega)}{_script(script)}</body></html>'
        )

    async def data(link: str) -> str:
        return (await services.invoke(chart_spec, {"link": link})).decode()

    return View("ui://berlin-open-data/chart.html", "Chart", document, data)
