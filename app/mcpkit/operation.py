"""A plain function as an operation with strict arguments and a schema."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from functools import cached_property
from typing import Any, get_type_hints

import orjson
from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from app.core.failures import Invalid
from app.core.filters import did_you_mean
from app.core.messages import Message, say, sentences
from app.core.spelling import nearest, shorten

Function = Callable[..., Awaitable[Any]]


class _LeanSchema(GenerateJsonSchema):
    """Every character of a schema is paid for in each conversation."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def _inlined(schema: Any, definitions: Mapping[str, Any]) -> Any:
    """Some clients fail on $ref."""
    if isinstance(schema, list):
        return [_inlined(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    target = definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else {}
    return {key: _inlined(value, definitions) for key, value in (target | schema).items() if key != "$ref"}


class Operation:
    """A function whose first parameter is the services, and whose others are its validated arguments."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.name: str = function.__name__
        self.description = " ".join((function.__doc__ or "").split())

    @cached_property
    def _model(self) -> type[BaseModel]:
        hints = get_type_hints(self.function, include_extras=True)
        _, *parameters = inspect.signature(self.function).parameters.values()
        fields: dict[str, Any] = {
            p.name: (hints[p.name], ... if p.default is p.empty else p.default) for p in parameters
        }
        return create_model(self.name, __config__=ConfigDict(extra="forbid"), **fields)

    @cached_property
    def schema(self) -> dict[str, Any]:
        schema = self._model.model_json_schema(schema_generator=_LeanSchema)
        definitions = schema.pop("$defs", {})
        for titled in (schema, *definitions.values()):
            del titled["title"]
        return dict(_inlined(schema, definitions))

    def arguments(self, given: Mapping[str, Any]) -> dict[str, Any]:
        try:
            return vars(
                self._model.model_validate({name: self._unpacked(name, value) for name, value in given.items()})
            )
        except ValidationError as error:
            problems = dict.fromkeys(map(self._problem, error.errors()[:6]))
            takes = ", ".join(self._model.model_fields) or "no arguments"
            raise Invalid("bad-arguments", problems=sentences(*problems), tool=self.name, takes=takes) from None

    def _unpacked(self, name: str, value: Any) -> Any:
        """Some clients send an object or a list as JSON text."""
        known = self._model.model_fields.get(name)
        if (
            known
            and isinstance(value, str)
            and value[:1] in ("{", "[")
            and any(kind in str(known.annotation) for kind in ("dict[", "list["))
        ):
            try:
                return orjson.loads(value)
            except orjson.JSONDecodeError:
                return value
        return value

    def _problem(self, problem: Mapping[str, Any]) -> Message:
        place = shorten(".".join(map(str, problem["loc"][:3])), 120)
        if problem["type"] != "extra_forbidden":
            return say("bad-argument", place=place, problem=problem["msg"].removeprefix("Value error, "))
        advice = did_you_mean(nearest(place, self._model.model_fields, 1))
        return say("unknown-argument", place=place, advice=sentences(advice))
