"""Writes the generated parts of the docs: tools and settings."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic_settings import BaseSettings

from app.companions.capacity import server as capacity
from app.companions.capacity.settings import CapacitySettings
from app.companions.datasf import server as datasf
from app.companions.datasf.settings import DataSfSettings
from app.core.settings import Settings
from app.mcpkit.operation import Function, Operation
from app.tools.server import TOOLS

DOCS = Path(__file__).parents[1] / "docs"
_GENERATED = re.compile(r"(<!-- scripts/reference: start -->\n).*(<!-- scripts/reference: end -->)", re.S)


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _type(schema: dict[str, Any]) -> str:
    if "anyOf" in schema:
        return " or ".join(_type(option) for option in schema["anyOf"] if option.get("type") != "null")
    return ", ".join(schema["enum"]) if "enum" in schema else str(schema.get("format") or schema.get("type"))


def _arguments(schema: dict[str, Any]) -> Iterator[str]:
    for name, argument in schema["properties"].items():
        is_required = name in schema.get("required", ())
        default = "required" if is_required else json.dumps(argument["default"]).replace("null", "")
        yield _row(f"`{name}`", _type(argument), default, argument["description"])


def _tools(functions: Sequence[Function]) -> Iterator[str]:
    for operation in map(Operation, functions):
        yield from ("", f"### {operation.name}", "", operation.description)
        if rows := list(_arguments(operation.schema)):
            yield from ("", _row("Argument", "Type", "Default", "Meaning"), "|---|---|---|---|", *rows)


def _fields(model: type[BaseModel], prefix: str) -> Iterator[str]:
    for name, field in model.model_fields.items():
        if isinstance(field.default, BaseModel):
            yield from _fields(type(field.default), f"{prefix}{name.upper()}__")
        elif field.description:
            value = ",".join(field.default) if isinstance(field.default, tuple) else field.default
            shown = "" if value in (None, "") else f"`{str(value).lower() if isinstance(value, bool) else value}`"
            variable = field.validation_alias or prefix + name.upper()
            if field.default_factory:
                extra = field.json_schema_extra if isinstance(field.json_schema_extra, dict) else {}
                shown = str(extra.get("default_shown", "the user's cache folder"))
            yield _row(f"`{variable}`", shown, field.description)


def _settings(model: type[BaseSettings]) -> list[str]:
    return [
        "",
        _row("Variable", "Default", "Meaning"),
        "|---|---|---|",
        *_fields(model, model.model_config["env_prefix"]),
    ]


def pages() -> dict[Path, str]:
    """Each page as it should be."""
    sections = {
        "tools.md": [*_tools(TOOLS)],
        "settings.md": _settings(Settings),
        "datasf.md": [*_tools(datasf.TOOLS), "", "### Settings", *_settings(DataSfSettings)],
        "capacity.md": [*_tools(capacity.tools()[0]), "", "### Settings", *_settings(CapacitySettings)],
    }
    written = {}
    for name, lines in sections.items():
        before, start, end, after = _GENERATED.split((DOCS / name).read_text(encoding="utf-8"))
        written[DOCS / name] = before + start + "\n".join(lines) + "\n\n" + end + after
    return written


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
